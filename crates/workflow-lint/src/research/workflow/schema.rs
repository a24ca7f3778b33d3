//! The shape of `workflow.yaml`, and the names in it that must resolve.

use std::collections::HashSet;
use std::fmt;

use self::Shape::{Bool, Either, Integer, List, NonEmpty, Nullable, Record, Text};
use super::{UNSET, boolean, integer};
use crate::syntax::yaml::{Node, Scalar, Value};

/// What is wrong, and on which line.
pub(super) type Violation = (usize, String);

/// Each wrong shape, or else the first name that does not resolve or is repeated.
pub(super) fn violations(root: &Node) -> Vec<Violation> {
    let mut found = Vec::new();
    check_shape(root, &WORKFLOW, format_args!(""), &mut found);
    if found.is_empty() {
        found.extend(check_names(root).err());
    }
    found
}

enum Shape {
    Text,
    Bool,
    /// From the least to the greatest.
    Integer(i64, i64),
    List(&'static Shape),
    NonEmpty(&'static Shape),
    Nullable(&'static Shape),
    /// A key that ends in `?` may be left out.
    Record(&'static [(&'static str, Shape)]),
    /// The first shape for a map, and the second for anything else.
    Either(&'static Shape, &'static Shape),
}

const ANY_INTEGER: Shape = Integer(i64::MIN, i64::MAX);

const WORKFLOW: Shape = Record(&[
    ("version", Integer(1, 1)),
    ("issue_types?", List(&Text)),
    ("columns?", List(&Record(&[("name", Text), ("color", Text), ("description", Text)]))),
    ("statuses?", List(&Either(&STATUS, &Text))),
    ("priority_labels?", List(&Record(&[("name", Text), ("column", Text), ("description", Text)]))),
    ("gates?", Nullable(&Record(&[("inline", GATES), ("park_and_wait", GATES), ("conditional", GATES)]))),
    ("halt_criteria?", List(&Record(&[("id", ANY_INTEGER), ("name", Text), ("description", Text)]))),
    ("subagent_halt_conditions?", List(&Record(&[("subagent", Text), ("verdict", Text), ("action", Text)]))),
    ("ensemble_review?", Nullable(&ENSEMBLE_REVIEW)),
    ("markers?", Either(&Record(&[("names?", List(&Text))]), &List(&MARKER))),
    ("steps?", List(&STEP)),
]);

const STATUS: Shape =
    Record(&[("name", Text), ("column", Text), ("description", Text), ("next_action", Text), ("user_gated", Bool)]);

const GATES: Shape = List(&Record(&[
    ("id", ANY_INTEGER),
    ("name", Text),
    ("reason", Text),
    ("step?", Nullable(&Text)),
    ("status?", Nullable(&Text)),
    ("label?", Nullable(&Text)),
    ("condition?", Nullable(&Text)),
]));

const ENSEMBLE_REVIEW: Shape = Record(&[
    ("doubled_steps", NonEmpty(&DOUBLED_STEP)),
    ("not_doubled", NonEmpty(&Text)),
    ("round_cap_per_reviewer", Integer(1, i64::MAX)),
    ("reconcile_invocations_count_toward_cap", Bool),
    ("union_rule", Text),
    ("agree_rule", Text),
    ("reconciler_authority", Text),
]);

const DOUBLED_STEP: Shape = Record(&[
    ("role", Text),
    ("step", Text),
    ("claude_agent", Text),
    ("codex_agent", Text),
    ("codex_model", Text),
    ("codex_runtime", Text),
    ("verdict_field", Text),
    ("pass_values", NonEmpty(&Text)),
    ("fail_values", NonEmpty(&Text)),
    ("reconcile_marker", Text),
    ("reconcile_mode", Text),
    ("lenses?", Nullable(&List(&Text))),
    ("notes?", Nullable(&Text)),
]);

const MARKER: Shape = Record(&[("kind", Text), ("posted_by", Text), ("when", Text), ("fields", Text)]);

const STEP: Shape = Record(&[
    ("id", Text),
    ("name", Text),
    ("entry_status_label", NonEmpty(&Text)),
    ("entry_condition", Text),
    ("next_expected_step", Text),
    ("posts_marker?", Nullable(&Text)),
]);

/// `path` is the way to the value, such as `gates.inline[2].id`. It is spelt out only for a violation.
fn check_shape(node: &Node, shape: &Shape, path: fmt::Arguments, found: &mut Vec<Violation>) {
    let subject = || path.to_string().strip_prefix('.').map_or("the file".to_owned(), |path| format!("`{path}`"));
    let expected = match (shape, &node.value) {
        (Text, Value::Scalar(_, Scalar::Text)) => return,
        (Nullable(_), Value::Scalar(_, Scalar::Null)) => return,
        (Bool, _) if boolean(node).is_some() => return,
        (Integer(min, max), _) if integer(node).is_some_and(|n| (*min..=*max).contains(&n)) => {
            return;
        }
        (Either(shape, _), Value::Map(_)) | (Either(_, shape) | Nullable(shape), _) => {
            return check_shape(node, shape, path, found);
        }
        (NonEmpty(_), _) if node.items().is_empty() => "a list of at least one item".to_owned(),
        (List(shape) | NonEmpty(shape), Value::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                check_shape(item, shape, format_args!("{path}[{index}]"), found);
            }
            return;
        }
        (Record(fields), Value::Map(_)) => {
            for (field, shape) in *fields {
                let key = field.trim_end_matches('?');
                match node.get(key) {
                    Some(value) => check_shape(value, shape, format_args!("{path}.{key}"), found),
                    None if field.ends_with('?') => {}
                    None => found.push((node.line, format!("{} lacks `{key}`", subject()))),
                }
            }
            return;
        }
        (Text, _) if node.text().is_some() => "text: put it in quotes".to_owned(),
        (Text, _) => "text".to_owned(),
        (Bool, _) => "true or false".to_owned(),
        (Integer(min, max), _) if min == max => min.to_string(),
        (Integer(i64::MIN, _), _) => "an integer".to_owned(),
        (Integer(min, _), _) => format!("an integer of at least {min}"),
        (List(_) | NonEmpty(_), _) => "a list".to_owned(),
        (Record(_), _) => "a mapping".to_owned(),
    };
    found.push((node.line, format!("{} must be {expected}", subject())));
}

