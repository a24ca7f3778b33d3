//! Goes through every file that may speak of the renamed section, and plans its new text.

use std::collections::BTreeSet;

use super::anchors::MovedAnchors;
use super::headings::Headings;
use super::mentions::{Rewrite, Sought};
use super::search::whole_words;
use crate::config::Config;
use crate::error::Error;
use crate::finding::Location;
use crate::fix::Fix;
use crate::inventory::Inventory;
use crate::references::{Directory, References};
use crate::tree::Tree;

/// Scripts and settings cite sections too.
const OTHER_TEXTS: &str = "**/*.{md,mdc,yaml,yml,py,sh,js}";

/// The new text of each file so far, and what is left to a person.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) fixes: Vec<Fix>,
    pub(super) unsure: Vec<Location>,
}

pub(super) fn plan(headings: &Headings, config: &Config, tree: &Tree) -> Result<Plan, Error> {
    let inventory = Inventory::of(tree);
    let mut prompts = inventory.prompt_texts(tree);
    let mut paths: BTreeSet<String> = prompts.iter().cloned().chain(tree.glob(OTHER_TEXTS).files).collect();
    paths.retain(|path| !config.excludes(path));
    let directory = Directory::new(tree, &inventory, paths.iter().cloned());
    prompts.extend(headings.involved().cloned());
    paths.extend(headings.involved().cloned());
    // A file and a link to it are one file.
    let prompts: BTreeSet<_> = prompts.iter().map(|path| tree.real_path(path)).collect();
    let paths: BTreeSet<_> = paths.iter().map(|path| tree.real_path(path)).collect();
    let files: Vec<_> = paths.iter().flat_map(|path| texts_of(path, headings, tree)).collect();

    let sought = Sought::of(headings, directory, tree);
    let mut moved = MovedAnchors::default();
    let mut rewrites = Vec::new();
    for references in &files {
        let mut rewrite = Rewrite::new(&sought, references, prompts.contains(references.path()));
        rewrite.replace_citations();
        if !rewrite.edits.is_empty() && may_write(references, &prompts, tree) {
            moved.note(references, &rewrite.edits);
        }
        rewrites.push(rewrite);
    }

    let mut plan = Plan::default();
    for (references, rewrite) in files.iter().zip(rewrites) {
        let path = references.path();
        let (edits, unsure) = rewrite.finish(moved.edits_in(references, tree));
        plan.unsure.extend(unsure.into_iter().map(|span| references.locate(span)));
        plan.unsure.extend(mentions_in_keys(references, headings, tree));
        if !edits.is_empty() && !may_write(references, &prompts, tree) {
            plan.unsure.extend(edits.into_iter().map(|edit| references.locate(edit.span)));
        } else if !edits.is_empty() {
            let fix = references.fix(edits);
            plan.fixes.push(fix.map_err(|cause| Error::io(path, format!("nothing was renamed, because {cause}")))?);
        }
    }
    Ok(plan)
}

/// Each string of a YAML file that has a renamed heading, or else the file's one text.
fn texts_of(path: &str, headings: &Headings, tree: &Tree) -> Vec<References> {
    let mut strings: Vec<_> = headings.all_in(path).map(|heading| &heading.document).collect();
    strings.retain(|document| document.key().is_some());
    strings.sort_by_key(|document| document.key());
    strings.dedup_by_key(|document| document.key().map(str::to_owned));
    if strings.is_empty() {
        return Vec::from_iter(References::of(path, tree));
    }
    strings.into_iter().cloned().map(References::of_document).collect()
}

/// What a program does with a text is not known, so that text is left to a person.
fn may_write(references: &References, prompts: &BTreeSet<String>, tree: &Tree) -> bool {
    let path = references.path();
    let document = references.document().cloned().or_else(|| tree.document(path).ok());
    (path.ends_with(".md") || prompts.contains(path)) && document.is_some_and(|it| it.why_read_only().is_none())
}

/// Where a TOML, JSON or YAML twin spells the old number outside its prompt, as in its description.
fn mentions_in_keys(references: &References, headings: &Headings, tree: &Tree) -> Vec<Location> {
    let Some(heading) = headings.in_file(references.path()) else { return Vec::new() };
    let Ok(file) = tree.file(references.path()) else { return Vec::new() };
    if references.document().is_none() || heading.old.word().is_empty() || heading.old.number() == heading.new.number()
    {
        return Vec::new();
    }
    let prompt = references.locate(0..references.text().len()).span().unwrap_or_default();
    let spans = whole_words(file.text(), heading.old.number()).into_iter();
    spans.filter(|span| !prompt.contains(&span.start)).map(|span| file.locate(span)).collect()
}
