//! What a run of [`check`](crate::check) covers, and what it may settle.

use std::collections::{HashMap, HashSet};

use crate::lock::Answer;
use crate::pair::Section;
use crate::sides::Side;
use crate::verdict::Choice;

/// By default: all twins and all pins, with nothing answered.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub(crate) skips_twins: bool,
    pub(crate) pins: Pins,
    pub(crate) files: Option<Vec<String>>,
    pub(crate) starts: bool,
    /// The answer to every difference that has no record.
    pub(crate) answer_for_all: Option<Answer>,
    /// What is asked for single sections, by address.
    pub(crate) choices: HashMap<String, Choice>,
    /// The side that `--from` takes wherever a choice is needed.
    pub(crate) side_for_all: Option<Side>,
    /// The sections that an earlier round was asked to overwrite.
    pub(crate) overwritten: HashSet<String>,
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Pins {
    #[default]
    All,
    OnTwins,
    Only(HashSet<String>),
}

impl Request {
    /// Leaves the twins out.
    pub fn without_twins(self) -> Self {
        Self { skips_twins: true, ..self }
    }

    /// Runs only the pins with these ids.
    pub fn only_pins(self, ids: impl IntoIterator<Item = String>) -> Self {
        Self { pins: Pins::Only(ids.into_iter().collect()), ..self }
    }

    /// Runs only the pins that have a place in a twin or its primary.
    pub fn only_pins_on_twins(self) -> Self {
        Self { pins: Pins::OnTwins, ..self }
    }

    /// Runs only the twins and pins that read one of these files. The config and the lock stand for all.
    pub fn about_files(self, paths: impl IntoIterator<Item = String>) -> Self {
        Self { files: Some(paths.into_iter().collect()), ..self }
    }

    /// Starts the records of entries that have none. An `answer` is given for each difference that has no record.
    pub fn starting(self, answer: Option<Answer>) -> Self {
        Self { starts: true, answer_for_all: answer, ..self }
    }

    /// Records a section as it stands, with this answer. It must have a finding, or be in the backlog.
    /// [`Answer::Same`] settles nothing where there is [a reason against it](Section::why_not_same).
    pub fn answering(self, section: &Section, answer: Answer) -> Self {
        self.choosing(section, Choice::Answer(answer))
    }

    /// Plans to copy these sections of mirrors from one side; with none given, every one that only a person can settle.
    pub fn copying_from(self, side: Side, sections: &[&Section]) -> Self {
        let all = Self { side_for_all: sections.is_empty().then_some(side), ..self };
        sections.iter().fold(all, |all, section| all.choosing(section, Choice::Take { side, is_named: true }))
    }

    /// The request for the files after this one's writes. They have used up its choices.
    #[doc(hidden)]
    pub fn after_writing(&self) -> Self {
        let named = self.choices.iter().filter(|(_, choice)| matches!(choice, Choice::Take { .. }));
        let overwritten = named.map(|(address, _)| address).chain(&self.overwritten).cloned().collect();
        Self { pins: self.pins.clone(), overwritten, ..Self::default() }
    }

    pub(crate) fn choosing(mut self, section: &Section, choice: Choice) -> Self {
        self.choices.insert(section.address().to_owned(), choice);
        self
    }
}
