//! Where a reference must lead.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::OnceLock;

use rubric_core::{EntryKind, Tree};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{Workflow, WorkflowList};
use crate::rule::Context;
use crate::rule::keys::unlisted;
use crate::syntax::text::{is_word_char, offsets, stands_alone, suggestion};
use crate::syntax::yaml;

/// In a path, `{name}` is the name, `{folder}` the folder of the file that holds it, and any other
/// `{group}` that group of the regex.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Destination {
    /// The path of a file that must exist.
    File(String),
    /// The path of a folder that must exist.
    Folder(String),
    /// The path of a document in which a heading must begin with the name, or have it as its slug.
    Heading(String),
    /// The path of a file whose text must hold the name, as a whole word or number.
    #[schemars(transform = unlisted)]
    Text(String),
    /// `PATH > dotted.keys`: the name must be a value there, or a key of the mapping there. A list stands for each item.
    Yaml(String),
    /// A list of `.claude/workflow.yaml`.
    Workflow(WorkflowList),
}

/// Why a name is not at one target.
pub(super) struct Miss {
    pub(super) path: String,
    pub(super) cause: String,
    pub(super) hint: String,
    /// The list of all names cannot be read, so no name was checked.
    pub(super) is_list_unread: bool,
}

/// The names of a target that lists them, or why it has none. They are read once.
pub(super) type Listed = OnceLock<Result<BTreeSet<String>, String>>;

impl Destination {
    /// `None` if the name is there. `slot` gives the text for each `{slot}` of a path.
    pub(super) fn miss<'a>(
        &self,
        name: &str,
        slot: &dyn Fn(&str) -> &'a str,
        listed: &Listed,
        context: &Context,
    ) -> Option<Miss> {
        let tree = context.tree;
        let path = match self {
            Self::File(path) | Self::Folder(path) | Self::Heading(path) | Self::Text(path) => fill(path, slot),
            Self::Yaml(address) => split_address(address).0.to_owned(),
            Self::Workflow(_) => Workflow::path(context).to_owned(),
        };
        let unread = |error: &dyn Display| (format!("cannot be read: {error}"), String::new());
        let lacking_in = |names: &Result<BTreeSet<String>, String>| match names {
            Ok(names) if names.contains(name) => None,
            Ok(names) => Some(("lacks it".to_owned(), suggestion(name, names.iter().map(String::as_str)))),
            Err(cause) => Some(unread(cause)),
        };
        let (cause, hint) = match self {
            Self::File(_) => (why_not(EntryKind::File, &path, tree)?.to_owned(), String::new()),
            Self::Folder(_) => (why_not(EntryKind::Folder, &path, tree)?.to_owned(), String::new()),
            Self::Heading(_) => match tree.document(&path) {
                Ok(document) if document.has_heading(name) => return None,
                Ok(document) => ("has no such heading".to_owned(), suggestion(name, document.titles())),
                Err(error) => unread(&error),
            },
            Self::Text(_) => match tree.file(&path) {
                Ok(file) if holds_whole(file.text(), name) => return None,
                Ok(_) => ("lacks it".to_owned(), String::new()),
                Err(error) => unread(&error),
            },
            Self::Yaml(address) => lacking_in(listed.get_or_init(|| yaml_names(address, tree)))?,
            Self::Workflow(list) => lacking_in(listed.get_or_init(|| Ok(list.names(context))))?,
        };
        Some(Miss { path, cause, hint, is_list_unread: listed.get().is_some_and(Result::is_err) })
    }

    pub(super) fn is_same_from_every_file(&self) -> bool {
        match self {
            Self::File(path) | Self::Folder(path) => !path.contains("{folder}"),
            // With `join`, the joined file sees another text in its own place than the others do.
            Self::Heading(_) | Self::Text(_) => false,
            Self::Yaml(_) | Self::Workflow(_) => true,
        }
    }

    /// The one file in whose text every name is sought, if that is what this is.
    pub(super) fn only_text(&self) -> Option<&str> {
        match self {
            Self::Text(path) if !path.contains('{') => Some(path),
            _ => None,
        }
    }

    /// The file or folder that a name leads to, if there is one.
    pub(super) fn entry_of(&self, name: &str, tree: &Tree) -> Option<String> {
        let (template, kind) = match self {
            Self::File(template) => (template, EntryKind::File),
            Self::Folder(template) => (template, EntryKind::Folder),
            _ => return None,
        };
        Some(template.replace("{name}", name)).filter(|path| tree.kind(path) == Some(kind))
    }

    /// A glob of the files whose edit can make a name miss.
    pub(super) fn files_read(&self) -> Option<String> {
        let path = match self {
            Self::Heading(path) | Self::Text(path) => path,
            Self::Yaml(address) => split_address(address).0,
            Self::Workflow(_) => Workflow::USUAL_PATH,
            Self::File(_) | Self::Folder(_) => return None,
        };
        // A name may hold slashes, so only the folders before the first slot are certain.
        let Some((fixed, _)) = path.split_once('{') else { return Some(path.to_owned()) };
        Some(format!("{}**", &fixed[..fixed.rfind('/').map_or(0, |at| at + 1)]))
    }
}

/// The path with its slots filled and its `.` and `..` resolved.
pub(super) fn fill<'a>(template: &str, slot: &dyn Fn(&str) -> &'a str) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, rest)) if !name.is_empty() && name.chars().all(is_word_char) => {
                filled.extend([slot(name), rest])
            }
            _ => filled.extend(["{", piece]),
        }
    }
    let mut parts = Vec::new();
    for part in filled.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// `None` if the path is of this kind.
fn why_not(kind: EntryKind, path: &str, tree: &Tree) -> Option<&'static str> {
    match (!path.starts_with("../")).then(|| tree.kind(path)) {
        None => Some("is outside the root"),
        Some(None) => Some("does not exist"),
        Some(Some(found)) if found == kind => None,
        Some(Some(EntryKind::File)) => Some("is a file"),
        Some(Some(EntryKind::Folder)) => Some("is a folder"),
    }
}

/// `#41` is not in `#412`, but it is in `task#41`.
fn holds_whole(text: &str, name: &str) -> bool {
    offsets(text, name).any(|at| stands_alone(text, &(at..at + name.len()), is_word_char))
}

pub(super) fn split_address(address: &str) -> (&str, &str) {
    address.split_once(" > ").unwrap_or((address, ""))
}

fn yaml_names(address: &str, tree: &Tree) -> Result<BTreeSet<String>, String> {
    let (path, keys) = split_address(address);
    let file = tree.file(path).map_err(|error| error.to_string())?;
    let root = yaml::parse(file.text(), yaml::Tags::Any).map_err(|error| format!("line {}: {error}", error.line))?;
    let names = root.select(keys).into_iter().flat_map(|node| node.keys().chain(node.text()));
    Ok(names.map(str::to_owned).collect())
}
