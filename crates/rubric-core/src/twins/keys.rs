//! The keys of the frontmatter, TOML or JSON that a mirror compares like sections.

use std::sync::Arc;

use super::Files;
use super::sections::{Half, Section};
use crate::config::Twins;
use crate::document::{Document, key_of};
use crate::finding::Finding;
use crate::lock::PairRecords;
use crate::place::{Passage, Step};
use crate::sides::{Side, Sides};
use crate::tree::Tree;

/// A section for each of the entry's keys that either file has.
pub(super) fn sections(
    entry: &Twins,
    files: &Files,
    tree: &Tree,
    records: Option<&PairRecords>,
) -> Result<Vec<Section>, Finding> {
    let mut sections = Vec::new();
    for name in &entry.keys {
        let title = Step::Key(name.clone()).to_string();
        let mut halves = Sides::<Option<Half>>::default();
        for side in Side::BOTH {
            let file = tree.file(files.path(side)).map_err(|error| error.finding())?;
            let Some(key) = key_of(&file, name).map_err(|error| error.finding())? else { continue };
            let mut half = Half::new(&title, None, Passage::whole(Arc::new(Document::of_key(file, &key))));
            let own =
                records.into_iter().flat_map(|records| &records.own).find(|own| own.side == side && own.title == title);
            half.own_record = own.cloned().map(Box::new);
            halves[side] = Some(half);
        }
        if halves.primary.is_some() || halves.twin.is_some() {
            let mut section = Section::new(title.clone(), halves.primary, halves.twin);
            section.address = format!("@{} > {title}", files.name);
            sections.push(section);
        }
    }
    Ok(sections)
}
