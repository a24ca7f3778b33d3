//! What a run of [`check`](crate::check) covers, and what it may settle.

use std::collections::HashSet;

use crate::sides::Side;
use crate::twins::Section;

/// By default: all twins and all pins, with nothing accepted.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub(crate) skips_twins: bool,
    pub(crate) pins: Pins,
    pub(crate) files: Option<Vec<String>>,
    pub(crate) starts: bool,
    /// The reason for accepting every difference that has no record.
    accept_all: Option<String>,
    /// The addresses of sections, and the reason.
    accept: Option<(HashSet<String>, String)>,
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

impl Request {
    /// The reason for differences that are accepted all at once. [`compare`](crate::compare) takes it for no reason.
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
        Self { starts: true, accept_all: accept_all.map(str::to_owned), ..self }
    }

    /// Records these sections as they stand, for this reason.
    pub fn accepting(self, sections: &[&Section], reason: &str) -> Self {
        Self { accept: Some((addresses(sections), reason.to_owned())), ..self }
    }

    /// Plans to copy these sections of mirrors from one side; with none given, every one that only a person can settle.
    pub fn copying_from(self, side: Side, sections: &[&Section]) -> Self {
        Self { copy: Some((side, addresses(sections))), ..self }
    }

    pub(crate) fn reason_to_accept(&self, section: &Section, is_unrecorded: bool) -> Option<&str> {
        let named = self.accept.as_ref().filter(|(addresses, _)| addresses.contains(section.address()));
        named.map(|(_, reason)| reason.as_str()).or(self.accept_all.as_deref().filter(|_| is_unrecorded))
    }

    /// The side to copy a section from, and whether the section was named.
    pub(crate) fn side_to_copy(&self, section: &Section) -> Option<(Side, bool)> {
        let (side, addresses) = self.copy.as_ref()?;
        (addresses.is_empty() || addresses.contains(section.address())).then_some((*side, !addresses.is_empty()))
    }
}

fn addresses(sections: &[&Section]) -> HashSet<String> {
    sections.iter().map(|section| section.address().to_owned()).collect()
}
