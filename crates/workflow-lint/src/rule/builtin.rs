//! The Rust type that stands behind a `[[rule]]`.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use super::Rule;
use super::keys::{Keys, field_names};

pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    /// False for a kind of data rule that names its files by itself, and so needs no `in`.
    pub(crate) needs_files: bool,
    pub(crate) keys: fn() -> &'static [&'static str],
    pub(crate) schema: fn(&mut SchemaGenerator) -> Schema,
    pub(crate) build: fn(&Keys) -> Result<Box<dyn Rule>, rubric_core::Error>,
}

impl Builtin {
    pub(crate) const fn of<T: Rule + DeserializeOwned + JsonSchema + 'static>(name: &'static str) -> Self {
        Self {
            name,
            needs_files: true,
            keys: field_names::<T>,
            schema: T::json_schema,
            build: |keys| Ok(Box::new(keys.read::<T>()?)),
        }
    }
}
