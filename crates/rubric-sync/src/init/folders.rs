//! What the name of a folder says about the files in it.

use rubric_core::TOOLS;

/// Samples and old copies, which nobody keeps in step.
const UNKEPT: &str = "test tests __tests__ fixtures __fixtures__ testdata snapshots __snapshots__ archive archived blog posts _posts \
    backups before previous deprecated tmp temp vendor third_party";
/// Words that mark an old copy.
const OLD_COPY: &str = "bak backup old orig copy";
/// Where teams keep the text that each tool's copy is made from.
const SOURCES: &str = "agents skills commands prompts rules templates src source sources shared canonical ai .ai \
    .ruler .rulesync";
/// What any tool calls its folders of prompts.
const OF_PROMPTS: &str = "agents agent skills commands prompts rules workflows instructions chatmodes";

pub(super) fn is_unkept(folder: &str) -> bool {
    folder.split('/').any(|part| is_among(UNKEPT, part.trim_start_matches('.')) || is_old_copy(part))
}

/// `agents-old` and `.claude.bak` are old copies, but a plugin may well be called `db-backup`.
fn is_old_copy(name: &str) -> bool {
    let Some((original, mark)) = name.rsplit_once(['.', '-', '_', ' ']) else { return is_among(OLD_COPY, name) };
    is_among(OLD_COPY, mark) && (name.starts_with('.') || is_among(OF_PROMPTS, original))
}

/// Whether it lies in a folder such as `ja-JP`. What is not yet translated there is equal to its source only for now.
pub(super) fn is_translation(folder: &str) -> bool {
    folder.split('/').any(|part| match part.as_bytes() {
        [b'a'..=b'z', b'a'..=b'z', b'-' | b'_', b'A'..=b'Z', b'A'..=b'Z'] => true,
        _ => is_among("i18n locales translations", part),
    })
}

pub(super) fn is_source(folder: &str) -> bool {
    folder.split('/').next().is_some_and(|top| is_among(SOURCES, top))
}

/// The tool that a folder of prompts is meant for, though we know of none that loads it: `windsurf` for
/// `.windsurf/rules`, and `codex` for `dist/codex/skills`.
pub(super) fn meant_for(folder: &str) -> Option<&str> {
    let mut upward = folder.rsplit('/');
    let own = upward.next()?;
    if !is_among(OF_PROMPTS, own) {
        return if own == ".agents" { Some("agents") } else { None };
    }
    let above = upward.next()?;
    match TOOLS.iter().find(|tool| tool.folder == above || tool.id == above) {
        Some(tool) => Some(tool.id),
        None => above.strip_prefix('.'),
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}
