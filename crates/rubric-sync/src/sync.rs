//! The main job: check the twins, or write what is mechanical and record the lock.

use std::process::ExitCode;

use rubric_core::{Checked, Error, Finding, Level, Mode, Place, Report, Request, Side, Tree, Workspace, rules};

use crate::console::{Console, inert};
use crate::plan::Plan;
use crate::project::{Project, twins_request, usual_request};

pub(crate) fn check(project: &Project<'_>, console: Console) -> Result<ExitCode, Error> {
    let outcome = project.check(&usual_request());
    let checked = Checked::of(&outcome, &project.config, project.tree());
    Ok(report(outcome.findings, checked, project, project.tree(), console))
}

/// Ends a run: with the findings, a warning if nothing is checked, and the size of the backlog.
fn report(
    mut findings: Vec<Finding>,
    checked: Checked,
    project: &Project<'_>,
    tree: &Tree,
    console: Console,
) -> ExitCode {
    if findings.is_empty()
        && let Some(level) = project.config.level(rules::CHECK_SKIPPED, Level::Warning)
    {
        let help = "add a `[[twins]]` entry, or let `rubric-sync init --add` find one";
        findings.extend(checked.warning(&project.workspace.config_path(), help).map(|found| found.with_level(level)));
    }
    findings.extend(crate::config::warning_if_ignored(project.workspace, &project.config));
    if checked.unreviewed > 0 {
        let advice = "`rubric-sync review --backlog` goes through them";
        console.note(&format!("{} older difference(s) are not reviewed; {advice}", checked.unreviewed));
    }
    Report::new(crate::TOOL, findings).with_checked(checked).print(console.format, tree)
}

pub(crate) fn write(workspace: &Workspace, from: &[String], console: Console) -> Result<ExitCode, Error> {
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(workspace)?;
    let plan = plan(&project, from, console)?.write(workspace, |change| console.written(change))?;
    Ok(report(plan.findings, plan.checked, &project, &plan.tree, console))
}

pub(crate) fn preview(workspace: &Workspace, from: &[String], console: Console) -> Result<ExitCode, Error> {
    let project = Project::load_to_record(workspace)?;
    let plan = plan(&project, from, console)?;
    for path in plan.paths() {
        let text = match (text_or_nothing(project.tree(), path), text_or_nothing(&plan.tree, path)) {
            (Some(old), Some(new)) if old != new => rubric_core::diffs::unified(path, &old, &new),
            _ => format!("Files a/{path} and b/{path} differ\n"),
        };
        console.text(&inert(&text))?;
    }
    check(&project, console)
}

/// The text of a file, which is empty if the file is missing. `None` if it is not text.
fn text_or_nothing(tree: &Tree, path: &str) -> Option<String> {
    match tree.file(path) {
        Ok(file) => Some(file.text().to_owned()),
        Err(error) if error.is_missing() => Some(String::new()),
        Err(_) => None,
    }
}

fn plan(project: &Project<'_>, from: &[String], console: Console) -> Result<Plan, Error> {
    let plan = Plan::new(project, &first_request(project, from)?);
    for note in &plan.notes {
        console.note(note);
    }
    Ok(plan)
}

/// The request that `--from SIDE [SECTION...]` makes.
fn first_request(project: &Project<'_>, from: &[String]) -> Result<Request, Error> {
    let Some((side, places)) = from.split_first() else { return Ok(twins_request()) };
    let side = match side.as_str() {
        "primary" => Side::Primary,
        "twin" => Side::Twin,
        other => return Err(Error::Usage(format!("`--from` takes `primary` or `twin` first, not `{other}`"))),
    };
    let outcome = project.check(&twins_request());
    let mut sections = Vec::new();
    for place in places {
        let place: Place = place.parse()?;
        let mirrored =
            outcome.sections_at(&place, project.tree())?.into_iter().filter(|(pair, _)| pair.mode() == Mode::Mirror);
        let known = sections.len();
        sections.extend(mirrored.map(|(_, section)| section));
        if sections.len() == known {
            return Err(Error::Usage(format!(
                "`--from` copies only in a mirror, and `{place}` is in none; edit the other side by hand"
            )));
        }
    }
    Ok(twins_request().copying_from(side, &sections))
}
