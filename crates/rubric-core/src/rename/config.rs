//! Rewrites the addresses in a config that lead to the renamed section, and leaves the rest as it is written.

use std::collections::HashMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::files::Plan;
use super::headings::{Heading, Headings};
use super::search::{Phrases, whole_words};
use crate::config::Config;
use crate::document::Quoting;
use crate::error::Error;
use crate::fix::Fix;
use crate::offsets::{self, Edit, Span};
use crate::outcome::Outcome;
use crate::pair::Pair;
use crate::place::{Place, Start};
use crate::sides::Side;
use crate::tree::Tree;

/// The keys of a `[[twins]]` entry that name sections of its own files, with no path.
const SECTION_KEYS: [&str; 5] = ["except", "pair", "lists", "tags", "inlines"];

struct Addresses<'a> {
    headings: &'a Headings,
    /// By their own names, and by that of their entry.
    pairs: &'a HashMap<&'a str, Vec<&'a Pair>>,
    tree: &'a Tree,
    text: &'a str,
    edits: Vec<Edit>,
}

pub(super) fn add_to(plan: &mut Plan, headings: &Headings, outcome: &Outcome, config: &Config, tree: &Tree) {
    let mut pairs: HashMap<_, Vec<_>> = HashMap::new();
    for pair in &outcome.pairs {
        [pair.name(), pair.entry.name()].into_iter().for_each(|name| pairs.entry(name).or_default().push(pair));
    }
    let changed = headings.all.iter().flat_map(spellings).filter(|(old, new)| old != new);
    let old_titles = Phrases::new(changed.map(|(old, _)| old));
    for (path, _) in config.sources() {
        let Ok(file) = tree.file(path) else { continue };
        let Ok(table) = DeTable::parse(file.text()) else { continue };
        let mut addresses = Addresses { headings, pairs: &pairs, tree, text: file.text(), edits: Vec::new() };
        addresses.visit_table(table.get_ref());
        let mut edits = addresses.edits;
        edits.sort_by_key(|edit| edit.span.start);
        let edited: Vec<_> = edits.iter().map(|edit| edit.span.clone()).collect();
        let left = old_titles.in_text(file.text()).into_iter().filter(|span| !offsets::meets(&edited, span));
        plan.unsure.extend(left.map(|span| file.locate(span)));
        if !edits.is_empty() {
            plan.fixes.extend(file.splice_all(edits).map(|saved| Fix::write(path, saved)));
        }
    }
}

/// The config as the renamed tree has it. One that lies outside the tree is as it was.
pub(super) fn reread(config: &Config, tree: &Tree) -> Result<Config, Error> {
    let Some((path, _)) = config.sources().last().filter(|(path, _)| tree.file(path).is_ok()) else {
        return Ok(config.clone());
    };
    match Config::load(tree, path)? {
        Some(reread) => reread.with_built_in_packs(config.built_in_packs()),
        None => Ok(config.clone()),
    }
}

impl<'a> Addresses<'a> {
    fn visit_table(&mut self, table: &DeTable<'_>) {
        let name = table.get("name").and_then(|name| name.get_ref().as_str());
        let own = name.filter(|_| table.contains_key("primary")).and_then(|name| self.heading_of_twins(name));
        for (key, value) in table {
            self.visit(value, if SECTION_KEYS.contains(&&**key.get_ref()) { own } else { None }, key.get_ref());
        }
    }

    /// With `own`, the value names sections of that heading's file. `key` is the one that holds it.
    fn visit(&mut self, value: &Spanned<DeValue<'_>>, own: Option<&'a Heading>, key: &str) {
        match (value.get_ref(), own) {
            (DeValue::Array(items), _) => items.iter().for_each(|item| self.visit(item, own, key)),
            (DeValue::Table(table), None) => self.visit_table(table),
            (DeValue::Table(table), Some(heading)) => {
                for (title, paired) in table {
                    self.respell(title.span(), title.get_ref(), 0, heading);
                    // The values of `except` are reasons.
                    if let Some(title) = paired.get_ref().as_str().filter(|_| key == "pair") {
                        // It is the title in one of the twins.
                        self.headings.all.iter().rev().any(|heading| self.respell(paired.span(), title, 0, heading));
                    }
                }
            }
            (DeValue::String(title), Some(heading)) => {
                self.respell(value.span(), title, 0, heading);
            }
            (DeValue::String(address), None) => {
                if let (Some(steps), Some(heading)) = (address.find(" > "), self.heading_at(address)) {
                    self.respell(value.span(), address, steps, heading);
                }
            }
            _ => {}
        }
    }

