//! Code that puts the shared checkout on `sys.path`, and so imports from there and not from its own worktree.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Call, Module, Node, NodeExt};
use crate::syntax::text::{has_word, holds};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct RootOnPath {
    /// Functions that give a path in the shared checkout.
    resolvers: Vec<String>,
    /// The module of the project's package that has them. The names that it is imported under count too.
    module: String,
    /// The methods of `sys.path` that add to it.
    path_methods: Vec<String>,
    /// Methods of any object that add to it.
    other_methods: Vec<String>,
}

impl Rule for RootOnPath {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        if !holds(text, "sys.path") && !self.other_methods.iter().any(|name| has_word(text, name)) {
            return Ok(());
        }
        let Some(module) = source.python_naming(&self.resolvers) else { return Ok(()) };
        let resolvers = self.resolver_names(module);
        for call in self.additions(module) {
            let mut inside = call.values().into_iter().flat_map(|value| value.dfs().collect::<Vec<_>>());
            if inside.any(|node| calls_any(&node, &resolvers) || is_tainted(&node, &resolvers, module)) {
                let message = "this puts the shared checkout on `sys.path`, so its code is imported in place of this \
                               worktree's: build the path from `__file__`";
                out.add(source.locate(call.node.range()), message);
            }
        }
        Ok(())
    }
}

impl RootOnPath {
    fn resolver_names(&self, module: &Module) -> Vec<String> {
        let mut names = self.resolvers.clone();
        for import in module.imports() {
            let is_from_module = import.module.split_once('.').is_some_and(|(_, rest)| rest == self.module);
            let is_resolver = import.name.as_ref().is_some_and(|name| self.resolvers.contains(name));
            if is_from_module && is_resolver && import.statement.is_top_level() {
                names.extend(import.alias);
            }
        }
        names
    }

    /// The calls that add to `sys.path`.
    fn additions<'a>(&self, module: &'a Module) -> Vec<Call<'a>> {
        let mut calls: Vec<Call> = self.path_methods.iter().flat_map(|name| module.calls(name)).collect();
        calls.retain(|call| call.receiver.as_ref().is_some_and(|receiver| receiver.text() == "sys.path"));
        let others = self.other_methods.iter().flat_map(|name| module.calls(name));
        calls.extend(others.filter(|call| call.receiver.is_some()));
        calls
    }
}

fn calls_any(node: &Node, names: &[String]) -> bool {
    Call::of(node).is_some_and(|call| names.contains(&call.name))
}

/// Whether this is a variable that the top level of the file fills from a resolver.
fn is_tainted(node: &Node, resolvers: &[String], module: &Module) -> bool {
    if !node.is_variable_use() {
        return false;
    }
    let targets = module.names(&node.text()).into_iter().filter(Node::is_top_level);
    targets.filter_map(|target| target.assigned_value()).any(|value| value.dfs().any(|it| calls_any(&it, resolvers)))
}
