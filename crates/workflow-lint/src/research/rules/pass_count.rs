//! The watcher's docstring must count and list the passes that its `main` runs.

use std::collections::BTreeSet;

use regex::{Regex, regex};
use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Call, Module, Node, NodeExt};

const CORRECT_THE_DOCSTRING: &str = "correct the docstring";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct PassCount {
    /// The watcher.
    file: String,
    /// The function that runs the passes.
    function: String,
    /// How the name of a pass ends.
    suffix: String,
    /// How many passes that function runs without calling one.
    inline_passes: usize,
}

impl Rule for PassCount {
    fn reads(&self) -> Vec<String> {
        vec![self.file.clone()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(source) = context.require(&self.file, out).map(LintedFile::new) else { return Ok(()) };
        let Some(module) = source.python() else {
            out.add(Location::new(&self.file, 1), "the passes cannot be counted: fix the Python syntax").stops_rule();
            return Ok(());
        };
        for (line, message) in self.faults(module) {
            // Baselines know these findings by their message as it was first released.
            let released = message.replace(CORRECT_THE_DOCSTRING, "mend it");
            out.add(Location::new(&self.file, line), message).subject(released);
        }
        Ok(())
    }
}

impl PassCount {
    fn faults(&self, module: &Module) -> Vec<(usize, String)> {
        let lines = docstring_lines(module);
        let numbers = |pattern: &Regex| -> Vec<(usize, usize)> {
            let number = |text: &str| pattern.captures(text)?[1].parse().ok();
            lines.iter().filter_map(|(line, text)| Some((*line, number(text)?))).collect()
        };
        let [(line, stated)] = numbers(regex!(r"(?-u)^(\d+) passes\b"))[..] else {
            let message = "the module docstring needs exactly one line that starts `N passes`";
            return vec![(1, message.to_owned())];
        };
        let items = numbers(regex!(r"^([0-9]+)\. \*\*"));
        let mut faults = Vec::new();
        if let Some(((line, number), due)) = items.iter().zip(1..).find(|((_, n), due)| n != due) {
            faults.push((*line, format!("pass {due} is numbered {number}: renumber the list")));
        }
        if items.len() != stated {
            let listed = items.len();
            let message = format!("the docstring says {stated} passes but lists {listed}: {CORRECT_THE_DOCSTRING}");
            faults.push((line, message));
        }
        let function = &self.function;
        match self.passes_run(module) {
            None => faults.push((1, format!("no top-level `{function}` runs the passes: restore it"))),
            Some(run) if run != stated => faults.push((
                line,
                format!("the docstring says {stated} passes but `{function}` runs {run}: {CORRECT_THE_DOCSTRING}"),
            )),
            Some(_) => {}
        }
        faults
    }

    fn passes_run(&self, module: &Module) -> Option<usize> {
        let is_top_level = |node: &Node| node.ancestors().all(|up| up.is("module") || up.is("decorated_definition"));
        let names = module.names(&self.function);
        let mut definitions = names.iter().filter_map(|n| n.as_field("function_definition", "name"));
        let passes: BTreeSet<String> = (definitions.find(is_top_level)?.dfs())
            .filter_map(|node| Call::of(&node))
            .filter(|call| call.receiver.is_none() && call.name.ends_with(&self.suffix))
            .map(|call| call.name)
            .collect();
        Some(passes.len() + self.inline_passes)
    }
}

/// Each line of the module docstring with its number, without the indentation that all share.
fn docstring_lines(module: &Module) -> Vec<(usize, String)> {
    let root = module.root();
    let first = root.children().find(|child| !child.is_extra());
    let string = first.and_then(|n| if n.is("expression_statement") { n.child(0) } else { Some(n) });
    let Some((start, text)) = string.and_then(|s| Some((s.line(), s.string_literal()?))) else {
        return Vec::new();
    };
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indent).min();
    let dedent = |(text, line): (&str, usize)| {
        let cut = shared.filter(|_| line != start).unwrap_or(usize::MAX).min(indent(text));
        (line, text[cut..].to_owned())
    };
    text.lines().zip(start..).map(dedent).collect()
}
