//! The two Markdown tables that are generated from `workflow.yaml`.

use std::fmt::Write;
use std::ops::Range;

use rubric_core::{Fix, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::workflow::{MARKER_FIELDS, Workflow};
use crate::rule::{Checked, Context, Findings, Rule};
use crate::syntax::text::{digest, line_around, offsets};

const CLOSING: &str = "<!-- /workflow.yaml: AUTO-GENERATED -->";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Tables {
    /// The file that holds the table `marker-kinds`.
    markers_file: String,
    /// The file that holds the table `active-vs-awaiting`.
    statuses_file: String,
    /// Statuses that get no row.
    omit_statuses: Vec<String>,
}

struct Table<'a> {
    path: &'a str,
    id: &'static str,
    /// All that belongs between the two comments.
    text: String,
}

impl Rule for Tables {
    fn reads(&self) -> Vec<String> {
        vec![self.markers_file.clone(), self.statuses_file.clone(), Workflow::USUAL_PATH.to_owned()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(workflow) = Workflow::of(context) else { return Ok(()) };
        for table in self.tables(&workflow) {
            let Some(file) = context.require(table.path, out) else { continue };
            let Some(span) = table.span_in(file.text()) else {
                let message = format!(
                    "the generated table `{}` is gone: add the lines `{}` and `{CLOSING}`, then \
                     run `workflow-lint --emit-tables`",
                    table.id,
                    table.opening()
                );
                out.add(Location::new(table.path, 1), message).subject(table.id);
                continue;
            };
            let found = &file.text()[span.clone()];
            if found != table.text {
                let message = format!("the table `{}` is out of date: run `workflow-lint --emit-tables`", table.id);
                out.add(file.locate(line_around(file.text(), span.start)), message)
                    .related(Location::new(workflow.path, 1), "its source")
                    .subject(format!("{} {} {}", table.id, digest(found), digest(&table.text)));
            }
        }
        Ok(())
    }

    fn repairs(&self, context: &Context) -> Vec<Fix> {
        let Some(workflow) = Workflow::of(context) else { return Vec::new() };
        let mut fixes = Vec::new();
        for table in self.tables(&workflow) {
            let Ok(file) = context.tree.file(table.path) else { continue };
            if let Some(span) = table.span_in(file.text()) {
                fixes.push(Fix::replace(table.path, span, table.text).safe());
            }
        }
        fixes
    }
}

impl Tables {
    fn tables(&self, workflow: &Workflow) -> [Table<'_>; 2] {
        let mut markers = String::from(
            "\n| Kind | Posted by | When | Required fields |\
             \n|------|-----------|------|-----------------|\n",
        );
        for marker in workflow.markers() {
            let [kind, by, when, fields] = MARKER_FIELDS.map(|name| marker.text(name));
            let fields = fields.replace('\n', " ").replace('|', "\\|");
            let _ = writeln!(markers, "| `{kind}` | {by} | {when} | {} |", fields.trim());
        }
        let mut statuses = String::from(
            "\n| State | Who's working | User action needed? |\
             \n|-------|---------------|---------------------|\n",
        );
        for status in workflow.statuses().filter(|it| self.omit_statuses.iter().all(|name| name != it.text("name"))) {
            let action = if status.is_user_gated() { "**yes**" } else { "no" };
            let _ = writeln!(statuses, "| `{}` | {} | {action} |", status.text("name"), status.text("description"));
        }
        [
            Table { path: &self.markers_file, id: "marker-kinds", text: markers },
            Table { path: &self.statuses_file, id: "active-vs-awaiting", text: statuses },
        ]
    }
}

impl Table<'_> {
    fn opening(&self) -> String {
        format!("<!-- workflow.yaml: AUTO-GENERATED ({}) -->", self.id)
    }

    fn span_in(&self, text: &str) -> Option<Range<usize>> {
        let opening = self.opening();
        let start = offsets(text, &opening).next()? + opening.len();
        Some(start..start + offsets(&text[start..], CLOSING).next()?)
    }
}
