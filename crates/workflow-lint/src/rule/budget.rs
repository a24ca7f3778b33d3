//! A limit on a size, with a cap that may only shrink.

use rubric_core::Location;

use crate::rule::findings::Findings;

/// How to remove a cap.
pub(crate) fn removal(caps_key: &str, caps_file: Option<&str>, rule: &str) -> String {
    match caps_file {
        Some(path) => format!("remove its line from {path}"),
        None => format!("set `{caps_key}` without it under `[settings.{rule}]`"),
    }
}

/// A limit, and the larger cap that one old file or row may have in its place.
pub(crate) struct Budget<'a> {
    pub(crate) what: &'a str,
    pub(crate) unit: &'a str,
    pub(crate) max: usize,
    pub(crate) cap: Option<usize>,
    pub(crate) slack: usize,
    /// The setting that holds the caps.
    pub(crate) caps_key: &'a str,
    /// The file that holds this cap, if no setting does.
    pub(crate) caps_file: Option<&'a str>,
}

impl Budget<'_> {
    pub(crate) fn check(&self, size: usize, location: &Location, out: &mut Findings) {
        let Self { what, unit, max, slack, caps_key, caps_file, .. } = *self;
        let limit = self.cap.map_or(max, |cap| cap.max(max));
        if size > limit {
            let message = format!("{what} has {size} {unit}, over its limit of {limit}: shorten it");
            out.add(location.clone(), message).subject(format!("{what} too large")).amount(size);
        }
        let Some(cap) = self.cap else { return };
        let remove = removal(caps_key, caps_file, out.rule);
        let message = if cap <= max {
            format!("the cap of {what}, {cap}, is not above the limit of {max}: {remove}")
        } else if size <= max {
            format!("{what} is within the limit of {max} {unit} again: {remove}")
        } else if cap.saturating_sub(size) > slack {
            let place = match caps_file {
                Some(path) => format!("in {path}"),
                None => format!("with `extend-{caps_key}` under `[settings.{}]`", out.rule),
            };
            format!("{what} has shrunk to {size} {unit}: lower its cap to {} {place}", size + slack)
        } else {
            return;
        };
        let hit = out.add(location.clone(), message).subject(format!("cap of {what}"));
        if cap > max {
            hit.warning();
        }
    }
}
