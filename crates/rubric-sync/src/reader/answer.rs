//! What a reader prints: one JSON object, perhaps in a fence.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The lock keeps the reason, and a message shows it.
const MAX_WHY_CHARACTERS: usize = 400;
const MAX_QUOTED_CHARACTERS: usize = 80;

#[derive(Debug, Deserialize)]
pub(crate) struct Answer<V = Verdict> {
    pub(crate) verdict: V,
    /// On one line, and never empty.
    pub(crate) why: String,
    pub(crate) edit: Option<Edit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Same,
    Drift,
}

/// Which way a section went between two revisions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    Same,
    Stricter,
    /// It asks for less.
    Drift,
}

/// What the reader would change in the side that is out of date.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Edit {
    pub(crate) old: String,
    pub(crate) new: String,
}

impl<V: DeserializeOwned> Answer<V> {
    /// An object among other text is refused: it could be a quote from the prompt, and not the reader's own answer.
    pub(crate) fn parse(printed: &str) -> Result<Self, String> {
        let json = without_fence(printed.trim());
        if !json.starts_with('{') {
            return Err(format!("it printed {:?}, which is no JSON object", one_line(printed, MAX_QUOTED_CHARACTERS)));
        }
        let mut answer: Self =
            serde_json::from_str(json).map_err(|error| one_line(&error.to_string(), MAX_WHY_CHARACTERS))?;
        answer.why = one_line(&answer.why, MAX_WHY_CHARACTERS);
        if !answer.why.contains(char::is_alphanumeric) {
            return Err("its `why` is empty".to_owned());
        }
        Ok(answer)
    }
}

fn without_fence(text: &str) -> &str {
    let Some(inside) = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")) else { return text };
    // What follows the opening marks is the fence's language.
    inside.trim_matches('`').trim_start_matches(char::is_alphabetic).trim()
}

pub(crate) fn one_line(text: &str, max_characters: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(max_characters) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    }
}
