//! The three kinds of rule that are data.

mod destination;
mod forbid;
mod reference;
mod size;
mod units;

pub(crate) use self::forbid::Forbid;
pub(crate) use self::reference::Reference;
pub(crate) use self::size::{Budget, Size};
