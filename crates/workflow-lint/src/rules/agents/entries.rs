//! The keys of a prompt file, held against the table of its tool's keys.

use std::collections::HashSet;

use rubric_core::markup::{Field, Frontmatter};
use rubric_core::{File, Fix, Home, Span, Syntax, TOOLS, Takes, Tool};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::refusal::Refusal;

/// A top-level key of the frontmatter or of a TOML file.
pub(super) struct Entry {
    pub(super) key: String,
    /// Of the key.
    pub(super) span: Span,
    pub(super) value: Value,
}

pub(super) fn of_toml(file: &File) -> Result<Vec<Entry>, Refusal> {
    let table = DeTable::parse(file.text()).map_err(|error| {
        let cause = format!("it is not valid TOML ({})", error.message().trim());
        let remedy = "fix the syntax; text with backslashes or quotes is safest between `'''`";
        Refusal::new(error.span().unwrap_or_default(), cause, remedy)
    })?;
    let entries = table.into_inner().into_iter();
    Ok(entries
        .map(|(key, value)| Entry { span: key.span(), key: key.into_inner().into(), value: outline(value.get_ref()) })
        .collect())
}

/// As much of a value as the table of keys asks about.
fn outline(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.trim().into(),
        DeValue::Array(items) => items.iter().map(|item| outline(item.get_ref())).collect(),
        DeValue::Table(_) => Value::Object(serde_json::Map::new()),
        _ => Value::Bool(true),
    }
}

/// For a loader that forgives what YAML refuses. To such a loader, a key with no value is absent.
pub(super) fn of_frontmatter(frontmatter: &Frontmatter, text: &str) -> Vec<Entry> {
    let entries = frontmatter.fields.iter().map(|field| {
        let start =
            field.span.start + usize::from(text.get(field.span.start..).is_some_and(|it| it.starts_with(['"', '\''])));
        Entry { key: field.key.clone(), span: start..start + field.key.len(), value: typed(field, text) }
    });
    entries.filter(|entry| !entry.value.is_null()).collect()
}

/// The reader keeps an unquoted line as it is written, where YAML sees a number, a keyword, a list or a map.
fn typed(field: &Field, text: &str) -> Value {
    let written =
        text.get(field.span.clone()).unwrap_or_default().split_once(':').map_or("", |(_, written)| written.trim());
    let is_bare = !written.contains('\n') && !written.starts_with(['"', '\'']) && !written.contains(": ");
    let Some(value) = field.value.as_str().filter(|_| is_bare) else { return field.value.clone() };
    match &*value.to_lowercase() {
        "" | "null" | "~" => Value::Null,
        word @ ("true" | "false") => Value::Bool(word == "true"),
        word if word.starts_with("- ") || word.ends_with(':') && !word.contains(' ') => Value::Bool(true),
        word if word.contains(|c: char| c.is_ascii_digit()) => word
            .parse::<u64>()
            .map(Value::from)
            .or_else(|_| word.parse::<f64>().map(Value::from))
            .unwrap_or(value.into()),
        _ => value.into(),
    }
}

/// Each required key that is absent or empty.
pub(super) fn lacking(entries: &[Entry], home: &Home, file: &File) -> Vec<Refusal> {
    let lacks = |key| match entries.iter().rfind(|entry| entry.key == key) {
        Some(entry) if entry.value != "" => None,
        entry => {
            let remedy = match home.syntax {
                Syntax::Toml(_) => format!("add `{key} = \"...\"` above the first table"),
                _ if key == "description" => format!(
                    "add a `description:` that says when to use the {}",
                    home.kind.plural().trim_end_matches('s')
                ),
                _ => format!("add a `{key}:`"),
            };
            Some(Refusal::on_line(file, entry.map_or(0, |it| it.span.start), format!("it has no `{key}`"), remedy))
        }
    };
    home.needs().filter_map(lacks).collect()
}

/// All that the table of keys has against a file.
pub(super) fn refusals(entries: &[Entry], tool: &Tool, home: &Home, file: &File) -> impl Iterator<Item = Refusal> {
    lacking(entries, home, file).into_iter().chain(entries.iter().filter_map(|entry| entry.refusal(tool, home)))
}

impl Entry {
    pub(super) fn is_one_of(&self, key: &str, values: &[String]) -> bool {
        self.key == key && values.iter().any(|value| self.value == *value)
    }

    /// Why the tool refuses the value, by the table of its keys.
    pub(super) fn refusal(&self, tool: &Tool, home: &Home) -> Option<Refusal> {
        self.refusal_as(home.keys.iter().find(|known| known.name == self.key)?.takes, tool)
    }

