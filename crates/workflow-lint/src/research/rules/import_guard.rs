//! An import of the `scripts` package works only once the repository root is on `sys.path`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Node, NodeExt};
use crate::syntax::text::{has_word, line_around, word_offsets};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct ImportGuard {
    /// The package that is not installed.
    package: String,
    /// Calls that put the root on the path.
    guards: Vec<String>,
    /// So does any function whose name holds one of these, in any letter case.
    guard_names: Vec<String>,
}

impl Rule for ImportGuard {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let module = if self.may_import(source.text()) { source.python() } else { None };
        let Some(module) = module else { return Ok(()) };
        let imports = module.imports().into_iter().filter(|import| import.is_under(&self.package));
        let mut statements: Vec<Node> = imports.map(|import| import.statement).collect();
        statements.dedup_by_key(|statement| statement.node_id());
        if statements.is_empty() {
            return Ok(());
        }
        let guards: Vec<(Option<usize>, usize)> = (module.root().dfs())
            .filter(|node| node.is("call") && self.is_guard(node))
            .map(|call| (scope(&call).map(|scope| scope.node_id()), call.line()))
            .collect();
        for import in statements.iter().filter(|import| !is_for_type_checking(import)) {
            let scope = scope(import);
            if scope.as_ref().is_some_and(|scope| scope.is("class_definition")) {
                continue;
            }
            let function = scope.map(|scope| scope.node_id());
            let comes_first = |&(scope, line): &(Option<usize>, usize)| {
                if scope == function { line < import.line() } else { scope.is_none() }
            };
            if !guards.iter().any(comes_first) {
                let message = format!(
                    "scripts-import-guard: this {} import of `{}` fails when the file runs as a \
                     script: put the repository root on `sys.path` first",
                    if function.is_some() { "deferred" } else { "module-top-level" },
                    self.package
                );
                out.add(source.locate(import.range()), message);
            }
        }
        Ok(())
    }
}

impl ImportGuard {
    /// Most files name the package only in paths and prose, and need no parsing.
    fn may_import(&self, text: &str) -> bool {
        word_offsets(text, &self.package).any(|at| {
            let start = line_around(text, at).start;
            let before = text[start..at].trim_end();
            before.ends_with("from") || has_word(before, "import") || text[..start].ends_with("\\\n")
        })
    }

    fn is_guard(&self, call: &Node) -> bool {
        call.field("function").is_some_and(|callee| {
            let name = callee.last_name().unwrap_or_default().to_lowercase();
            self.guards.iter().any(|guard| *guard == callee.text())
                || self.guard_names.iter().any(|part| name.contains(&part.to_lowercase()))
        })
    }
}

/// `None` is the module.
fn scope<'a>(node: &Node<'a>) -> Option<Node<'a>> {
    node.enclosing(&["function_definition", "class_definition", "lambda"])
}

fn is_for_type_checking(node: &Node) -> bool {
    let branches = node.ancestors().filter_map(|block| {
        ["if_statement", "elif_clause"].iter().find_map(|kind| block.as_field(kind, "consequence"))
    });
    branches.filter_map(|branch| branch.field("condition")?.last_name()).any(|name| name == "TYPE_CHECKING")
}
