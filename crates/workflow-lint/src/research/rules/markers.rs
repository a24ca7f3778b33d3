//! Rules on the markers and gates of `workflow.yaml` itself.

use std::collections::{BTreeMap, HashMap};

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::workflow::{MARKER_FIELDS, Workflow};
use crate::rule::{Checked, Context, Findings, Rule};
use crate::syntax::text::{holds, squeeze};

#[derive(Deserialize, JsonSchema)]
pub(super) struct GateIds {}

impl Rule for GateIds {
    fn reads(&self) -> Vec<String> {
        vec![Workflow::USUAL_PATH.to_owned()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(workflow) = Workflow::of(context) else { return Ok(()) };
        let mut first_with_id = HashMap::new();
        for gate in workflow.gates() {
            let (id, name) = (gate.id(), gate.text("name"));
            let Some(&first) = first_with_id.get(&id) else {
                first_with_id.insert(id, gate);
                continue;
            };
            let message =
                format!("duplicate gate id {id}: `{}` has it already, so give `{name}` a new one", first.text("name"));
            out.add(workflow.locate(gate, "name"), message)
                .related(workflow.locate(first, "name"), "the first gate with this id")
                .subject(format!("{id} {name}"));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum FieldName {
    // In the order of `MARKER_FIELDS`.
    Kind,
    PostedBy,
    When,
    Fields,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MarkerFields {
    /// Text that a marker, if it is declared, must hold in one of its fields.
    required: Vec<RequiredText>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RequiredText {
    kind: String,
    field: FieldName,
    text: String,
}

impl Rule for MarkerFields {
    fn reads(&self) -> Vec<String> {
        vec![Workflow::USUAL_PATH.to_owned()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(workflow) = Workflow::of(context) else { return Ok(()) };
        for RequiredText { kind, field, text } in &self.required {
            let name = MARKER_FIELDS[*field as usize];
            if let Some(marker) = workflow.markers().find(|marker| marker.text("kind") == kind)
                && !marker.text(name).contains(text)
            {
                let message = format!("`{name}` of the marker `{kind}` lacks `{text}`: add it");
                out.add(workflow.locate(marker, name), message).subject(format!("{kind} {name} {text}"));
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ScalarIntegrity {
    /// For each marker kind, the fields that may look cut.
    allow: BTreeMap<String, Vec<FieldName>>,
}

impl Rule for ScalarIntegrity {
    fn reads(&self) -> Vec<String> {
        vec![Workflow::USUAL_PATH.to_owned()]
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(workflow) = Workflow::of(context) else { return Ok(()) };
        for marker in workflow.markers() {
            let kind = marker.text("kind");
            let allowed = self.allow.get(kind).map_or(&[][..], Vec::as_slice);
            for (index, name) in MARKER_FIELDS.into_iter().enumerate() {
                let text = marker.text(name).trim_end();
                let looks_cut = text.ends_with([',', '(']) || text.matches('(').count() != text.matches(')').count();
                if looks_cut && !allowed.iter().any(|&field| field as usize == index) {
                    let start = text.char_indices().nth_back(59).map_or(0, |(at, _)| at);
                    let message = format!(
                        "`{name}` of the marker `{kind}` looks cut short at \"{}\": quote the \
                         value, since YAML reads ` #` as a comment, or balance its parentheses",
                        squeeze(&text[start..])
                    );
                    out.add(workflow.locate(marker, name), message).subject(format!("{kind} {name}"));
                }
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct PollerConsumers {
    /// Each name that `posted_by` may give a poller, with the glob of its source file.
    pollers: BTreeMap<String, String>,
    /// Marker kinds that are not checked.
    allow: Vec<String>,
}

impl Rule for PollerConsumers {
    fn reads(&self) -> Vec<String> {
        self.pollers.values().cloned().chain([Workflow::USUAL_PATH.to_owned()]).collect()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let Some(workflow) = Workflow::of(context) else { return Ok(()) };
        let consumers = context.paths();
        for marker in workflow.markers() {
            let kind = marker.text("kind");
            let posted_by = marker.text("posted_by").to_lowercase();
            let pollers: Vec<_> = self.pollers.iter().filter(|(n, _)| posted_by.contains(&n.to_lowercase())).collect();
            if pollers.is_empty() || self.allow.iter().any(|allowed| allowed == kind) {
                continue;
            }
            let is_named_in = |paths: &[String], out: &mut Findings| {
                paths.iter().any(|p| context.read(p, out).is_some_and(|f| holds(f.text(), kind)))
            };
            let location = workflow.locate(marker, "kind");
            if !is_named_in(&consumers, out) {
                let message = format!(
                    "a poller posts `{kind}`, but no skill or poller script names it: say in a \
                     skill what to do about it, or remove the marker"
                );
                out.add(location.clone(), message).subject(kind);
            }
            for (name, glob) in pollers {
                let sources = context.glob(glob);
                if !is_named_in(&sources, out) {
                    let path = sources.first().unwrap_or(glob);
                    let message = format!(
                        "`posted_by` says that {name} posts `{kind}`, but {path} {}: post it \
                         there, or correct `posted_by`",
                        if sources.is_empty() { "does not exist" } else { "never names it" }
                    );
                    out.add(location.clone(), message)
                        .related(Location::new(path, 1), "the poller")
                        .subject(format!("{kind} {name}"));
                }
            }
        }
        Ok(())
    }
}
