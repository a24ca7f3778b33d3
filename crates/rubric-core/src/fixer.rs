//! The one loop that applies fixes to a tree in memory. It writes nothing.

use std::collections::BTreeMap;

use crate::file::File;
use crate::fix::{Change, Fix};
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

struct Refused {
    path: String,
    why: Refusal,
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
            Err(more) => refused.extend(more.into_iter().map(|Refused { path, why }| (path, why))),
        }
    }
}

fn settle(
    original: &Tree,
    fixes_for: &mut impl FnMut(&Tree) -> Vec<Fix>,
    refused: &BTreeMap<String, Refusal>,
) -> Result<Fixed, Vec<Refused>> {
    let mut tree = original.clone();
    let mut files: BTreeMap<String, String> = BTreeMap::new();
    for number in 1.. {
        let mut round = Round::default();
        for fix in fixes_for(&tree) {
            if !fix.edits.iter().any(|edit| refused.contains_key(&edit.path)) {
                round.add(fix, &tree);
            }
        }
        let texts = round.new_texts(&tree)?;
        if texts.is_empty() {
            break;
        }
        if number > MAX_ROUNDS {
            return Err(texts.into_keys().map(|path| Refused { path, why: Refusal::NeverSettles }).collect());
        }
        tree = tree.with_files(texts.clone());
        let broken: Vec<_> = texts.keys().filter_map(|path| breakage(path, original, &tree)).collect();
        if !broken.is_empty() {
            return Err(broken);
        }
        files.extend(texts);
    }
    files.retain(|path, text| !is_saved_as(original, path, text));
    Ok(Fixed { tree, files, refused: refused.clone() })
}

/// A file that was broken before the fixes may stay so.
fn breakage(path: &str, original: &Tree, fixed: &Tree) -> Option<Refused> {
    let error = fixed.document(path).err()?;
    if original.document(path).is_err_and(|error| !error.is_missing()) {
        return None;
    }
    Some(Refused { path: path.to_owned(), why: Refusal::Breaks(error.to_string()) })
}

fn is_saved_as(tree: &Tree, path: &str, text: &str) -> bool {
    tree.file(path).is_ok_and(|file| file.saved() == text)
}

/// The changes of one round, for each file.
#[derive(Default)]
struct Round {
    files: BTreeMap<String, Changes>,
}

#[derive(Default)]
struct Changes {
    /// By the start of the text that each replaces.
    by_start: BTreeMap<usize, Change>,
    /// Two edits of one fix touch the same text.
    has_clash: bool,
}

impl Round {
    fn add(&mut self, mut fix: Fix, tree: &Tree) {
        // An edit that changes nothing must not keep another fix waiting.
        fix.edits.retain(|edit| !is_already_made(&edit.change, &edit.path, tree));
        let must_wait = fix
            .edits
            .iter()
            .any(|edit| self.files.get(&edit.path).is_some_and(|changes| changes.touch(&reach(&edit.change))));
        if must_wait {
            return;
        }
        for edit in fix.edits {
            let changes = self.files.entry(edit.path).or_default();
            let span = reach(&edit.change);
            changes.has_clash |= changes.touch(&span);
            changes.by_start.insert(span.start, edit.change);
        }
    }

    fn new_texts(self, tree: &Tree) -> Result<BTreeMap<String, String>, Vec<Refused>> {
        let mut texts = BTreeMap::new();
        let mut refused = Vec::new();
        for (path, changes) in self.files {
            match changes.apply(tree.file(&path).ok().as_deref()) {
                Some(text) if is_saved_as(tree, &path, &text) => {}
                Some(_) if tree.is_ignored(&path) => refused.push(Refused { path, why: Refusal::Ignored }),
                Some(text) => drop(texts.insert(path, text)),
                None => refused.push(Refused { path, why: Refusal::DoesNotFit }),
            }
        }
        if refused.is_empty() { Ok(texts) } else { Err(refused) }
    }
}

impl Changes {
    /// Whether a change overlaps the span, or starts where it does, so that their order would matter.
    fn touch(&self, span: &Span) -> bool {
        let before = self.by_start.range(..=span.start).next_back();
        let after = self.by_start.range(span.start..).next();
        before.is_some_and(|(&start, change)| start == span.start || reach(change).end > span.start)
            || after.is_some_and(|(&start, _)| start < span.end)
    }

    fn apply(self, file: Option<&File>) -> Option<String> {
        if self.has_clash {
            return None;
        }
        let mut edits: Vec<Edit> = Vec::new();
        for change in self.by_start.into_values() {
            match change {
                Change::Whole(saved) => return Some(saved),
                Change::Part(edit) => {
                    file?.text().get(edit.span.clone())?;
                    edits.push(edit);
                }
            }
        }
        file?.splice_all(edits)
    }
}

fn is_already_made(change: &Change, path: &str, tree: &Tree) -> bool {
    match change {
        Change::Part(edit) => tree.file(path).is_ok_and(|file| file.text().get(edit.span.clone()) == Some(&edit.text)),
        Change::Whole(saved) => is_saved_as(tree, path, saved),
    }
}

/// The text that a change replaces.
fn reach(change: &Change) -> Span {
    match change {
        Change::Part(edit) => edit.span.clone(),
        Change::Whole(_) => 0..usize::MAX,
    }
}
