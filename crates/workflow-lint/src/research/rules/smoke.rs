//! Branches on which a smoke run skips real work or a gate, so that it cannot show that these are sound.

use std::collections::HashSet;
use std::sync::Arc;

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::flags::{SMOKE_PLAN, SMOKE_SCRIPTS};
use crate::rule::invocation::GivenFile;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::Pattern;
use crate::syntax::python::{Call, Module, Node, NodeExt, parts};

const SUBSTITUTED: &str = "substituted-implementation: a smoke run takes another path than the real code here";
const DOWNGRADED: &str = "downgraded-gate: a smoke run and a real run do not pass the same checks here";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct SmokeBlindSpots {
    /// The variable or attribute that is true in a smoke run.
    name: String,
    /// With this in the plan, nothing is reported.
    enumeration: Pattern,
    /// What a plan says when it has no blind spot.
    denial: String,
}

impl Rule for SmokeBlindSpots {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let mut hits = Vec::new();
        for script in context.invocation.files_of(SMOKE_SCRIPTS) {
            match self.hits_in(script) {
                Ok(found) => hits.extend(found),
                Err(cause) => {
                    out.add(Location::new(&script.path, 1), format!("this script was not checked: {cause}")).notice();
                }
            }
        }
        if hits.is_empty() {
            return Ok(());
        }
        if let Some(plan) = context.invocation.files_of(SMOKE_PLAN).first() {
            let top = Location::new(&plan.path, 1);
            let text = plan.file.as_ref().map_or("", |file| file.text());
            if let Err(cause) = &plan.file {
                out.add(top.clone(), format!("the plan cannot be read: {cause}"));
            }
            if text.contains(&self.denial) {
                out.add(top, format!("the plan says \"{}\", but its scripts have blind spots: list them", self.denial));
            } else if self.enumeration.is_match(text)? {
                return Ok(());
            } else {
                out.add(top, "the plan has no smoke blind-spot enumeration, but its scripts have blind spots: add one");
            }
        }
        for (spot, hit) in hits {
            out.add(spot, format!("{hit}: list this in the plan's smoke blind-spot enumeration"));
        }
        Ok(())
    }
}

impl SmokeBlindSpots {
    fn hits_in(&self, script: &GivenFile) -> Result<Vec<(Location, &'static str)>, String> {
        let source = LintedFile::new(Arc::clone(script.file.as_ref()?));
        let module = source.python().ok_or("it is not valid Python")?;
        let workers = working_functions(module);
        let mut hits = Vec::new();
        for node in module.root().dfs() {
            let Some(fork) = Fork::of(&node).filter(|fork| self.is_smoke_test(&fork.condition)) else { continue };
            let mut spot = source.locate(node.range());
            spot.path.clone_from(&script.path);
            hits.extend(fork.is_one_sided(|code| has_work(code, &workers)).then(|| (spot.clone(), SUBSTITUTED)));
            hits.extend(fork.is_one_sided(has_gate).then_some((spot, DOWNGRADED)));
        }
        Ok(hits)
    }

    fn is_smoke_test(&self, condition: &Node) -> bool {
        condition.dfs().any(|node| node.is("identifier") && node.text() == self.name && node.is_use())
    }
}

/// An `if`, an `elif` or a conditional expression.
struct Fork<'a> {
    condition: Node<'a>,
    first: Vec<Node<'a>>,
    second: Vec<Node<'a>>,
    /// The statements after an `if`, which a `return` in its first branch skips.
    skipped: Vec<Node<'a>>,
}

impl<'a> Fork<'a> {
    fn of(node: &Node<'a>) -> Option<Self> {
        if node.is("conditional_expression") {
            let [first, condition, second] = <[Node; 3]>::try_from(parts(node)).ok()?;
            return Some(Self { condition, first: vec![first], second: vec![second], skipped: Vec::new() });
        }
        if !(node.is("if_statement") || node.is("elif_clause")) || node.enclosing(&["match_statement"]).is_some() {
            return None;
        }
        let (condition, first) = (node.field("condition")?, parts(&node.field("consequence")?));
        let after = node.next_all().collect();
        if node.is("elif_clause") {
            return Some(Self { condition, first, second: after, skipped: Vec::new() });
        }
        let second = node.field_children("alternative").collect();
        let skipped = if first.iter().any(|statement| statement.is("return_statement")) { after } else { Vec::new() };
        Some(Self { condition, first, second, skipped })
    }

    /// Whether something happens on one way through the fork, and not on the other.
    fn is_one_sided(&self, happens_in: impl Fn(&Node) -> bool) -> bool {
        self.first.iter().any(&happens_in) != self.second.iter().any(&happens_in)
            || self.skipped.iter().any(&happens_in)
    }
}

/// The functions of the file that do real work by themselves.
fn working_functions(module: &Module) -> HashSet<String> {
    let definitions =
        parts(&module.root()).into_iter().map(|statement| statement.field("definition").unwrap_or(statement));
    let working = definitions.filter(|it| it.is("function_definition") && has_work(it, &HashSet::new()));
    working.filter_map(|function| function.field("name")?.variable()).collect()
}

/// Real work is an import, or the call of a class or of one of the `workers`.
fn has_work(code: &Node, workers: &HashSet<String>) -> bool {
    let is_work = |node: &Node| match Call::of(node) {
        Some(call) => call.name.starts_with(char::is_uppercase) || workers.contains(&call.name),
        None => node.is("import_statement") || node.is("import_from_statement"),
    };
    code.dfs().any(|node| is_work(&node) && node.enclosing(&["raise_statement"]).is_none())
}

fn has_gate(code: &Node) -> bool {
    code.dfs().any(|node| node.is("assert_statement") || node.is("raise_statement"))
}
