//! Learns how a copy respells its primary. Only a tool's own words are taken for spelling: any other difference may
//! be drift, and must be seen.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use rubric_core::{Reference, TOOLS, Tool, Tree};

use super::discovery::Match;
use super::prompts::Prompt;

/// What stands before the call of a skill. Without it, `/review` would be respelt inside `skills/review` too.
const BEFORE_CALL: [char; 3] = ['`', ' ', '('];

/// The texts of a pair, without what a longer key has explained.
struct Texts {
    primary: String,
    twin: String,
}

/// The `replace` table of a mirror. `callable` has the name of each skill and command.
pub(super) fn learn(pairs: &[&Match<'_>], callable: &HashSet<&str>, tree: &Tree) -> BTreeMap<String, String> {
    let mut replace = BTreeMap::new();
    let tool = |prompt: &Prompt| prompt.tool.as_deref().and_then(Tool::with_id);
    let Some(first) = pairs.first() else { return replace };
    let (Some(source), Some(target)) = (tool(first.primary).or(TOOLS.first()), tool(first.twin)) else {
        return replace;
    };
    let read = |pair: &&Match<'_>| Texts { primary: pair.primary.text.source(), twin: pair.twin.text.source() };
    let mut texts: Vec<_> = pairs.iter().map(read).collect();

    let mut choices: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (key, value) in source.counterparts(target).into_iter().chain(calls(source, target, &texts, callable)) {
        // The longest key wins in `replace`, so a shorter one is judged on the uses that are left.
        choices.entry((Reverse(key.len()), key)).or_default().push(value);
    }
    for ((_, key), values) in choices {
        let Some(value) = agreed_value(&key, &values, &texts) else { continue };
        if texts.iter().any(|text| makes_dead_path(&text.primary, &key, value, tree)) {
            continue;
        }
        for text in &mut texts {
            text.twin = text.twin.replacen(value, "\0", text.primary.matches(&key).count());
            text.primary = text.primary.replace(&key, "\0");
        }
        replace.insert(key, value.clone());
    }
    replace
}

/// The value that the twins have in place of a key. There is none if a twin keeps the key, or has another value for it.
fn agreed_value<'a>(key: &str, values: &'a [String], texts: &[Texts]) -> Option<&'a String> {
    let mut agreed = None;
    for Texts { primary, twin } in texts.iter().filter(|text| text.primary.contains(key)) {
        let gain = |value: &String| twin.matches(value).count().saturating_sub(primary.matches(value).count());
        let likeliest = |value: &&String| (gain(value).min(primary.matches(key).count()), value.len());
        let value = values.iter().filter(|value| gain(value) > 0).max_by_key(likeliest);
        let is_kept = value.map_or(twin.contains(key), |value| twin.replace(value, "\0").contains(key));
        if is_kept || value.zip(agreed).is_some_and(|(value, agreed)| value != agreed) {
            return None;
        }
        agreed = agreed.or(value);
    }
    agreed
}

/// Each call of a skill or command in a primary, with the character before it, as the two tools write it.
fn calls(source: &Tool, target: &Tool, texts: &[Texts], callable: &HashSet<&str>) -> HashSet<(String, String)> {
    let mut calls = HashSet::new();
    for text in texts.iter().map(|text| &text.primary).filter(|_| source.skill_mark != target.skill_mark) {
        for (start, mark) in text.match_indices(source.skill_mark) {
            let rest = &text[start + mark.len()..];
            let name = rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next().unwrap_or_default();
            if let Some(before) = text[..start].chars().next_back().filter(|c| BEFORE_CALL.contains(c))
                && callable.contains(name)
            {
                calls.insert((format!("{before}{mark}{name}"), format!("{before}{}{name}", target.skill_mark)));
            }
        }
    }
    calls
}

/// Whether a respelling turns a path of the text that exists into one that does not.
fn makes_dead_path(text: &str, key: &str, value: &str, tree: &Tree) -> bool {
    let exists = |path: &str| rubric_core::paths::join("", path).is_some_and(|path| tree.kind(&path).is_some());
    Reference::all_in(text).iter().any(|Reference { path, .. }| exists(path) && !exists(&path.replace(key, value)))
}
