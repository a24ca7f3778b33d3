//! A single file handed to an upload helper that takes it for a folder.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Call, Module, Node, NodeExt};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct UploadAsFile {
    /// The upload helpers.
    functions: Vec<String>,
    /// The keyword that must be `True` for a file.
    keyword: String,
    /// The keywords that give the path, if it is not the first argument.
    path_keywords: Vec<String>,
    /// The keyword that gives the path in the repository.
    target_keyword: String,
    /// A path that ends in one of these is a file.
    extensions: Vec<String>,
    /// A variable whose name ends in one of these is a file.
    name_suffixes: Vec<String>,
    /// Functions that give back the items they are given.
    wrappers: Vec<String>,
}

impl Rule for UploadAsFile {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Some(module) = source.python_naming(&self.functions) else { return Ok(()) };
        let mut holds_file = HashMap::new();
        for call in self.functions.iter().flat_map(|name| module.calls(name)) {
            let by_keyword = || self.path_keywords.iter().find_map(|name| call.keyword(name));
            let Some(path) = call.positional().first().map(Node::bare).or_else(by_keyword) else {
                continue;
            };
            let as_file = call.keyword(&self.keyword);
            let is_wrong = match path.variable() {
                Some(_) if as_file.is_some() => false,
                Some(name) => {
                    self.is_named_in_target(&name, &call)
                        || *holds_file.entry(name).or_insert_with_key(|name| self.holds_file(name, module))
                }
                None => self.names_file(&path) && !as_file.is_some_and(|value| value.is("true")),
            };
            if is_wrong {
                let message =
                    format!("`{}` is given a file, but expects a folder: pass `{}=True`", call.name, self.keyword);
                out.add(source.locate(call.node.range()), message);
            }
        }
        Ok(())
    }
}

impl UploadAsFile {
    /// `"a.json"` or `folder / "a.json"`.
    fn names_file(&self, path: &Node) -> bool {
        let is_join = path.field("operator").is_some_and(|operator| operator.text() == "/");
        let last = path.field("right").filter(|_| is_join);
        let literal = last.as_ref().unwrap_or(path).string_literal();
        literal.is_some_and(|text| ends_with_any(&text, &self.extensions))
    }

    fn holds_file(&self, variable: &str, module: &Module) -> bool {
        let loops = module.names(variable);
        let mut iterated = loops.iter().filter_map(|n| n.as_field("for_statement", "left")?.field("right"));
        ends_with_any(variable, &self.name_suffixes) || iterated.any(|items| self.yields_files(&items, module))
    }

    /// `path_in_repo=f"a/{variable.name}"`.
    fn is_named_in_target(&self, variable: &str, call: &Call) -> bool {
        let is_own_name = |field: Node| {
            field.is("interpolation")
                && field.field("expression").is_some_and(|e| e.text() == format!("{variable}.name"))
        };
        let target = call.keyword(&self.target_keyword);
        target.is_some_and(|target| target.string_text().is_some() && target.dfs().any(is_own_name))
    }

    fn yields_files(&self, items: &Node, module: &Module) -> bool {
        let items = self.unwrapped(items);
        let Some(variable) = items.variable() else { return self.lists_files(&items) };
        let mut values = module.names(&variable).into_iter().filter_map(|n| n.assigned_value());
        values.any(|value| self.lists_files(&self.unwrapped(&value)))
    }

    fn unwrapped<'a>(&self, items: &Node<'a>) -> Node<'a> {
        let mut items = items.bare();
        while let Some(call) = Call::of(&items)
            && call.receiver.is_none()
            && self.wrappers.contains(&call.name)
            && let Some(inner) = call.positional().first()
        {
            items = inner.bare();
        }
        items
    }

    fn lists_files(&self, items: &Node) -> bool {
        Call::of(items).filter(|call| call.receiver.is_some()).is_some_and(|call| match &*call.name {
            "iterdir" => true,
            "glob" | "rglob" => (call.positional().first().and_then(Node::string_literal))
                .is_some_and(|pattern| ends_with_any(&pattern, &self.extensions)),
            _ => false,
        })
    }
}

fn ends_with_any(text: &str, endings: &[String]) -> bool {
    let text = text.to_lowercase();
    endings.iter().any(|ending| text.ends_with(&ending.to_lowercase()))
}
