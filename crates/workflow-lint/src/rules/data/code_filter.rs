//! `where`: what a match of a Python pattern must also be.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use rubric_core::{EntryKind, Tree};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::LintedFile;
use crate::rule::keys::{OneOrMany, unlisted};
use crate::syntax::python::{Module, Node, NodeExt, Query};
use crate::syntax::text::{fits, has_word};

/// In an imported path, it stands for a package of the project.
const OWN_PACKAGE: &str = "{package}.";

/// The nodes that end the search for what a match is inside.
const SCOPES: [&str; 4] = ["function_definition", "decorated_definition", "class_definition", "lambda"];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct CodeFilter {
    /// Python patterns. The same code must match one of these too.
    #[schemars(transform = unlisted)]
    also: OneOrMany<String>,
    /// For a wildcard, the dotted paths that an import must have bound it to. `*` is any text, and `{package}` at the
    /// start is any folder directly under `src/`.
    imported: BTreeMap<String, OneOrMany<String>>,
    /// Names that do not count as imported in a file that also defines or assigns them.
    #[schemars(transform = unlisted)]
    unless_rebound: OneOrMany<String>,
    /// For a wildcard, the texts that it may have as a plain string. `*` is any text.
    #[schemars(transform = unlisted)]
    strings: BTreeMap<String, OneOrMany<String>>,
    /// What the match must be inside, with no function or class in between.
    #[schemars(transform = unlisted)]
    inside: Option<Inside>,
    /// How the match must be used.
    used_as: Option<Use>,
    #[serde(skip)]
    also_queries: Vec<Query>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Inside {
    /// `for`, `while`, a comprehension or a generator expression.
    Loop,
    Try,
    With,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Use {
    /// It is a statement by itself, so its value is lost.
    Statement,
    /// It is read, and not assigned to or deleted.
    Value,
}

/// The names that each wildcard of `imported` may stand for in one file.
type Bound<'a> = HashMap<&'a str, HashSet<String>>;

impl CodeFilter {
    /// `queries` are the rule's own patterns.
    pub(super) fn prepare(&mut self, queries: &[Query]) -> Result<(), String> {
        self.also_queries = self.also.iter().map(|code| Query::new(code)).collect::<Result<_, _>>()?;
        for name in self.imported.keys().chain(self.strings.keys()) {
            if !queries.iter().chain(&self.also_queries).any(|query| query.has_wildcard(name)) {
                return Err(format!("no pattern has the wildcard `${name}`"));
            }
        }
        Ok(())
    }

    /// Where the query matches and the filter holds. The file is parsed only if it has the words for that.
    pub(super) fn spans(&self, query: &Query, source: &LintedFile, tree: &Tree) -> Vec<Range<usize>> {
        if !self.may_match(query, source.text()) {
            return Vec::new();
        }
        let Some(module) = source.python() else { return Vec::new() };
        let bound = self.bound_names(module, tree);
        if bound.iter().any(|(wildcard, names)| names.is_empty() && query.has_wildcard(wildcard)) {
            return Vec::new();
        }
        let mut nodes = query.nodes(module, &|wildcard, node| self.allows(wildcard, node, &bound));
        nodes.retain(|node| self.is_well_placed(node) && self.matches_also(node, &bound));
        nodes.iter().map(Node::range).collect()
    }

    fn may_match(&self, query: &Query, text: &str) -> bool {
        let mut imported = self.imported.iter().filter(|(wildcard, _)| query.has_wildcard(wildcard));
        query.may_match(text) && imported.all(|(_, paths)| paths.iter().any(|path| may_import(path, text)))
    }

    fn bound_names(&self, module: &Module, tree: &Tree) -> Bound<'_> {
        let mut bound = Bound::new();
        for (wildcard, paths) in &self.imported {
            let names = bound.entry(wildcard).or_default();
            for import in module.imports() {
                let (name, path) = import.binding();
                let is_dropped = self.unless_rebound.contains(&name) && is_rebound(&name, module);
                if !is_dropped && paths.iter().any(|wanted| is_path(wanted, &path, tree)) {
                    names.insert(name);
                }
            }
        }
        bound
    }

    fn allows(&self, wildcard: &str, node: &Node, bound: &Bound) -> bool {
        if let Some(names) = bound.get(wildcard) {
            return names.contains(&*node.text()) && node.is_variable_use();
        }
        let Some(texts) = self.strings.get(wildcard) else { return true };
        node.string_literal().is_some_and(|literal| texts.iter().any(|text| fits(text, &literal)))
    }

    fn matches_also(&self, node: &Node, bound: &Bound) -> bool {
        self.also_queries.is_empty()
            || self.also_queries.iter().any(|query| query.matches(node, &|name, node| self.allows(name, node, bound)))
    }

    fn is_well_placed(&self, node: &Node) -> bool {
        let is_used_so = match self.used_as {
            Some(Use::Statement) => node.is_statement(),
            Some(Use::Value) => !node.is_target(),
            None => true,
        };
        is_used_so && self.inside.is_none_or(|inside| inside.holds(node))
    }
}

impl Inside {
    fn holds(self, node: &Node) -> bool {
        let kinds: &[&str] = match self {
            Self::Loop => &[
                "for_statement",
                "while_statement",
                "list_comprehension",
                "set_comprehension",
                "dictionary_comprehension",
                "generator_expression",
            ],
            Self::Try => &["try_statement"],
            Self::With => &["with_statement"],
        };
        let mut around = node.ancestors().take_while(|ancestor| !SCOPES.contains(&&*ancestor.kind()));
        around.any(|ancestor| kinds.contains(&&*ancestor.kind()))
    }
}

/// False only if the text lacks the last name of the path.
fn may_import(path: &str, text: &str) -> bool {
    let last = path.rsplit('.').next().unwrap_or(path);
    last.contains('*') || has_word(text, last)
}

fn is_path(wanted: &str, path: &str, tree: &Tree) -> bool {
    let Some(wanted_rest) = wanted.strip_prefix(OWN_PACKAGE) else { return fits(wanted, path) };
    let Some((package, rest)) = path.split_once('.') else { return false };
    fits(wanted_rest, rest) && !package.is_empty() && tree.kind(&format!("src/{package}")) == Some(EntryKind::Folder)
}

fn is_rebound(name: &str, module: &Module) -> bool {
    module.names(name).iter().any(|node| node.is_target() || node.as_field("function_definition", "name").is_some())
}
