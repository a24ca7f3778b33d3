//! What is kept of a file once its syntax is let go: its wrappers, and its calls that are given an issue's prefix.

use std::collections::BTreeMap;

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use super::numbers::{Carriers, Yields, fields, sides_of_or};
use crate::rule::LintedFile;
use crate::syntax::python::{Call, Module, Node, NodeExt, parts};

/// The argument that says where a call writes.
#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Destination {
    keyword: String,
    /// Counted from 1, if it may be given without its keyword.
    position: Option<usize>,
}

#[derive(Default)]
pub(super) struct Notes {
    pub(super) wrappers: Vec<Wrapper>,
    pub(super) calls: Vec<PrefixedCall>,
}

/// A function that passes one of its parameters on as a destination.
pub(super) struct Wrapper {
    pub(super) name: String,
    pub(super) destination: Destination,
    pub(super) spot: Location,
    /// What the default value of that parameter yields.
    pub(super) default: Yields,
}

/// A call with an argument that yields a number.
pub(super) struct PrefixedCall {
    pub(super) name: String,
    pub(super) spot: Location,
    positional: Vec<Yields>,
    keywords: BTreeMap<String, Yields>,
}

impl Destination {
    fn in_call<'a>(&self, call: &Call<'a>) -> Option<Node<'a>> {
        call.keyword(&self.keyword).or_else(|| call.positional().into_iter().nth(self.position?.checked_sub(1)?))
    }
}

impl PrefixedCall {
    pub(super) fn yields_at(&self, destination: &Destination) -> Option<&Yields> {
        self.keywords.get(&destination.keyword).or_else(|| self.positional.get(destination.position?.checked_sub(1)?))
    }
}

impl Notes {
    /// Numbers are followed only if `is_judged`: of other files only the wrappers matter.
    pub(super) fn of(
        source: &LintedFile,
        module: &Module,
        writers: &BTreeMap<String, Destination>,
        is_judged: bool,
    ) -> Self {
        let carriers = if is_judged { Some(Carriers::of(module)) } else { None };
        let mut notes = Self::default();
        for (name, destination) in writers {
            for argument in module.calls(name).iter().filter_map(|call| destination.in_call(call)) {
                notes.add_wrappers(&argument, source, carriers.as_ref());
            }
        }
        if let Some(carriers) = &carriers {
            for call in module.root().dfs().filter(|node| node.is("call")).filter_map(|node| Call::of(&node)) {
                notes.add_call(call, source, carriers);
            }
        }
        notes
    }

    /// Adds each function that has a parameter in this destination.
    fn add_wrappers<'a>(&mut self, argument: &Node<'a>, source: &LintedFile, carriers: Option<&Carriers<'a>>) {
        let passed = passed_variables(argument);
        for function in argument.ancestors().filter(|node| node.is("function_definition")) {
            let Some(name) = function.field("name").and_then(|name| name.variable()) else { continue };
            for (destination, default) in parameters(&function) {
                if passed.contains(&destination.keyword) {
                    let default = carriers.zip(default).map(|(carriers, value)| carriers.yields(&value));
                    let (name, spot) = (name.clone(), source.locate(function.range()));
                    self.wrappers.push(Wrapper { name, destination, spot, default: default.unwrap_or_default() });
                }
            }
        }
    }

    fn add_call<'a>(&mut self, call: Call<'a>, source: &LintedFile, carriers: &Carriers<'a>) {
        let positional: Vec<Yields> = call.positional().iter().map(|value| carriers.yields(value)).collect();
        let keywords: BTreeMap<String, Yields> =
            call.keywords().into_iter().map(|(name, value)| (name, carriers.yields(&value))).collect();
        if positional.iter().chain(keywords.values()).any(|yields| !yields.is_empty()) {
            self.calls.push(PrefixedCall {
                name: call.name,
                spot: source.locate(call.node.range()),
                positional,
                keywords,
            });
        }
    }
}

/// The variable that is the whole argument, the first operand of its `or`, or a whole field of its f-string.
fn passed_variables(argument: &Node) -> Vec<String> {
    let mut node = argument.bare();
    if node.string_text().is_some() {
        return fields(&node).iter().filter_map(Node::variable).collect();
    }
    while let Some((first, _)) = sides_of_or(&node) {
        node = first.bare();
    }
    node.variable().into_iter().collect()
}

/// How each named parameter is given, with its default value.
fn parameters<'a>(function: &Node<'a>) -> Vec<(Destination, Option<Node<'a>>)> {
    let mut parameters = Vec::new();
    let mut is_positional = true;
    for parameter in function.field("parameters").iter().flat_map(parts) {
        if parameter.text().starts_with('*') {
            is_positional = false;
            continue;
        }
        let Some(keyword) = parameter.dfs().find_map(|node| node.variable()) else { continue };
        let position = if is_positional { Some(parameters.len() + 1) } else { None };
        parameters.push((Destination { keyword, position }, parameter.field("value")));
    }
    parameters
}
