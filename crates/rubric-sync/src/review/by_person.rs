//! `review` on a terminal: one section at a time, and one key for each answer.

use std::collections::HashSet;
use std::io::ErrorKind;

use ::console::{Key, Term, style};
use rubric_core::{Answer, Error, Mode, Side, printable, rules};

use super::card::{Card, wrapped};
use super::open::{self, Open};
use super::record::{self, Decision};
use super::{Review, editor};
use crate::project::Project;

#[derive(Clone, Copy)]
enum Action {
    Same,
    Differs,
    Take(Side),
    Edit(Side),
    ShowWhole,
    Skip,
    Quit,
}

struct Choice {
    key: char,
    action: Action,
    name: String,
    meaning: String,
}

struct Walk<'a> {
    review: &'a Review<'a>,
    terminal: Term,
    /// The addresses of all sections that have been open in this review.
    chosen: HashSet<String>,
    skipped: HashSet<String>,
}

/// Each answer is written at once, so that leaving loses none.
pub(super) fn run(review: &Review<'_>, project: &Project<'_>) -> Result<(), Error> {
    let mut waiting = open::sections(review, project, review.places)?;
    let chosen = waiting.iter().map(|open| open.address().to_owned()).collect();
    let mut walk = Walk { review, terminal: Term::stdout(), chosen, skipped: HashSet::new() };
    let mut is_whole = false;
    while let Some(open) = waiting.first() {
        let number = walk.chosen.len() + 1 - waiting.len().min(walk.chosen.len());
        let card = Card { open, number, total: walk.chosen.len(), is_whole: std::mem::take(&mut is_whole) };
        let action = walk.ask(&card).map_err(terminal_error)?;
        match action {
            Action::Same => walk.record(open, Answer::Same(None))?,
            Action::Differs => walk.record_reason(open)?,
            Action::Take(side) => record::copy(review, side, &open.section)?,
            Action::Edit(side) => walk.edit(open, side)?,
            Action::ShowWhole => is_whole = true,
            Action::Skip => drop(walk.skipped.insert(open.address().to_owned())),
            Action::Quit => break,
        }
        waiting = walk.waiting()?;
    }
    if !walk.chosen.is_empty() {
        let left = waiting.len() + walk.skipped.len();
        let settled = walk.chosen.len().saturating_sub(left);
        review.console.note(&format!("settled {settled} of {} section(s)", walk.chosen.len()));
    }
    Ok(())
}

impl Walk<'_> {
    fn waiting(&mut self) -> Result<Vec<Open>, Error> {
        let workspace = self.review.workspace()?;
        let mut all = open::sections(self.review, &Project::load_to_record(&workspace)?, &[])?;
        // An edit can open a section that was in step.
        if self.review.places.is_empty() {
            self.chosen.extend(all.iter().map(|open| open.address().to_owned()));
        }
        all.retain(|open| self.chosen.contains(open.address()) && !self.skipped.contains(open.address()));
        Ok(all)
    }

    fn ask(&self, card: &Card<'_>) -> std::io::Result<Action> {
        let choices = choices(card);
        let (_rows, columns) = self.terminal.size();
        let width = usize::from(columns);
        self.terminal.write_line(&format!("\n{}", card.render(width)))?;
        if let Some(why) = card.open.section.why_not_same() {
            let why = format!("It cannot be accepted as the same: {}.", printable(why));
            self.terminal.write_str(&style(wrapped(&why, width, "  ", "  ")).yellow().to_string())?;
        }
        for Choice { key, name, meaning, .. } in &choices {
            self.terminal.write_line(&format!("  {} {name:<13} {}", style(key).cyan().bold(), style(meaning).dim()))?;
        }
        loop {
            match self.terminal.read_key_raw() {
                Ok(Key::Char(key)) if let Some(choice) = choices.iter().find(|it| it.key == key) => {
                    return Ok(choice.action);
                }
                Ok(Key::CtrlC | Key::Escape) => return Ok(Action::Quit),
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(Action::Quit),
                Err(error) => return Err(error),
            }
        }
    }

    fn record(&self, open: &Open, answer: Answer) -> Result<(), Error> {
        if record::decisions(self.review, &[Decision { section: open.section.clone(), answer, proposal: None }])? > 0 {
            self.review.console.note(&format!("accepted {}", open.address()));
        }
        Ok(())
    }

    fn record_reason(&self, open: &Open) -> Result<(), Error> {
        self.terminal.write_str("\nWhy do the sides differ? (empty to go back) ").map_err(terminal_error)?;
        let mut reason = String::new();
        std::io::stdin().read_line(&mut reason).map_err(terminal_error)?;
        if !reason.contains(char::is_alphanumeric) {
            return Ok(());
        }
        self.record(open, Answer::Reason(reason.trim().to_owned()))
    }

    fn edit(&self, open: &Open, side: Side) -> Result<(), Error> {
        let location = open.spot(side);
        if let Err(cause) = editor::open(&self.review.root.join(&location.path), location.line) {
            self.review.console.note(&cause);
        }
        record::agreement(self.review)
    }
}

fn choices(card: &Card<'_>) -> Vec<Choice> {
    let open = card.open;
    let mut choices = Vec::new();
    if open.section.why_not_same().is_none() {
        choices.push(Choice::new('a', Action::Same, "same", "it still asks for the same"));
    }
    choices.push(Choice::new('d', Action::Differs, "differs", "the sides are meant to differ; say why"));
    // In a mirror, `twin-bar` is about text that one side is meant to have alone.
    let may_be_copied =
        open.pair.mode() == Mode::Mirror && (open.finding.rule != rules::TWIN_BAR || !open.section.verdict().is_open());
    for side in Side::BOTH {
        let other = side.other();
        if may_be_copied && open.pair.why_read_only(other).is_none() {
            let meaning = match open.section.passage(side) {
                Some(_) => format!("copy it to the {}", other.name()),
                None => format!("remove it from the {}", other.name()),
            };
            let key = if side == Side::Primary { 'p' } else { 't' };
            choices.push(Choice::new(key, Action::Take(side), &format!("take {}", side.name()), &meaning));
        }
    }
    let behind = open.side_behind();
    for (key, side) in [('e', behind), ('o', behind.other())] {
        let spot = open.spot(side);
        let meaning = format!("open {}:{}", spot.path, spot.line);
        choices.push(Choice::new(key, Action::Edit(side), &format!("edit {}", side.name()), &meaning));
    }
    if card.hides_text() {
        choices.push(Choice::new('w', Action::ShowWhole, "whole", "show all the text of both sides"));
    }
    choices.push(Choice::new('s', Action::Skip, "skip", "leave the finding"));
    choices.push(Choice::new('q', Action::Quit, "quit", "keep the answers given so far"));
    choices
}

impl Choice {
    fn new(key: char, action: Action, name: &str, meaning: &str) -> Self {
        Self { key, action, name: name.to_owned(), meaning: printable(meaning).into_owned() }
    }
}

fn terminal_error(error: std::io::Error) -> Error {
    Error::Usage(format!("cannot use the terminal: {error}"))
}
