//! `workflow-lint hook`: tells the agent that is editing about errors, through the hooks of its tool.

mod event;
pub(super) mod host;
mod roots;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rubric_core::{
    Directory, Error, Format, Inventory, Level, PromptFile, PromptKind, Report, Tree, Workspace, printable, rules,
};

use self::event::{Event, Moment};
use self::host::Host;
use super::args::Shared;
use super::{TOOL, disk, output, schema_failure};
use crate::run::{Options, lint};

/// Claude Code and Copilot cut a text of 10,000 characters or more, and Codex one of about that size.
const MOST_BYTES: usize = 9_000;
const MOST_BYTES_IN_LINE: usize = 2_000;
/// The exit code that sends stderr to the model.
const BLOCK: u8 = 2;
/// Those that come with Claude Code.
const READ_ONLY_AGENTS: [&str; 2] = ["Explore", "Plan"];
const HOW_TO_ANSWER: &str = "Each change of words needs an answer. `rubric-sync review` prints both sides. If the \
    meaning changed, make the same change in the other side. Use `accept --same` only for a rewording, and `--reason` \
    only for a difference that you were asked to make.\n";

pub(super) fn run(named_host: Option<Host>, shared: &Shared) -> Result<ExitCode, Error> {
    let input = std::io::read_to_string(std::io::stdin().lock()).map_err(not_an_event)?;
    let event = Event::parse(&input).map_err(not_an_event)?;
    let (sender, moment) = Host::of(&event)?;
    let host = named_host.unwrap_or(sender);
    let errors = match moment {
        Moment::AfterEdit => after_edit(&event, shared)?,
        Moment::Stop => at_stop(&event, host, shared)?,
    };
    if errors.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    let text = shortened(&errors);
    match host.answer(&event, moment, &text) {
        Some(json) => output::print(&json),
        None => {
            output::say(&text);
            Ok(ExitCode::from(BLOCK))
        }
    }
}

/// Reads any text as an event and answers it, with no check of a tree.
#[cfg(feature = "fuzz")]
pub(crate) fn read_and_answer(input: &str) {
    let Ok(event) = Event::parse(input) else { return };
    let Ok((host, moment)) = Host::of(&event) else { return };
    event.edited_files();
    let text = shortened(input);
    assert!(text.len() < 10_000);
    if let Some(json) = host.answer(&event, moment, &text) {
        assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok());
    }
}

fn not_an_event(cause: impl std::fmt::Display) -> Error {
    Error::Usage(format!("stdin is not a hook event: {cause}"))
}

/// The errors that concern the edited files, as text.
fn after_edit(event: &Event, shared: &Shared) -> Result<String, Error> {
    let mut errors = String::new();
    for (root, mut files) in roots::of_files(event.edited_files(), &event.folder()) {
        let workspace = Workspace::open(Some(shared.root.as_ref().unwrap_or(&root)), shared.config.as_deref())?;
        files.retain(|file| workspace.relative(file).is_some());
        if !files.is_empty() {
            errors += &errors_or_fault(&workspace, &files, shared)?;
        }
    }
    Ok(errors)
}

/// All errors, as text.
fn at_stop(event: &Event, host: Host, shared: &Shared) -> Result<String, Error> {
    if event.must_stop() {
        return Ok(String::new());
    }
    let folder = event.folder();
    let projects = event.workspace_roots().unwrap_or_else(|| host.project().into_iter().collect());
    let roots = match &shared.root {
        Some(root) => vec![root.clone()],
        None => roots::at_stop(&folder, &projects),
    };
    let mut errors = String::new();
    for root in &roots {
        let workspace = Workspace::open(Some(root), shared.config.as_deref())?;
        if event.agent_type.as_str().is_some_and(|name| is_read_only(name, workspace.tree())) {
            continue;
        }
        let found = errors_or_fault(&workspace, &[], shared)?;
        // The commands that a finding names would look at another tree from where the agent is.
        let is_elsewhere = roots::real_path(roots::nearest(&folder)) != workspace.root();
        if !found.is_empty() && (is_elsewhere || roots.len() > 1) {
            errors += &format!("In {} (run commands there):\n", printable(&workspace.root().display().to_string()));
        }
        errors += &found;
    }
    Ok(errors)
}

