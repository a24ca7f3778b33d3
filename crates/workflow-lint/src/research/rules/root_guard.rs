//! Git recipes in prompts must get past the repository's own guard hook.
//!
//! This is the only rule that has a script run. A recipe is data for the hook and is never run.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;
use subprocess::Exec;

use crate::research::bash::{self, ScratchRepository};
use crate::research::flags::ALLOW_COMMANDS;
use crate::rule::{Checked, Context, Findings, Rule};
use crate::syntax::shell::{ShellFence, shell_fences};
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
    /// Whether an unexpected answer on a recipe is tried once more, and then only warns.
    #[serde(default)]
    retry_then_warn: bool,
    /// Whether the hook's git commands see a temporary repository, with one empty commit on `main`.
    #[serde(default)]
    scratch_repository: bool,
    /// Environment variables that the hook gets.
    #[serde(default)]
    variables: BTreeMap<String, String>,
}

/// Where the hook runs.
struct Runner<'a> {
    root: &'a Path,
    scratch: Option<ScratchRepository>,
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
        let Some(git) = context.invocation.git().ok().filter(|_| context.invocation.flags.contains_key(ALLOW_COMMANDS))
        else {
            let message = "skipped, since the check runs this script: pass --allow-commands to run it";
            out.add(hook, message).notice();
            return Ok(());
        };
        if context.tree.kind(&self.script).is_none() {
            let remedy = format!("restore it, or correct `script` under `[settings.{}]`", out.rule);
            out.add(hook, format!("the hook is missing, so no recipe was checked: {remedy}")).stops_rule();
            return Ok(());
        }
        if context.read(&self.script, out).is_none() {
            return Ok(());
        }
        let runner = match self.scratch_repository.then(ScratchRepository::new).transpose() {
            Ok(scratch) => &Runner { root: git.root(), scratch },
            Err(error) => {
                let message = format!("no recipe was checked, since a temporary repository could not be made: {error}");
                out.add(hook, message).stops_rule();
                return Ok(());
            }
        };
        if let Some(fault) = self.self_test(runner) {
            out.add(hook, format!("the hook failed its self-test, so no recipe was checked: {fault}"))
                .help("fix the hook")
                .stops_rule();
            return Ok(());
        }
        let mut recipes = Vec::new();
        for file in context.paths().iter().filter_map(|path| context.read(path, out)) {
            for ShellFence { opening, body } in shell_fences(file.text(), &self.languages) {
                let recipe = &file.text()[body];
                if recipe.contains("git") {
                    recipes.push((file.locate(opening), recipe.to_owned()));
                }
            }
        }
        let ask = |(_, recipe): &(Location, String)| self.ask_about_recipe(recipe, runner);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.clamp(1, MAX_JOBS)).build();
        let answers: Vec<Answer> = match pool {
            Ok(pool) => pool.install(|| recipes.par_iter().map(ask).collect()),
            Err(_) => recipes.iter().map(ask).collect(),
        };
        for ((fence, recipe), answer) in recipes.into_iter().zip(answers) {
            let script = &self.script;
            let only_warns = self.retry_then_warn && matches!(answer, Answer::Unexpected(_));
            let message = match answer {
                Answer::Allowed => continue,
                Answer::Blocked(why) => format!("{script} blocks this recipe ({why}): rewrite it"),
                Answer::Unexpected(what) => {
                    format!("unexpected answer from {script} on this recipe: {what}")
                }
            };
            let hit = out.add(fence, message).related(hook.clone(), "the hook").subject(text::digest(&recipe));
            if only_warns {
                hit.warning();
            }
        }
        Ok(())
    }
}

impl RootGuard {
    fn self_test(&self, runner: &Runner) -> Option<String> {
        [(&self.must_block, 2), (&self.must_allow, 0)].iter().find_map(|(command, code)| {
            match self.ask(command, runner) {
                Answer::Unexpected(what) => Some(what),
                answer if matches!(answer, Answer::Allowed) == (*code == 0) => None,
                _ => Some(format!("it must exit {code} for `{command}`")),
            }
        })
    }

    /// Asks about a recipe, and asks again after an unexpected answer if that is only to warn.
    fn ask_about_recipe(&self, recipe: &str, runner: &Runner) -> Answer {
        match self.ask(recipe, runner) {
            Answer::Unexpected(_) if self.retry_then_warn => self.ask(recipe, runner),
            answer => answer,
        }
    }

    fn ask(&self, command: &str, runner: &Runner) -> Answer {
        let request = serde_json::json!({ "tool_input": { "command": command } }).to_string();
        let seconds = self.timeout_seconds;
        let mut script = Exec::cmd("bash").args(["--", &self.script]).cwd(runner.root);
        if let Some(scratch) = &runner.scratch {
            script = scratch.enter(script);
        }
        match bash::run(script.env_extend(&self.variables), request, Duration::from_secs(seconds.into())) {
            Ok(Some((status, stderr))) => match status.code() {
                Some(0) => Answer::Allowed,
                Some(2) => Answer::Blocked(excerpt(stderr.trim().lines().next().unwrap_or("no reason given"), 200)),
                _ => Answer::Unexpected(format!("it ended with {status}")),
            },
            Ok(None) => Answer::Unexpected(format!("it ran past the limit of {seconds} s")),
            Err(error) => Answer::Unexpected(format!("bash could not run it: {error}")),
        }
    }
}
