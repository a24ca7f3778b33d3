//! The `sections` pattern, such as `Step {id}`.

use crate::document::{fold_plainly, is_latin};
use crate::offsets::Span;
use crate::place::{IdContext, leading_id, without_emoji};

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    /// What comes before the id, in lower case where it is ASCII.
    prefix: String,
    /// What follows the id. `None` if the pattern has no id.
    suffix: Option<String>,
    /// The prefix as the config spells it.
    pub(crate) word: String,
}

/// The opening of a label that fits the pattern.
pub(crate) struct Opening<'a> {
    pub(crate) id: Option<&'a str>,
    /// The rest of the label.
    pub(crate) name: &'a str,
}

impl Pattern {
    pub(crate) fn new(text: &str) -> Self {
        let text = fold_plainly(text.trim_start_matches('#'));
        let (prefix, suffix) =
            text.split_once("{id}").map_or((&*text, None), |(prefix, suffix)| (prefix, Some(suffix)));
        let word = without_emoji(prefix).trim().to_owned();
        Self { prefix: word.to_ascii_lowercase(), suffix: suffix.map(str::to_owned), word }
    }

    /// Whether it is `item {id}`.
    pub(crate) fn takes_items(&self) -> bool {
        self.prefix == "item" && self.suffix.as_deref() == Some("")
    }

    /// Whether a text can name a section by a word and an id.
    pub(crate) fn has_word_and_id(&self) -> bool {
        !self.prefix.is_empty() && self.suffix.is_some()
    }

    pub(crate) fn opening<'a>(&self, label: &'a str) -> Option<Opening<'a>> {
        let rest = self.after_word(without_emoji(label))?;
        let Some(suffix) = &self.suffix else {
            return (!rest.starts_with(is_latin) || !self.prefix.ends_with(is_latin))
                .then_some(Opening { id: None, name: label });
        };
        if rest.starts_with(char::is_alphabetic) && self.prefix.ends_with(is_latin) {
            return None;
        }
        let rest = rest.trim_start();
        let (id, after) = rest.split_at(leading_id(rest, IdContext::Title).len());
        // "Step by step" has no id, but "Lens security: ..." has.
        let is_named = !self.prefix.is_empty() && !id.is_empty() && (after.is_empty() || after.starts_with(':'));
        let name = after.strip_prefix(suffix.as_str())?.trim_start_matches([' ', ':', '.', '-', ')']);
        (is_named || looks_like_id(id, !self.prefix.is_empty())).then_some(Opening { id: Some(id), name })
    }

    /// Each place in a text where the word, singular or plural, stands before an id: the word's offset and the id's.
    pub(crate) fn mentions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, usize)> + 'a {
        text.char_indices().filter(|_| self.has_word_and_id()).filter_map(move |(start, _)| {
            let rest = self.after_word(&text[start..]).filter(|_| !text[..start].ends_with(is_latin))?;
            let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest);
            let id = rest.trim_start_matches([' ', ':']);
            let stands_apart = id.len() < rest.len() || !id.starts_with(char::is_alphabetic);
            (stands_apart && !leading_id(id, IdContext::Title).is_empty()).then_some((start, text.len() - id.len()))
        })
    }

    fn after_word<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.split_at_checked(self.prefix.len())
            .filter(|(word, _)| word.eq_ignore_ascii_case(&self.prefix))
            .map(|(_, rest)| rest)
    }
}

pub(crate) fn looks_like_id(id: &str, may_be_letters: bool) -> bool {
    let is_letters = may_be_letters && (1..=4).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_uppercase());
    is_letters || id.contains(|c: char| c.is_ascii_digit())
}

/// The ids after the first mention of the word, with `,`, `/`, `+`, `and` or a remark between them.
pub(crate) fn run_of_ids(text: &str, pattern: &Pattern, is_known: impl Fn(&str) -> bool) -> Vec<Span> {
    let id_at = |start: usize| {
        let id = leading_id(&text[start..], IdContext::Title);
        (is_known(id) || looks_like_id(id, false)).then_some(start..start + id.len())
    };
    let after = |id: &Span| {
        let rest = &text[end_of_remarks(text, id.end)..];
        let next = rest.trim_start_matches([' ', ',', '/', '+', '&', '、']);
        let next = next.strip_prefix("and ").unwrap_or(next);
        id_at(text.len() - next.len()).filter(|_| next.len() < rest.trim_start().len())
    };
    std::iter::successors(pattern.mentions(text).find_map(|(_, id)| id_at(id)), after).collect()
}

/// Where the remarks in brackets end that follow an offset, as in `2 (only for SQL files)`.
pub(crate) fn end_of_remarks(text: &str, mut end: usize) -> usize {
    loop {
        let rest = text[end..].trim_start();
        let Some(length) = remark_length(rest) else { return end };
        end = text.len() - rest.len() + length;
    }
}

/// The length of the remark in brackets that a text opens with. It may hold brackets of its own.
pub(crate) fn remark_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (offset, c) in text.char_indices() {
        match c {
            '(' | '[' => depth += 1,
            _ if depth == 0 => return None,
            ')' | ']' if depth == 1 => return Some(offset + 1),
            ')' | ']' => depth -= 1,
            _ => {}
        }
    }
    None
}