/// Whether the agent with a name has no tool to mend an error with.
fn is_read_only(name: &str, tree: &Tree) -> bool {
    let directory = Directory::new(tree, &Inventory::of(tree), []);
    let mut agents = directory.named(name).filter(|prompt| prompt.kind() == PromptKind::Agent).peekable();
    if agents.peek().is_none() { READ_ONLY_AGENTS.contains(&name) } else { agents.all(|agent| !agent.may_edit(tree)) }
}

/// A config, lock or baseline that cannot be read turns every check off, so the agent must hear of that too.
fn errors_or_fault(workspace: &Workspace, edited: &[PathBuf], shared: &Shared) -> Result<String, Error> {
    let fault = match errors(workspace, edited, shared) {
        Ok(errors) => return Ok(errors),
        Err(fault) => fault,
    };
    let (Error::Invalid { path: broken, .. } | Error::Io { path: broken, .. }) = &fault else { return Err(fault) };
    let is_typo_in_flag = shared.config.as_ref().is_some_and(|config| !config.exists());
    let is_concerned = edited.is_empty() || edited.iter().any(|file| needs_checks(file, broken, workspace));
    if is_typo_in_flag || !is_concerned {
        return Err(fault);
    }
    Ok(format!("workflow_lint: {}; no prompt is checked until this is fixed\n", printable(&fault.to_string())))
}

/// Whether an edit is of the broken file, the config or a prompt. Other work is not interrupted until the turn ends.
fn needs_checks(file: &Path, broken: &str, workspace: &Workspace) -> bool {
    let Some(path) = workspace.relative(file) else { return false };
    let is_prompt = path.ends_with(".md") || PromptFile::at(&path, workspace.tree()).is_some();
    is_prompt || path == broken || path == workspace.config_path()
}

/// The errors in or about the edited files or, with none, all errors. It is empty if there are none.
fn errors(workspace: &Workspace, edited: &[PathBuf], shared: &Shared) -> Result<String, Error> {
    let config = workspace.config()?;
    let options = Options { errors_only: true, ..disk::plain_options(workspace, edited, &shared.packs)? };
    let mut linted = lint(workspace.tree(), config, &options)?;
    linted.findings.retain(|finding| finding.level == Level::Error);
    if !edited.is_empty() {
        // The lock is out of date in the middle of every two-sided edit.
        linted.findings.retain(|finding| finding.rule != rules::LOCK_STALE);
    }
    if linted.findings.is_empty() {
        return Ok(String::new());
    }
    if linted.is_schema_failure {
        return Ok(schema_failure(&linted.findings));
    }
    let has_changed_words = linted.findings.iter().any(|finding| finding.rule == rules::TWIN_BAR);
    let mut report = Report::new(TOOL, linted.findings).render(Format::Line, workspace.tree());
    if has_changed_words {
        let summary = report.trim_end().rfind('\n').map_or(0, |end| end + 1);
        report.insert_str(summary, HOW_TO_ANSWER);
    }
    Ok(report)
}

/// Keeps the first lines and the last.
fn shortened(report: &str) -> String {
    let lines: Vec<&str> = report.lines().map(|line| &line[..line.floor_char_boundary(MOST_BYTES_IN_LINE)]).collect();
    let Some((last, findings)) = lines.split_last() else { return String::new() };
    let mut text = String::new();
    for (shown, line) in findings.iter().enumerate() {
        if text.len() + line.len() + last.len() > MOST_BYTES {
            text += &format!("... and {} more: run `workflow-lint` to see all\n", findings.len() - shown);
            break;
        }
        text += &format!("{line}\n");
    }
    format!("{text}{last}\n")
}
