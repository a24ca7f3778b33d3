//! `review --with READER`: a model answers for the open sections, and with `--write` edits the side that is behind.

use rubric_core::{Error, Side, rules};

use super::Review;
use super::edit::{self, Edited, Proposal};
use super::open::{self, Open};
use super::record::{self, Decision, Reply};
use crate::project::Project;
use crate::reader::Reader;
use crate::reader::answer::{Answer, Verdict};
use crate::reader::question::Question;
use crate::word_diff::{self, Run};

/// An edit that waits for the reader's second answer.
struct Trial<'a> {
    open: &'a Open,
    proposal: Proposal,
    edited: Edited,
}

struct Asking<'a> {
    review: &'a Review<'a>,
    project: &'a Project<'a>,
    reader: &'a Reader,
    may_write: bool,
    decisions: Vec<Decision>,
}

pub(super) fn run(review: &Review<'_>, project: &Project<'_>, reader: &Reader, may_write: bool) -> Result<(), Error> {
    let all = open::sections(project, review.places)?;
    let mut asking = Asking { review, project, reader, may_write, decisions: Vec::new() };
    let trials = asking.ask_about_changes(&all);
    asking.ask_about_edits(trials);
    if asking.decisions.is_empty() {
        return Ok(());
    }
    let settled = record::decisions(review, &asking.decisions)?;
    review.console.note(&format!("{} settled {settled} of {} section(s)", reader.name(), all.len()));
    Ok(())
}

impl Asking<'_> {
    fn ask_about_changes<'o>(&mut self, all: &'o [Open]) -> Vec<Trial<'o>> {
        let (mut asked, mut questions) = (Vec::new(), Vec::new());
        for open in all {
            let question = Question::about(&open.pair, &open.section).with_changes_of(&open.finding);
            match self.side_to_edit(open) {
                Some(side) => questions.push(question.with_edit_of(side)),
                None if open.may_be_same => questions.push(question),
                None => {
                    self.note(open, &format!("not asked, because {}", open.why_not_same()));
                    continue;
                }
            }
            asked.push(open);
        }
        let mut trials = Vec::new();
        for (open, result) in asked.into_iter().zip(self.reader.ask(&questions)) {
            match result {
                Ok(answer) => trials.extend(self.take_first_answer(open, answer)),
                Err(cause) => self.note(open, &format!("not settled: {} {cause}", self.reader.name())),
            }
        }
        trials
    }

    fn side_to_edit(&self, open: &Open) -> Option<Side> {
        let side = open.side_behind();
        let is_about_words = open.finding.rule == rules::TWIN_BAR && open::has_both_sides(&open.section);
        if self.may_write && is_about_words && open.pair.may_write(side) { Some(side) } else { None }
    }

    fn take_first_answer<'o>(&mut self, open: &'o Open, answer: Answer) -> Option<Trial<'o>> {
        match answer.verdict {
            Verdict::Same if open.may_be_same => {
                self.note(open, &format!("same: {}", answer.why));
                self.decisions.push(Decision::about(open, self.same(answer.why)));
                None
            }
            Verdict::Same => {
                self.note(open, &format!("the answer \"same\" does not count, because {}", open.why_not_same()));
                None
            }
            Verdict::Drift => {
                self.note(open, &format!("drift: {}", answer.why));
                let proposal = Proposal { side: self.side_to_edit(open)?, edit: answer.edit? };
                match edit::attempt(self.project, self.project.tree(), &open.finding, &proposal) {
                    Ok(edited) => Some(Trial { open, proposal, edited }),
                    Err(cause) => {
                        self.note(open, &format!("the edit was not made: {cause}"));
                        None
                    }
                }
            }
        }
    }

    fn ask_about_edits(&mut self, trials: Vec<Trial<'_>>) {
        let questions: Vec<_> = trials.iter().map(Trial::question).collect();
        for (Trial { open, proposal, edited }, result) in trials.into_iter().zip(self.reader.ask(&questions)) {
            match result {
                Ok(Answer { verdict: Verdict::Same, why, .. }) => {
                    let runs = word_diff::runs(&proposal.edit.old, &proposal.edit.new);
                    let marked: String = runs.iter().map(Run::bracketed).collect();
                    self.note(open, &format!("same after the edit \"{marked}\" in {}: {why}", edited.path));
                    let decision = Decision::about(open, self.same(why));
                    self.decisions.push(Decision { section: edited.section, proposal: Some(proposal), ..decision });
                }
                Ok(Answer { why, .. }) => self.note(open, &format!("the edit was not made: still drift: {why}")),
                Err(cause) => self.note(open, &format!("the edit was not made: {} {cause}", self.reader.name())),
            }
        }
    }

    fn same(&self, why: String) -> Reply {
        Reply::SameBy { reader: self.reader.name().to_owned(), why }
    }

    fn note(&self, open: &Open, text: &str) {
        self.review.console.note(&format!("{}: {text}", open.address()));
    }
}

impl Trial<'_> {
    /// It does not say who made the edit, so that the reader has no answer of its own to defend.
    fn question(&self) -> Question {
        let Proposal { side, edit } = &self.proposal;
        let question = Question::about(&self.edited.pair, &self.edited.section).with_changes_of(&self.open.finding);
        question.with_change(*side, &edit.old, &edit.new)
    }
}
