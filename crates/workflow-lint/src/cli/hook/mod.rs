//! `workflow-lint hook`: tells the agent that is editing about errors, through Claude Code's hooks.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rubric_core::{Error, Format, Level, Report, Workspace, rules};
use serde::Deserialize;

use super::args::Shared;
use super::{TOOL, disk, output, schema_failure};
use crate::run::{Options, lint};

/// Claude Code replaces 10,000 characters or more by a preview.
const MOST_BYTES: usize = 9_000;
const MOST_BYTES_IN_LINE: usize = 2_000;
/// The code that sends stderr to the model.
const BLOCK: u8 = 2;

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    cwd: Option<PathBuf>,
    tool_input: Option<ToolInput>,
    stop_hook_active: Option<bool>,
}

#[derive(Deserialize)]
struct ToolInput {
    file_path: Option<PathBuf>,
}

pub(super) fn run(shared: &Shared) -> Result<ExitCode, Error> {
    let event: Event = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|error| Error::Usage(format!("stdin is not a Claude Code hook event: {error}")))?;
    let folder = event.cwd.unwrap_or_else(|| ".".into());
    let edited = match (&*event.hook_event_name, event.tool_input.and_then(|input| input.file_path)) {
        // Blocking a second time could keep the agent going forever.
        ("Stop" | "SubagentStop", _) if event.stop_hook_active == Some(true) => return Ok(ExitCode::SUCCESS),
        ("Stop" | "SubagentStop", _) => None,
        ("PostToolUse", Some(path)) => Some(folder.join(path)),
        ("PostToolUse", None) => return Ok(ExitCode::SUCCESS),
        (other, _) => return Err(Error::Usage(format!("the hook takes PostToolUse and Stop events, not `{other}`"))),
    };
    let root = shared.root.clone().unwrap_or_else(|| root_for(edited.as_deref(), &folder));
    let workspace = Workspace::open(Some(&root), shared.config.as_deref())?;
    if edited.as_ref().is_some_and(|path| workspace.relative(path).is_none()) {
        return Ok(ExitCode::SUCCESS);
    }
    let is_edit = edited.is_some();
    let config = workspace.config()?;
    let options = Options { errors_only: true, ..disk::plain_options(&workspace, edited.as_slice(), &shared.packs)? };
    let mut linted = lint(workspace.tree(), config, &options)?;
    // The lock is out of date in the middle of every two-sided edit.
    linted.findings.retain(|finding| finding.level == Level::Error && !(is_edit && finding.rule == rules::LOCK_STALE));
    if linted.findings.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    output::say(&shortened(&match linted.is_schema_failure {
        true => schema_failure(&linted.findings),
        false => Report::new(TOOL, linted.findings).render(Format::Line, workspace.tree()),
    }));
    Ok(ExitCode::from(BLOCK))
}

/// The edited file may be in another tree than the session, such as a worktree.
fn root_for(edited: Option<&Path>, folder: &Path) -> PathBuf {
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let above_file = edited.into_iter().flat_map(|path| path.ancestors().skip(1)).filter(|up| up.is_absolute());
    above_file.chain(folder.ancestors()).find(|up| Workspace::is_root(up)).unwrap_or(&folder).to_owned()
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
