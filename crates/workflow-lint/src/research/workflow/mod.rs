//! `.claude/workflow.yaml`: the statuses, gates and markers that prompts refer to.

mod schema;

use std::collections::BTreeSet;
use std::sync::Arc;

use rubric_core::{Finding, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use self::schema::Violation;
use super::flags::FILE;
use crate::rule::Context;
use crate::syntax::yaml::{self, Node};

pub(super) const FAULT: (&str, &str) = (
    "workflow-schema",
    "`workflow.yaml` is missing, is not YAML, has a wrong shape, or uses a name that it does not define. No other check runs until it is valid.",
);

/// Stands in for what a short form leaves out.
const UNSET: &str = "(unset)";

pub(super) const MARKER_FIELDS: [&str; 4] = ["kind", "posted_by", "when", "fields"];

const GATE_LISTS: [&str; 3] = ["gates.inline", "gates.park_and_wait", "gates.conditional"];

/// Each list whose rows a prompt can cite, with the field that names a row.
const CITED_LISTS: [(&str, &str); 6] = [
    ("columns", "name"),
    ("priority_labels", "name"),
    ("halt_criteria", "name"),
    ("subagent_halt_conditions", "subagent"),
    ("ensemble_review.doubled_steps", "role"),
    ("steps", "id"),
];

/// A prompt can cite these even if the file leaves them out.
const STANDING_KEYS: [&str; 7] =
    ["version", "issue_types", "statuses", "gates", "ensemble_review", "reviewer_pairs", "markers"];

/// A workflow file that is valid.
pub(crate) struct Workflow<'a> {
    pub(super) path: &'a str,
    root: &'a Node,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WorkflowList {
    Keys,
    Statuses,
    Markers,
}

/// A status, a gate or a marker. Its short form is just its name.
#[derive(Clone, Copy)]
pub(super) struct Row<'a>(&'a Node);

/// A run with `--files` checks the workflow only if it is among them, or if `--file` names it.
pub(super) fn load_if_in_focus(context: &Context, is_in_focus: &dyn Fn(&str) -> bool) {
    if is_in_focus(Workflow::USUAL_PATH) || !context.invocation.files_of(FILE).is_empty() {
        Workflow::of(context);
    }
}

impl<'a> Workflow<'a> {
    pub(crate) const USUAL_PATH: &'static str = ".claude/workflow.yaml";

    /// `None` if it is not valid. The run then reports its faults, and nothing else.
    pub(crate) fn of(context: &Context<'a>) -> Option<Self> {
        let path = Self::path(context);
        let finding = |(line, cause): Violation| Finding::new(FAULT.0, Location::new(path, line), cause);
        let root = context.manifest(|| read(context).map_err(|faults| faults.into_iter().map(finding).collect()))?;
        Some(Self { path, root })
    }

    /// As findings show it.
    pub(crate) fn path(context: &Context<'a>) -> &'a str {
        context.invocation.files_of(FILE).first().map_or(Self::USUAL_PATH, |given| &given.path)
    }

    pub(super) fn statuses(&self) -> impl Iterator<Item = Row<'a>> {
        self.root.select("statuses").into_iter().map(Row)
    }

    pub(super) fn gates(&self) -> impl Iterator<Item = Row<'a>> {
        GATE_LISTS.iter().flat_map(|list| self.root.select(list)).map(Row)
    }

    pub(super) fn markers(&self) -> impl Iterator<Item = Row<'a>> {
        let rows = self.root.get("markers").map(|list| list.get("names").unwrap_or(list));
        rows.into_iter().flat_map(Node::items).map(|row| Row(row))
    }

    pub(super) fn locate(&self, row: Row, key: &str) -> Location {
        Location::new(self.path, row.0.get(key).unwrap_or(row.0).line)
    }

    /// All that `workflow.yaml § KEY` may name.
    fn keys(&self) -> BTreeSet<String> {
        let whole = STANDING_KEYS.into_iter().chain(GATE_LISTS).chain(self.root.keys());
        let mut keys: BTreeSet<String> = whole.map(str::to_owned).collect();
        for (list, field) in CITED_LISTS {
            keys.insert(list.to_owned());
            let rows = self.root.select(&format!("{list}.{field}"));
            keys.extend(rows.iter().filter_map(|n| n.text()).map(|name| format!("{list}.{name}")));
        }
        keys.extend(self.statuses().map(|status| format!("statuses.{}", status.text("name"))));
        keys.extend(self.gates().map(|gate| format!("gates.{}", gate.text("name"))));
        keys.extend(self.markers().map(|marker| format!("markers.{}", marker.text("kind"))));
        keys
    }
}

fn read(context: &Context) -> Result<Arc<Node>, Vec<Violation>> {
    let file = match context.invocation.files_of(FILE).first() {
        Some(given) => given.file.clone(),
        None => context.tree.file(Workflow::USUAL_PATH).map_err(|error| error.to_string()),
    };
    let file = file.map_err(|cause| vec![(1, format!("cannot load the workflow: {cause}"))])?;
    let root = yaml::parse(file.text(), yaml::Tags::Standard)
        .map_err(|error| vec![(error.line, format!("cannot read this as YAML: {error}"))])?;
    let violations = schema::violations(&root);
    if violations.is_empty() { Ok(root) } else { Err(violations) }
}

impl WorkflowList {
    pub(crate) fn names(self, context: &Context) -> BTreeSet<String> {
        let Some(workflow) = Workflow::of(context) else { return BTreeSet::new() };
        match self {
            Self::Keys => workflow.keys(),
            Self::Statuses => workflow.statuses().map(|status| status.text("name").to_owned()).collect(),
            Self::Markers => workflow.markers().map(|marker| marker.text("kind").to_owned()).collect(),
        }
    }
}

impl<'a> Row<'a> {
    pub(super) fn text(self, key: &str) -> &'a str {
        self.0.get(key).and_then(Node::text).unwrap_or(match key {
            "name" | "kind" => self.0.text().unwrap_or_default(),
            "posted_by" | "when" => UNSET,
            _ => "",
        })
    }

    pub(super) fn id(self) -> i64 {
        self.0.get("id").and_then(integer).unwrap_or(0)
    }

    pub(super) fn is_user_gated(self) -> bool {
        self.0.get("user_gated").and_then(boolean) == Some(true)
    }
}

fn integer(node: &Node) -> Option<i64> {
    let text = node.text()?.trim().replace('_', "");
    let whole = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|b| b == b'0'));
    node.integer().or_else(|| whole.map_or(&*text, |(whole, _)| whole).parse().ok())
}

fn boolean(node: &Node) -> Option<bool> {
    match &*node.text()?.to_ascii_lowercase() {
        "true" | "yes" | "on" | "y" | "t" | "1" => Some(true),
        "false" | "no" | "off" | "n" | "f" | "0" => Some(false),
        _ => None,
    }
}
