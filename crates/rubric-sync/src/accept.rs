//! `rubric-sync accept`: records a difference as intended.

use std::process::ExitCode;

use rubric_core::{Error, LOCK_PATH, Place, Report, Side, State, Workspace};

use crate::console::Console;
use crate::project::{Project, sections_at, twins_request, usual_request};

pub(crate) fn run(workspace: &Workspace, places: &[Place], reason: &str, console: Console) -> Result<ExitCode, Error> {
    if !reason.contains(char::is_alphanumeric) {
        return Err(Error::Usage("`--reason` must say why the sides differ; the lock keeps it for reviewers".into()));
    }
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(workspace)?;
    let present = project.check(&twins_request());
    let sections = sections_at(&present, places, project.tree())?;
    let is_alone = |section: &&&rubric_core::Section| {
        let lacks_side = [Side::Primary, Side::Twin].iter().any(|&side| section.passage(side).is_none());
        lacks_side && matches!(section.state(), State::Drifted(_))
    };
    if let Some(section) = sections.iter().find(is_alone) {
        let advice = format!("add it to the other, or give it a reason in `except` in {}", workspace.config_path());
        return Err(Error::Usage(format!(
            "`{}` is on one side only, so it cannot be accepted; {advice}",
            section.address()
        )));
    }
    let outcome = project.check(&twins_request().accepting(&sections, reason.trim()));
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
