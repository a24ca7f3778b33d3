//! Deletes stale keys of `except` and `pair`, leaving the rest of a config as it is written.

use rubric_core::{File, Outcome};
use toml_edit::{Decor, DocumentMut, Item, TableLike};

pub(crate) struct Pruned {
    /// The whole file as it is to be saved.
    pub(crate) text: String,
    /// A line for each key that is gone.
    pub(crate) notes: Vec<String>,
}

/// `None` if the file has no stale key.
pub(crate) fn without_stale_keys(file: &File, outcome: &Outcome) -> Option<Pruned> {
    outcome.stale_keys(file.path()).next()?;
    let mut config: DocumentMut = file.text().parse().ok()?;
    let mut notes = Vec::new();
    for stale in outcome.stale_keys(file.path()) {
        let entry = entry_named(&mut config, &stale.twins)?;
        remove(entry, stale.table, &stale.key)?;
        notes.push(format!(
            "deleted `{}` from `{}` of the twins `{}`: it has no effect",
            stale.key, stale.table, stale.twins
        ));
    }
    Some(Pruned { text: file.splice(0..file.text().len(), &config.to_string()), notes })
}

fn entry_named<'a>(config: &'a mut DocumentMut, name: &str) -> Option<&'a mut dyn TableLike> {
    let entries: Vec<&mut dyn TableLike> = match config.get_mut("twins")? {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(toml_edit::Value::Array(values)) => {
            values.iter_mut().filter_map(|value| Some(value.as_inline_table_mut()? as _)).collect()
        }
        _ => return None,
    };
    entries.into_iter().find(|entry| entry.get("name").and_then(Item::as_str) == Some(name))
}

/// Removes a key, and its table if that is left empty and carries no comment.
fn remove(entry: &mut dyn TableLike, table: &str, key: &str) -> Option<()> {
    let has_comment_above = entry.key(table).is_some_and(|name| has_comment(name.leaf_decor()));
    let item = entry.get_mut(table)?;
    let keys = item.as_table_like_mut()?;
    let next = keys.iter().map(|(name, _)| name.to_owned()).skip_while(|name| name != key).nth(1);
    let above = keys.key(key)?.leaf_decor().clone();
    let removed = keys.remove(key)?;
    // A comment above a key may speak of the keys below it too.
    if let Some(mut next) = next.and_then(|next| keys.key_mut(&next)).filter(|_| has_comment(&above)) {
        let joined = format!("{}{}", text_before(&above).trim_end_matches(' '), text_before(next.leaf_decor()));
        next.leaf_decor_mut().set_prefix(joined);
    }
    let is_empty = keys.is_empty();
    // The space before a closing brace belongs to the last value.
    if let (Some(inline), Some(removed)) = (item.as_inline_table_mut(), removed.as_value())
        && let Some(suffix) = removed.decor().suffix().filter(|suffix| suffix.as_str() == Some(" "))
        && let Some((_, last)) = inline.iter_mut().last()
    {
        last.decor_mut().set_suffix(suffix.clone());
    }
    let own_decor = item.as_table().map(toml_edit::Table::decor).or(item.as_value().map(toml_edit::Value::decor));
    if is_empty && !has_comment_above && !own_decor.is_some_and(has_comment) {
        entry.remove(table);
    }
    Some(())
}

fn has_comment(decor: &Decor) -> bool {
    [decor.prefix(), decor.suffix()].into_iter().filter_map(|text| text?.as_str()).any(|text| text.contains('#'))
}

fn text_before(decor: &Decor) -> &str {
    decor.prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}
