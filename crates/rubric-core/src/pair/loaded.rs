//! What a tool reads of a prompt's file besides its text: keys, a rule's scope, and the skills that it preloads.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Half, Pair, Section};
use crate::config::Mode;
use crate::copy::Replace;
use crate::document::{Document, key_of, keys_of};
use crate::finding::Finding;
use crate::inventory::PromptFile;
use crate::lock::{Hash, Kind, Record, hash};
use crate::paths;
use crate::place::{Passage, Step, open_prompt};
use crate::references::Follower;
use crate::sides::{Side, Sides};
use crate::tools::Meaning;
use crate::words::words_of;

const SCOPE: &str = "(scope)";
const SKILL: &str = "skill:";

pub(super) fn add_sections(pair: &mut Pair, follower: &Follower<'_>, records: &[Arc<Record>]) -> Result<(), Finding> {
    let prompts = Sides::from_fn(|side| PromptFile::at(pair.files.path(side), follower.tree));
    let mut found = Vec::new();
    for name in key_names(pair, &prompts) {
        found.push((Kind::Key, key(pair, &name, follower)?));
    }
    // A pair of places says nothing of how the rest of their files is loaded.
    if pair.mode() == Mode::Composer || Side::BOTH.iter().all(|&side| pair.files.place(side).steps.is_empty()) {
        found.extend(scope(pair, &prompts, follower).map(|halves| (Kind::Key, halves)));
        found.extend(skills(pair, &prompts, follower, records)?.into_iter().map(|halves| (Kind::Skill, halves)));
    }
    let mut records: Vec<_> =
        records.iter().filter(|record| matches!(record.kind, Kind::Key | Kind::Skill)).cloned().collect();
    for (kind, halves) in found {
        let Some(title) = halves.primary.as_ref().or(halves.twin.as_ref()).map(|half| &half.title) else { continue };
        let record = records.extract_if(.., |record| record.key == *title).next();
        pair.sections.push(Section::new(kind, halves, record));
    }
    pair.lost.append(&mut records);
    Ok(())
}

/// In a folder, the frontmatter of a file that no tool loads is just text, so all of its keys count.
fn key_names(pair: &Pair, prompts: &Sides<Option<PromptFile>>) -> Vec<String> {
    let mut names = pair.entry.keys.clone();
    if pair.entry.is_folder && prompts.primary.is_none() && prompts.twin.is_none() {
        let keys =
            Side::BOTH.into_iter().flat_map(|side| keys_of(pair.places[side].document.file()).unwrap_or_default());
        let more: BTreeSet<_> = keys.map(|key| key.name).filter(|name| !names.contains(name)).collect();
        names.extend(more);
    }
    names
}

fn key(pair: &Pair, name: &str, follower: &Follower<'_>) -> Result<Sides<Option<Half>>, Finding> {
    let mut halves = Sides::<Option<Half>>::default();
    for side in Side::BOTH {
        let file = follower.tree.file(pair.files.path(side)).map_err(|error| error.finding())?;
        let Some(key) = key_of(&file, name).map_err(|error| error.finding())? else { continue };
        let value = Passage::whole(Arc::new(Document::of_key(file, &key)));
        let mut half = Half::new(&Step::Key(name.to_owned()).to_string(), None, value);
        half.hash = Some(pair.copier.hash(&half, side));
        halves[side] = Some(half);
    }
    Ok(halves)
}

/// When two rules apply, in a form that is equal across tools.
fn scope(pair: &Pair, prompts: &Sides<Option<PromptFile>>, follower: &Follower<'_>) -> Option<Sides<Option<Half>>> {
    let prompts = prompts.as_ref().map(Option::as_ref).both()?;
    let scopes = prompts.map(|prompt| prompt.scope(follower.tree)).both()?;
    Some(Sides::from_fn(|side| {
        let globs =
            prompts[side].home.key(Meaning::Files).and_then(|it| key(pair, it.name, follower).ok()?[side].take());
        let passage =
            globs.map_or_else(|| Passage::whole(Arc::new(Document::blank(pair.files.path(side)))), |half| half.passage);
        let (mut half, value) = (Half::new(SCOPE, None, passage), scopes[side].to_string());
        (half.hash, half.value) = (Some(Hash { all: hash(&value), body: String::new() }), Some(value));
        Some(half)
    }))
}

/// A section for each skill that a side preloads. The other side has it too if it preloads, names or holds it.
fn skills(
    pair: &Pair,
    prompts: &Sides<Option<PromptFile>>,
    follower: &Follower<'_>,
    records: &[Arc<Record>],
) -> Result<Vec<Sides<Option<Half>>>, Finding> {
    let preloaded = Sides::from_fn(|side| {
        let prompt = prompts[side].as_ref().filter(|prompt| prompt.home.key(Meaning::Skills).is_some());
        let prompt = prompt.filter(|_| pair.places[side].document.file().text().contains("skills"));
        prompt.map(|prompt| prompt.preloaded_skills(follower.tree)).unwrap_or_default()
    });
    let recorded =
        records.iter().filter(|record| record.kind == Kind::Skill).filter_map(|record| record.key.strip_prefix(SKILL));
    let names: BTreeSet<_> =
        preloaded.primary.iter().chain(&preloaded.twin).map(|path| skill_name(path)).chain(recorded).collect();
    let mut all = Vec::new();
    for name in names {
        let (title, mut skills) = (format!("{SKILL}{name}"), Sides::<Option<Passage>>::default());
        for side in Side::BOTH {
            let path = preloaded[side].iter().find(|path| skill_name(path) == name && !follower.tree.is_ignored(path));
            let Some(path) = path else { continue };
            skills[side] = Some(Passage::whole(follower.document(open_prompt(follower.tree, path)?)));
        }
        let gets_it = Sides::from_fn(|side| {
            let file = pair.places[side].whole_file();
            let text = file.live_text();
            let is_named = Replace::count(name, &text) > 0;
            skills[side].is_some() || is_named || skills[side.other()].as_ref().is_some_and(|skill| holds(&text, skill))
        });
        let is_shared =
            skills.twin.as_ref().is_none_or(|twin| skills.primary.as_ref().is_some_and(|it| it.path() == twin.path()));
        let half = |side: Side| match skills[side].as_ref().or(skills.twin.as_ref()) {
            Some(skill) if side == Side::Primary || !is_shared => Half::new(&title, None, skill.clone()),
            _ => Half::inlined(&title, None, &pair.places[side]),
        };
        if skills.primary.is_some() || skills.twin.is_some() || gets_it.primary != gets_it.twin {
            all.push(Sides::from_fn(|side| gets_it[side].then(|| half(side))));
        }
    }
    Ok(all)
}

fn skill_name(path: &str) -> &str {
    let name = paths::file_name(path);
    if name == "SKILL.md" { paths::file_name(paths::parent(path)) } else { name.trim_end_matches(".md") }
}

/// Whether a text has each sentence of a skill, headings aside.
fn holds(text: &str, skill: &Passage) -> bool {
    let sentences = skill.sentences();
    let mut rules = sentences.lines().filter(|line| !line.starts_with('#')).map(words_of);
    let all = words_of(text).join(" ");
    rules.all(|rule| all.contains(&rule.join(" ")))
}