fn check_names(root: &Node) -> Result<(), Violation> {
    let columns = root.select("columns.name");
    let statuses: Vec<_> = root.select("statuses").into_iter().map(|row| row.get("name").unwrap_or(row)).collect();
    let markers = [root.select("markers.kind"), root.select("markers.names")].concat();
    let steps = root.select("steps.id");

    let entry_labels = root.select("steps.entry_status_label");
    let is_any = |label: &&&Node| label.text().is_some_and(|text| text.eq_ignore_ascii_case("any"));
    if let Some(label) = entry_labels.iter().find(is_any) {
        return Err((label.line, "`entry_status_label` must list statuses, not `any`".to_owned()));
    }
    if !columns.is_empty() {
        let used = [root.select("statuses.column"), root.select("priority_labels.column")].concat();
        resolve(&used, &columns, &[UNSET], "a name in `columns`")?;
    }
    resolve(&entry_labels, &statuses, &[], "a name in `statuses`")?;
    resolve(&root.select("steps.next_expected_step"), &steps, &["terminal"], "an id in `steps`")?;
    resolve(&root.select("steps.posts_marker"), &markers, &[], "a kind in `markers`")?;
    for step in root.select("ensemble_review.doubled_steps") {
        let mode = step.select("reconcile_mode");
        if mode.iter().any(|mode| mode.text() == Some("marker")) {
            resolve(&step.select("reconcile_marker"), &markers, &[], "a kind in `markers`")?;
        }
        resolve(&mode, &[], &["marker", "in-context"], "`marker` or `in-context`")?;
    }
    let priorities = root.select("priority_labels.name");
    for (list, names) in [
        ("columns", columns),
        ("statuses", statuses),
        ("priority_labels", priorities),
        ("markers", markers),
        ("steps", steps),
    ] {
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|name| !seen.insert(name.text())) {
            let text = name.text().unwrap_or_default();
            return Err((name.line, format!("`{text}` is in `{list}` twice")));
        }
    }
    Ok(())
}

fn resolve(used: &[&Node], defined: &[&Node], also: &[&str], what: &str) -> Result<(), Violation> {
    let known: HashSet<&str> = defined.iter().filter_map(|node| node.text()).chain(also.iter().copied()).collect();
    for node in used {
        if let Some(name) = node.text().filter(|name| !known.contains(name)) {
            let hint = crate::syntax::text::suggestion(name, known);
            return Err((node.line, format!("`{name}` is not {what}{hint}")));
        }
    }
    Ok(())
}
