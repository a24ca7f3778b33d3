//! The one judge. A [`Unit`] has a policy, two texts and a record. [`judge`] gives its verdict, and [`resolve`] turns
//! that and a choice into an action. Neither reads a file, and `judge` knows nothing of what was asked for.

mod change;
mod exact;
pub(crate) mod order;
mod own;
mod repeated;
mod resolve;
mod spellings;
mod words;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;

pub(crate) use change::{Change, Closest};
pub(crate) use own::OwnChanges;
pub(crate) use resolve::{Action, Choice, resolve};
pub(crate) use spellings::Spellings;

use crate::copy::Replace;
use crate::sides::{Side, Sides};

/// How a section stands with its record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing has changed that counts.
    #[default]
    InStep,
    /// The sides changed alike, or one caught up. Only the lock is out of date.
    Agreed,
    /// This side changed, and the other did not get the change.
    Changed(Side),
    /// Each side has a change that the other lacks.
    BothChanged,
    /// This side lacks the section.
    Missing(Side),
    /// It has no record, and its sides are not equal.
    New,
}

/// When a change needs an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Policy {
    /// The sides differ in a new way, and the change cannot be carried over.
    Exact,
    /// Any word changed, other than freely.
    Words,
    /// Both reviewers read the primary, so its change counts where the twin repeats it. With `has_checks`, the twin's
    /// item is all that names the section, so a severity or a check that came or went counts too.
    Repeated { has_checks: bool },
    /// Only this side has the text, and may have. Any word counts.
    Own(Side),
}

/// A section, a key or a file, as far as its verdict depends on it.
pub(crate) struct Unit<'a> {
    pub(crate) policy: Policy,
    /// Of the changes that the policy counts, only those that move a term need an answer.
    pub(crate) is_loose: bool,
    /// It opens its file, so it may hold the file's own title or a banner.
    pub(crate) is_top: bool,
    /// `None` for a side that lacks it.
    pub(crate) now: Sides<Option<Text<'a>>>,
    /// `None` for a side that has no record.
    pub(crate) base: Sides<Option<Text<'a>>>,
    pub(crate) context: &'a Context<'a>,
}

/// One side at one time: its sentences, or for [`Policy::Exact`] its source in the twin's spelling, and a hash.
#[derive(Debug, Clone, Default)]
pub(crate) struct Text<'a> {
    /// `None` where the lock has only a hash, or nothing.
    pub(crate) text: Option<Cow<'a, str>>,
    pub(crate) hash: Option<&'a str>,
}

/// Worked out on first use, since most units have not changed. A `LazyCell` would fix the lifetime of a [`Unit`].
pub(crate) struct Lazy<'a, T>(OnceCell<T>, Box<dyn Fn() -> T + 'a>);

impl<'a, T> Lazy<'a, T> {
    pub(crate) fn new(make: impl Fn() -> T + 'a) -> Self {
        Self(OnceCell::new(), Box::new(make))
    }
}

impl<T> std::ops::Deref for Lazy<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_or_init(&self.1)
    }
}

/// What the units of one pair share.
pub(crate) struct Context<'a> {
    /// A team's own severity words.
    pub(crate) severities: &'a [String],
    pub(crate) replace: &'a Replace,
    pub(crate) spellings: Lazy<'a, Spellings>,
    /// The changes in the own text of each side.
    pub(crate) own_changes: Lazy<'a, Sides<OwnChanges>>,
    /// For each side, the words of each sentence that is compared with the other.
    pub(crate) compared: Lazy<'a, Sides<HashSet<Vec<String>>>>,
}

/// A verdict, and what it rests on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Judged {
    pub(crate) verdict: Verdict,
    /// How each side changed, where its old text is known.
    pub(crate) changes: Sides<Option<Change>>,
    /// On the side that must follow, the sentence that is most like the one that changed.
    pub(crate) closest: Option<Closest>,
    /// Where two sides with no known past differ, in words.
    pub(crate) difference: Option<String>,
    /// For a new section: it has a severity or threshold on one side only.
    pub(crate) differs_in_terms: bool,
    /// Why nobody may call the sides the same: one replaced a value that the other still states.
    pub(crate) contradiction: Option<Contradiction>,
    /// The twin's text with the primary's change in it, where that needs no choice. An empty one removes the section.
    pub(crate) carried: Option<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Contradiction {
    /// The side that replaced it.
    pub(crate) side: Side,
    pub(crate) old: String,
    pub(crate) new: String,
}

pub(crate) fn judge(unit: &Unit<'_>) -> Judged {
    match (unit.policy, unit.now.as_ref().map(Option::as_ref).both()) {
        (Policy::Own(side), _) => own::judge(unit, side),
        (Policy::Exact, Some(now)) => exact::judge(unit, now),
        (Policy::Exact, None) => exact::judge_missing(unit),
        (_, Some(now)) => words::judge(unit, now),
        (_, None) => Verdict::Missing(if unit.now.twin.is_none() { Side::Twin } else { Side::Primary }).into(),
    }
}

impl Verdict {
    /// Whether it is a finding until someone answers, or a write settles it.
    pub fn is_open(self) -> bool {
        !matches!(self, Self::InStep | Self::Agreed)
    }

    /// The verdict for the sides that have a change which the other lacks.
    fn of_changed(is_open: Sides<bool>, otherwise: Self) -> Self {
        match is_open {
            Sides { primary: true, twin: true } => Self::BothChanged,
            Sides { primary: true, .. } => Self::Changed(Side::Primary),
            Sides { twin: true, .. } => Self::Changed(Side::Twin),
            _ => otherwise,
        }
    }
}

impl From<Verdict> for Judged {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, ..Self::default() }
    }
}

impl<'a> Text<'a> {
    pub(crate) fn of(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: Some(text.into()), hash: None }
    }

    fn as_str(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }
}

impl Unit<'_> {
    /// Its record, if that has both sides.
    fn bases(&self) -> Option<Sides<&Text<'_>>> {
        self.base.as_ref().map(Option::as_ref).both()
    }
}
