//! A `[[twins]]` entry in the making. It is tried by running the real check on it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use rubric_core::{Config, Mode, Pair, Passage, Place, Section, Side, Tree, check};

use crate::project::twins_request;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) mode: Mode,
    pub(super) primary: String,
    pub(super) twin: String,
    pub(super) sections: Option<String>,
    pub(super) list: Option<String>,
    pub(super) tags: Option<String>,
    pub(super) skip: Vec<String>,
    pub(super) except: BTreeMap<String, String>,
    pub(super) pair: BTreeMap<String, String>,
    pub(super) replace: BTreeMap<String, String>,
    pub(super) is_generated: bool,
}

impl Entry {
    pub(super) fn new(mode: Mode, primary: &str, twin: &str) -> Self {
        let (sections, list, tags, skip, except, pair, replace) = Default::default();
        let (name, primary, twin) = ("trial".to_owned(), primary.to_owned(), twin.to_owned());
        Self { name, mode, primary, twin, sections, list, tags, skip, except, pair, replace, is_generated: false }
    }

    /// Its pairs. None if one of its places leads nowhere.
    pub(super) fn pairs(&self, tree: &Tree) -> Vec<Pair> {
        let Ok(config) = Config::parse(&format!("version = 1\n{self}"), "trial") else { return Vec::new() };
        let outcome = check(&config, tree, None, &twins_request());
        if outcome.findings.iter().any(|finding| finding.rule.starts_with("place-")) {
            Vec::new()
        } else {
            outcome.pairs
        }
    }

    pub(super) fn only_pair(&self, tree: &Tree) -> Option<Pair> {
        self.pairs(tree).pop()
    }
}

/// The two sides of each section under a heading that both have.
pub(super) fn counterparts(pair: &Pair) -> Vec<(&Passage, &Passage)> {
    fn both(section: &Section) -> Option<(&Passage, &Passage)> {
        section.passage(Side::Primary).filter(|primary| primary.title().is_some()).zip(section.passage(Side::Twin))
    }
    pair.sections().iter().filter_map(both).collect()
}

pub(super) fn resolve(address: &str, tree: &Tree) -> Option<Passage> {
    address.parse::<Place>().ok()?.resolve(tree).pop()?.ok()
}

/// The deepest heading of a place that holds all of `parts` below it, or else the place. A title that heads the
/// whole place narrows nothing, and is passed over.
pub(super) fn narrowest(place: &Passage, parts: &[&Passage], tree: &Tree) -> Passage {
    let outline = place.outline();
    let first = parts.iter().map(|part| part.location().line).min().unwrap_or(0);
    let above = outline.iter().skip(1).filter(|part| part.location().line < first).rev();
    let heading = |part: &Passage| {
        let short = part.title()?.split(" (").next()?;
        let found = resolve(&format!("{} > {short}", place.address()), tree).filter(|found| found.contains(part));
        found.or_else(|| resolve(part.address(), tree))
    };
    let holds_parts = |heading: &Passage| parts.iter().all(|part| heading.contains(part));
    let is_narrower = |heading: &Passage| !outline.iter().skip(1).all(|part| heading.contains(part));
    above.filter_map(heading).find(holds_parts).filter(is_narrower).unwrap_or_else(|| place.clone())
}

/// The whole of a prompt, then each fence in it that could hold a rubric.
pub(super) fn places_in(whole: &Passage, tree: &Tree) -> Vec<Passage> {
    const MIN_LINES: usize = 4;
    let Ok(document) = tree.document(whole.path()) else { return Vec::new() };
    let inside = |fence: &rubric_core::Fence| {
        let content = &document.body()[fence.content.clone()];
        let is_prose = ["", "markdown", "md", "text", "txt", "prompt"].contains(&fence.info.trim());
        if !is_prose || content.lines().count() < MIN_LINES {
            return None;
        }
        let lines = content.lines().filter(|line| !line.contains("{{"));
        let openings =
            lines.map(|line| opening_words(line.trim_start_matches(['#', ' ']), 5)).filter(|text| !text.is_empty());
        openings.take(3).find_map(|text| resolve(&format!("{} > fence:{text}", whole.address()), tree))
    };
    [whole.clone()].into_iter().chain(document.fences().iter().filter_map(inside)).collect()
}

pub(super) fn opening_words(text: &str, count: usize) -> String {
    text.split_whitespace().take(count).collect::<Vec<_>>().join(" ").chars().take(40).collect()
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let quoted = |text: &String| toml_edit::Value::from(text).to_string();
        let list = |entries: &[String]| format!("[{}]", entries.iter().map(quoted).collect::<Vec<_>>().join(", "));
        let table = |entries: &BTreeMap<String, String>| {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{} = {}", quoted(key), quoted(value))).collect();
            (!entries.is_empty()).then(|| format!("{{ {} }}", entries.join(", ")))
        };
        let keys = [
            ("name", Some(quoted(&self.name))),
            ("mode", Some(quoted(&self.mode.to_string()))),
            ("primary", Some(quoted(&self.primary))),
            ("twin", Some(quoted(&self.twin))),
            ("skip", (!self.skip.is_empty()).then(|| list(&self.skip))),
            ("sections", self.sections.as_ref().map(quoted)),
            ("lists", self.list.is_some().then(|| list(self.list.as_slice()))),
            ("tags", self.tags.as_ref().map(quoted)),
            ("except", table(&self.except)),
            ("pair", table(&self.pair)),
            ("replace", table(&self.replace)),
            ("write", self.is_generated.then(|| "false  # the twin says that it is generated".to_owned())),
        ];
        writeln!(out, "[[twins]]")?;
        keys.iter()
            .filter_map(|(key, value)| Some((key, value.as_ref()?)))
            .try_for_each(|(key, value)| writeln!(out, "{key} = {value}"))
    }
}
