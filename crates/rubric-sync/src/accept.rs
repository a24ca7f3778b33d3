//! `rubric-sync accept`: records that changed sections still ask for the same, or differ for a reason.

use std::process::ExitCode;

use rubric_core::{Answer, Error, Place, Report, Section, Workspace};

use crate::console::Console;
use crate::project::{Project, sections_at, twins_request, usual_request};

const EMPTY_REASON: &str = "`--reason` must say why the sides differ; the lock keeps it for reviewers";

/// Without a `reason`, the answer is `--same`.
pub(crate) fn run(
    workspace: &Workspace,
    places: &[Place],
    reason: Option<&str>,
    console: Console,
) -> Result<ExitCode, Error> {
    let answer = match reason.map(str::trim) {
        None => Answer::Same(None),
        Some(reason) if reason.contains(char::is_alphanumeric) => Answer::Reason(reason.to_owned()),
        Some(_) => return Err(Error::Usage(EMPTY_REASON.into())),
    };
    let _exclusive = workspace.exclusive()?;
    let project = Project::load_to_record(workspace)?;
    let present = project.check(&twins_request());
    let mut request = twins_request();
    for place in places {
        for section in meant(sections_at(&present, std::slice::from_ref(place), project.tree())?) {
            if let Some(why) = section.why_not_same().filter(|_| reason.is_none()) {
                return Err(Error::Usage(format!(
                    "`{}` cannot be accepted as the same: {why}; make the sides agree, or say why they differ with `--reason`",
                    section.address()
                )));
            }
            request = request.answering(section, answer.clone());
        }
    }
    let outcome = project.check(&request);
    let lock = if outcome.accepted.is_empty() {
        console.note("nothing to accept: the bar or text of those sections has not drifted");
        project.lock.as_ref()
    } else {
        project.record(Vec::new(), &outcome.lock, console)?;
        Some(&outcome.lock)
    };
    for line in &outcome.accepted {
        console.note(&format!("accepted {line}"));
    }
    let left =
        Report::new(crate::TOOL, rubric_core::check(&project.config, project.tree(), lock, &usual_request()).findings);
    if left.errors() > 0 {
        console.note(&format!("{} finding(s) remain; `rubric-sync --check` lists them", left.errors()));
    }
    Ok(if console.format.uses_stdout() { console.report(Vec::new(), project.tree()) } else { ExitCode::SUCCESS })
}

/// One place may name a section in each pair of a pattern. An answer to a change must not clear the backlog of others.
fn meant(mut sections: Vec<&Section>) -> Vec<&Section> {
    let has_finding = |section: &Section| matches!(section.state(), rubric_core::State::Drifted(_));
    let is_about_findings = sections.iter().any(|section| has_finding(section));
    sections.retain(|section| if is_about_findings { has_finding(section) } else { section.is_unreviewed() });
    sections
}
