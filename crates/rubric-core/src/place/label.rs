//! Whether a step fits a label.

use super::id::{IdContext, leading_id};
use crate::document::{Document, fold_loosely, fold_plainly, joins_word};

/// How well a step fits, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    /// Exact once the label's number or emoji is left out.
    Unnumbered,
    Opening,
}

/// What may be left out of a label, and how well a step that spells the rest fits.
type Form = (fn(&str) -> &str, Fit);
const FORMS: [Form; 4] = [
    (without_sign, Fit::Exact),
    (without_emoji, Fit::Unnumbered),
    (without_number, Fit::Unnumbered),
    (|label| label.trim_start_matches('"'), Fit::Opening),
];

/// A step, ready to be compared with labels.
pub(crate) struct Wanted {
    spellings: Vec<String>,
}

impl Wanted {
    pub(crate) fn new(step: &str) -> Self {
        let bare = step.trim_start_matches('#').trim_start();
        let mut spellings = vec![fold_plainly(step), fold_plainly(bare), fold_plainly(&bare.replace('*', ""))];
        if !bare.starts_with(|c: char| c.is_ascii_digit()) {
            spellings.push(fold_loosely(bare));
        }
        let mut spellings: Vec<_> =
            spellings.iter().map(|text| without_sign(&text.to_lowercase()).to_owned()).collect();
        spellings.retain(|spelling| !spelling.is_empty());
        spellings.dedup();
        Self { spellings }
    }

    /// A label that fits has one of these at the start of one of its [`forms`].
    pub(super) fn spellings(&self) -> &[String] {
        &self.spellings
    }

    /// `title` is the part of `label` that an exact step spells out. Both are live text.
    pub(crate) fn fit(&self, label: &str, title: &str) -> Option<Fit> {
        let Some(longest) = self.spellings.iter().map(String::len).max() else {
            return label.is_empty().then_some(Fit::Exact);
        };
        // Room for a number or emoji before the step, and the boundary after it.
        let opening = |text: &str| text[..text.ceil_char_boundary(2 * longest + 32)].to_lowercase();
        let label = opening(label);
        let fit_one = |step: &String| {
            let is_title = |title: &str| title.trim_end_matches(['.', ':']) == step.trim_end_matches(['.', ':']);
            let fitting = FORMS.into_iter().filter(|(form, _)| begins(form(&label), step));
            fitting.map(|(form, fit)| if is_title(form(&opening(title))) { fit } else { Fit::Opening }).min()
        };
        self.spellings.iter().filter_map(fit_one).min()
    }
}

/// A label in lower case, without each thing that a step may leave out.
pub(super) fn forms(label: &str) -> impl Iterator<Item = &str> {
    FORMS.into_iter().map(|(form, _)| form(label))
}

/// Whether `label` begins with `step`, up to a word boundary. `0.6` begins neither `0.65` nor `0.6.1`.
fn begins(label: &str, step: &str) -> bool {
    let Some(rest) = label.strip_prefix(step) else { return false };
    let mut next = rest.chars();
    !step.ends_with(joins_word)
        || match next.next() {
            Some('.') => !next.next().is_some_and(|c| c.is_ascii_digit()),
            Some('-' | '_') => !next.next().is_some_and(joins_word),
            next => !next.is_some_and(joins_word),
        }
}

/// Drops `§` or `item` before a number.
fn without_sign(text: &str) -> &str {
    let rest = text.strip_prefix('§').or_else(|| text.strip_prefix("item ")).map(str::trim_start);
    rest.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(text)
}

pub(crate) fn without_emoji(label: &str) -> &str {
    label.trim_start_matches(|c: char| c == ' ' || !c.is_ascii() && !c.is_alphanumeric())
}

/// A label without its leading emoji and number, such as `9.`, `4.2` or `3b)`.
pub(crate) fn without_number(label: &str) -> &str {
    let label = without_emoji(label);
    if !label.starts_with(|c: char| c.is_ascii_digit()) {
        return label;
    }
    let (id, after) = label.split_at(leading_id(label, IdContext::Title).len());
    // `2D` and `3-way` are words. One letter belongs to a number only before a mark, as in `3b)`.
    match id.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').as_bytes() {
        [] => {}
        [b'a'..=b'z'] if after.starts_with(['.', ')', ':']) => {}
        _ => return label,
    }
    let rest = after.trim_start_matches(['.', ')', ':']);
    let stands_apart = !rest.starts_with(|c: char| c.is_ascii_graphic());
    let rest = without_emoji(rest.strip_prefix(" - ").unwrap_or(rest));
    if stands_apart && !rest.is_empty() { rest } else { label }
}

impl Document {
    /// Whether a heading fits the name as it would fit a step of an address, or has it as its link anchor.
    pub fn has_heading(&self, name: &str) -> bool {
        let (wanted, anchor) = (Wanted::new(name), name.to_lowercase());
        self.titles().any(|title| wanted.fit(title, title).is_some() || anchor_of(title) == anchor)
    }
}

/// `step-1-read` for "Step 1: Read".
pub(crate) fn anchor_of(title: &str) -> String {
    let kept = title.chars().filter(|c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
