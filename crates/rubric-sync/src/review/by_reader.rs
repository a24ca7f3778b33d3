//! `review --with READER`: a model answers for the open sections, and with `--write` edits the side that is behind.

use rubric_core::{Error, Section, Side, rules};

use super::Review;
use super::edit::{Proposal, Trials};
use super::open::{self, Open};
use super::record::{self, Decision};
use crate::project::Project;
use crate::reader::Reader;
use crate::reader::answer::{Answer, Verdict};
use crate::reader::question::Question;
use crate::word_diff::{self, Run};

struct Asking<'a> {
    review: &'a Review<'a>,
    reader: &'a Reader,
    may_write: bool,
    decisions: Vec<Decision>,
}

pub(super) fn run(review: &Review<'_>, project: &Project<'_>, reader: &Reader, may_write: bool) -> Result<(), Error> {
    let all = open::sections(review, project, review.places)?;
    let mut asking = Asking { review, reader, may_write, decisions: Vec::new() };
    let proposed = asking.ask_about_changes(&all);
    if !proposed.is_empty() {
        asking.ask_about_edits(project, proposed);
    }
    if asking.decisions.is_empty() {
        return Ok(());
    }
    let settled = record::decisions(review, &asking.decisions)?;
    review.console.note(&format!("{} settled {settled} of {} section(s)", reader.name(), all.len()));
    Ok(())
}

impl Asking<'_> {
    fn ask_about_changes<'o>(&mut self, all: &'o [Open]) -> Vec<(&'o Open, Proposal)> {
        let (mut asked, mut questions) = (Vec::new(), Vec::new());
        for open in all {
            let question = self.question(open, &open.section);
            match (self.side_to_edit(open), open.section.why_not_same()) {
                (Some(side), _) => questions.push(question.with_edit_of(side)),
                (None, None) => questions.push(question),
                (None, Some(why)) => {
                    self.note(open, &format!("not asked, because {why}"));
                    continue;
                }
            }
            asked.push(open);
        }
        let mut proposed = Vec::new();
        for (open, result) in asked.into_iter().zip(self.reader.ask(&questions)) {
            match result {
                Ok(answer) => proposed.extend(self.take_first_answer(open, answer).map(|proposal| (open, proposal))),
                Err(cause) => self.note(open, &format!("not settled: {} {cause}", self.reader.name())),
            }
        }
        proposed
    }

    fn question(&self, open: &Open, section: &Section) -> Question {
        let question = Question::about(&open.pair, section);
        if self.review.is_backlog { question } else { question.with_changes_of(&open.finding) }
    }

    fn side_to_edit(&self, open: &Open) -> Option<Side> {
        let is_about_words = open.finding.rule == rules::TWIN_BAR && open.section.holder().is_none();
        Some(open.side_behind())
            .filter(|&side| self.may_write && is_about_words && open.pair.why_read_only(side).is_none())
    }

    fn take_first_answer(&mut self, open: &Open, answer: Answer) -> Option<Proposal> {
        match (answer.verdict, open.section.why_not_same()) {
            (Verdict::Same, None) => {
                self.note(open, &format!("same: {}", answer.why));
                self.decide(open.section.clone(), answer.why, None);
                None
            }
            (Verdict::Same, Some(why)) => {
                self.note(open, &format!("the answer \"same\" does not count, because {why}"));
                None
            }
            (Verdict::Drift, _) => {
                self.note(open, &format!("drift: {}", answer.why));
                let side = self.side_to_edit(open)?;
                Some(Proposal { address: open.address().to_owned(), side, edit: answer.edit? })
            }
        }
    }

    /// The question does not say who made the edit, so that the reader has no answer of its own to defend.
    fn ask_about_edits(&mut self, project: &Project<'_>, proposed: Vec<(&Open, Proposal)>) {
        let tried = Trials::new(project).each(&Vec::from_iter(proposed.iter().map(|(_, proposal)| proposal)));
        let (mut asked, mut questions) = (Vec::new(), Vec::new());
        for ((open, proposal), section) in proposed.into_iter().zip(tried) {
            match section {
                Ok(section) => {
                    let Proposal { side, edit, .. } = &proposal;
                    questions.push(self.question(open, &section).with_change(*side, &edit.old, &edit.new));
                    asked.push((open, proposal, section));
                }
                Err(cause) => self.note(open, &format!("the edit was not made: {cause}")),
            }
        }
        for ((open, proposal, section), result) in asked.into_iter().zip(self.reader.ask(&questions)) {
            match result {
                Ok(Answer { verdict: Verdict::Same, why, .. }) => {
                    let runs = word_diff::runs(&proposal.edit.old, &proposal.edit.new);
                    let marked: String = runs.iter().map(Run::bracketed).collect();
                    let path = open.spot(proposal.side).path;
                    self.note(open, &format!("same after the edit \"{marked}\" in {path}: {why}"));
                    self.decide(section, why, Some(proposal));
                }
                Ok(Answer { why, .. }) => self.note(open, &format!("the edit was not made: still drift: {why}")),
                Err(cause) => self.note(open, &format!("the edit was not made: {} {cause}", self.reader.name())),
            }
        }
    }

    fn decide(&mut self, section: Section, why: String, proposal: Option<Proposal>) {
        let answer = rubric_core::Answer::Same(Some(rubric_core::Reader { name: self.reader.name().to_owned(), why }));
        self.decisions.push(Decision { section, answer, proposal });
    }

    fn note(&self, open: &Open, text: &str) {
        self.review.console.note(&format!("{}: {text}", open.address()));
    }
}
