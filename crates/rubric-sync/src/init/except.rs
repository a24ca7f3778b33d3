//! Adds keys to `except`, leaving the rest of a config as it is written.

use std::collections::BTreeMap;

use rubric_core::{Error, Request};
use toml_edit::{DocumentMut, Item, TableLike};

/// `keys` has the keys for each entry by name. `added` gains a line for each key that is new.
pub(super) fn add(
    text: &str,
    path: &str,
    keys: &BTreeMap<String, Vec<String>>,
    added: &mut Vec<String>,
) -> Result<String, Error> {
    let mut config: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| Error::invalid(path, 1, error.message()))?;
    let entries: Vec<&mut dyn TableLike> = match config.get_mut("twins") {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(toml_edit::Value::Array(values))) => {
            values.iter_mut().filter_map(|value| Some(value.as_inline_table_mut()? as _)).collect()
        }
        _ => Vec::new(),
    };
    for entry in entries {
        let Some((name, keys)) = entry.get("name").and_then(Item::as_str).and_then(|name| keys.get_key_value(name))
        else {
            continue;
        };
        for key in keys {
            // Reasons are long, so each key gets a line of its own.
            if !entry.get("except").is_some_and(Item::is_table) {
                let known = entry.remove("except").and_then(|inline| inline.into_table().ok());
                entry.insert("except", Item::Table(known.unwrap_or_default()));
            }
            let except = entry.get_mut("except").and_then(Item::as_table_like_mut);
            if let Some(except) = except.filter(|except| !except.contains_key(key)) {
                except.insert(key, toml_edit::value(Request::ADOPTION_REASON));
                added.push(format!("in @{name}: {key}"));
            }
        }
    }
    Ok(config.to_string())
}
