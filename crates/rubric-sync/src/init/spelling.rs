//! Learns how a copy respells its primary. Only a tool's own words are taken for spelling: any other difference may
//! be drift, and must be seen.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use rubric_core::{PromptKind, TOOLS, Tool, Tree, paths};

use super::discovery::Twinning;

/// How much text on each side of a word must be the same in the twin.
const CONTEXT_CHARS: usize = 12;
/// How many pairs of an entry are read, and how many uses of a word in each.
const MAX_PAIRS: usize = 200;
const MAX_USES: usize = 100;
/// What stands before the call of a skill. Without it, `/review` would be respelt inside `skills/review` too.
const BEFORE_CALL: [char; 3] = ['`', ' ', '('];

/// Each word of the primary, with the words that other tools have for it.
type Choices = BTreeMap<String, BTreeSet<String>>;

/// The texts of a pair, each on one line. In the primary, what an earlier key covers is blanked out.
struct Texts {
    primary: String,
    twin: String,
}

/// The `replace` table of a mirror. `callable` has the name of each skill and command.
pub(super) fn learn(pairs: &[&Twinning<'_>], callable: &HashSet<&str>, tree: &Tree) -> BTreeMap<String, String> {
    let mut texts: Vec<_> = pairs.iter().map(|pair| Texts::of(pair)).filter(Texts::differ).take(MAX_PAIRS).collect();
    let mut replace = BTreeMap::new();
    let own_tool = pairs.first().and_then(|pair| pair.primary.loaded.as_ref()).map(|file| file.tool);
    let Some(source) = own_tool.or(TOOLS.first()) else { return replace };
    if texts.is_empty() {
        return replace;
    }
    let mut choices: Vec<_> = choices(source, &texts, callable).into_iter().collect();
    // The longest key wins in `replace`, so a shorter one is judged on the uses that are left.
    choices.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
    for (key, values) in choices {
        let Some(value) = likeliest(&key, &values, &texts) else { continue };
        if texts.iter().any(|text| makes_dead_path(&text.primary, &key, value, tree)) {
            continue;
        }
        for text in &mut texts {
            text.primary = text.primary.replace(&key, "\0");
        }
        replace.insert(key, value.clone());
    }
    replace
}

impl Texts {
    fn of(pair: &Twinning<'_>) -> Self {
        Self { primary: on_one_line(&pair.primary.text.source()), twin: on_one_line(&pair.twin.text.source()) }
    }

    fn differ(&self) -> bool {
        self.primary != self.twin
    }

    /// For each use of `key` in the primary, on how many sides the twin has the same text around `word`.
    fn agreement(&self, key: &str, word: &str) -> impl Iterator<Item = usize> {
        self.primary.match_indices(key).take(MAX_USES).map(move |(start, _)| {
            let before = self.primary[..start].rsplit('\0').next().unwrap_or_default();
            let before = &before[before.char_indices().rev().nth(CONTEXT_CHARS).map_or(0, |(offset, _)| offset)..];
            let after = self.primary[start + key.len()..].split('\0').next().unwrap_or_default();
            let after = &after[..after.floor_char_boundary(CONTEXT_CHARS)];
            let is_there = self.twin.contains(&format!("{before}{word}{after}"));
            let is_half_there = self.twin.contains(&format!("{before}{word}")) && !before.trim().is_empty()
                || self.twin.contains(&format!("{word}{after}")) && !after.trim().is_empty();
            usize::from(is_there) + usize::from(is_half_there)
        })
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The value that the twins have in place of most uses of a key, if they do not keep the key more often.
fn likeliest<'a>(key: &str, values: &'a BTreeSet<String>, texts: &[Texts]) -> Option<&'a String> {
    let kept: Vec<_> = texts.iter().flat_map(|text| text.agreement(key, key)).collect();
    let mut best = None;
    for value in values {
        let respelt = texts.iter().flat_map(|text| text.agreement(key, value));
        let gain: isize = respelt.zip(&kept).map(|(respelt, &kept)| respelt as isize - kept as isize).sum();
        if gain > 0 && best.is_none_or(|(most, _)| gain > most) {
            best = Some((gain, value));
        }
    }
    best.map(|(_, value)| value)
}

fn choices(source: &Tool, texts: &[Texts], callable: &HashSet<&str>) -> Choices {
    let called = called_skills(source, texts, callable);
    let mut choices = Choices::new();
    for target in TOOLS.iter().filter(|target| target.id != source.id) {
        for (key, value) in translations(source, target, &called) {
            if key != value {
                choices.entry(key).or_default().insert(value);
            }
        }
    }
    choices
}

/// Each word of one tool with the other's word for it.
fn translations(source: &Tool, target: &Tool, called: &BTreeSet<(char, &str)>) -> Vec<(String, String)> {
    let mut words = vec![(source.id.to_owned(), target.id.to_owned())];
    for own in source.names {
        words.extend(target.names.iter().map(|theirs| ((*own).to_owned(), (*theirs).to_owned())));
    }
    for own in source.homes {
        for theirs in target.homes_of(own.kind) {
            if own.kind == PromptKind::Instructions {
                words.push((own.file.to_owned(), theirs.file.to_owned()));
                words.push((own.file.to_owned(), paths::join(theirs.folder, theirs.file).unwrap_or_default()));
            } else {
                words.push((own.folder.to_owned(), theirs.folder.to_owned()));
                words.push((format!("{}/", source.folder), format!("{}/", paths::parent(theirs.folder))));
            }
        }
    }
    words.extend(source.arguments.zip(target.arguments).map(|(own, theirs)| (own.to_owned(), theirs.to_owned())));
    if source.built_ins.is_empty() {
        words.extend(target.built_ins.iter().map(|(own, theirs)| (format!("`{own}`"), format!("`{theirs}`"))));
    }
    for (before, name) in called {
        words.push((format!("{before}{}{name}", source.skill_mark), format!("{before}{}{name}", target.skill_mark)));
    }
    words
}

/// Each skill or command that a primary calls, with the character before the call.
fn called_skills<'a>(source: &Tool, texts: &[Texts], callable: &HashSet<&'a str>) -> BTreeSet<(char, &'a str)> {
    let mut called = BTreeSet::new();
    for text in texts.iter().map(|text| &text.primary) {
        for (start, mark) in text.match_indices(source.skill_mark) {
            let rest = &text[start + mark.len()..];
            let name = rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next().unwrap_or_default();
            let before = text[..start].chars().next_back().filter(|c| BEFORE_CALL.contains(c));
            called.extend(before.zip(callable.get(name).copied()));
        }
    }
    called
}

/// Whether a respelling turns a path of the text that exists into one that does not.
fn makes_dead_path(text: &str, key: &str, value: &str, tree: &Tree) -> bool {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"-_./".contains(c));
    let mut changed = pieces.filter(|piece| piece.contains(key) && piece.contains(['.', '/']));
    changed.any(|piece| exists(piece, tree) && !exists(&piece.replace(key, value), tree))
}

fn exists(written: &str, tree: &Tree) -> bool {
    paths::join("", written.trim_end_matches('.')).is_some_and(|path| tree.kind(&path).is_some())
}
