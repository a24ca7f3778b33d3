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

pub(crate) struct Status {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) user_gated: bool,
}

pub(crate) struct Gate {
    pub(crate) id: i64,
    pub(crate) name: Field,
}

pub(crate) struct Marker {
    pub(crate) kind: Field,
    pub(crate) posted_by: Field,
    pub(crate) when: Field,
    pub(crate) fields: Field,
}

pub(crate) struct Field {
    pub(crate) text: String,
    line: usize,
}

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

    pub(super) fn statuses(&self) -> Vec<Status> {
        self.root.select("statuses").into_iter().map(Status::of).collect()
    }

    pub(super) fn gates(&self) -> Vec<Gate> {
        GATE_LISTS.iter().flat_map(|list| self.root.select(list)).map(Gate::of).collect()
    }

    pub(super) fn markers(&self) -> Vec<Marker> {
        let rows = self.root.get("markers").map(|list| list.get("names").unwrap_or(list));
        rows.iter().flat_map(|list| list.items()).map(|row| Marker::of(row)).collect()
    }

    pub(super) fn locate(&self, field: &Field) -> Location {
        Location::new(self.path, field.line)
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
        keys.extend(self.statuses().iter().map(|status| format!("statuses.{}", status.name)));
        keys.extend(self.gates().iter().map(|gate| format!("gates.{}", gate.name.text)));
        keys.extend(self.markers().iter().map(|marker| format!("markers.{}", marker.kind.text)));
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
            Self::Statuses => workflow.statuses().into_iter().map(|status| status.name).collect(),
            Self::Markers => workflow.markers().into_iter().map(|marker| marker.kind.text).collect(),
        }
    }
}

impl Status {
    fn of(row: &Node) -> Self {
        Self {
            name: Field::of(row, "name", row.text().unwrap_or_default()).text,
            description: Field::of(row, "description", "").text,
            user_gated: row.get("user_gated").and_then(boolean).unwrap_or(false),
        }
    }
}

impl Gate {
    fn of(row: &Node) -> Self {
        Self { id: row.get("id").and_then(integer).unwrap_or(0), name: Field::of(row, "name", "") }
    }
}

impl Marker {
    fn of(row: &Node) -> Self {
        Self {
            kind: Field::of(row, "kind", row.text().unwrap_or_default()),
            posted_by: Field::of(row, "posted_by", UNSET),
            when: Field::of(row, "when", UNSET),
            fields: Field::of(row, "fields", ""),
        }
    }

    pub(crate) fn named_fields(&self) -> [(&'static str, &Field); 4] {
        [("kind", &self.kind), ("posted_by", &self.posted_by), ("when", &self.when), ("fields", &self.fields)]
    }
}

impl Field {
    fn of(row: &Node, key: &str, default: &str) -> Self {
        let value = row.get(key);
        let text = value.and_then(Node::text).unwrap_or(default).to_owned();
        Self { text, line: value.unwrap_or(row).line }
    }
}

fn status_names(root: &Node) -> Vec<&Node> {
    root.select("statuses").into_iter().map(|row| row.get("name").unwrap_or(row)).collect()
}

fn marker_kinds(root: &Node) -> Vec<&Node> {
    [root.select("markers.kind"), root.select("markers.names")].concat()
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
