//! A guard around reading JSON that catches a missing file and bad JSON, but not bad bytes.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Call, Module, Node, NodeExt, parts};
use crate::syntax::text::has_word;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct JsonGuard {
    /// The error of bad JSON.
    json_error: String,
    /// A guard that also names one of these is around the reading of a file.
    file_errors: Vec<String>,
    /// Each of these catches bytes that cannot be decoded.
    safe_errors: Vec<String>,
}

/// The exceptions that one handler or `with` catches, and that handler or `with`.
type Caught<'a> = (Vec<String>, Node<'a>);

impl Rule for JsonGuard {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let text = source.text();
        if !has_word(text, &self.json_error) {
            return Ok(());
        }
        let Some(module) = source.python_naming(&self.file_errors) else { return Ok(()) };
        let mut seen = HashSet::new();
        for name in module.names(&self.json_error) {
            let Some(guard) = name.enclosing(&["try_statement", "with_statement"]) else { continue };
            if !seen.insert(guard.node_id()) {
                continue;
            }
            let caught = if guard.is("try_statement") { handlers(&guard) } else { vec![suppressed(&guard, module)] };
            if let Some((_, last)) = caught.iter().rfind(|(names, _)| names.contains(&self.json_error))
                && names_any(&caught, &self.file_errors)
                && !names_any(&caught, &self.safe_errors)
            {
                let message = "a file with bad bytes gets past this guard: catch `UnicodeDecodeError` too";
                out.add(source.locate(last.range()), message);
            }
        }
        Ok(())
    }
}

fn names_any(caught: &[Caught], errors: &[String]) -> bool {
    caught.iter().flat_map(|(names, _)| names).any(|name| errors.contains(name))
}

fn handlers<'a>(try_statement: &Node<'a>) -> Vec<Caught<'a>> {
    let handlers = try_statement.children().filter(|child| child.is("except_clause"));
    handlers.map(|handler| (parts(&handler).first().map(exception_names).unwrap_or_default(), handler)).collect()
}

fn suppressed<'a>(with_statement: &Node<'a>, module: &Module) -> Caught<'a> {
    let clauses = with_statement.children().filter(|child| child.is("with_clause"));
    let items = clauses.flat_map(|clause| parts(&clause)).filter_map(|item| item.field("value"));
    let mut names = Vec::new();
    for call in items.flat_map(|item| members(&item)).filter_map(|item| Call::of(&item)) {
        if call.name == "suppress" && call.receiver.as_ref().is_none_or(|receiver| is_contextlib(receiver, module)) {
            names.extend(call.positional().iter().flat_map(exception_names));
        }
    }
    (names, with_statement.clone())
}

fn is_contextlib(receiver: &Node, module: &Module) -> bool {
    let Some(name) = receiver.variable() else { return false };
    name == "contextlib"
        || module.imports().iter().any(|import| import.binding() == (name.clone(), "contextlib".into()))
}

fn exception_names(expression: &Node) -> Vec<String> {
    members(expression).iter().filter_map(Node::last_name).collect()
}

/// The expression without its `as NAME`, and with its tuples opened at any depth.
fn members<'a>(expression: &Node<'a>) -> Vec<Node<'a>> {
    let expression = expression.bare();
    match &*expression.kind() {
        "as_pattern" => parts(&expression).first().map(members).unwrap_or_default(),
        "tuple" => parts(&expression).iter().flat_map(members).collect(),
        _ => vec![expression],
    }
}
