//! What a text says of other files: each path, link and import, with its span, its target and the parts that it cites.

mod follow;
mod parts;
mod scan;
mod target;

pub(crate) use follow::Follower;
pub use scan::{Citation, Reference, ReferenceKind};