    /// The renamed heading, if every file that the address starts at has one.
    fn heading_at(&self, address: &str) -> Option<&'a Heading> {
        let place: Place = address.parse().ok()?;
        let files = match &place.start {
            Start::Twins(name) => return self.heading_of_twins(name),
            Start::Files(glob) => self.tree.glob(glob).files,
        };
        let mut found = None;
        for path in files.iter().map(|path| self.tree.real_path(path)) {
            let spoken_of = self.headings.all.first().filter(|_| self.headings.speakers.contains(&path));
            found = Some(self.headings.in_file(&path).or(spoken_of)?);
        }
        found
    }

    /// The renamed heading, if every pair of that name has one.
    fn heading_of_twins(&self, name: &str) -> Option<&'a Heading> {
        let pairs = self.pairs.get(name)?;
        if !pairs.iter().all(|pair| self.headings.pairs.contains(pair.name())) {
            return None;
        }
        let primary = self.tree.real_path(pairs.first()?.passage(Side::Primary).path());
        self.headings.in_file(&primary).or(self.headings.all.first())
    }

    /// Rewrites the steps of a key or string, which begin at `start` of its value. It says whether one fits.
    fn respell(&mut self, span: Span, value: &str, start: usize, heading: &Heading) -> bool {
        let Some(steps) = respelt(&value[start..], heading) else { return false };
        let new = format!("{}{steps}", &value[..start]);
        if new != value {
            self.edits.push(Edit::new(span.clone(), spelt_like(&self.text[span], &new)));
        }
        true
    }
}

/// The steps, with each one rewritten that opens with the old title. `None` if there is no such step.
fn respelt(steps: &str, heading: &Heading) -> Option<String> {
    let mut edits: Vec<Edit> = Vec::new();
    for (old, new) in spellings(heading) {
        for found in whole_words(steps, old) {
            let lead = steps[..found.start].trim_end_matches(['"', '#', '*', ' ']);
            let opens_step = lead.is_empty() || [">", "from:", "to:", "line:"].iter().any(|it| lead.ends_with(it));
            let rest = steps[found.end..].trim_start_matches(['"', ':', '.', ' ']);
            // A number is enough to tell the section. A name must be the whole step.
            let has_number = !heading.old.id().is_empty() && old.starts_with(heading.old.number());
            let is_whole = has_number || rest.is_empty() || rest.starts_with('>');
            let is_free = edits.iter().all(|other| other.span.end <= found.start || found.end <= other.span.start);
            if opens_step && is_whole && is_free {
                edits.push(Edit::new(found, new));
            }
        }
    }
    edits.sort_by_key(|edit| edit.span.start);
    if edits.is_empty() { None } else { offsets::apply(steps, edits) }
}

/// A TOML key or string for a value, in the quotes of the one that it replaces if those can hold it.
fn spelt_like(written: &str, value: &str) -> String {
    let is_bare = !written.starts_with(['"', '\'']);
    if is_bare && value.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
        return value.to_owned();
    }
    if written.starts_with('\'') && !value.contains(['\'', '\n']) {
        return format!("'{value}'");
    }
    format!("\"{}\"", Quoting::Basic.encode(value))
}

/// Each way in which an address may spell the old title, longest first, with the new spelling.
fn spellings(heading: &Heading) -> Vec<(&str, &str)> {
    let Heading { old, new, .. } = heading;
    let new_number = if new.id().is_empty() { new.short_name() } else { new.number() };
    vec![
        (&old.text, &new.text),
        (&heading.live_title, &new.text),
        (old.number(), new_number),
        (old.short_name(), new.short_name()),
    ]
}
