//! Findings as the editor shows them.

use std::collections::BTreeMap;

use rubric_core::{Finding, Level, Related, printable, rules};
use serde::Deserialize;
use serde_json::{Value, json};

use super::project::Project;
use super::protocol::Range;
use crate::cli::TOOL;

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

/// What the editor was last told, by URI.
#[derive(Default)]
pub(super) struct Published(BTreeMap<String, Vec<Value>>);

impl Published {
    /// Checks the projects, and gives a message for each file that has findings, or had some.
    pub(super) fn replace(&mut self, projects: &[Project]) -> Vec<Value> {
        let mut now: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for project in projects {
            for finding in project.findings() {
                now.entry(project.uri(&finding.location.path)).or_default().push(diagnostic(&finding, project));
                if let Some(cause) = cause_of(&finding).filter(|cause| project.is_open(&cause.location.path)) {
                    let pointer = pointer_to(&finding, cause, project);
                    now.entry(project.uri(&cause.location.path)).or_default().push(pointer);
                }
            }
        }
        let cleared = self.0.keys().filter(|uri| !now.contains_key(*uri));
        let mut messages: Vec<_> = cleared.map(|uri| json!({ "uri": uri, "diagnostics": [] })).collect();
        messages.extend(now.iter().map(|(uri, diagnostics)| json!({ "uri": uri, "diagnostics": diagnostics })));
        self.0 = now;
        messages
    }

    pub(super) fn has_any(&self, uri: &str, range: &Range) -> bool {
        let mut ranges = self.0.get(uri).into_iter().flatten().flat_map(|it| Range::deserialize(&it["range"]));
        ranges.any(|known| known.shares_a_line_with(range))
    }
}

/// Drift is reported in the twin that was not edited. This is the spot in the other one, where the author is typing.
pub(super) fn cause_of(finding: &Finding) -> Option<&Related> {
    if !rules::is_about_twins(&finding.rule) {
        return None;
    }
    finding.related.iter().find(|related| related.location.path != finding.location.path)
}

fn diagnostic(finding: &Finding, project: &Project) -> Value {
    let help = finding.help.as_ref().map(|help| format!("\n{}", printable(help))).unwrap_or_default();
    let related =
        finding.related.iter().map(|it| json!({ "location": project.spot(&it.location), "message": it.message }));
    json!({
        "range": project.range(&finding.location),
        "severity": if finding.level == Level::Error { ERROR } else { WARNING },
        "code": finding.rule,
        "source": TOOL,
        "message": format!("{}{help}", printable(&finding.message)),
        "relatedInformation": related.collect::<Value>(),
    })
}

fn pointer_to(Finding { location, message, rule, .. }: &Finding, cause: &Related, project: &Project) -> Value {
    let message = format!("{}:{} reports: {message}", location.path, location.line);
    let pointer = Finding::new(rule, cause.location.clone(), message).with_related(location.clone(), "the other side");
    let mut pointer = diagnostic(&pointer, project);
    pointer["severity"] = INFORMATION.into();
    pointer
}
