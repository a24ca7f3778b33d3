//! Names the entries, and folds pairs that are alike into one `{name}` pattern.

use std::collections::HashSet;

use rubric_core::{Mode, Tree};

use super::candidates::Kind;
use super::discovery::Confirmed;
use super::entry::Entry;
use super::mirror;

pub(super) fn entries(confirmed: Vec<Confirmed>, tree: &Tree) -> Vec<Entry> {
    let mut families: Vec<(Option<Entry>, Vec<Confirmed>)> = Vec::new();
    for pair in confirmed {
        let pattern = as_pattern(&pair);
        match families.iter_mut().find(|(known, _)| known.is_some() && *known == pattern) {
            Some((_, members)) => members.push(pair),
            None => families.push((pattern, vec![pair])),
        }
    }
    let (mut entries, mut taken) = (Vec::new(), HashSet::new());
    for (pattern, members) in families {
        let folded = pattern.and_then(|pattern| fold(pattern, &members, tree));
        let single = |pair: &Confirmed| {
            ([pair.primary.stem.clone(), format!("{}-{}", pair.primary.stem, tool_of(pair))], pair.entry.clone())
        };
        for (names, mut entry) in folded.map_or_else(|| members.iter().map(single).collect(), |folded| vec![folded]) {
            entry.name = free_name(&names, &mut taken);
            if entry.mode == Mode::Mirror {
                mirror::learn_spelling(&mut entry, tree);
            }
            entries.push(entry);
        }
    }
    entries
}

fn tool_of(pair: &Confirmed) -> &'static str {
    if pair.twin.is_prefixed() { "codex" } else { pair.twin.tool }
}

/// The entry with `{name}` in its paths, if it covers two whole files of one name.
fn as_pattern(Confirmed { primary, twin, entry }: &Confirmed) -> Option<Entry> {
    let is_whole = (&entry.primary, &entry.twin) == (&primary.path, &twin.path) && entry.pair.is_empty();
    let (primary, twin) = (primary.template(&primary.stem)?, twin.template(&primary.stem)?);
    is_whole.then(|| Entry { primary, twin, ..entry.clone() })
}

/// A pattern guards tomorrow's twins too. It is used unless it would skip more files than it takes.
fn fold(mut pattern: Entry, members: &[Confirmed], tree: &Tree) -> Option<([String; 2], Entry)> {
    let (before, after) = pattern.twin.split_once("{name}")?;
    let is_member = |name: &str| members.iter().any(|pair| pair.primary.stem == name);
    let files = tree.glob(&format!("{before}*{after}")).files;
    let names = files.iter().filter_map(|path| path.strip_prefix(before)?.strip_suffix(after));
    let literal = |name: &str| {
        name.chars().map(|c| if "*?[]{}".contains(c) { format!("[{c}]") } else { c.to_string() }).collect()
    };
    pattern.skip = names.filter(|name| !is_member(name)).map(literal).collect();
    let first = members.first()?;
    let is_worth_it = pattern.skip.len() < members.len() && (members.len() > 1 || pattern.mode == Mode::Mirror);
    let kind = if first.twin.kind == Kind::Skill { "-skills" } else { "" };
    let names = [format!("{}{kind}", tool_of(first)), format!("{}{kind}-{}", tool_of(first), pattern.mode)];
    (is_worth_it && pattern.pairs(tree).len() == members.len()).then_some((names, pattern))
}

fn free_name(wishes: &[String; 2], taken: &mut HashSet<String>) -> String {
    let wishes = wishes.each_ref().map(|wish| wish.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-"));
    let numbered = (2..).map(|number| format!("{}-{number}", wishes[1]));
    wishes.iter().cloned().chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}
