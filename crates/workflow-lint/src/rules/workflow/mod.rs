//! `.claude/workflow.yaml`: the statuses, gates and markers that prompts refer to.

mod schema;

use std::collections::BTreeSet;

use rubric_core::Location;

use crate::rule::Context;
use crate::rule::manifest::{Fault, Manifest};
use crate::syntax::yaml::{self, Node};

pub(crate) const MANIFEST: &Manifest = &Manifest {
    name: "workflow",
    path: ".claude/workflow.yaml",
    fault_id: "workflow-schema",
    fault_meaning: "`workflow.yaml` is missing, is not YAML, has a wrong shape, or uses a name that it does not define. No other check runs until it is valid.",
    parse: |text, path| Ok(Box::new(Workflow::parse(text, path)?)),
};

static EMPTY: Workflow = Workflow {
    path: String::new(),
    statuses: Vec::new(),
    gates: Vec::new(),
    markers: Vec::new(),
    keys: BTreeSet::new(),
};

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

pub(crate) struct Workflow {
    pub(crate) path: String,
    pub(crate) statuses: Vec<Status>,
    pub(crate) gates: Vec<Gate>,
    pub(crate) markers: Vec<Marker>,
    /// All that `workflow.yaml § KEY` may name.
    pub(crate) keys: BTreeSet<String>,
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

impl Workflow {
    /// The workflow of a run. It is empty unless the rule names [`MANIFEST`] as its manifest.
    pub(crate) fn of<'a>(context: &Context<'a>) -> &'a Self {
        context.manifests.get().unwrap_or(&EMPTY)
    }

    /// Gives the line and cause of each violation if the text is not a valid workflow.
    pub(crate) fn parse(text: &str, path: &str) -> Result<Self, Vec<Fault>> {
        let root = yaml::parse(text, yaml::Tags::Standard)
            .map_err(|error| vec![(error.line, format!("cannot read this as YAML: {error}"))])?;
        let violations = schema::violations(&root);
        if !violations.is_empty() {
            return Err(violations);
        }
        let marker_rows = root.get("markers").map(|list| list.get("names").unwrap_or(list));
        let mut workflow = Self {
            path: path.to_owned(),
            statuses: root.select("statuses").into_iter().map(Status::of).collect(),
            gates: GATE_LISTS.iter().flat_map(|list| root.select(list)).map(Gate::of).collect(),
            markers: marker_rows.iter().flat_map(|l| l.items()).map(|m| Marker::of(m)).collect(),
            keys: BTreeSet::new(),
        };
        workflow.keys = workflow.citable_keys(&root);
        Ok(workflow)
    }

    pub(crate) fn locate(&self, field: &Field) -> Location {
        Location::new(&self.path, field.line)
    }

    fn citable_keys(&self, root: &Node) -> BTreeSet<String> {
        let whole = STANDING_KEYS.into_iter().chain(GATE_LISTS).chain(root.keys());
        let mut keys: BTreeSet<String> = whole.map(str::to_owned).collect();
        for (list, field) in CITED_LISTS {
            keys.insert(list.to_owned());
            let rows = root.select(&format!("{list}.{field}"));
            keys.extend(rows.iter().filter_map(|n| n.text()).map(|name| format!("{list}.{name}")));
        }
        keys.extend(self.statuses.iter().map(|status| format!("statuses.{}", status.name)));
        keys.extend(self.gates.iter().map(|gate| format!("gates.{}", gate.name.text)));
        keys.extend(self.markers.iter().map(|marker| format!("markers.{}", marker.kind.text)));
        keys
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
