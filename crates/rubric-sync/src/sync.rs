//! The main job: check the twins, or write what is mechanical and record the lock.

use std::collections::BTreeSet;
use std::process::ExitCode;

use rubric_core::{Error, Finding, LOCK_PATH, Mode, Place, Request, Side, Tree, Workspace};

use crate::console::{Console, inert};
use crate::project::{Project, twins_request, usual_request};

/// One repair can call for another, as when a primary that follows one twin is then copied to a second.
const MAX_ROUNDS: usize = 8;

/// What a run would write, worked out in memory.
struct Plan {
    /// Each path with its new text. The lock is last, so a run that stops early is finished by the next.
    files: Vec<(String, String)>,
    /// The tree after the writes.
    tree: Tree,
    /// What they do not settle.
    findings: Vec<Finding>,
}

pub(crate) fn check(project: &Project<'_>, console: Console) -> Result<ExitCode, Error> {
    Ok(console.report(project.check(&usual_request()).findings, project.tree()))
}

pub(crate) fn write(workspace: &Workspace, from: &[String], console: Console) -> Result<ExitCode, Error> {
    let _exclusive = workspace.exclusive()?;
    let plan = Plan::new(&Project::load_to_record(workspace)?, from, console)?;
    for (path, text) in &plan.files {
        workspace.write(path, text)?;
        console.note(&format!("wrote {path}"));
    }
    Ok(console.report(plan.findings, &plan.tree))
}

pub(crate) fn preview(workspace: &Workspace, from: &[String], console: Console) -> Result<ExitCode, Error> {
    let project = Project::load_to_record(workspace)?;
    let plan = Plan::new(&project, from, console)?;
    for (path, _) in &plan.files {
        let (old, new) = (project.tree().file(path)?, plan.tree.file(path)?);
        let diff = similar::TextDiff::from_lines(old.text(), new.text());
        console.text(&inert(&diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()))?;
    }
    check(&project, console)
}

impl Plan {
    fn new(project: &Project<'_>, from: &[String], console: Console) -> Result<Self, Error> {
        let check =
            |tree: &Tree, request: &Request| rubric_core::check(&project.config, tree, project.lock.as_ref(), request);
        let (mut tree, mut changed, mut refusals) = (project.tree().clone(), BTreeSet::new(), BTreeSet::new());
        let mut outcome = check(&tree, &first_request(project, from)?);
        // What `--from` could not do is said only by the round that tried.
        let first_findings = outcome.findings.clone();
        for round in 1.. {
            let mut repaired = Vec::new();
            for (path, text) in outcome.repairs() {
                match text {
                    Ok(text) if tree.file(path).is_ok_and(|file| file.saved() == text) => {}
                    Ok(text) => repaired.push((path.to_owned(), text)),
                    Err(error) => drop(refusals.insert(error.to_string())),
                }
            }
            let Some((path, _)) = repaired.first() else { break };
            if round == MAX_ROUNDS {
                let advice = "look for an open fence or comment in the primary, or entries that undo each other";
                return Err(Error::Usage(format!(
                    "{path}: nothing was written, since its repairs never settle; {advice}"
                )));
            }
            for (path, text) in repaired {
                tree = tree.with_file(&path, text);
                changed.insert(path);
            }
            outcome = check(&tree, &twins_request());
        }
        refusals.iter().for_each(|refusal| console.note(refusal));
        let saved = |path: String| Ok((path.clone(), tree.file(&path)?.saved().to_owned()));
        let mut files: Vec<_> = changed.into_iter().map(saved).collect::<Result<_, Error>>()?;
        if let Some(text) = project.lock_update(&outcome.lock) {
            tree = tree.with_file(LOCK_PATH, text.clone());
            files.push((LOCK_PATH.to_owned(), text));
        }
        let mut findings = rubric_core::check(&project.config, &tree, Some(&outcome.lock), &usual_request()).findings;
        for finding in findings.iter_mut().filter(|_| !from.is_empty()) {
            let is_same = |first: &&Finding| (&first.place, &first.message) == (&finding.place, &finding.message);
            finding.help = first_findings.iter().find(is_same).map_or(finding.help.clone(), |first| first.help.clone());
        }
        Ok(Self { files, tree, findings })
    }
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
