//! Reads the command line, runs the command and chooses the exit code.

mod args;
mod disk;
mod find;
pub(crate) mod hook;
mod manual;
mod output;
mod server;

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::{Arg, ArgAction, CommandFactory};
use rubric_core::{Error, Finding, Level, Location, Report, Workspace, printable};

use self::args::{Cli, Command, LintArgs, Shared};
use self::hook::host::Host;
use crate::config::{Catalog, Wishes, other_findings};
use crate::rule::notices;
use crate::run::Linted;
use crate::run::baseline;
use crate::run::selection::Selection;
use crate::syntax::text::suggestion;

const TOOL: &str = "workflow-lint";
const NOT_RECORDED: &str = "Pins, pinned rules, twins and checks that could not run cannot go into the baseline: \
    fix what is left, or switch a check off with `levels = { ID = \"off\" }` in the config.\n";

pub(crate) fn run(arguments: Vec<OsString>) -> ExitCode {
    let (outcome, is_hook) = match Cli::read(&arguments) {
        Ok(cli) => {
            let is_hook = matches!(cli.command, Some(Command::Hook { .. }));
            (dispatch(cli).map_err(|error| Report::print_error(TOOL, &error)), is_hook)
        }
        Err(error) => {
            let _ = error.print();
            let outcome = if error.use_stderr() { Err(ExitCode::from(2)) } else { Ok(ExitCode::SUCCESS) };
            (outcome, arguments.iter().any(|word| word == "hook"))
        }
    };
    // To an agent tool, 2 means findings: a typo in the settings would block every Stop.
    outcome.unwrap_or_else(|code| if is_hook { ExitCode::FAILURE } else { code })
}

fn dispatch(Cli { command, lint, shared }: Cli) -> Result<ExitCode, Error> {
    let open = || Workspace::open(shared.root.as_deref(), shared.config.as_deref());
    let catalog = |workspace: &Workspace, every_pack| {
        disk::catalog(workspace, &shared.packs, Wishes { every_pack, ..Wishes::default() })
    };
    // The process ends after this, and the system takes back the files faster than they could be freed.
    let Some(command) = command else { return check(&ManuallyDrop::new(open()?), lint, &shared) };
    if lint != LintArgs::default() {
        return Err(Error::Usage("a command takes only --root, --config, --pack and --format".to_owned()));
    }
    match command {
        Command::Rules => output::print(&manual::list(&catalog(&open()?, true)?, output::wants_json(&shared)?)?),
        Command::Explain { id: Some(id), .. } => output::print(&manual::explain(&catalog(&open()?, true)?, &id)?),
        Command::Explain { id: None, .. } => output::print(&manual::page(&Catalog::built_in()?)?),
        Command::Find { text } => {
            let workspace = open()?;
            find::find(&workspace, catalog(&workspace, false)?, &text, output::wants_json(&shared)?)
        }
        Command::Prove { ids } => prove(&open()?, &ids, &shared),
        Command::Hook { host } => hook::run(host.as_deref().and_then(Host::with_id), &shared),
        Command::Server { .. } => server::run(&shared),
        Command::Schema => output::print(&format!("{:#}\n", manual::schema()?)),
        Command::Completions { shell } => completions(shell),
    }
}

fn check(workspace: &Workspace, flags: LintArgs, shared: &Shared) -> Result<ExitCode, Error> {
    if let Some(refusal) = disk::refusal_of_files(&flags.files, workspace, &shared.packs)? {
        output::say(&refusal);
        return Ok(ExitCode::from(2));
    }
    let (is_preview, denies_warnings) = (flags.diff, flags.deny_warnings);
    let (linted, fixed) = disk::lint(workspace, flags, &shared.packs)?;
    let Linted { mut findings, reasons, is_schema_failure, recorded, checked, .. } = linted;
    let format = shared.format();
    let mut tree = workspace.tree();
    if let Some(fixed) = &fixed {
        if is_preview {
            output::diff(&fixed.diff(tree), format)?;
        } else {
            fixed.files.keys().for_each(|path| output::say(&format!("fixed {}\n", printable(path))));
            tree = &fixed.tree;
        }
        for (path, refusal) in &fixed.refused {
            output::say(&format!("{}\n", printable(&format!("{path} was not fixed, because {refusal}"))));
        }
    }
    if denies_warnings {
        findings.iter_mut().for_each(|finding| finding.level = Level::Error);
    }
    if is_schema_failure && !format.uses_stdout() {
        output::say(&schema_failure(&findings));
        return Ok(ExitCode::FAILURE);
    }
    if let Some(count) = recorded {
        output::say(&format!("The baseline, {}, now holds {count} finding(s).\n", baseline::PATH));
        if findings.iter().any(|finding| finding.level == Level::Error) {
            output::say(NOT_RECORDED);
        }
    }
    Ok(Report::new(TOOL, findings).with_reasons(reasons).with_checked(checked).print(format, tree))
}

/// Callers take this first line for "no verdict", so it has no summary and its details have no prefix.
fn schema_failure(findings: &[Finding]) -> String {
    let detail = |Finding { location, message, rule, .. }: &Finding| {
        format!("{}\n", printable(&format!("{}:{}: {message} [{rule}]", location.path, location.line)))
    };
    format!("workflow_lint: schema FAIL\n{}", findings.iter().map(detail).collect::<String>())
}

fn prove(workspace: &Workspace, ids: &[String], shared: &Shared) -> Result<ExitCode, Error> {
    let catalog = disk::catalog(workspace, &shared.packs, Wishes { ids, ..Wishes::default() })?;
    if let Some(id) = ids.iter().find(|id| !catalog.pins.contains_key(*id)) {
        let hint = suggestion(id, catalog.pins.keys().map(String::as_str));
        return Err(Error::Usage(format!("`{id}` is not a pin{hint}; `workflow-lint rules` lists them")));
    }
    let reasons = catalog.reasons();
    let mut idle = Selection::new(&catalog, ids)?.idle(&workspace.config_path());
    let config = catalog.into_config(ids);
    let proof = rubric_core::prove(&config, workspace.tree());
    if proof.mutants == 0 && proof.findings.is_empty() && idle.is_empty() {
        let (at, message) =
            (Location::new(workspace.config_path(), 1), "no pin in use has a token to damage, so nothing was proved");
        idle.push(Finding::new(notices::CHECK_SKIPPED, at, message).with_level(Level::Warning));
    }
    let findings =
        proof.findings.into_iter().chain(idle).filter_map(|finding| other_findings::at_its_level(finding, &config));
    let code = Report::new(TOOL, findings.collect()).with_reasons(reasons).print(shared.format(), workspace.tree());
    output::say(&format!("{} of {} mutants caught\n", proof.caught, proof.mutants));
    Ok(code)
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode, Error> {
    let catalog = Catalog::built_in()?;
    let flag = |id: &str| Arg::new(format!("check-{id}")).long(format!("check-{id}")).action(ArgAction::SetTrue);
    let mut command = Cli::command().args(catalog.check_ids().into_iter().map(flag));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, TOOL, &mut script);
    // For bash the generator spells a hyphenated name in two ways, so nothing would complete after a command.
    output::print(&String::from_utf8_lossy(&script).replace("workflow__subcmd__lint", "workflow__lint"))
}
