//! The composer mode: the twin's list items name the sections that are inlined at run time.

mod additions;
mod exclusion;
mod inlined;
mod items;
mod repairs;
mod template;

pub(super) use inlined::{inline_the_rest, inlining_lines};
pub(super) use items::{Quote, counterparts};
pub(super) use repairs::{add_items, check_quotes};
pub use template::compose;
