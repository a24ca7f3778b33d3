//! A relative link leads to the same file from both sides only if each side spells it its own way.

use std::collections::BTreeMap;

use super::Files;
use crate::paths;
use crate::references::ReferenceKind;
use crate::sides::{Side, Sides};
use crate::tree::Tree;

/// From the primary's spelling of each link that would be dead in the twin, to the twin's.
pub(super) fn respellings(files: &Files, tree: &Tree) -> BTreeMap<String, String> {
    let folders = Sides::from_fn(|side| paths::parent(files.path(side)));
    let documents = Sides::from_fn(|side| tree.document(files.path(side)).ok());
    let bodies = Sides::from_fn(|side| documents[side].as_ref().map_or("", |document| document.body()));
    let mut table = BTreeMap::new();
    for side in Side::BOTH {
        let other = side.other();
        let Some(document) =
            documents[side].as_ref().filter(|_| folders.primary != folders.twin && bodies[side].contains("]("))
        else {
            continue;
        };
        for link in document.references().into_iter().filter(|reference| reference.kind == ReferenceKind::Link) {
            let written = &bodies[side][link.span.clone()];
            let Some(target) = paths::join(folders[side], written).filter(|target| tree.kind(target).is_some()) else {
                continue;
            };
            let respelt = format!("]({}", relative(folders[other], &target));
            // Two links to one file are equal, even if this one would lead to a namesake from the other side.
            let works_as_it_is = paths::join(folders[other], written).is_some_and(|path| tree.kind(&path).is_some());
            let is_meant =
                bodies[other].contains(&respelt) || !works_as_it_is && !is_mirrored_too(files, side, &target);
            // What both sides write alike is no difference, even if it is dead on one.
            if written.starts_with('/') || !is_meant || bodies[other].contains(&format!("]({written}")) {
                continue;
            }
            let mut spellings = Sides::from_fn(|_| format!("]({written}"));
            spellings[other] = respelt;
            table.insert(spellings.primary, spellings.twin);
        }
    }
    table
}

/// Whether a file lies in the folder that is being mirrored, and so will be on the other side as well.
pub(super) fn is_mirrored_too(files: &Files, side: Side, target: &str) -> bool {
    files.depth_in_folder.is_some_and(|depth| {
        let folder = paths::folders_above(files.path(side)).nth(depth).unwrap_or_default();
        paths::is_below(target, folder)
    })
}

/// The way from a folder to a path.
pub(super) fn relative(folder: &str, path: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = path.split('/').collect();
    let shared = from.iter().zip(&to).take_while(|(own, other)| own == other).count();
    format!("{}{}", "../".repeat(from.len() - shared), to[shared..].join("/"))
}
