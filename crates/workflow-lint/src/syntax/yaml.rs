//! YAML as PyYAML loads it, with the line of each value: version 1.1 scalars, merge keys, and the
//! last of two equal keys winning.

use std::collections::HashMap;
use std::sync::Arc;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Tag};

const NESTING_LIMIT: usize = 100;
/// Counts an aliased value each time it is used.
const VALUE_LIMIT: usize = 1_000_000;

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) line: usize,
    pub(crate) value: Value,
    /// Of the value with its aliases written out.
    size: usize,
    depth: usize,
}

#[derive(Debug)]
pub(crate) enum Value {
    /// The text as written, and what it resolves to.
    Scalar(String, Scalar),
    List(Vec<Arc<Node>>),
    /// In order of precedence, lowest first.
    Map(Vec<(Arc<Node>, Arc<Node>)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Null,
    Bool,
    Number,
    Date,
    Text,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(crate) struct YamlError {
    pub(crate) line: usize,
    pub(crate) cause: String,
}

/// A list or map whose end has not come yet.
struct Open {
    line: usize,
    anchor: usize,
    is_map: bool,
    items: Vec<Arc<Node>>,
}

/// The tags, such as `!Ref`, that a file may use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tags {
    Any,
    Standard,
}

pub(crate) fn parse(text: &str, tags: Tags) -> Result<Arc<Node>, YamlError> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Arc<Node>> = HashMap::new();
    let mut root = None;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| YamlError { line: error.marker().line(), cause: error.info() })?;
        let line = span.start.line();
        let refuse = |cause: String| YamlError { line, cause };
        let too_deep = || refuse(format!("values nest past the limit of {NESTING_LIMIT} levels"));
        if let Event::Scalar { tag: Some(tag), .. }
        | Event::SequenceStart { tag: Some(tag), .. }
        | Event::MappingStart { tag: Some(tag), .. } = &event
            && tags == Tags::Standard
            && !is_standard(tag)
        {
            let name = format!("{}{}", tag.original_handle(), tag.suffix());
            return Err(refuse(format!(
                "`{name}` is read as a tag, and there is no such tag: put the value in quotes"
            )));
        }
        let is_map = matches!(event, Event::MappingStart { .. });
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_text = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let kind = if is_text { Scalar::Text } else { resolve(&value) };
                (Node::new(line, Value::Scalar(value.into_owned(), kind)), anchor_id)
            }
            Event::Alias { anchor_id, .. } => match anchors.get(&anchor_id) {
                Some(node) => (Arc::clone(node), 0),
                None => return Err(refuse("an alias refers to the value that holds it".into())),
            },
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if open.len() == NESTING_LIMIT {
                    return Err(too_deep());
                }
                open.push(Open { line, anchor: anchor_id, is_map, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Open { line, anchor, is_map, items }) = open.pop() else { continue };
                if items.iter().map(|item| item.size).sum::<usize>() > VALUE_LIMIT {
                    let cause = format!("aliases expand past the limit of {VALUE_LIMIT} values");
                    return Err(YamlError { line, cause });
                }
                (Node::new(line, if is_map { map_of(&items) } else { Value::List(items) }), anchor)
            }
            _ => continue,
        };
        if node.depth > NESTING_LIMIT {
            return Err(too_deep());
        }
        if anchor != 0 {
            anchors.insert(anchor, Arc::clone(&node));
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(node),
            None if root.is_none() => root = Some(node),
            None => return Err(refuse("the file holds more than one document".into())),
        }
    }
    Ok(root.unwrap_or_else(|| Node::new(1, Value::Scalar(String::new(), Scalar::Null))))
}

