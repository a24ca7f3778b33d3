//! The strings and comments of a YAML file, as the parser places them.

use std::collections::HashMap;
use std::iter;

use serde_saphyr::granit_parser::{Event, Parser};

use super::yaml_string::YamlString;
use crate::file::{File, ReadError};
use crate::limits::MAX_NESTING;
use crate::offsets::{self, Span};
use crate::paths;

/// The keys that give an entry of a list its name, the most lasting first.
const NAMING_KEYS: [&str; 4] = ["id", "name", "uses", "path"];
/// Joins a key to a name above it, as in `prompt of review`.
const OF: &str = " of ";

/// What the parser read of a text, up to its end or its first fault.
#[derive(Default)]
pub(crate) struct Yaml {
    /// Each map, list and scalar but the keys, in order.
    nodes: Vec<Node>,
    /// Where the text of each scalar is, keys too.
    scalars: Vec<Span>,
    /// The line of the fault, and what it is.
    fault: Option<(usize, String)>,
}

struct Node {
    parent: Option<usize>,
    /// `None` for the root, and for an entry of a list.
    key: Option<String>,
    /// What it is called: its key, or the values of its [`NAMING_KEYS`].
    names: [Option<String>; NAMING_KEYS.len()],
    string: Option<YamlString>,
}

/// A map or list whose end has not come yet.
struct Open {
    node: usize,
    is_map: bool,
    /// The key whose value comes next, and where it is.
    key: Option<(String, Span)>,
}

/// One string of a file. Its place among the others tells it apart, also after a write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct StringId(usize);

pub(crate) fn is_yaml(path: &str) -> bool {
    matches!(paths::extension(path).as_str(), "yml" | "yaml")
}

/// Whether GitHub runs the file, and so fills in each `${{ }}` of it.
pub(super) fn is_workflow(path: &str) -> bool {
    path.contains(".github/workflows/") || file_stem(path) == "action"
}

