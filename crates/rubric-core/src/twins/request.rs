//! What a run of [`check`](crate::check) covers, and what it may settle.

use std::collections::{HashMap, HashSet};

use crate::lock::{Reader, Same};
use crate::sides::Side;
use crate::twins::Section;

/// By default: all twins and all pins, with nothing accepted.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub(crate) skips_twins: bool,
    pub(crate) pins: Pins,
    pub(crate) files: Option<Vec<String>>,
    pub(crate) starts: bool,
    /// The answer to every difference that has no record.
    accept_all: Option<Answer>,
    /// The answers to single sections, by address.
    answers: HashMap<String, Answer>,
    /// The side to copy from, and the addresses of sections; none means all that differ.
    pub(crate) copy: Option<(Side, HashSet<String>)>,
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Pins {
    #[default]
    All,
    OnTwins,
    Only(HashSet<String>),
}

/// What someone says about a section that has drifted.
#[derive(Debug, Clone)]
pub(crate) enum Answer {
    /// The sides are meant to differ.
    Reason(String),
    Same(Same),
}

/// A request to copy a section from one side.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Asked {
    pub(crate) side: Side,
    pub(crate) is_named: bool,
}

impl Request {
    /// The reason for differences that are accepted all at once.
    pub const ADOPTION_REASON: &str = "already so when `rubric-sync init --accept` ran; not reviewed";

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

    /// Starts the records of entries that have none. With a reason, it also accepts each difference that has no record.
    pub fn starting(self, accept_all: Option<&str>) -> Self {
        Self { starts: true, accept_all: accept_all.map(|reason| Answer::Reason(reason.to_owned())), ..self }
    }

    /// Records these sections as they stand, for this reason.
    pub fn accepting(self, sections: &[&Section], reason: &str) -> Self {
        self.answering(sections, &Answer::Reason(reason.to_owned()))
    }

    /// Records that the sides of these sections, in a paraphrase or a composer, still demand the same.
    /// A section keeps its finding if that [needs a reason](crate::Finding::needs_reason).
    pub fn accepting_as_same(self, sections: &[&Section]) -> Self {
        self.answering(sections, &Answer::Same(Same { reader: None }))
    }

    /// Like [`accepting_as_same`](Self::accepting_as_same), with the name of the program that said so, and why.
    pub fn accepting_as_same_by(self, sections: &[&Section], reader: &str, why: &str) -> Self {
        let reader = Reader { name: reader.to_owned(), why: why.to_owned() };
        self.answering(sections, &Answer::Same(Same { reader: Some(reader) }))
    }

    fn answering(mut self, sections: &[&Section], answer: &Answer) -> Self {
        self.answers.extend(addresses(sections).into_iter().map(|address| (address, answer.clone())));
        self
    }

    /// Plans to copy these sections of mirrors from one side; with none given, every one that only a person can settle.
    pub fn copying_from(self, side: Side, sections: &[&Section]) -> Self {
        Self { copy: Some((side, addresses(sections))), ..self }
    }

    pub(crate) fn answer_for(&self, section: &Section, is_unrecorded: bool) -> Option<&Answer> {
        match self.answers.get(section.address()) {
            None if is_unrecorded => self.accept_all.as_ref(),
            named => named,
        }
    }

    pub(crate) fn reason_to_accept(&self, section: &Section, is_unrecorded: bool) -> Option<&str> {
        match self.answer_for(section, is_unrecorded)? {
            Answer::Reason(reason) => Some(reason),
            Answer::Same(_) => None,
        }
    }

    pub(crate) fn reason_to_accept_all(&self) -> Option<&str> {
        match self.accept_all.as_ref()? {
            Answer::Reason(reason) => Some(reason),
            Answer::Same(_) => None,
        }
    }

    /// What `--from` asks for a section, if anything.
    pub(crate) fn side_to_copy(&self, section: &Section) -> Option<Asked> {
        let (side, addresses) = self.copy.as_ref()?;
        let is_named = addresses.contains(section.address());
        if is_named || addresses.is_empty() { Some(Asked { side: *side, is_named }) } else { None }
    }
}

fn addresses(sections: &[&Section]) -> HashSet<String> {
    sections.iter().map(|section| section.address().to_owned()).collect()
}
