//! Git recipes in prompts must get past the repository's own guard hook.
//!
//! This is the only rule that has a script run. A recipe is data for the hook and is never run.

use std::ops::Range;
use std::time::Duration;

use rayon::prelude::*;
use rubric_core::markup::{FencedBlock, Nesting, fenced_blocks};
use rubric_core::{File, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Findings;
use crate::rule::scripts::{Ending, ScriptRunner};
use crate::rule::{Checked, Context, Rule};
use crate::syntax::text::{self, excerpt};

const MAX_JOBS: usize = 64;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct RootGuard {
    /// The hook, which `bash` runs from the root.
    script: String,
    /// The fence tags that mark a recipe.
    languages: Vec<String>,
    /// A command that the hook must block, or it is not trusted.
    must_block: String,
    /// A command that the hook must allow, or it is not trusted.
    must_allow: String,
    /// The time limit of one run of the hook.
    timeout_seconds: u16,
    /// How many runs go on at once.
    jobs: usize,
}

enum Answer {
    Allowed,
    /// With the first line of its stderr.
    Blocked(String),
    Unexpected(String),
}

impl Rule for RootGuard {
    fn reads(&self) -> Vec<String> {
        vec![self.script.clone()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let hook = Location::new(&self.script, 1);
        let Some(runner) = context.scripts else {
            let message = "skipped, since the check runs this script: pass --allow-commands to run it";
            out.add(hook, message).notice();
            return Ok(());
        };
        if context.tree.kind(&self.script).is_none() {
            let remedy = format!("restore it, or correct `script` under `[settings.{}]`", out.rule());
            out.add(hook, format!("the hook is missing, so no recipe was checked: {remedy}")).stops_rule();
            return Ok(());
        }
        if context.read(&self.script, out).is_none() {
            return Ok(());
        }
        if let Some(fault) = self.self_test(runner) {
            out.add(hook, format!("the hook failed its self-test, so no recipe was checked: {fault}"))
                .help("fix the hook")
                .stops_rule();
            return Ok(());
        }
        let mut recipes = Vec::new();
        for file in context.paths().iter().filter_map(|path| context.read(path, out)) {
            let blocks = self.recipes(&file).into_iter();
            recipes.extend(blocks.map(|(fence, body)| (file.locate(fence), file.text()[body].to_owned())));
        }
        let ask = |(_, recipe): &(Location, String)| self.ask(recipe, runner);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.clamp(1, MAX_JOBS)).build();
        let answers: Vec<Answer> = match pool {
            Ok(pool) => pool.install(|| recipes.par_iter().map(ask).collect()),
            Err(_) => recipes.iter().map(ask).collect(),
        };
        for ((fence, recipe), answer) in recipes.into_iter().zip(answers) {
            let script = &self.script;
            let message = match answer {
                Answer::Allowed => continue,
                Answer::Blocked(why) => format!("{script} blocks this recipe ({why}): rewrite it"),
                Answer::Unexpected(what) => {
                    format!("unexpected answer from {script} on this recipe: {what}")
                }
            };
            out.add(fence, message).related(hook.clone(), "the hook").subject(text::digest(&recipe));
        }
        Ok(())
    }
}

impl RootGuard {
    fn self_test(&self, runner: &dyn ScriptRunner) -> Option<String> {
        match self.ask(&self.must_block, runner) {
            Answer::Allowed => Some(format!("it must exit 2 for `{}`", self.must_block)),
            Answer::Unexpected(what) => Some(what),
            Answer::Blocked(_) => match self.ask(&self.must_allow, runner) {
                Answer::Allowed => None,
                Answer::Blocked(_) => Some(format!("it must exit 0 for `{}`", self.must_allow)),
                Answer::Unexpected(what) => Some(what),
            },
        }
    }

    /// The opening fence line and the body of each shell block that names git.
    fn recipes(&self, file: &File) -> Vec<(Range<usize>, Range<usize>)> {
        let text = file.text();
        let mut recipes = Vec::new();
        for block in fenced_blocks(text, Nesting::Never) {
            if self.is_shell(&block) {
                recipes.extend(recipe_in(text, 0, &block));
                continue;
            }
            // A template in a longer fence may hold recipes too.
            let inner = fenced_blocks(&text[block.content.clone()], Nesting::Never);
            let shells = inner.iter().filter(|inner| self.is_shell(inner));
            recipes.extend(shells.filter_map(|inner| recipe_in(text, block.content.start, inner)));
        }
        recipes
    }

    fn is_shell(&self, block: &FencedBlock) -> bool {
        let tag = block.opening.info.split_whitespace().next().unwrap_or_default();
        self.languages.iter().any(|language| language.eq_ignore_ascii_case(tag))
    }

    fn ask(&self, command: &str, runner: &dyn ScriptRunner) -> Answer {
        let request = serde_json::json!({ "tool_input": { "command": command } }).to_string();
        let seconds = self.timeout_seconds;
        match runner.run(&self.script, request, Duration::from_secs(seconds.into())) {
            Ok(Ending::Exited { status, stderr }) => match status.code() {
                Some(0) => Answer::Allowed,
                Some(2) => Answer::Blocked(excerpt(stderr.trim().lines().next().unwrap_or("no reason given"), 200)),
                _ => Answer::Unexpected(format!("it ended with {status}")),
            },
            Ok(Ending::TimedOut) => Answer::Unexpected(format!("it ran past the limit of {seconds} s")),
            Err(error) => Answer::Unexpected(format!("bash could not run it: {error}")),
        }
    }
}

/// The opening line and the body of a block, if it names git. The block's spans count from `base`.
fn recipe_in(text: &str, base: usize, block: &FencedBlock) -> Option<(Range<usize>, Range<usize>)> {
    let mut body = base + block.content.start..base + block.content.end;
    if !text[body.clone()].contains("git") {
        return None;
    }
    if block.closed {
        // The line end before the closing line is no part of the recipe.
        body.end -= 1;
    }
    Some((base + block.span.start..base + block.opening.span.end, body))
}
