//! Reads and writes the value of a key of the frontmatter, or of a TOML or JSON file.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use toml::de::ValueDeserializer;

use super::Frontmatter;
use super::frontmatter::split_frontmatter;
use super::string_literal::Quoting;
use super::yaml::Yaml;
use crate::file::{File, ReadError};
use crate::offsets::{self, Edit, FileSpan, OffsetMap};
use crate::paths;
use crate::tools::yaml_string;

/// A top-level key with its value.
#[derive(Debug, Clone)]
pub(crate) struct Key {
    pub(crate) name: String,
    pub(crate) value: Value,
    /// The value as it is written, with its quotes.
    pub(crate) literal: FileSpan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum KeySyntax {
    Frontmatter,
    Toml,
    Json,
}

/// The keys of a file. A file with no frontmatter has none.
pub(crate) fn keys_of(file: &File) -> Result<Vec<Key>, ReadError> {
    let mut keys = match KeySyntax::of(file) {
        KeySyntax::Frontmatter => frontmatter_keys(file.text()),
        KeySyntax::Toml => toml_keys(file)?,
        KeySyntax::Json => json_keys(file)?,
    };
    keys.sort_by_key(|key| key.literal.start);
    Ok(keys)
}

/// The key with this name, or the last of several. `permission.edit` is a key inside another, and has that one's span.
pub(crate) fn key_of(file: &File, name: &str) -> Result<Option<Key>, ReadError> {
    let keys = keys_of(file)?;
    if let Some(key) = keys.iter().rfind(|key| key.name == name) {
        return Ok(Some(key.clone()));
    }
    let mut path = name.split('.');
    let outer_name = path.next();
    let Some(outer) = keys.iter().rfind(|key| Some(key.name.as_str()) == outer_name) else { return Ok(None) };
    let inner = path.try_fold(&outer.value, |table, name| table.get(name));
    Ok(inner.map(|value| Key { name: name.to_owned(), value: value.clone(), ..outer.clone() }))
}

/// The whole file as it would be saved with a top-level key set to a string. A key that is absent is added. The result
/// is read back, and refused unless that key has the text and all else is as it was.
pub(crate) fn with_key(file: &File, name: &str, text: &str) -> Result<String, &'static str> {
    let before = keys_of(file).map_err(|_| "its keys cannot be read")?;
    let syntax = KeySyntax::of(file);
    let literal = syntax.literal(text);
    let edits = match before.iter().rfind(|key| key.name == name) {
        Some(key) if syntax == KeySyntax::Frontmatter => frontmatter_edits(file.text(), key, &literal),
        Some(key) => vec![Edit::new(key.literal.clone(), literal)],
        None => vec![syntax.addition(file.text(), name, &literal, before.is_empty())],
    };
    let written = File::new(file.path(), file.splice_all(edits).unwrap_or_default());
    let after = keys_of(&written).unwrap_or_default();
    let has_text = after.iter().rfind(|key| key.name == name).is_some_and(|key| key.value.as_str() == Some(text));
    if !has_text || other_values(&before, name) != other_values(&after, name) {
        return Err("the file would not read back as written");
    }
    Ok(written.saved().to_owned())
}

/// The edits that give a key a new value, and leave the comments beside and below it.
fn frontmatter_edits(text: &str, key: &Key, literal: &str) -> Vec<Edit> {
    let colon_end = text[..key.literal.start].trim_end().len();
    let start = offsets::line_around(text, colon_end).start;
    if let Some(string) = Yaml::read(&text[start..key.literal.end]).only_string().filter(|_| key.value.is_string()) {
        let in_file = |edit: Edit| Edit::new(start + edit.span.start..start + edit.span.end, edit.text);
        return string.as_line(literal).into_iter().map(in_file).collect();
    }
    // The value is no YAML string, or is empty and has no space after its colon.
    let lines = offsets::lines(text, colon_end..key.literal.end.max(colon_end));
    let last = lines.filter(|line| !text[line.clone()].trim_start().starts_with('#') && !line.is_empty()).last();
    vec![Edit::new(colon_end..last.map_or(colon_end, |line| line.end), format!(" {literal}"))]
}

fn other_values<'a>(keys: &'a [Key], name: &str) -> Vec<(&'a str, &'a Value)> {
    keys.iter().filter(|key| key.name != name).map(|key| (key.name.as_str(), &key.value)).collect()
}

impl Key {
    /// Frontmatter gives a bare `true` or `3` as the text that it is written with, but its tool reads no string.
    pub(crate) fn is_string(&self, file: &File) -> bool {
        let written = file.text()[self.literal.clone()].trim().to_lowercase();
        self.value.is_string() && serde_json::from_str::<Value>(&written).ok().is_none_or(|value| value.is_string())
    }

    /// The value as text. A list is its entries with commas between them, and a table has a line for each key.
    pub(crate) fn text(&self) -> String {
        as_text(&self.value)
    }