impl Node {
    fn new(line: usize, value: Value) -> Arc<Self> {
        let (mut size, mut depth) = (1, 0);
        let mut add = |child: &Arc<Node>| (size, depth) = (size + child.size, depth.max(child.depth + 1));
        match &value {
            Value::Scalar(..) => {}
            Value::List(items) => items.iter().for_each(add),
            Value::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).for_each(&mut add),
        }
        Arc::new(Self { line, value, size, depth })
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|(k, _)| k.text() == Some(key)).map(|(_, value)| &**value)
    }

    /// The text of any scalar but null.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, kind) if *kind != Scalar::Null => Some(text),
            _ => None,
        }
    }

    /// The value of a whole number without quotes, in any base of YAML 1.1.
    pub(crate) fn integer(&self) -> Option<i64> {
        let Value::Scalar(text, Scalar::Number) = &self.value else { return None };
        let digits = text.trim_start_matches(['+', '-']).replace('_', "");
        let size = match digits.split_at_checked(2) {
            Some(("0x", digits)) => i64::from_str_radix(digits, 16).ok(),
            Some(("0b", digits)) => i64::from_str_radix(digits, 2).ok(),
            _ if digits.starts_with('0') => i64::from_str_radix(&digits, 8).ok(),
            _ => digits.split(':').try_fold(0_i64, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?)),
        };
        size.map(|size| if text.starts_with('-') { -size } else { size })
    }

    /// Empty unless this is a list.
    pub(crate) fn items(&self) -> &[Arc<Node>] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// Empty unless this is a map.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries().iter().filter_map(|(key, _)| key.text())
    }

    /// The nodes at a dotted path. A list on the way stands for each of its items.
    pub(crate) fn select(&self, path: &str) -> Vec<&Node> {
        let mut nodes = self.or_items();
        for key in path.split('.').filter(|key| !key.is_empty()) {
            nodes = nodes.iter().filter_map(|node| node.get(key)).flat_map(Node::or_items).collect();
        }
        nodes
    }

    fn or_items(&self) -> Vec<&Node> {
        match &self.value {
            Value::List(items) => items.iter().map(|item| &**item).collect(),
            _ => vec![self],
        }
    }

    fn entries(&self) -> &[(Arc<Node>, Arc<Node>)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }
}

fn is_standard(tag: &Tag) -> bool {
    let more = ["binary", "merge", "omap", "pairs", "set", "timestamp"];
    tag.core_suffix().is_some()
        || tag.suffix_in_namespace("tag:yaml.org,2002:").is_some_and(|name| more.contains(&&*name))
        || [tag.handle(), tag.suffix()].concat() == "!"
}

fn map_of(keys_and_values: &[Arc<Node>]) -> Value {
    let (merges, own): (Vec<_>, Vec<_>) =
        keys_and_values.as_chunks().0.iter().partition(|[key, _]| key.text() == Some("<<"));
    let merged = merges.iter().flat_map(|[_, maps]| maps.or_items().into_iter().rev());
    let mut entries: Vec<_> = merged.flat_map(Node::entries).cloned().collect();
    entries.extend(own.iter().map(|[key, value]| (Arc::clone(key), Arc::clone(value))));
    Value::Map(entries)
}

/// What YAML 1.1 makes of a scalar without quotes.
fn resolve(text: &str) -> Scalar {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Scalar::Bool,
        "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Scalar::Bool,
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => Scalar::Text,
        _ if text.parse::<i64>().is_ok_and(|number| number.to_string() == text) => Scalar::Number,
        _ if is_number(text) => Scalar::Number,
        _ if is_date(text) => Scalar::Date,
        _ => Scalar::Text,
    }
}

fn is_number(text: &str) -> bool {
    regex::regex!(
        r"(?x-u) ^ (?:
            [-+]? (?: 0b[01_]+ | 0x[0-9a-fA-F_]+ | 0[0-7_]* | [1-9][0-9_]* (?::[0-5]?\d)* )
          | [-+]? \d[0-9_]* (?::[0-5]?\d)* \. [0-9_]* (?:[eE][-+]\d+)?
          | \. \d[0-9_]* (?:[eE][-+]\d+)?
          | [-+]? \. (?:inf|Inf|INF) | \. (?:nan|NaN|NAN)
        ) $"
    )
    .is_match(text)
}

fn is_date(text: &str) -> bool {
    regex::regex!(r"(?-u)^\d{4}-\d\d-\d\d(?:[Tt ]\d\d?:\d\d:\d\d[-+:.Z \d]*)?$").is_match(text)
}
