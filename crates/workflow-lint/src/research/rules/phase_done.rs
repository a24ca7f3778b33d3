//! A child script must not print the token that tells a poller the whole run has ended.

use std::collections::{BTreeSet, HashMap};

use regex::regex;
use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::keys::OneOrMany;
use crate::rule::waiver::Waiver;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::python::{Call, Module, Node, NodeExt};
use crate::syntax::shell::{commands, without_comment};
use crate::syntax::text::holds;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct PhaseDone {
    /// What only the outermost script may print.
    token: String,
    /// The folder of the child scripts.
    scripts: String,
    /// Python functions that print.
    functions: Vec<String>,
    /// Python methods that print.
    methods: Vec<String>,
    /// Shell text that prints.
    shell_commands: Vec<String>,
    /// The waivers that go in the child, at the line that prints.
    child_waiver: OneOrMany<Waiver>,
}

impl Rule for PhaseDone {
    fn reads(&self) -> Vec<String> {
        vec![format!("{}/**/*.{{py,sh}}", self.scripts)]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let mut printing_lines: HashMap<String, Vec<usize>> = HashMap::new();
        for path in context.paths() {
            let Some(caller) = context.read(&path, out).map(LintedFile::new) else { continue };
            for line in caller.shell() {
                for child in self.children(&line.text).into_iter().filter(|&child| child != path) {
                    let lines = printing_lines
                        .entry(child.to_owned())
                        .or_insert_with(|| self.printing_lines(child, context, out));
                    let Some(&first) = lines.first() else { continue };
                    let listed: Vec<String> = lines.iter().map(usize::to_string).collect();
                    let message = format!(
                        "{child} prints `{}` (line {}) into this script's log: redirect its \
                         output, or reword its message",
                        self.token,
                        listed.join(", ")
                    );
                    out.add(caller.at(line.span.clone()), message)
                        .related(Location::new(child, first), "it is printed here");
                }
            }
        }
        Ok(())
    }
}

impl PhaseDone {
    /// The scripts that a line runs with its own stdout.
    fn children<'a>(&self, line: &'a str) -> BTreeSet<&'a str> {
        if !line.contains(&self.scripts) {
            return BTreeSet::new();
        }
        let redirects = regex!(r"(?:^|\s)[1&]?>>?(?:[^&>]|$)");
        let runs = regex!(
            r#"(?x) (?-u:\b) python3?(?:\.[0-9]+)? (?:\s+-[A-Za-z]+)* \s+ ["']? ([[:word:]./-]+\.py) (?-u:\b)
                | (?:^|[^[:word:].-]) (?:bash|sh|source) \s+ ["']? ([[:word:]./-]+\.sh) (?-u:\b)"#
        );
        commands(without_comment(line))
            .into_iter()
            .filter(|command| !command.starts_with("echo ") && !redirects.is_match(command))
            .flat_map(|command| runs.captures_iter(command))
            .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
            .filter(|path| path.strip_prefix(&self.scripts).is_some_and(|p| p.starts_with('/')))
            .filter(|path| !path.contains("/../"))
            .collect()
    }

    fn printing_lines(&self, path: &str, context: &Context, out: &mut Findings) -> Vec<usize> {
        let file = context.read(path, out).filter(|file| self.may_print(file.text()));
        let Some(child) = file.map(LintedFile::new) else { return Vec::new() };
        let lines: BTreeSet<usize> = if path.ends_with(".py") {
            child.python().map(|module| self.python_lines(module)).unwrap_or_default()
        } else {
            let prints =
                |code: &str| code.contains(&self.token) && self.shell_commands.iter().any(|c| code.contains(c));
            child.lines().filter(|l| prints(without_comment(l.text))).map(|l| l.number).collect()
        };
        child.report_unparsed(out);
        let waivers: Vec<_> = self.child_waiver.iter().flat_map(|waiver| waiver.comments(&child)).collect();
        lines.into_iter().filter(|&line| !waivers.iter().any(|w| w.covers(&(line..=line)))).collect()
    }

    fn python_lines(&self, module: &Module) -> BTreeSet<usize> {
        let has_token = |node: Node| node.string_text().is_some_and(|text| text.contains(&self.token));
        let calls = |names: &[String]| names.iter().flat_map(|name| module.calls(name)).collect::<Vec<_>>();
        let functions = calls(&self.functions).into_iter().filter(|call| call.receiver.is_none());
        let methods = calls(&self.methods).into_iter().filter(|call| call.receiver.is_some());
        let prints = |call: &Call| call.positional().iter().flat_map(Node::dfs).any(has_token);
        functions.chain(methods).filter(prints).map(|call| call.node.line()).collect()
    }

    /// False only if no string of the file holds the token, even one that is written in pieces.
    fn may_print(&self, text: &str) -> bool {
        let seam = regex!(r#"(?-u)["']+(?:[\s\\]|#(?u:.)*\n)*[rufRUF]{0,2}["']+"#);
        holds(text, &self.token) || holds(&seam.replace_all(text, ""), &self.token)
    }
}
