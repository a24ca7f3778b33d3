//! Addresses such as `critic.md > Methodology lens > item 10`.

mod address;
mod citable;
mod id;
mod label;
mod outline;
mod parts;
mod passage;
mod quoting;
mod resolve;
mod step;
mod token;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub(crate) use address::address_of;
pub use citable::{CitableSections, SectionName};
pub(crate) use citable::{anchor_of_line, heading_lines};
pub(crate) use id::{IdContext, leading_id};
pub(crate) use label::{Fit, Wanted, anchor_of, without_emoji, without_number};
pub use passage::Passage;
pub(crate) use quoting::quote_step;
use quoting::{split, unquote};
pub use resolve::YamlPrompt;
pub(crate) use resolve::{BareYaml, open_prompt};
pub(crate) use step::Step;
pub(crate) use token::Token;

use crate::document::Document;
use crate::error::Error;
use crate::finding::{Finding, Location};
use crate::rules;
use crate::tree::{Tree, WILDCARDS, compile_glob};

/// An address: a file, a glob or `@twins`, then steps into it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub(crate) start: Start,
    pub(crate) steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Start {
    Files(String),
    Twins(String),
}

impl Place {
    /// The file or glob that it starts with. `None` for `@twins`.
    pub fn path(&self) -> Option<&str> {
        if let Start::Files(path) = &self.start { Some(path) } else { None }
    }

    /// The passage in each file that it names, or the finding that says why there is none.
    /// For a place that starts with `@`, see [`Outcome::sections_at`](crate::Outcome::sections_at).
    pub fn resolve(&self, tree: &Tree) -> Vec<Result<Passage, Finding>> {
        self.resolve_each(tree, None, |place| place.resolve_one(tree))
    }

    /// `origin` is the line of the config that holds the address, and `resolve_one` finds a place in one file.
    pub(crate) fn resolve_each(
        &self,
        tree: &Tree,
        origin: Option<&Location>,
        resolve_one: impl Fn(&Self) -> Result<Passage, Finding>,
    ) -> Vec<Result<Passage, Finding>> {
        let path = self.path().unwrap_or_default();
        if !path.is_empty() && (!path.contains(WILDCARDS) || tree.kind(path).is_some()) {
            return vec![resolve_one(self)];
        }
        let matches = tree.glob(path);
        let mut found: Vec<_> = matches.files.into_iter().map(|file| resolve_one(&self.in_file(file))).collect();
        found.extend(matches.unreadable.into_iter().map(Err));
        if found.is_empty() {
            let location = origin.cloned().unwrap_or_else(|| Location::new(path, 1));
            let finding = Finding::new(rules::PLACE_NOT_FOUND, location, format!("no file matches `{self}`"));
            found.push(Err(finding.with_help("restore the files, or correct the address")));
        }
        found
    }

    /// Whether it leads to the value of a key, and not into the prompt.
    pub(crate) fn is_in_key(&self) -> bool {
        matches!(self.steps.first(), Some(Step::Key(_)))
    }

    /// The same steps into one file.
    pub(crate) fn in_file(&self, path: String) -> Self {
        Self { start: Start::Files(path), steps: self.steps.clone() }
    }

    pub(crate) fn resolve_one(&self, tree: &Tree) -> Result<Passage, Finding> {
        let (document, steps) = self.open(tree, BareYaml::Prompt)?;
        Passage::whole(document).follow(steps)
    }

    /// The text of one file in which it starts, and the steps that are left.
    pub(crate) fn open(&self, tree: &Tree, bare: BareYaml) -> Result<(Arc<Document>, &[Step]), Finding> {
        resolve::start_of(tree, self.path().unwrap_or_default(), &self.steps, bare)
    }

    /// A place that was written for one file, whatever characters its name holds.
    pub(crate) fn parse_literal(text: &str) -> Result<Self, Error> {
        // The lock finds a place again by its spelling, so that must read back as the same place.
        let place = Self::read(text)?;
        if Self::read(&place.to_string()).is_ok_and(|again| again == place) {
            return Ok(place);
        }
        Err(Error::Usage(format!("the place `{text}` can be read in two ways; end its step before the `\"` or `>`")))
    }

    fn read(text: &str) -> Result<Self, Error> {
        let refuse = |why: &str| Error::Usage(format!("the place `{text}` {why}"));
        let pieces = split(text);
        let (first, rest) =
            pieces.split_first().filter(|(first, _)| !first.is_empty()).ok_or_else(|| refuse("names no file"))?;
        let steps = rest.iter().map(|piece| Step::parse(piece)).collect::<Option<_>>();
        let steps: Vec<_> = steps.ok_or_else(|| refuse("has an empty step"))?;
        if steps.iter().skip(1).any(|step| matches!(step, Step::Key(_))) {
            return Err(refuse(
                "has `key:` after another step; put it first, and write an inner key as `key:outer.inner`",
            ));
        }
        if let Some(name) = first.strip_prefix('@') {
            return Ok(Self { start: Start::Twins(name.to_owned()), steps });
        }
        let path = unquote(first);
        if path.starts_with(['/', '\\'])
            || path.split(['/', '\\']).any(|part| part == "..")
            || path.get(1..2) == Some(":")
        {
            return Err(refuse("is outside the root; give a path from the root, without `..`"));
        }
        // A Windows shell completes a path with `\`. Beside a `/`, that is the escape of a glob.
        let separator = if cfg!(windows) && !path.contains('/') { '\\' } else { '/' };
        let parts: Vec<_> = path.split(separator).filter(|part| !matches!(*part, "" | ".")).collect();
        if parts.is_empty() {
            return Err(refuse("names no file"));
        }
        Ok(Self { start: Start::Files(parts.join("/")), steps })
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let place = Self::parse_literal(text)?;
        match place.path().filter(|path| path.contains(WILDCARDS)).map(compile_glob) {
            Some(Err(error)) => Err(Error::Usage(format!("the place `{text}` has a bad glob: {}", error.kind()))),
            _ => Ok(place),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.start {
            Start::Files(path) => out.write_str(&quote_step(path))?,
            Start::Twins(name) => write!(out, "@{name}")?,
        }
        self.steps.iter().try_for_each(|step| write!(out, " > {step}"))
    }
}
