//! Goes through every file that may speak of the renamed section, and plans its new text.

use std::collections::BTreeSet;

use super::Plan;
use super::anchors::MovedAnchors;
use super::headings::Headings;
use super::mentions::{Rewrite, whole_words};
use crate::config::Config;
use crate::error::Error;
use crate::finding::Location;
use crate::inventory::Inventory;
use crate::references::{Directory, References};
use crate::tree::Tree;

/// Scripts and settings cite sections too.
const OTHER_TEXTS: &str = "**/*.{md,mdc,yaml,yml,py,sh,js}";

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
    let files: Vec<_> = paths.iter().filter_map(|path| References::of(path, tree).ok()).collect();

    let mut moved = MovedAnchors::default();
    let mut rewrites = Vec::new();
    for references in &files {
        let mut rewrite = Rewrite::new(headings, &directory, tree, references, prompts.contains(references.path()));
        rewrite.replace_citations();
        if may_write(references.path(), &prompts) {
            moved.note(references, rewrite.edits());
        }
        rewrites.push(rewrite);
    }

    let mut plan = Plan::default();
    for (references, rewrite) in files.iter().zip(rewrites) {
        let path = references.path();
        let (edits, unsure) = rewrite.finish(moved.edits_in(references, tree));
        plan.unsure.extend(unsure.into_iter().map(|span| references.locate(span)));
        plan.unsure.extend(mentions_in_keys(references, headings, tree));
        if !may_write(path, &prompts) {
            plan.unsure.extend(edits.into_iter().map(|edit| references.locate(edit.span)));
        } else if !edits.is_empty() {
            let fix = references.fix(edits);
            plan.fixes.push(fix.map_err(|cause| Error::io(path, format!("nothing was renamed, because {cause}")))?);
        }
    }
    Ok(plan)
}

/// What a program does with a text is not known, so that text is left to a person.
fn may_write(path: &str, prompts: &BTreeSet<String>) -> bool {
    path.ends_with(".md") || prompts.contains(path) && !path.ends_with(".js")
}

/// Where a TOML or JSON twin spells the old number outside its prompt, as in its description.
fn mentions_in_keys(references: &References, headings: &Headings, tree: &Tree) -> Vec<Location> {
    let Some(heading) = headings.in_file(references.path()) else { return Vec::new() };
    let Ok(file) = tree.file(references.path()) else { return Vec::new() };
    if references.is_whole_file() || heading.old.word().is_empty() || heading.old.number() == heading.new.number() {
        return Vec::new();
    }
    let prompt = references.locate(0..references.text().len()).span().unwrap_or_default();
    let spans = whole_words(file.text(), heading.old.number()).into_iter();
    spans.filter(|span| !prompt.contains(&span.start)).map(|span| file.locate(span)).collect()
}
