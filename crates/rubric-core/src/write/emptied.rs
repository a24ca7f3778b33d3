//! A side that has given up its text. A copy of it would destroy the rubric.

use super::Obstacle;
use crate::pair::Pair;
use crate::paths;
use crate::place::Passage;
use crate::sides::Side;
use crate::words::words_of;

/// A text of more words than this says something of its own, whatever file it also names.
const MAX_POINTER_WORDS: usize = 40;

/// Whether a side is empty or only points to another file, while the other side still has text.
pub(crate) fn is_empty_or_pointer(pair: &Pair, side: Side) -> bool {
    let (source, target) = (pair.passage(side), pair.passage(side.other()));
    let spelling = &pair.copier.replace;
    let (own, theirs) = (without_headings(source), without_headings(target));
    if own.is_empty() {
        return !theirs.is_empty();
    }
    let theirs_respelt = spelling.write(&theirs);
    let is_much_shorter = 2 * own.len() < theirs.len();
    let is_short = words_of(&own).len() <= MAX_POINTER_WORDS;
    for mention in own.split([' ', '(', ')', '[', ']', '"', '\'']).filter(|word| is_path(word)) {
        let mention = mention.trim_end_matches(['.', ',', ';', ':']);
        let is_import = mention.starts_with('@');
        let names_target = leads_to(mention.trim_start_matches('@'), source.path(), target.path());
        let is_new = !theirs_respelt.contains(&spelling.write(mention)) && !theirs.contains(&spelling.write(mention));
        let is_all = own == mention;
        if names_target && is_much_shorter && (is_new || is_short)
            || is_new && (names_target && is_import || is_all || is_short && is_much_shorter)
        {
            return true;
        }
    }
    false
}

pub(crate) fn emptied_obstacle(pair: &Pair, emptied: Side) -> Obstacle {
    let (path, other, name) = (pair.files.path(emptied), emptied.other().name(), pair.entry.name());
    let how = if pair.why_read_only(emptied).is_none() {
        format!(" with `rubric-sync --from {other}`")
    } else {
        String::new()
    };
    format!(
        "{path} is now empty or a pointer, so the {other} is the only copy and is left alone: \
         restore it{how}, or take the twins `{name}` out of the config"
    )
}

fn without_headings(passage: &Passage) -> String {
    let mut texts = Vec::new();
    for part in passage.outline() {
        let text = part.live_text();
        let below_title = text.strip_prefix(part.title().unwrap_or_default()).unwrap_or(&text).trim();
        if !below_title.is_empty() {
            texts.push(below_title.to_owned());
        }
    }
    texts.join(" ")
}

fn is_path(word: &str) -> bool {
    let word = word.split('#').next().unwrap_or(word).trim_end_matches(['.', ',', ';', ':']).to_ascii_lowercase();
    let is_prompt_file =
        [".md", ".mdc", ".markdown", ".toml", ".json", ".txt"].iter().any(|ending| word.ends_with(ending));
    is_prompt_file || word.starts_with('@') && word.contains('/')
}

/// An import or a link starts at its own file, and a path in prose mostly at the root.
fn leads_to(mention: &str, from: &str, target: &str) -> bool {
    let mention = mention.split('#').next().unwrap_or(mention);
    [paths::parent(from), ""].into_iter().any(|folder| paths::join(folder, mention).as_deref() == Some(target))
}
