//! The keys of one prompt file, looked up by what they mean to its tool.

use serde_json::Value;

use crate::document::{Key, keys_of};
use crate::file::{File, ReadError};
use crate::tools::{Home, Meaning, Tool};

/// What a read-only agent may call, by Claude Code's names.
const READING: [&str; 3] = ["Read", "Grep", "Glob"];

pub(super) struct Settings {
    pub(super) tool: &'static Tool,
    pub(super) home: &'static Home,
    keys: Vec<Key>,
}

impl Settings {
    pub(super) fn read(file: &File, tool: &'static Tool, home: &'static Home) -> Result<Self, ReadError> {
        Ok(Self { tool, home, keys: keys_of(file)? })
    }

    /// The key with a meaning, unless it is absent or blank.
    pub(super) fn get(&self, meaning: Meaning) -> Option<&Key> {
        let mut known = self.home.keys.iter().filter(|key| key.meaning == meaning);
        known.find_map(|known| {
            let key = self.keys.iter().rfind(|key| key.name == known.name)?;
            (key.value.is_array() || !key.text().trim().is_empty()).then_some(key)
        })
    }

    pub(super) fn text(&self, meaning: Meaning) -> Option<String> {
        Some(self.get(meaning)?.text().trim().to_owned())
    }

    pub(super) fn is_on(&self, meaning: Meaning) -> bool {
        self.text(meaning).is_some_and(|text| matches!(&*text.to_lowercase(), "true" | "yes" | "on" | "1"))
    }

    /// The meaning of the key that most limits what the model may call, if any does.
    pub(super) fn limit_on_tools(&self) -> Option<Meaning> {
        match self.home.read_only() {
            Some((meaning, value)) if self.text(meaning).as_deref() == Some(value) => Some(meaning),
            _ if !self.entries(Meaning::DeniedTools).is_empty() => Some(Meaning::DeniedTools),
            _ => self.listed_tools().map(|_| Meaning::Tools),
        }
    }

    /// Whether the model may make every use of a tool, which has this name in Claude Code. `Bash(rm *)` denies `Bash`,
    /// and does not allow it.
    pub(super) fn may_call(&self, common: &str) -> bool {
        let is_named = |name: &str| name == common || name == self.tool.name_for(common);
        let denies = |name: &String| name == "*" || name.split('(').next().is_some_and(is_named);
        let is_read_only = matches!(self.limit_on_tools(), Some(Meaning::ReadOnly(_)));
        self.listed_tools().is_none_or(|names| names.iter().any(|name| is_named(name)))
            && !self.entries(Meaning::DeniedTools).iter().any(denies)
            && (!is_read_only || READING.contains(&common))
    }

    pub(super) fn may_edit(&self) -> bool {
        self.may_call("Write") || self.may_call("Edit")
    }

    fn listed_tools(&self) -> Option<Vec<String>> {
        self.get(Meaning::Tools).map(|_| self.entries(Meaning::Tools)).filter(|names| names.iter().all(|it| it != "*"))
    }

    /// The entries of a list, or of a string with commas. Of a table, they are the keys that are `false`.
    pub(super) fn entries(&self, meaning: Meaning) -> Vec<String> {
        let Some(key) = self.get(meaning) else { return Vec::new() };
        if let Value::Object(table) = &key.value {
            return table.iter().filter(|(_, is_on)| **is_on == false).map(|(name, _)| name.clone()).collect();
        }
        let mut depth = 0_usize;
        let is_between_entries = |c: char| {
            match c {
                '{' | '(' => depth += 1,
                '}' | ')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && (c == ',' || c == '\n' || c == ' ' && meaning != Meaning::Files)
        };
        let text = key.text();
        let entries = text.split(is_between_entries).map(|entry| entry.trim().trim_matches(['"', '\'']));
        entries.filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
    }
}
