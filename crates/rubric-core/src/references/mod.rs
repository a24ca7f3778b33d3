//! What a text says of other files: each path, link, anchor, import, name and citation, with its span and its target.

mod directory;
mod follow;
mod index;
mod names;
mod scan;
mod sections;
mod target;
mod titles;

pub use directory::{Candidates, Directory};
pub(crate) use follow::Follower;
pub use index::References;
pub use names::NameMention;
pub use scan::{Citation, Reference, ReferenceKind};
pub(crate) use sections::Label;
pub use sections::{Holder, SectionMention};
