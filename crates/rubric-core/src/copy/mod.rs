//! What it takes to keep an exact copy of Markdown: a form to compare it in, the twin's spelling, and a merge.

mod hunks;
mod merge;
pub(crate) mod normal;
mod replace;
mod tokens;
pub(crate) mod trivial;

pub(crate) use hunks::{Difference, differences};
pub(crate) use merge::merge;
pub(crate) use replace::{Replace, Within};
