//! The two sides of a pair, and a value for each.

use std::ops::{Index, IndexMut};

/// Which of two twins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    /// The prompt that the rubric is derived from.
    Primary,
    /// The prompt that must agree with it.
    Twin,
}

impl Side {
    /// The primary, then the twin.
    pub const BOTH: [Self; 2] = [Self::Primary, Self::Twin];

    /// `primary` or `twin`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Primary => "primary",
            Self::Twin => "twin",
        }
    }

    /// The other one.
    pub fn other(self) -> Self {
        match self {
            Self::Primary => Self::Twin,
            Self::Twin => Self::Primary,
        }
    }
}

/// One value for the primary and one for the twin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sides<T> {
    pub(crate) primary: T,
    pub(crate) twin: T,
}

impl<T> Sides<T> {
    pub(crate) fn from_fn(mut value_of: impl FnMut(Side) -> T) -> Self {
        Self { primary: value_of(Side::Primary), twin: value_of(Side::Twin) }
    }

    pub(crate) fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sides<U> {
        Sides { primary: change(self.primary), twin: change(self.twin) }
    }

    pub(crate) fn as_ref(&self) -> Sides<&T> {
        Sides { primary: &self.primary, twin: &self.twin }
    }
}

impl<T> Sides<Option<T>> {
    /// Both values, if each side has one.
    pub(crate) fn both(self) -> Option<Sides<T>> {
        Some(Sides { primary: self.primary?, twin: self.twin? })
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Primary => &self.primary,
            Side::Twin => &self.twin,
        }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Primary => &mut self.primary,
            Side::Twin => &mut self.twin,
        }
    }
}
