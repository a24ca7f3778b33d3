//! What prompts say about the compute lanes must agree with the router's code.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::conditions::{Condition, Surroundings};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::Pattern;
use crate::syntax::python::{Module, Node, NodeExt, final_value, parts, pieces};
use crate::syntax::text::{excerpt, has_word, lines_around};

/// The first file of the glob, if it names what a rule looks for.
fn router_naming(glob: &str, name: &str, context: &Context) -> Option<LintedFile> {
    let file = context.tree.file(context.glob(glob).first()?).ok()?;
    Some(LintedFile::new(file)).filter(|router| has_word(router.text(), name))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct LaneOrder {
    /// The router.
    router: String,
    /// Its function that returns the lanes in order.
    function: String,
    /// Prose that names the first lane, which is its capture.
    adjective: Pattern,
    /// What must be near such prose.
    context: Condition,
    /// Code that names the first lane, which is its capture.
    listing: Pattern,
    #[serde(skip)]
    head: OnceLock<Option<String>>,
}

impl Rule for LaneOrder {
    fn reads(&self) -> Vec<String> {
        vec![self.router.clone()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        if self.head(context).is_none() {
            let message = format!("skipped, since the first lane cannot be read from `{}` here", self.function);
            out.add(context.top_of(&self.router), message).notice();
        }
        Ok(())
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(head) = self.head(context) else { return Ok(()) };
        let text = source.text();
        let surroundings = Surroundings::of(text);
        let mut wrong = Vec::new();
        for line in source.lines() {
            let mut lanes = self.adjective.matches(line.text)?.into_iter().map(|found| found.capture());
            if let Some(lane) = lanes.find(|lane| !line.text[lane.clone()].eq_ignore_ascii_case(head))
                && surroundings.meet_at(&self.context, &line.span())?
            {
                wrong.push((line.start + lane.start..line.start + lane.end, &line.text[lane]));
            }
        }
        for found in self.listing.matches(text)? {
            if text[found.capture()] != *head {
                wrong.push((found.span.clone(), &text[found.capture()]));
            }
        }
        for (span, lane) in wrong {
            let message =
                format!("this says that `{lane}` is tried first, but the router tries `{head}` first: correct it");
            out.add(source.locate(span), message).related(context.top_of(&self.router), "the router");
        }
        Ok(())
    }
}

impl LaneOrder {
    fn head(&self, context: &Context) -> Option<&str> {
        let head = self.head.get_or_init(|| {
            first_lane(router_naming(&self.router, &self.function, context)?.python()?, &self.function)
        });
        head.as_deref()
    }
}

/// The string with which each tuple that the function returns begins.
fn first_lane(module: &Module, function: &str) -> Option<String> {
    let definition = module.names(function).iter().find_map(|name| name.as_field("function_definition", "name"))?;
    let mut heads = BTreeSet::new();
    for statement in definition.dfs().filter(|node| node.is("return_statement")) {
        let value = parts(&statement).first()?.bare();
        if !value.is("tuple") && !value.is("expression_list") {
            return None;
        }
        heads.insert(parts(&value).first()?.string_literal()?);
    }
    if heads.len() == 1 { heads.pop_first() } else { None }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct DisabledLane {
    /// The router.
    router: String,
    /// The rule runs only while the router sets this to `True`.
    switch: String,
    /// Advice to use the lane.
    advice: Vec<Pattern>,
    /// Text near such advice that says that the lane is off.
    unless: Condition,
    /// In Python, only the lines of strings with at least this many characters are read.
    shortest_string: usize,
    #[serde(skip)]
    is_off: OnceLock<bool>,
}

impl Rule for DisabledLane {
    fn reads(&self) -> Vec<String> {
        vec![self.router.clone()]
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        if !self.is_off.get_or_init(|| self.read_switch(context) == Some(true)) {
            return Ok(());
        }
        let surroundings = Surroundings::of(source.text());
        let mut found = Vec::new();
        for line in source.lines() {
            for pattern in &self.advice {
                if let Some(span) = pattern.find(line.text)?
                    && !surroundings.meet_at(&self.unless, &line.span())?
                {
                    found.push(line.start + span.start..line.start + span.end);
                }
            }
        }
        if !found.is_empty() && source.path().ends_with(".py") {
            let prose = self.lines_of_long_strings(source);
            found.retain(|span| prose.iter().any(|lines| lines.contains(&span.start)));
        }
        for span in found {
            let advice = excerpt(&source.text()[span.clone()], 80);
            let message = format!("`{advice}` points to a lane that is switched off: remove it, or say so next to it");
            out.add(source.at(span), message).related(context.top_of(&self.router), "the router");
        }
        Ok(())
    }
}

impl DisabledLane {
    /// Whether the first assignment to the switch, shallowest first, gives `True`.
    fn read_switch(&self, context: &Context) -> Option<bool> {
        let router = router_naming(&self.router, &self.switch, context)?;
        let targets = router.python()?.names(&self.switch);
        let values = targets.iter().filter_map(|target| final_value(&target.as_field("assignment", "left")?));
        Some(values.min_by_key(|value| value.ancestors().filter(|node| node.is("block")).count())?.is("true"))
    }

    fn lines_of_long_strings(&self, source: &LintedFile) -> Vec<Range<usize>> {
        let Some(module) = source.python() else { return Vec::new() };
        let root = module.root();
        let strings = root.dfs().filter(|node| node.is("string") || node.is("concatenated_string"));
        let long = strings.filter(|string| longest_text(string) >= self.shortest_string);
        long.map(|string| lines_around(source.text(), &string.range(), 0, 0)).collect()
    }
}

/// The characters in the longest part of a string that no field of an f-string interrupts.
fn longest_text(string: &Node) -> usize {
    if string.string_text().is_none() {
        return 0;
    }
    // An escape stands for one character.
    let escaped = |text: &Node| parts(text).iter().map(|escape| escape.text().chars().count() - 1).sum::<usize>();
    let length =
        |piece: &Node| if piece.is("string_content") { piece.text().chars().count() - escaped(piece) } else { 0 };
    pieces(string).split(|piece| piece.is("interpolation")).map(|run| run.iter().map(length).sum()).max().unwrap_or(0)
}
