//! `up-to`: the highest number that a reference can have, as a JSON file gives it.

use rubric_core::{Location, Tree};
use serde_json::Value;

use super::destination::split_address;
use crate::rule::Findings;

pub(super) enum Ceiling {
    /// The rule has none, or its file is absent.
    Unknown,
    At(i64),
    /// With the reason why the file gives no number.
    Broken(String),
}

impl Ceiling {
    pub(super) fn read(address: Option<&str>, tree: &Tree) -> Self {
        let Some((path, key)) = address.map(split_address) else { return Self::Unknown };
        let file = match tree.file(path) {
            Ok(file) => file,
            Err(error) if error.is_missing() => return Self::Unknown,
            Err(error) => return Self::Broken(error.to_string()),
        };
        let json: Value = match serde_json::from_str(file.text()) {
            Ok(json) => json,
            Err(error) => return Self::Broken(format!("it is not JSON ({error})")),
        };
        match key.split('.').try_fold(&json, |value, part| value.get(part)).and_then(Value::as_i64) {
            Some(highest) => Self::At(highest),
            None => Self::Broken(format!("it has no whole number `{key}`")),
        }
    }

    /// Whether the name ends in a higher number.
    pub(super) fn is_below(&self, name: &str) -> bool {
        let Self::At(highest) = self else { return false };
        let digits = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        // A number that is too long to read is higher than any.
        !digits.is_empty() && digits.parse().unwrap_or(i64::MAX) > *highest
    }

    pub(super) fn report(&self, address: &str, out: &mut Findings) {
        let location = Location::new(split_address(address).0, 1);
        match self {
            Self::At(_) => {}
            Self::Unknown => {
                out.add(location, "this file is missing, so numbers of any size are checked").warning();
            }
            Self::Broken(cause) => {
                out.add(location, format!("no name was checked, since this file cannot be used: {cause}")).stops_rule();
            }
        }
    }
}