fn file_stem(path: &str) -> &str {
    let name = paths::file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl Yaml {
    pub(crate) fn of(file: &File) -> Result<Self, ReadError> {
        let yaml = Self::read(file.text());
        match &yaml.fault {
            Some((line, cause)) => {
                Err(ReadError::new(file.path(), format!("it is not valid YAML: {cause}")).at_line(*line))
            }
            None => Ok(yaml),
        }
    }

    pub(super) fn read(text: &str) -> Self {
        let (mut yaml, mut open) = (Self::default(), Vec::<Open>::new());
        let mut anchored = HashMap::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = match event {
                Ok((_, span)) if open.len() > MAX_NESTING => {
                    let cause = format!("values nest past the limit of {MAX_NESTING} levels");
                    return Self { fault: Some((span.start.line(), cause)), ..yaml };
                }
                Ok((event, span)) => (event, span.byte_range().unwrap_or_default()),
                Err(error) => return Self { fault: Some((error.marker().line(), error.info())), ..yaml },
            };
            match event {
                Event::MappingStart { .. } | Event::SequenceStart { .. } => {
                    let node = yaml.add(open.last_mut(), None);
                    open.push(Open { node, is_map: matches!(event, Event::MappingStart { .. }), key: None });
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => drop(open.pop()),
                Event::Scalar { value, style, anchor_id, .. } => match open.last_mut() {
                    Some(Open { is_map: true, key: key @ None, .. }) => {
                        yaml.scalars.push(span.clone());
                        *key = Some((value.into_owned(), span));
                    }
                    around => {
                        let key = around.as_ref().and_then(|open| open.key.as_ref()).map(|(_, key)| key);
                        let string = YamlString::new(text, &value, style, span, key);
                        yaml.scalars.push(string.content());
                        anchored.insert(anchor_id, yaml.add(around, Some(string)));
                    }
                },
                Event::Alias { anchor_id, .. } => {
                    let original = anchored.get(&anchor_id).and_then(|&node| yaml.nodes[node].string.clone());
                    yaml.add(open.last_mut(), original);
                }
                _ => {}
            }
        }
        yaml
    }

    fn add(&mut self, around: Option<&mut Open>, string: Option<YamlString>) -> usize {
        let parent = around.as_ref().map(|open| open.node);
        let key = around.and_then(|open| open.key.take()).map(|(key, _)| key);
        if let (Some(parent), Some(string)) = (parent.map(|parent| &mut self.nodes[parent]), &string)
            && parent.key.is_none()
            && parent.parent.is_some()
            && let Some(rank) = NAMING_KEYS.iter().position(|naming| key.as_deref() == Some(naming))
        {
            // A new version of an action is still the same step.
            let end = string.value.find('@').filter(|_| NAMING_KEYS[rank] == "uses");
            parent.names[rank] = Some(string.value[..end.unwrap_or(string.value.len())].trim().to_owned());
        }
        self.nodes.push(Node { parent, names: [key.clone(), None, None, None], key, string });
        self.nodes.len() - 1
    }

    pub(super) fn string(&self, id: StringId) -> Option<&YamlString> {
        self.nodes.get(id.0)?.string.as_ref()
    }

    fn strings(&self) -> impl Iterator<Item = StringId> {
        (0..self.nodes.len()).map(StringId).filter(|&id| self.string(id).is_some() && self.nodes[id.0].key.is_some())
    }

    pub(crate) fn may_hold_prompts(path: &str) -> bool {
        is_yaml(path) && (is_workflow(path) || file_stem(path) == ".coderabbit")
    }

    /// The strings that a reviewer gets: an action's `prompt`, and CodeRabbit's `instructions`.
    pub(crate) fn prompts(&self, path: &str) -> Vec<StringId> {
        match file_stem(path) {
            ".coderabbit" => self.named("instructions"),
            _ if is_workflow(path) => [self.named("with.prompt"), self.named("with.direct_prompt")].concat(),
            _ => Vec::new(),
        }
    }

    /// The strings that fit a name: a key, as in `prompt` or `with.prompt`, then any names above it, each after `of`.
    /// A key that is spelt from the root goes before one that is further in.
    pub(crate) fn named(&self, name: &str) -> Vec<StringId> {
        let fitting: Vec<_> = self.strings().filter(|&id| self.fits(id, name)).collect();
        let from_root: Vec<_> = fitting.iter().copied().filter(|&id| self.dotted(id) == name).collect();
        if from_root.is_empty() { fitting } else { from_root }
    }

    fn fits(&self, id: StringId, name: &str) -> bool {
        let (key, mut rest) = name.split_at(name.find(OF).unwrap_or(name.len()));
        let own = self.nodes[id.0].key.as_deref().unwrap_or_default();
        if key != own && !(key.ends_with(own) && format!(".{}", self.dotted(id)).ends_with(&format!(".{key}"))) {
            return false;
        }
        for node in self.outward(id).skip(1) {
            let after = node.names.iter().flatten().filter_map(|own| rest.strip_prefix(OF)?.strip_prefix(own.as_str()));
            rest = after
                .filter(|after| after.is_empty() || after.starts_with(OF))
                .min_by_key(|after| after.len())
                .unwrap_or(rest);
        }
        rest.is_empty()
    }

    /// A short name that fits only this string. It names the entry of a list, so that one more does not break it.
    pub(crate) fn name_of(&self, id: StringId) -> String {
        let key = self.nodes[id.0].key.clone().unwrap_or_default();
        let mut above = self.outward(id).skip_while(|node| node.key.is_some());
        let Some(entry) = above.next().filter(|entry| entry.parent.is_some()) else { return self.dotted(id) };
        let mut own: Vec<_> = entry.names.iter().flatten().map(|name| format!("{key}{OF}{name}")).collect();
        own.push(key);
        let outer: Vec<_> = above.flat_map(|node| node.names.iter().flatten()).collect();
        let longer = own.iter().flat_map(|own| outer.iter().map(move |name| format!("{own}{OF}{name}")));
        own.iter().cloned().chain(longer).find(|name| self.named(name) == [id]).unwrap_or_else(|| own[0].clone())
    }

    /// The action of the step that holds a string, without its version.
    pub(crate) fn action_of(&self, id: StringId) -> Option<String> {
        let rank = NAMING_KEYS.iter().position(|key| *key == "uses")?;
        self.outward(id).find_map(|node| node.names[rank].clone())
    }

    fn outward(&self, id: StringId) -> impl Iterator<Item = &Node> {
        iter::successors(self.nodes.get(id.0), |node| self.nodes.get(node.parent?))
    }

    fn dotted(&self, id: StringId) -> String {
        let mut keys: Vec<_> = self.outward(id).filter_map(|node| node.key.as_deref()).collect();
        keys.reverse();
        keys.join(".")
    }

    /// Whether both have the same keys and values, but for one string.
    pub(super) fn equals_but_for(&self, other: &Self, id: StringId) -> bool {
        let is_same = |(index, (own, theirs)): (usize, (&Node, &Node))| {
            let values = [own, theirs].map(|node| node.string.as_ref().map(|string| &string.value));
            (own.parent, &own.key) == (theirs.parent, &theirs.key) && (index == id.0 || values[0] == values[1])
        };
        self.nodes.len() == other.nodes.len() && iter::zip(&self.nodes, &other.nodes).enumerate().all(is_same)
    }

    /// The only value of a text that is one key with a string.
    pub(super) fn only_string(&self) -> Option<&YamlString> {
        self.string(StringId(1)).filter(|_| self.nodes.len() == 2 && self.fault.is_none())
    }

    /// Each `#` that opens a word outside a scalar, with the rest of its line.
    pub(super) fn comments(&self, text: &str) -> Vec<Span> {
        let opens_word = |at: usize| at == 0 || text[..at].ends_with([' ', '\t', '\n']);
        let signs = memchr::memchr_iter(b'#', text.as_bytes());
        let signs = signs.filter(|&at| opens_word(at) && !offsets::covers(&self.scalars, at));
        let mut comments = signs.map(|at| at..offsets::line_around(text, at).end).collect();
        offsets::merge(&mut comments);
        comments
    }
}
