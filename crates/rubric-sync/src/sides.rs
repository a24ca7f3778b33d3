//! The two sides of a pair, as the commands name them.

use rubric_core::Side;

pub(crate) const SIDES: [Side; 2] = [Side::Primary, Side::Twin];

pub(crate) fn name(side: Side) -> &'static str {
    match side {
        Side::Primary => "primary",
        Side::Twin => "twin",
    }
}

pub(crate) fn other(side: Side) -> Side {
    match side {
        Side::Primary => Side::Twin,
        Side::Twin => Side::Primary,
    }
}
