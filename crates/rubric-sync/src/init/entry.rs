//! A `[[twins]]` entry in the making.

use std::fmt::{self, Display, Formatter};

use rubric_core::Mode;
use toml_edit::{Array, InlineTable, Key, Table, Value, value};

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) mode: Mode,
    pub(super) primary: String,
    pub(super) twin: String,
    /// How many pairs of prompts it covers.
    pub(super) pairs: usize,
    /// Its other keys.
    pub(super) options: Table,
}

impl Entry {
    pub(super) fn new(mode: Mode, primary: &str, twin: &str) -> Self {
        let (name, primary, twin) = ("trial".to_owned(), primary.to_owned(), twin.to_owned());
        Self { name, mode, primary, twin, pairs: 1, options: Table::new() }
    }

    pub(super) fn with(mut self, key: &str, option: impl Into<Value>) -> Self {
        self.options[key] = value(option);
        self
    }

    /// An empty list is not written.
    pub(super) fn with_list(self, key: &str, items: impl IntoIterator<Item = String>) -> Self {
        let list: Array = items.into_iter().collect();
        if list.is_empty() { self } else { self.with(key, list) }
    }

    /// An empty table is not written.
    pub(super) fn with_table<S: Into<Key> + Into<Value>>(
        self,
        key: &str,
        items: impl IntoIterator<Item = (S, S)>,
    ) -> Self {
        let table = InlineTable::from_iter(items);
        if table.is_empty() { self } else { self.with(key, table) }
    }
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mode = self.mode.to_string();
        let keys = [("name", &self.name), ("mode", &mode), ("primary", &self.primary), ("twin", &self.twin)];
        write!(out, "[[twins]]\n{}{}", Table::from_iter(keys), self.options)
    }
}
