//! What a list adds after its ids, as in `Steps 1, 2 + Rules 12 (citing) + 13`.

use crate::pair::pattern::remark_length;
use crate::place::{IdContext, Passage, Step, leading_id};

/// A range of more parts than this is taken for one id.
const LONGEST_RANGE: u32 = 200;

/// One more part of the primary's file to inline.
pub(super) enum Addition {
    /// `Rule 12`. The word may be plural, and may come from an addition before it.
    Numbered {
        word: String,
        id: String,
        shares_word: bool,
    },
    Titled(String),
}

/// The additions in the text after a list's last id.
pub(super) fn additions(tail: &str) -> Vec<Addition> {
    let tail = without_remarks(tail);
    let mut groups = tail.split('}').next().unwrap_or_default().split('+').map(str::trim);
    let mut found = Vec::new();
    // Before the first `+` stands prose, unless the list goes on there: `Steps 1, 2 and Rule 12`.
    let first = groups.next().unwrap_or_default();
    if first.starts_with([',', ';', '&']) || first.starts_with("and ") {
        for piece in pieces(first) {
            // A name such as "Rule" has a capital, and prose such as "at most 3" has none.
            match word_and_id(piece) {
                Some((word, _)) if word.starts_with(char::is_uppercase) => add(piece, &mut found),
                Some(("", _)) if !found.is_empty() => add(piece, &mut found),
                _ => break,
            }
        }
    }
    for group in groups.filter(|group| !group.is_empty()) {
        if pieces(group).next().and_then(word_and_id).is_some() {
            pieces(group).for_each(|piece| add(piece, &mut found));
        } else {
            found.push(Addition::Titled(group.to_owned()));
        }
    }
    found
}

fn add(piece: &str, found: &mut Vec<Addition>) {
    let Some((word, id)) = word_and_id(piece) else { return found.push(Addition::Titled(piece.to_owned())) };
    let ids = range(id).unwrap_or_else(|| vec![id.to_owned()]);
    let (word, shares_word) = match found.last_mut() {
        Some(Addition::Numbered { word: earlier, shares_word, .. }) if word.is_empty() => {
            *shares_word = true;
            (earlier.clone(), true)
        }
        _ => (word.to_owned(), ids.len() > 1),
    };
    found.extend(ids.into_iter().map(|id| Addition::Numbered { word: word.clone(), id, shares_word }));
}

fn without_remarks(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(opening) = rest.find(['(', '[']) {
        kept.push_str(&rest[..opening]);
        rest = &rest[opening..];
        // One that is never closed runs to the end.
        rest = &rest[remark_length(rest).unwrap_or(rest.len())..];
    }
    kept + rest
}

fn pieces(group: &str) -> impl Iterator<Item = &str> {
    let pieces = group.split([',', ';', '/', '&']).flat_map(|piece| piece.split(" and ")).map(str::trim);
    pieces.map(|piece| piece.trim_start_matches("and ")).filter(|piece| !piece.is_empty())
}

/// The words before the first number, which may be none, and that number.
fn word_and_id(piece: &str) -> Option<(&str, &str)> {
    let (word, rest) = piece.split_at(piece.find(|c: char| c.is_ascii_digit())?);
    if !word.is_empty() && !word.ends_with(' ') {
        return None;
    }
    Some((word.trim_end(), leading_id(rest, IdContext::Title)))
}

fn range(id: &str) -> Option<Vec<String>> {
    let (first, last) = id.split_once('-')?;
    let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
    (first < last && last - first < LONGEST_RANGE).then(|| (first..=last).map(|id| id.to_string()).collect())
}

impl Addition {
    /// How a message names it.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Numbered { word, id, shares_word: true } => format!("{} {id}", singular(word)).trim().to_owned(),
            Self::Numbered { word, id, .. } => format!("{word} {id}").trim().to_owned(),
            Self::Titled(title) => title.clone(),
        }
    }

    /// `Rule 12` is the part with that label, or item 12 under "Rules".
    pub(super) fn find_in(&self, file: &Passage) -> Option<Passage> {
        let addresses = match self {
            Self::Titled(title) => vec![vec![title.clone()]],
            Self::Numbered { word, id, .. } => vec![
                vec![format!("{word} {id}")],
                vec![format!("{} {id}", singular(word))],
                vec![format!("{word}s"), id.clone()],
                vec![word.clone(), id.clone()],
            ],
        };
        addresses.into_iter().find_map(|steps| file.follow(&Vec::from_iter(steps.into_iter().map(Step::Part))).ok())
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix(['s', 'S']).unwrap_or(word)
}
