//! Lists that a rule keeps as settings of their own, and uses in its patterns as `{{name}}`.

use std::borrow::Cow;

use toml::Value;

use crate::rule::keys::{Key, Keys, any_text};

/// The keys whose texts may hold slots.
const TEMPLATES: [&str; 3] = ["forbid", "reference", "where"];

impl Keys {
    /// The keys that a pattern has a slot for.
    pub(crate) fn slot_keys(&self) -> impl Iterator<Item = &Key> {
        let templates: Vec<&Key> = TEMPLATES.iter().filter_map(|name| self.get(name)).collect();
        let is_used = move |slot: &str| templates.iter().any(|key| any_text(&key.value, &|text| text.contains(slot)));
        self.list.iter().filter(move |key| is_used(&slot_of(key)))
    }

    /// The keys, with each text that has a slot written once for each value of that slot.
    pub(crate) fn with_slots_filled(&self) -> Cow<'_, Self> {
        let mut filled = Cow::Borrowed(self);
        for key in self.slot_keys() {
            let values = key.value.as_array().map_or(std::slice::from_ref(&key.value), Vec::as_slice);
            for template in filled.to_mut().list.iter_mut().filter(|key| TEMPLATES.contains(&key.name.as_str())) {
                template.value = fill(&template.value, &slot_of(key), values);
            }
        }
        filled
    }
}

fn slot_of(key: &Key) -> String {
    ["{{", &key.name, "}}"].concat()
}

fn fill(template: &Value, slot: &str, values: &[Value]) -> Value {
    match template {
        Value::String(text) if text.contains(slot) => {
            // A value that is no text stays as it is, so that it is refused when the key is read.
            let texts =
                values.iter().map(|value| value.as_str().map_or(value.clone(), |it| text.replace(slot, it).into()));
            Value::Array(texts.collect())
        }
        Value::Array(items) => {
            let mut filled = Vec::new();
            for item in items {
                match fill(item, slot, values) {
                    Value::Array(texts) => filled.extend(texts),
                    other => filled.push(other),
                }
            }
            Value::Array(filled)
        }
        Value::Table(table) => {
            Value::Table(table.iter().map(|(name, item)| (name.clone(), fill(item, slot, values))).collect())
        }
        other => other.clone(),
    }
}
