//! The main job: check the twins, or write what is mechanical and record the lock.

use std::process::ExitCode;

use rubric_core::{Error, Mode, Place, Request, Side, Workspace};

use crate::console::{Console, inert};
use crate::plan::Plan;
use crate::project::{Project, twins_request, usual_request};

pub(crate) fn check(project: &Project<'_>, console: Console) -> Result<ExitCode, Error> {
    Ok(console.report(project.check(&usual_request()).findings, project.tree()))
}

pub(crate) fn write(workspace: &Workspace, from: &[String], console: Console) -> Result<ExitCode, Error> {
    let _exclusive = workspace.exclusive()?;
    let plan = plan(&Project::load_to_record(workspace)?, from, console)?;
    for (path, text) in &plan.files {
        workspace.write(path, text)?;
        console.note(&format!("wrote {path}"));
    }
    Ok(console.report(plan.findings, &plan.tree))
}

pub(crate) fn preview(workspace: &Workspace, from: &[String], console: Console) -> Result<ExitCode, Error> {
    let project = Project::load_to_record(workspace)?;
    let plan = plan(&project, from, console)?;
    for (path, _) in &plan.files {
        let (old, new) = (project.tree().file(path)?, plan.tree.file(path)?);
        let diff = similar::TextDiff::from_lines(old.text(), new.text());
        console.text(&inert(&diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()))?;
    }
    check(&project, console)
}

fn plan(project: &Project<'_>, from: &[String], console: Console) -> Result<Plan, Error> {
    let plan = Plan::new(project, &first_request(project, from)?);
    plan.notes.iter().for_each(|note| console.note(note));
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