    /// Its [`text`](Self::text), and where each part of that is written in the file.
    pub(super) fn trace(&self, file: &File) -> (String, OffsetMap) {
        let (text, written) = (self.text(), &file.text()[self.literal.clone()]);
        if KeySyntax::of(file) != KeySyntax::Frontmatter && self.value.is_string() && written.starts_with(['"', '\'']) {
            let (quoting, content) = Quoting::of(file.text(), &self.literal);
            return quoting.trace(file.text(), content, &text);
        }
        let map = map_by_words(&text, written, self.literal.start);
        (text, map)
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(entries) => entries.iter().map(as_text).collect::<Vec<_>>().join(", "),
        Value::Object(table) => table.iter().map(|(key, value)| format!("{key}: {}\n", as_text(value))).collect(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// Looks for each word of a decoded text in its spelling, which starts at `start`. It stops at one that is spelt otherwise.
fn map_by_words(text: &str, written: &str, start: usize) -> OffsetMap {
    let mut map = OffsetMap::default();
    map.mark(0, start);
    let (mut offset, mut searched_from) = (0, 0);
    for piece in text.split_inclusive([' ', '\n']) {
        let word = piece.trim_end_matches([' ', '\n', ',', ':']);
        let Some(found) = written[searched_from..].find(word) else { break };
        map.mark(offset, start + searched_from + found);
        offset += piece.len();
        searched_from += found + word.len();
    }
    map
}

impl KeySyntax {
    fn of(file: &File) -> Self {
        match paths::extension(file.path()).as_str() {
            "toml" => Self::Toml,
            "json" => Self::Json,
            _ => Self::Frontmatter,
        }
    }

    fn literal(self, text: &str) -> String {
        match self {
            Self::Frontmatter => yaml_string(text),
            Self::Toml | Self::Json => format!("\"{}\"", Quoting::Basic.encode(text)),
        }
    }

    /// The edit that adds a key. In TOML that is at the top, since a later line may belong to a table.
    fn addition(self, text: &str, name: &str, literal: &str, is_first: bool) -> Edit {
        let (at, addition) = match (self, split_frontmatter(text)) {
            (Self::Frontmatter, Some((block, _))) => (block.end, format!("{name}: {literal}\n")),
            (Self::Frontmatter, None) => (0, format!("---\n{name}: {literal}\n---\n")),
            (Self::Toml, _) => {
                let comments =
                    text.split_inclusive('\n').take_while(|line| line.starts_with('#') && line.ends_with('\n'));
                (comments.map(str::len).sum(), format!("{name} = {literal}\n"))
            }
            (Self::Json, _) => {
                let inside = text.find('{').map_or(0, |brace| brace + 1);
                let gap = &text[inside..text.len() - text[inside..].trim_start().len()];
                (inside, format!("{gap}{}: {literal}{}", Value::from(name), if is_first { "" } else { "," }))
            }
        };
        Edit::new(at..at, addition)
    }
}

fn frontmatter_keys(text: &str) -> Vec<Key> {
    // Frontmatter that is not at the top, or is never closed, is not loaded.
    let (Some(_), Some(frontmatter)) = (split_frontmatter(text), Frontmatter::read(text)) else { return Vec::new() };
    let mut keys = Vec::new();
    for field in frontmatter.fields {
        let entry = &text[field.key_span().end..field.span.end];
        let written = entry.split_once(':').map_or("", |(_, value)| value.trim_start());
        let start = field.span.end - written.len();
        let end = match field.cut {
            Some(comment) if !written.contains('\n') => comment.max(start),
            _ => field.span.end,
        };
        keys.push(Key { name: field.key, value: field.value, literal: start..end });
    }
    keys
}

fn toml_keys(file: &File) -> Result<Vec<Key>, ReadError> {
    let refuse = |error: toml::de::Error| {
        let line = file.locate(error.span().unwrap_or_default()).line;
        ReadError::new(file.path(), crate::toml_text::syntax_fault(file.text(), &error)).at_line(line)
    };
    let spanned = toml::de::DeTable::parse(file.text()).map_err(refuse)?;
    let mut keys = Vec::new();
    for (name, written) in spanned.get_ref() {
        let name = name.get_ref().to_string();
        let value = match written.get_ref().as_str() {
            Some(text) => text.into(),
            None => Value::deserialize(ValueDeserializer::from(written.clone())).unwrap_or_default(),
        };
        keys.push(Key { name, value, literal: written.span() });
    }
    Ok(keys)
}

fn json_keys(file: &File) -> Result<Vec<Key>, ReadError> {
    let text = file.text();
    let refuse = |error: serde_json::Error| {
        ReadError::new(file.path(), format!("it is not valid JSON: {error}")).at_line(error.line())
    };
    let object = match serde_json::from_str::<HashMap<String, &RawValue>>(text) {
        Err(error) if error.is_data() => return Ok(Vec::new()),
        object => object.map_err(refuse)?,
    };
    let mut keys = Vec::new();
    for (name, raw) in object {
        let start = raw.get().as_ptr().addr() - text.as_ptr().addr();
        let value = serde_json::from_str(raw.get()).map_err(refuse)?;
        keys.push(Key { name, value, literal: start..start + raw.get().len() });
    }
    Ok(keys)
}
