//! Size caps that a team keeps in a text file: a file name and a number on each line.

use std::collections::BTreeMap;

use rubric_core::{Location, Tree, paths};

use crate::syntax::text;

/// The cap of each path, or where and why the file cannot be used.
pub(super) type Caps = Result<BTreeMap<String, usize>, (Location, String)>;

/// The names in the file are those of files in `folder`.
pub(super) fn read(path: &str, folder: &str, tree: &Tree) -> Caps {
    let file = tree.file(path).map_err(|error| {
        (Location::new(path, 1), format!("the caps cannot be read ({error}): restore the file, even with no entries"))
    })?;
    let mut caps = BTreeMap::new();
    for line in text::lines(file.text()) {
        let entry = line.text.split('#').next().unwrap_or_default();
        if entry.trim().is_empty() {
            continue;
        }
        let Some((capped, cap)) = parse_entry(entry, folder) else {
            let message = "write a file name with no folder and its cap, such as `planner.md 45_000`";
            return Err((file.locate(line.span()), message.to_owned()));
        };
        if caps.contains_key(&capped) {
            return Err((file.locate(line.span()), format!("{capped} has a second cap here: keep one")));
        }
        caps.insert(capped, cap);
    }
    Ok(caps)
}

fn parse_entry(entry: &str, folder: &str) -> Option<(String, usize)> {
    let [name, cap] = entry.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    if name.contains('/') || !name.contains('.') {
        return None;
    }
    Some((paths::join(folder, name)?, cap.replace('_', "").parse().ok()?))
}
