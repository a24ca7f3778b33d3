//! `workflow-lint find`.

use std::collections::BTreeSet;
use std::process::ExitCode;

use rubric_core::{Error, Occurrence, Workspace, printable, printable_json};
use serde_json::{Value, json};

use super::output;
use crate::config::Catalog;

pub(super) fn find(workspace: &Workspace, catalog: Catalog, text: &str, as_json: bool) -> Result<ExitCode, Error> {
    if text.trim().is_empty() {
        return Err(Error::Usage("give `find` some text to look for".to_owned()));
    }
    let (found, unreadable) = rubric_core::find(&catalog.into_config(&[]), workspace.tree(), text);
    for finding in unreadable {
        let at = &finding.location;
        let warning = format!("WARN: {}:{}: {} [{}]", at.path, at.line, finding.message, finding.rule);
        output::say(&format!("{}\n", printable(&warning)));
    }
    if as_json {
        let places: Value = found.iter().map(to_json).collect();
        return output::print(&printable_json(&json!({ "version": 1, "places": places })));
    }
    let pinned = found.iter().filter(|place| !place.pins.is_empty()).count();
    let summary = match found.len() {
        0 => "No live text holds it. Only whole words match, a word with capitals matches only so, and comments and struck text do not count.".to_owned(),
        places => format!("{places} place(s), {pinned} under a pin"),
    };
    output::print(&format!("{}{summary}\n", found.iter().map(to_text).collect::<String>()))
}

fn to_text(place: &Occurrence) -> String {
    let times = if place.count > 1 { format!(" ({} times)", place.count) } else { String::new() };
    let listed = |ids: &BTreeSet<String>| ids.iter().cloned().collect::<Vec<_>>().join(", ");
    let own = if place.pins.is_empty() { "none".to_owned() } else { listed(&place.pins) };
    let pins = if place.other_pins.is_empty() {
        own
    } else {
        format!("{own} (on other text here: {})", listed(&place.other_pins))
    };
    let lines = [
        Some(format!("{}:{}: {}{times}", place.location.path, place.location.line, place.excerpt)),
        Some(format!("  place: {}", place.address)),
        place.section.as_ref().map(|section| format!("  twins: {section}")),
        Some(format!("  pins:  {pins}")),
    ];
    lines.iter().flatten().map(|line| format!("{}\n", printable(line))).collect::<String>() + "\n"
}

fn to_json(place: &Occurrence) -> Value {
    json!({
        "path": place.location.path,
        "line": place.location.line,
        "column": place.location.column,
        "place": place.address,
        "twins": place.section,
        "excerpt": place.excerpt,
        "count": place.count,
        "pins": place.pins,
        "other_pins": place.other_pins,
    })
}