    pub(super) fn refusal_as(&self, takes: Takes, tool: &Tool) -> Option<Refusal> {
        let (value, text) = (&self.value, self.value.as_str());
        let is_among = |words: &[&str]| text.is_some_and(|text| words.contains(&text));
        let (fault, remedy) = match takes {
            Takes::Text | Takes::Slug if text.is_none() => ("is not a string", "write it as a text, in quotes".into()),
            Takes::Slug if !text?.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_')) => {
                ("holds a character that is not allowed", "use lower-case letters, digits, `-` and `_`".into())
            }
            // A table is a finer form of such a choice.
            Takes::OneOf(words) if !is_among(words) && !value.is_object() => {
                ("has an unknown value", format!("write one of {}", words.join(", ")))
            }
            Takes::Color(names) if !is_among(names) && !text.is_none_or(is_hex_color) => {
                ("is not one that it knows", "write it as `\"#rrggbb\"`, in quotes".into())
            }
            Takes::Number if !value.is_number() => ("is not a number", "write one, without quotes".into()),
            Takes::Count if value.as_u64().is_none_or(|count| count == 0) => {
                ("is not a whole number above 0", "write one, without quotes".into())
            }
            Takes::Map if !value.is_object() => ("is not a table", "write it as one, or remove it".into()),
            Takes::ToolMap if !value.is_object() => {
                ("is not a map", "write each tool on a line of its own, such as `write: false`".into())
            }
            Takes::Names if !are_names(value) => (
                "is not a list of distinct names",
                "list at least one, in ASCII letters, digits, spaces, `-` and `_`".into(),
            ),
            Takes::ToolList(others) => match value.as_array() {
                Some(names) => return names.iter().find_map(|name| self.unknown_tool(name, others, tool)),
                None => ("is not a list", format!("write a list such as `[{}]`", tool.name_for("Read"))),
            },
            _ => return None,
        };
        Some(Refusal::new(self.span.clone(), format!("`{}` {fault}", self.key), remedy))
    }

    fn unknown_tool(&self, name: &Value, others: &[&str], tool: &Tool) -> Option<Refusal> {
        let name = name.as_str().map_or_else(|| name.to_string(), str::to_owned);
        let from_server = name.strip_prefix("mcp_").and_then(|rest| rest.split_once('_'));
        let is_known = others.contains(&&*name)
            || tool.built_ins.iter().any(|(_, own)| *own == name)
            || from_server.is_some_and(|(server, _)| !server.is_empty())
            || name.starts_with("discovered_tool_");
        let remedy = match tool.name_for(&name) {
            own if own != name => format!("write `{own}`"),
            _ if name.starts_with("mcp_") => "write it as `mcp_SERVER_TOOL`".to_owned(),
            _ => "remove it".to_owned(),
        };
        // The tool gains names of its own style.
        let is_foreign = from_server.is_some() || !name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        (!is_known)
            .then(|| Refusal::new(self.span.clone(), format!("it has no tool `{name}`"), remedy).certain_if(is_foreign))
    }

    /// Whether any tool could read it as more rights, in any style of spelling. A key of TOML that the table lacks is
    /// one of Codex's settings.
    pub(super) fn may_grant(&self, file: &File) -> bool {
        let (is_toml, written) = (file.path().ends_with(".toml"), letters(&self.key));
        let homes =
            TOOLS.iter().flat_map(|tool| tool.homes).filter(|it| matches!(it.syntax, Syntax::Toml(_)) == is_toml);
        let known: Vec<_> = homes.flat_map(|home| home.keys).filter(|key| letters(key.name) == written).collect();
        is_toml && known.is_empty() || known.iter().any(|key| key.may_grant(self.value.as_str().unwrap_or_default()))
    }
}

/// A fix after which a tool reads keys that it passed over. It is safe only if none of them gives rights.
pub(super) fn turning_on(fix: Fix, entries: &[Entry], file: &File) -> Fix {
    if entries.iter().any(|entry| entry.may_grant(file)) { fix } else { fix.safe() }
}

/// The same, for all of the frontmatter. Where a part of that cannot be read, its keys are not known.
pub(super) fn turning_on_frontmatter(fix: Fix, file: &File) -> Fix {
    let text = file.text().trim_start();
    match Frontmatter::read(text).filter(|read| read.fault.is_none()) {
        Some(frontmatter) => turning_on(fix, &of_frontmatter(&frontmatter, text), file),
        None => fix,
    }
}

/// A key without its spelling style.
pub(super) fn letters(key: &str) -> String {
    key.replace(['-', '_', ' '], "").to_lowercase()
}

fn is_hex_color(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|digits| digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit()))
}

fn are_names(value: &Value) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || " -_".contains(c));
    let mut seen = HashSet::new();
    let names = value.as_array().filter(|names| !names.is_empty());
    names.is_some_and(|names| names.iter().all(|it| it.as_str().is_some_and(|name| is_name(name) && seen.insert(name))))
}
