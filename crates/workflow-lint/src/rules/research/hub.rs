//! Python calls to the Hugging Face Hub that fail late, or only at scale.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};
use crate::syntax::python::{Import, Node, NodeExt};

#[derive(Deserialize, JsonSchema)]
pub(super) struct FolderFileCount {
    /// Functions and methods that upload a folder.
    uploads: Vec<String>,
    /// A file that uses one of these is exempt.
    guards: Vec<String>,
}

impl Rule for FolderFileCount {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Some(module) = source.python_naming(&self.uploads) else { return Ok(()) };
        if self.guards.iter().any(|guard| module.names(guard).iter().any(Node::is_use)) {
            return Ok(());
        }
        for name in &self.uploads {
            let defines = |node: &Node| node.as_field("function_definition", "name").is_some();
            let is_own = module.names(name).iter().any(defines);
            for call in module.calls(name).iter().filter(|call| call.receiver.is_some() || !is_own) {
                let message = format!(
                    "`{name}` can hit the Hub's limit of files per folder: call `{}` first",
                    self.guards.join("` or `")
                );
                out.add(source.at_start(call.node.range()), message);
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct VerifyRetry {
    /// The Hub functions that fail on a temporary error.
    functions: Vec<String>,
    /// The module that they can be imported from.
    module: String,
}

impl Rule for VerifyRetry {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Some(module) = source.python_naming(&self.functions) else { return Ok(()) };
        let as_attribute = |node: &Node<'_>| node.as_field("attribute", "attribute").is_some();
        let imports = module.imports();
        let mut by_line = BTreeMap::new();
        for name in &self.functions {
            let mut uses: Vec<Node> =
                module.names(name).into_iter().filter(as_attribute).filter_map(|n| n.parent()).collect();
            for import in imports.iter().filter(|import| import.module.starts_with(&self.module)) {
                if import.name.as_ref() == Some(name) {
                    let bound = module.names(import.alias.as_ref().unwrap_or(name));
                    uses.extend(bound.into_iter().filter(|n| n.is_use() && !as_attribute(n)));
                }
            }
            by_line.extend(uses.into_iter().map(|node| (node.line(), (name, node.range()))));
        }
        for (name, span) in by_line.into_values() {
            let message = format!(
                "a direct call of `{name}` fails on one temporary Hub error: use the project's helper that retries"
            );
            out.add(source.at_start(span), message);
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct DotenvBeforeImport {
    /// The package that reads the environment when it is imported.
    module: String,
    /// How the name of the module with the project's own `load_dotenv` ends.
    wrapper_module: String,
}

impl Rule for DotenvBeforeImport {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let Self { module: hub, wrapper_module } = self;
        let Some(module) = source.python_naming(std::slice::from_ref(hub)) else { return Ok(()) };
        let imports = module.imports();
        let depth = |import: &Import| import.statement.ancestors().count();
        let dotenv = imports.iter().filter(|i| i.module == "dotenv").min_by_key(|i| depth(i));
        let has_wrapper = imports
            .iter()
            .any(|import| import.module.ends_with(wrapper_module) && import.name.as_deref() == Some("load_dotenv"));
        if let Some(dotenv) = dotenv
            && !has_wrapper
            && imports.iter().any(|import| import.is_under(hub))
        {
            let message = format!(
                "plain `dotenv` does not set up `{hub}`: import `load_dotenv` from the project's \
                 `{wrapper_module}`"
            );
            out.add(source.at_start(dotenv.statement.range()), message);
        } else if let Some(import) = imports.iter().find(|i| i.is_under(hub) && depth(i) == 1)
            && let Some(load) = module.calls("load_dotenv").iter().find(|c| is_top_level(&c.node))
            && import.statement.line() < load.node.line()
        {
            let message = format!(
                "`{hub}` reads its settings before `load_dotenv` has run: move the call above \
                 this import"
            );
            out.add(source.at_start(import.statement.range()), message)
                .related(source.at_start(load.node.range()), "the call")
                .also_waived_at(dotenv.map(|import| import.statement.line()));
        }
        Ok(())
    }
}

/// Whether an expression is a statement of the module, or the value that one assigns.
fn is_top_level(expression: &Node) -> bool {
    let around = ["parenthesized_expression", "assignment", "expression_statement", "module"];
    expression.ancestors().all(|ancestor| around.contains(&&*ancestor.kind()))
}
