//! Compares texts word by word.
//!
//! [`Sentences`] is a text as the lock keeps it, one sentence to a line. [`Words`] reads it with the free spellings folded,
//! and a [`Diff`] of two of those holds every change that could touch the meaning.

mod delta;
mod diff;
mod fold;
pub(crate) mod lexer;
mod likeness;
pub(crate) mod numbers;
mod quote;
mod references;
mod sentences;
mod similarity;
mod spelling;
mod stakes;
pub(crate) mod title;
pub(crate) mod vocabulary;

pub use delta::Delta;
pub use diff::{Diff, Hunk};
pub(crate) use fold::Words;
pub use lexer::words_of;
pub(crate) use likeness::{is_topical, topics_of};
pub(crate) use sentences::{Excerpt, Sentences};
pub use similarity::{WordSet, alike};
pub use stakes::Moves;
pub(crate) use stakes::Stakes;
pub use vocabulary::weight as severity_weight;
