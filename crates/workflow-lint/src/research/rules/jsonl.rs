//! `str.splitlines()` on JSON Lines, which also splits inside strings that hold U+2028.

use std::collections::HashMap;

use regex::regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Call, Module, Node, NodeExt};
use crate::syntax::text::holds;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct JsonlSplitlines {
    /// Variables that always hold the path of a JSON Lines file, in any letter case.
    path_names: Vec<String>,
    /// If a file lists JSON Lines files with one of these, all that it reads counts as such.
    glob_functions: Vec<String>,
}

impl Rule for JsonlSplitlines {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        let names_path = || {
            let text = text.to_ascii_lowercase();
            self.path_names.iter().any(|name| holds(&text, &name.to_ascii_lowercase()))
        };
        if !holds(text, "splitlines") || !(mentions_jsonl(text) || (holds(text, "read_text") && names_path())) {
            return Ok(());
        }
        let Some(module) = source.python() else { return Ok(()) };
        let globs_jsonl = self
            .glob_functions
            .iter()
            .flat_map(|name| module.calls(name))
            .any(|call| call.values().iter().filter_map(Node::string_text).any(|glob| mentions_jsonl(&glob)));
        let mut filled = HashMap::new();
        for call in module.calls("splitlines") {
            let Some(receiver) = &call.receiver else { continue };
            let is_jsonl_variable = |name: String| {
                mentions_jsonl(&name) || {
                    let lines = filled.entry(name).or_insert_with_key(|name| self.first_fillings(name, module));
                    lines.get(&scope(receiver)).is_some_and(|&line| line < receiver.line())
                }
            };
            if self.reads_jsonl(receiver)
                || (globs_jsonl && reads_text(receiver))
                || receiver.variable().is_some_and(is_jsonl_variable)
                || is_in_jsonl_function(&call.node)
            {
                out.add(
                    source.locate(call.node.range()),
                    "jsonl-splitlines: `.splitlines()` also breaks a record at U+2028 and the \
                     like: use `.split(\"\\n\")`, or iterate over the open file",
                );
            }
        }
        Ok(())
    }
}

impl JsonlSplitlines {
    fn reads_jsonl(&self, expression: &Node) -> bool {
        let is_path = |name: String| self.path_names.iter().any(|n| n.eq_ignore_ascii_case(&name));
        reads_text(expression) && (mentions_jsonl(&expression.text()) || leftmost_name(expression).is_some_and(is_path))
    }

    /// For each scope, the first line that fills the variable from a JSON Lines file.
    fn first_fillings(&self, name: &str, module: &Module) -> HashMap<Option<usize>, usize> {
        let is_filled = |target: &Node| target.assigned_value().is_some_and(|value| self.reads_jsonl(&value));
        module.names(name).into_iter().filter(is_filled).rev().map(|target| (scope(&target), target.line())).collect()
    }
}

/// `None` is the module.
fn scope(node: &Node) -> Option<usize> {
    node.enclosing(&["function_definition"]).map(|function| function.node_id())
}

fn mentions_jsonl(text: &str) -> bool {
    regex!(r"(?i-u)jsonl").is_match(text)
}

fn reads_text(expression: &Node) -> bool {
    let mut calls = expression.dfs().filter_map(|node| Call::of(&node));
    calls.any(|call| call.name == "read_text" && call.receiver.is_some())
}

fn is_in_jsonl_function(node: &Node) -> bool {
    let functions = node.ancestors().filter(|ancestor| ancestor.is("function_definition"));
    functions.filter_map(|function| function.field("name")).any(|name| mentions_jsonl(&name.text()))
}

fn leftmost_name(expression: &Node) -> Option<String> {
    let mut node = expression.bare();
    while let Some(left) = ["object", "function", "value", "left"].iter().find_map(|f| node.field(f)) {
        node = left.bare();
    }
    node.variable()
}
