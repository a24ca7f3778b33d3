//! Compares texts word by word.
//!
//! An [`Excerpt`] is a text as the lock keeps it, one sentence to a line. [`Words`] reads it with the free spellings
//! folded, and a [`Diff`] of two of those holds every change that could touch the meaning.

mod closest;
mod delta;
mod diff;
mod fold;
pub(crate) mod lexer;
pub(crate) mod numbers;
mod quote;
mod references;
mod sentences;
mod similarity;
mod spelling;
mod terms;
pub(crate) mod title;
pub(crate) mod vocabulary;

pub(crate) use closest::is_topical;
pub use delta::Delta;
pub use diff::{Diff, Hunk};
pub(crate) use fold::Words;
pub use lexer::words_of;
pub(crate) use sentences::{Excerpt, Layout, below_title, sentences_in, sentences_of};
pub use similarity::{WordSet, alike};
pub use terms::{Moves, Terms};
pub use vocabulary::weight as severity_weight;
