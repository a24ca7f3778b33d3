//! The one loop that applies fixes to a tree in memory. It writes nothing.

use std::collections::BTreeMap;

use crate::fix::{Fix, WHOLE_FILE};
use crate::offsets::{Edit, Span};
use crate::tree::Tree;

/// One fix can call for another, as when a primary that follows one twin is then copied to a second.
const MAX_ROUNDS: usize = 8;

/// What [`apply_fixes`] gives.
#[derive(Clone)]
#[non_exhaustive]
pub struct Fixed {
    /// The tree with the fixes made.
    pub tree: Tree,
    /// Each file that changed, with its whole new text as it is to be saved.
    pub files: BTreeMap<String, String>,
    /// Each file that was left as it was, because its fixes cannot be trusted.
    pub refused: BTreeMap<String, Refusal>,
}

impl Fixed {
    /// The changes as a unified diff. `original` is the tree before the fixes.
    pub fn diff(&self, original: &Tree) -> String {
        let mut diff = String::new();
        for path in self.files.keys() {
            let Ok(new) = self.tree.file(path) else { continue };
            let old = original.file(path).ok();
            let (old, new) = match &old {
                None => ("", new.text()),
                // Only its byte-order mark or its line ends changed.
                Some(old) if old.text() == new.text() => (old.saved(), new.saved()),
                Some(old) => (old.text(), new.text()),
            };
            diff += &crate::diffs::unified(path, old, new);
        }
        diff
    }
}

/// Why the fixes of a file were not made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// It still changed in the last round.
    #[error("each fix of it calls for another")]
    NeverSettles,
    /// It could be parsed before, and cannot be after. This holds the cause.
    #[error("the fix would break it: {0}")]
    Breaks(String),
    /// A fix names text that the file does not have, or edits the same text twice.
    #[error("the fix does not fit its text")]
    DoesNotFit,
    /// Git could not restore it.
    #[error("git ignores it")]
    Ignored,
}

/// Applies the fixes that `fixes_for` gives for a tree, and asks again, until nothing changes.
///
/// Of two fixes that touch the same text, the first is made, and the other waits for the next round. When a file is
/// refused, the work starts again from `tree` without the fixes that touch that file, so that nothing built on them
/// remains. The last call of `fixes_for` is on the tree that is returned.
pub fn apply_fixes(tree: &Tree, mut fixes_for: impl FnMut(&Tree) -> Vec<Fix>) -> Fixed {
    let mut refused = BTreeMap::new();
    loop {
        match settle(tree, &mut fixes_for, &refused) {
            Ok(fixed) => return fixed,
            Err(more) => refused.extend(more),
        }
    }
}

fn settle(
    original: &Tree,
    fixes_for: &mut impl FnMut(&Tree) -> Vec<Fix>,
    refused: &BTreeMap<String, Refusal>,
) -> Result<Fixed, Vec<(String, Refusal)>> {
    let mut tree = original.clone();
    let mut files: BTreeMap<String, String> = BTreeMap::new();
    for number in 1.. {
        let mut fixes = fixes_for(&tree);
        fixes.retain(|fix| !fix.edits.iter().any(|(path, _)| refused.contains_key(path)));
        let texts = new_texts(fixes, &tree)?;
        if texts.is_empty() {
            break;
        }
        if number > MAX_ROUNDS {
            return Err(texts.into_keys().map(|path| (path, Refusal::NeverSettles)).collect());
        }
        tree = tree.with_files(texts.clone());
        let broken =
            Vec::from_iter(texts.keys().filter_map(|path| Some((path.clone(), breakage(path, original, &tree)?))));
        if !broken.is_empty() {
            return Err(broken);
        }
        files.extend(texts);
    }
    files.retain(|path, text| !is_saved_as(original, path, text));
    Ok(Fixed { tree, files, refused: refused.clone() })
}

/// One round: the new text of each file that the fixes change.
fn new_texts(fixes: Vec<Fix>, tree: &Tree) -> Result<BTreeMap<String, String>, Vec<(String, Refusal)>> {
    // For each file, its edits by their starts.
    let mut files: BTreeMap<String, BTreeMap<usize, Edit>> = BTreeMap::new();
    let (mut texts, mut refused) = (BTreeMap::new(), Vec::new());
    for mut fix in fixes {
        // An edit that changes nothing must not keep another fix waiting.
        fix.edits.retain(|(path, edit)| !is_already_made(edit, path, tree));
        if fix.edits.iter().any(|(path, edit)| files.get(path).is_some_and(|edits| touches(edits, &edit.span))) {
            continue;
        }
        for (path, edit) in fix.edits {
            let edits = files.entry(path.clone()).or_default();
            if touches(edits, &edit.span) {
                refused.push((path, Refusal::DoesNotFit));
            } else {
                edits.insert(edit.span.start, edit);
            }
        }
    }
    for (path, edits) in files {
        match applied(edits.into_values().collect(), &path, tree) {
            Some(text) if is_saved_as(tree, &path, &text) => {}
            Some(_) if tree.is_ignored(&path) => refused.push((path, Refusal::Ignored)),
            Some(text) => drop(texts.insert(path, text)),
            None => refused.push((path, Refusal::DoesNotFit)),
        }
    }
    if refused.is_empty() { Ok(texts) } else { Err(refused) }
}

/// Whether an edit overlaps the span, or starts where it does, so that their order would matter.
fn touches(edits: &BTreeMap<usize, Edit>, span: &Span) -> bool {
    let last = edits.range(..span.end).next_back();
    edits.contains_key(&span.start) || last.is_some_and(|(_, edit)| edit.span.end > span.start)
}

fn applied(mut edits: Vec<Edit>, path: &str, tree: &Tree) -> Option<String> {
    if let Some(whole) = edits.pop_if(|edit| edit.span == WHOLE_FILE) {
        return Some(whole.text);
    }
    let file = tree.file(path).ok()?;
    if edits.iter().all(|edit| file.text().get(edit.span.clone()).is_some()) { file.splice_all(edits) } else { None }
}

/// A file that was broken before the fixes may stay so.
fn breakage(path: &str, original: &Tree, fixed: &Tree) -> Option<Refusal> {
    let error = fixed.document(path).err()?;
    let was_broken = original.document(path).is_err_and(|error| !error.is_missing());
    (!was_broken).then(|| Refusal::Breaks(error.to_string()))
}

fn is_already_made(edit: &Edit, path: &str, tree: &Tree) -> bool {
    edit.span == WHOLE_FILE && is_saved_as(tree, path, &edit.text)
        || tree.file(path).is_ok_and(|file| file.text().get(edit.span.clone()) == Some(&edit.text))
}

fn is_saved_as(tree: &Tree, path: &str, text: &str) -> bool {
    tree.file(path).is_ok_and(|file| file.saved() == text)
}
