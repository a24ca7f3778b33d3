//! The bar of a section: what its live text demands, and how its two sides are judged against their record.

mod agreement;
mod by_facts;
mod by_words;
mod change;
mod reading;
mod same;
mod verdict;

pub(crate) use agreement::Disagreement;
pub(crate) use by_facts::stated_alone;
pub(crate) use change::Change;
pub(crate) use reading::Reading;
pub(crate) use same::{NotSame, why_not_same};
use serde::Deserialize;
pub(crate) use verdict::{Comparison, Recorded, Rules, Verdict};

use crate::place::Passage;
use crate::words::vocabulary;
pub(crate) use crate::words::words_of;

/// What a section demands. Wrapping, emphasis and typography have no part in it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Bar {
    /// A hash of its words, without their marks and letter case.
    pub(crate) words: String,
    /// Words such as `Major` and `FAIL`, in order.
    #[serde(default)]
    pub severities: Vec<String>,
    /// Numbers with comparator and unit, such as `>=3` and `15-30 min`, in order.
    #[serde(default)]
    pub numbers: Vec<String>,
    /// Words such as `must`, `not` and `every`, in order.
    #[serde(default)]
    pub force: Vec<String>,
    /// The inline code spans, sorted.
    #[serde(default)]
    pub code: Vec<String>,
    /// The labels of its sub-checks: headings, bold openings, and letters like `(d)`.
    #[serde(default)]
    pub checks: Vec<String>,
    /// List items and table rows.
    #[serde(default)]
    pub items: usize,
    /// Words, without parentheses that cite an incident.
    #[serde(default)]
    pub size: usize,
}

impl Bar {
    /// The bar of a passage. Of its own heading, only the severities count.
    pub fn of(passage: &Passage) -> Self {
        Reading::of(passage, passage.title().unwrap_or_default(), &[], &[]).bar
    }
}

pub(crate) fn hash(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

/// Whether a severity is a team's own word.
pub(crate) fn is_own_severity(word: &str) -> bool {
    vocabulary::weight(word).is_none()
}
