//! The same view for a program.

use std::collections::{BTreeMap, BTreeSet};

use rubric_core::{Pair, Passage, Section, Side};
use serde_json::{Value, json};

use super::{View, describe};

pub(super) fn of_pairs(view: &View<'_>, pairs: &[&Pair]) -> Value {
    let sections = pairs.iter().flat_map(|pair| pair.sections().iter().map(move |section| (*pair, section)));
    let sides = pairs.iter().flat_map(|pair| Side::BOTH.map(|side| pair.passage(side)));
    let sides: BTreeMap<_, _> = sides.map(|side| (side.address(), side)).collect();
    let parts = sides.into_values().flat_map(|side| view.unguarded(side));
    let unguarded: BTreeSet<_> = parts.map(|part| part.passage.address().to_owned()).collect();
    let mut report = of_sections(view, &sections.collect::<Vec<_>>());
    report["unguarded"] = json!(unguarded);
    report
}

pub(super) fn of_sections(view: &View<'_>, sections: &[(&Pair, &Section)]) -> Value {
    let half = |passage: &Passage| json!({ "path": passage.location().path, "line": passage.location().line, "text": passage.source() });
    let one = |(pair, section): &(&Pair, &Section)| {
        let (state, reason) = describe(section.state());
        json!({
            "twins": pair.name(),
            "mode": pair.mode().to_string(),
            "place": section.address(),
            "title": section.title(),
            "state": state,
            "reason": reason,
            "pins": view.pins_of(section),
            "primary": section.passage(Side::Primary).map(half),
            "twin": section.passage(Side::Twin).map(half),
        })
    };
    json!({ "version": 1, "sections": sections.iter().map(one).collect::<Vec<_>>(), "unguarded": [] })
}
