//! The `rubric-sync` command: keeps twin prompts at the same bar.

mod accept;
mod changes;
mod cli;
mod compose;
mod config;
mod console;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod init;
mod plan;
mod project;
mod prune;
mod reader;
mod rename;
mod review;
mod show;
mod sync;
mod word_diff;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use rubric_core::{Config, Error, Format, Pack, Report, Tree, Workspace};

use cli::{Cli, Command};
use console::Console;
use project::Project;

const TOOL: &str = "rubric-sync";

/// Gives the ids of the linter's rules in a built-in pack. A config's own rule with such an id replaces that rule.
pub type BuiltInRules = fn(&'static Pack) -> Vec<String>;
/// Gives the ids of the linter's rules that hold as pins do, come from a built-in pack, and fail in a tree.
pub type FailingRules = fn(&Tree, &Config) -> Result<Vec<String>, Error>;

/// Runs the command with the arguments of this process.
pub fn run(built_in_rules: BuiltInRules, failing_rules: FailingRules) -> ExitCode {
    dispatch(Cli::parse(), built_in_rules, failing_rules).unwrap_or_else(|error| Report::print_error(TOOL, &error))
}

fn dispatch(cli: Cli, built_in_rules: BuiltInRules, failing_rules: FailingRules) -> Result<ExitCode, Error> {
    let console = Console::new(cli.format.unwrap_or_else(Format::for_stderr));
    if cli.command.is_some() && (cli.check || cli.diff || !cli.from.is_empty()) {
        return Err(Error::Usage("`--check`, `--diff` and `--from` go without a command before or after them".into()));
    }
    let workspace = Workspace::open(cli.root.as_deref(), cli.config.as_deref())?;
    match cli.command {
        None if cli.check && !cli.diff => sync::check(&Project::load(&workspace)?, console),
        None if cli.diff => sync::preview(&workspace, &cli.from, console),
        None => sync::write(&workspace, &cli.from, console),
        Some(Command::Init(args)) => init::run(&workspace, &args, failing_rules, console),
        Some(Command::Accept { sections, reason, .. }) => {
            accept::run(&workspace, &sections, reason.as_deref(), console)
        }
        Some(Command::Review(arguments)) => review::run(&workspace, cli.config.as_deref(), &arguments, console),
        Some(Command::Rename { place, title, diff }) => rename::run(&workspace, &place, &title, diff, console),
        Some(Command::Show { place }) => show::run(&Project::load(&workspace)?, place.as_ref(), console),
        Some(Command::Changes(args)) => changes::run(&workspace, &args, built_in_rules, console),
        Some(Command::Compose { name, side }) => compose::run(&workspace, &name, side, console),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), TOOL, &mut script);
            // For bash the generator spells a hyphenated name in two ways, so nothing would complete after a command.
            let script = String::from_utf8_lossy(&script).replace("rubric__subcmd__sync", "rubric__sync");
            console::print(&script).map(|()| ExitCode::SUCCESS)
        }
    }
}
