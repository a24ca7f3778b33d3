//! The four kinds of rule that are data.

mod code_filter;
mod destination;
mod forbid;
mod reference;
mod region;
mod regions;
mod size;
mod units;

pub(crate) use self::forbid::Forbid;
pub(crate) use self::reference::Reference;
pub(crate) use self::regions::Regions;
pub(crate) use self::size::Size;
