//! `rubric-sync accept`: records that changed sections still ask for the same, or differ for a reason.

use std::collections::HashSet;
use std::process::ExitCode;

use rubric_core::{Error, Finding, LOCK_PATH, Outcome, Place, Report, Section, State, Workspace, rules};

use crate::console::Console;
use crate::project::{Project, sections_at, twins_request, usual_request};

/// Without a `reason`, the answer is `--same`.
pub(crate) fn run(
    workspace: &Workspace,
    places: &[Place],
    reason: Option<&str>,
    console: Console,
) -> Result<ExitCode, Error> {
    if reason.is_some_and(|reason| !reason.contains(char::is_alphanumeric)) {
        return Err(Error::Usage("`--reason` must say why the sides differ; the lock keeps it for reviewers".into()));
    }
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(workspace)?;
    let present = project.check(&twins_request());
    let sections = sections_at(&present, places, project.tree())?;
    let outcome = match reason {
        Some(reason) => project.check(&twins_request().accepting(&sections, reason.trim())),
        None => accept_as_same(&project, &sections)?,
    };
    if outcome.accepted.is_empty() {
        console.note("nothing to accept: the bar or text of those sections has not drifted");
    } else if let Some(text) = project.lock_update(&outcome.lock) {
        workspace.write(LOCK_PATH, &text)?;
    }
    outcome.accepted.iter().for_each(|line| console.note(&format!("accepted {line}")));

    let lock = if outcome.accepted.is_empty() { project.lock.as_ref() } else { Some(&outcome.lock) };
    let left =
        Report::new(crate::TOOL, rubric_core::check(&project.config, project.tree(), lock, &usual_request()).findings);
    if left.errors() > 0 {
        console.note(&format!("{} finding(s) remain; `rubric-sync --check` lists them", left.errors()));
    }
    Ok(if console.format.uses_stdout() { console.report(Vec::new(), project.tree()) } else { ExitCode::SUCCESS })
}

/// It accepts all of the sections, or none.
fn accept_as_same(project: &Project<'_>, sections: &[&Section]) -> Result<Outcome, Error> {
    let outcome = project.check(&twins_request().accepting_as_same(sections));
    let named: HashSet<_> = sections.iter().map(|section| section.address()).collect();
    let mut left = outcome.pairs.iter().flat_map(|pair| pair.sections());
    let Some(open) = left.find(|left| named.contains(left.address()) && matches!(left.state(), State::Drifted(_)))
    else {
        return Ok(outcome);
    };
    let own_findings = outcome.findings.iter().filter(|finding| finding.place.as_deref() == Some(open.address()));
    let why = own_findings.filter_map(Finding::needs_reason).next().unwrap_or(match open.state() {
        State::Drifted(rules::TWIN_BAR) => "a severity or threshold moved on one side",
        State::Drifted(rules::TWIN_MISSING_SECTION | rules::TWIN_EXTRA_SECTION) => "only one side has it",
        _ => "a mirror must be an exact copy",
    });
    Err(Error::Usage(format!(
        "`{}` cannot be accepted as the same: {why}; make the sides agree, or say why they differ with `--reason`",
        open.address()
    )))
}
