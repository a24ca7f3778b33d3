//! What the lock holds: texts and answers, and nothing that a list of words has had a part in.

use std::collections::HashMap;
use std::sync::Arc;

use super::migrate::Earlier;
use crate::config::Mode;
use crate::place::Place;
use crate::sides::{Side, Sides};

/// What someone said about a section whose sides are not equal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// The words differ, but both sides ask for the same. A [`Reader`] may have said so.
    Same(Option<Reader>),
    /// The sides are meant to differ, for this reason.
    Reason(String),
    /// They differed when the records began, and nobody has reviewed that.
    Adopted,
}

/// A program that was asked about a change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reader {
    /// Its name, without arguments.
    pub name: String,
    /// Why it found the sides the same.
    pub why: String,
}

/// What kind of text a section is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// A heading of the rubric, which both sides should have.
    #[default]
    Section,
    /// Text that the pair covers and does not compare, such as a composer's opening.
    Own,
    /// The value of a key, or a rule's scope.
    Key,
    /// A skill that a tool loads with the prompt.
    Skill,
    /// A file that is judged whole.
    File,
}

/// A section as it stood when it was last settled.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// The section's title, made unique within its pair.
    pub(crate) key: String,
    pub(crate) kind: Kind,
    /// `None` for a side that lacked it.
    pub(crate) bases: Sides<Option<Base>>,
    /// Why the sides differ, or one lacks it.
    pub(crate) difference: Option<Answer>,
    /// The answer to its last change, where that left the difference as it was.
    pub(crate) change: Option<Answer>,
}

/// One side of a record. It has neither text nor hash if an upgrade could not tell what it was.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Base {
    pub(crate) title: String,
    pub(crate) parent: Option<String>,
    /// For what must be an exact copy.
    pub(crate) hash: Option<Hash>,
    /// Its sentences. Of two copies that differ, it is the source, which later changes are merged into. Equal copies
    /// need none: the side that has not changed is their text.
    pub(crate) text: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Hash {
    pub(crate) all: String,
    /// Without the heading, so that it outlasts a new title. It is empty if there is no more than that.
    pub(crate) body: String,
}

#[derive(Debug, Clone)]
pub(crate) struct PairRecords {
    pub(crate) primary: Place,
    pub(crate) twin: Place,
    pub(crate) mode: Mode,
    pub(crate) order: Order,
    /// Each section that has followed text, with the file of that text.
    pub(crate) follows: Vec<String>,
    pub(crate) records: Vec<Arc<Record>>,
    pub(crate) labels: Vec<KeptLabel>,
    /// After a merge conflict, by key: what the other branch has instead of a record.
    pub(crate) rivals: HashMap<String, Option<Arc<Record>>>,
    /// Set until records of an earlier format have met their files.
    pub(crate) earlier: Option<Arc<Earlier>>,
}

/// The keys of a mirror's sections, as each side has them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Order {
    pub(crate) keys: Sides<Vec<String>>,
    pub(crate) difference: Option<Answer>,
}

/// A tag, a list entry or a quoted title in which the sides may differ.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct KeptLabel {
    pub(crate) label: String,
    pub(crate) difference: Answer,
}

impl Answer {
    /// The answer in a few words, or its reason.
    pub fn text(&self) -> &str {
        match self {
            Self::Same(None) => "both sides ask for the same",
            Self::Same(Some(Reader { why: text, .. })) | Self::Reason(text) => text,
            Self::Adopted => "already so when the records began; not reviewed",
        }
    }
}

impl Record {
    /// The side that had it, if only one had.
    pub(crate) fn holder(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.bases[side.other()].is_none())
    }
}

impl PairRecords {
    pub(crate) fn new(primary: Place, twin: Place, mode: Mode) -> Self {
        let (order, follows, records, labels, rivals) = Default::default();
        Self { primary, twin, mode, order, follows, records, labels, rivals, earlier: None }
    }

    pub(crate) fn files(&self) -> [&str; 2] {
        [&self.primary, &self.twin].map(|place| place.path().unwrap_or_default())
    }

    /// Its records as their sections stood, as far as that is known. Namesakes are matched in this order.
    pub(crate) fn in_order(&self) -> Vec<Arc<Record>> {
        let positions: HashMap<_, _> = self.order.keys.primary.iter().zip(0..).collect();
        let mut records = self.records.clone();
        records.sort_by(|one, other| without_repeat(&one.key).cmp(&without_repeat(&other.key)));
        records.sort_by_cached_key(|record| positions.get(&record.key).copied().unwrap_or(usize::MAX));
        records
    }

    /// Whether both of its files were there when it was recorded.
    pub(crate) fn has_both_sides(&self) -> bool {
        self.records.iter().any(|record| record.holder().is_none())
    }

    /// Adds the records that another branch has for the same pair.
    pub(super) fn add_rivals(&mut self, theirs: Self) {
        let mut other: HashMap<_, _> = theirs.records.into_iter().map(|record| (record.key.clone(), record)).collect();
        for record in &self.records {
            let rival = other.remove(&record.key);
            if rival.as_ref() != Some(record) {
                self.rivals.insert(record.key.clone(), rival);
            }
        }
        self.rivals.extend(other.keys().map(|key| (key.clone(), None)));
        self.records.extend(other.into_values());
        self.records.sort_by(|first, second| first.key.cmp(&second.key));
        let more: Vec<_> = theirs.labels.into_iter().filter(|label| !self.labels.contains(label)).collect();
        self.labels.extend(more);
    }
}

pub(crate) fn hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes.as_ref()))
}

/// A key without the number that tells repeated titles apart, and that number.
pub(crate) fn without_repeat(key: &str) -> (&str, usize) {
    let numbered = key.strip_suffix(']').and_then(|rest| rest.rsplit_once(" ["));
    numbered.and_then(|(title, number)| Some((title, number.parse().ok()?))).unwrap_or((key, 1))
}
