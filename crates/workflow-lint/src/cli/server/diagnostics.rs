//! Findings as the editor shows them.

use std::collections::BTreeMap;

use rubric_core::{Finding, Level, Related, printable, rules};
use serde::Serialize;
use serde_json::{Value, json};

use super::project::Project;
use super::protocol::Range;
use crate::cli::TOOL;

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

/// What the editor was last told, by URI.
#[derive(Default)]
pub(super) struct Published(BTreeMap<String, Vec<Diagnostic>>);

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Diagnostic {
    range: Range,
    severity: u8,
    code: String,
    source: &'static str,
    message: String,
    related_information: Vec<Value>,
}

impl Published {
    /// Checks the projects, and gives a message for each file that has findings, or had some.
    pub(super) fn replace(&mut self, projects: &[Project]) -> Vec<Value> {
        let mut now: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
        for project in projects {
            for finding in project.findings() {
                now.entry(project.uri(&finding.location.path)).or_default().push(Diagnostic::of(&finding, project));
                if let Some(cause) = cause_of(&finding).filter(|cause| project.is_open(&cause.location.path)) {
                    let pointer = Diagnostic::pointer_to(&finding, cause, project);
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
        self.0.get(uri).is_some_and(|all| all.iter().any(|diagnostic| diagnostic.range.shares_a_line_with(range)))
    }
}

/// Drift is reported in the twin that was not edited. This is the spot in the other one, where the author is typing.
pub(super) fn cause_of(finding: &Finding) -> Option<&Related> {
    if !rules::is_about_twins(&finding.rule) {
        return None;
    }
    finding.related.iter().find(|related| related.location.path != finding.location.path)
}

impl Diagnostic {
    fn of(finding: &Finding, project: &Project) -> Self {
        let help = finding.help.as_ref().map(|help| format!("\n{}", printable(help))).unwrap_or_default();
        let related = finding.related.iter();
        Self {
            range: project.range(&finding.location),
            severity: if finding.level == Level::Error { ERROR } else { WARNING },
            code: finding.rule.clone(),
            source: TOOL,
            message: format!("{}{help}", printable(&finding.message)),
            related_information: related
                .map(|it| json!({ "location": project.spot(&it.location), "message": it.message }))
                .collect(),
        }
    }

    fn pointer_to(finding: &Finding, cause: &Related, project: &Project) -> Self {
        let Finding { location, message, .. } = finding;
        Self {
            range: project.range(&cause.location),
            severity: INFORMATION,
            code: finding.rule.clone(),
            source: TOOL,
            message: printable(&format!("{}:{} reports: {message}", location.path, location.line)).to_string(),
            related_information: vec![json!({ "location": project.spot(location), "message": "the other side" })],
        }
    }
}
