//! Reads a pair whose files are judged whole: a script or a data file, or a file that only one side has.

use std::sync::Arc;

use super::folders::is_prompt;
use super::mirror::{self, Copier};
use super::sections::{self, Half};
use super::{Files, Pair};
use crate::config::{Mode, Twins};
use crate::document::Document;
use crate::finding::Finding;
use crate::lock::PairRecords;
use crate::place::{Passage, open_prompt};
use crate::sides::{Side, Sides};
use crate::tools;
use crate::tree::{Blob, Tree};

/// The title of the one section of such a pair.
pub(super) const FILE: &str = "(file)";

#[derive(Debug, Clone)]
pub(super) struct Whole {
    pub(super) blobs: Sides<Option<Blob>>,
    /// What each side would be as a copy of the other, where that can be worked out.
    pub(super) as_copy: Sides<Option<Blob>>,
}

pub(super) fn read(
    entry: &Arc<Twins>,
    files: &Files,
    tree: &Tree,
    records: Option<&PairRecords>,
) -> Result<Pair, Finding> {
    let blobs = Sides { primary: blob(files.path(Side::Primary), tree)?, twin: blob(files.path(Side::Twin), tree)? };
    let has_text = entry.is_folder && is_prompt(files.path(Side::Primary));
    let mut passages = Sides::from_fn(|side| Passage::whole(Arc::new(Document::blank(files.path(side)))));
    let mut halves = Sides::<Vec<Half>>::default();
    for side in Side::BOTH.into_iter().filter(|&side| blobs[side].is_some()) {
        if has_text {
            passages[side] = Passage::whole(open_prompt(tree, files.path(side))?);
        }
        let mut half = Half::new(FILE, None, passages[side].clone());
        let own =
            records.into_iter().flat_map(|records| &records.own).find(|own| own.side == side && own.title == FILE);
        half.own_record = own.cloned().map(Box::new);
        halves[side].push(half);
    }
    let copier = Copier::for_files(entry, files, tree, Sides { primary: &passages.primary, twin: &passages.twin });
    let as_copy = match (entry.mode, entry.is_folder) {
        (Mode::Mirror, true) if has_text => Sides::from_fn(|side| respelt(&passages[side.other()], side, &copier)),
        (Mode::Mirror, true) => Sides::from_fn(|side| blobs[side.other()].clone()),
        (Mode::Mirror, false) => Sides { primary: None, twin: new_twin(entry, files, tree, &copier) },
        _ => Sides::default(),
    };
    let partner = if halves.twin.is_empty() { None } else { Some(0) };
    Ok(Pair {
        entry: entry.clone(),
        files: files.clone(),
        sections: sections::assemble(&files.name, halves.primary, halves.twin, &[partner], str::to_owned),
        primary: passages.primary,
        twin: passages.twin,
        pattern: None,
        copier,
        is_linked: false,
        whole: Some(Whole { blobs, as_copy }),
    })
}

fn blob(path: &str, tree: &Tree) -> Result<Option<Blob>, Finding> {
    match tree.blob(path) {
        Ok(blob) => Ok(Some(blob)),
        Err(error) if error.is_missing() => Ok(None),
        Err(error) => Err(error.finding()),
    }
}

/// A prompt of a folder as the other side spells it, with its frontmatter as it is.
fn respelt(source: &Passage, target: Side, copier: &Copier) -> Option<Blob> {
    let body = mirror::respelt_body(source.body(), target, copier)?;
    let file = source.document.file();
    let start = file.text().len().checked_sub(source.body().len())?;
    Some(Blob::of_text(&file.splice(start..file.text().len(), &body)))
}

/// A twin that its tool loads, for a primary that has none. A twin that is only a part of its file cannot be made.
fn new_twin(entry: &Twins, files: &Files, tree: &Tree, copier: &Copier) -> Option<Blob> {
    let primary = files.primary.resolve_one(tree).ok().filter(|_| entry.twin.steps.is_empty())?;
    let prompt = copier.spelling.apply(primary.body()[primary.below_heading()].trim_start_matches('\n'));
    if prompt.trim().is_empty() {
        return None;
    }
    let (primary, twin) = files.paths();
    let text = tools::new_twin(primary, twin, &prompt, |text| copier.spelling.apply(text), tree).ok()?;
    Some(Blob::of_text(&text))
}
