//! The `json` format, version 1.

use serde_json::{Value, json};

use super::{Report, is_unprintable};
use crate::finding::Related;
use crate::sides::Side;

pub(super) fn render(report: &Report) -> String {
    let related = |related: &Related| json!({ "path": related.location.path, "line": related.location.line, "message": related.message });
    let findings = report.findings.iter().map(|finding| {
        let mut object = json!({
            "rule": finding.rule,
            "level": finding.level,
            "path": finding.location.path,
            "line": finding.location.line,
            "column": finding.location.column,
            "place": finding.place,
            "message": finding.message,
            "help": finding.help,
            "related": finding.related.iter().map(related).collect::<Value>(),
        });
        if !finding.notes.is_empty() {
            object["notes"] = json!(finding.notes);
        }
        for side in Side::BOTH {
            if let Some(change) = finding.change(side) {
                object["change"][side.name()] = json!({ "old": change.old, "new": change.new });
            }
        }
        object
    });
    let mut object = json!({ "version": 1, "findings": findings.collect::<Value>() });
    if let Some(checked) = report.checked {
        object["checked"] = json!(checked);
    }
    printable_json(&object)
}

/// A value as indented JSON, with even the controls escaped that JSON allows and a terminal would obey.
pub fn printable_json(value: &Value) -> String {
    let mut text = String::new();
    for c in format!("{value:#}\n").chars() {
        if c != '\n' && is_unprintable(c) {
            text.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            text.push(c);
        }
    }
    text
}
