//! What the checks say about themselves: `rules`, `explain` and the config's schema.

mod explain;
mod schema;

use std::collections::BTreeSet;

use rubric_core::{Error, Level, printable};
use serde::Serialize;

pub(crate) use self::explain::{explain, page};
pub(crate) use self::schema::schema;
use crate::config::{Catalog, PinEntry, TWINS};
use crate::syntax::text::excerpt;

/// One pin or rule, with all the entries that share its id.
#[derive(Serialize)]
struct Summary<'a> {
    id: &'a str,
    kind: &'static str,
    /// `None` if it comes from the tree.
    pack: Option<&'static str>,
    level: &'static str,
    /// Whether a run with no `--check` flag includes it.
    default: bool,
    why: String,
}

/// The tree's own checks, and then each pack's, by id.
fn summaries(catalog: &Catalog) -> Result<Vec<Summary<'_>>, Error> {
    let level = |id, own| match catalog.config.level(id, own) {
        Some(Level::Error) => "error",
        Some(Level::Warning) => "warning",
        None => "off",
    };
    let mut all = Vec::new();
    for pin in catalog.config.pins() {
        let Some(PinEntry { pack, is_default, .. }) = catalog.pins.get(pin.id()) else { continue };
        let (id, level, why) = (pin.id(), level(pin.id(), pin.level()), pin.why().to_owned());
        all.push(Summary { id, kind: "pin", pack: *pack, level, default: *is_default, why });
    }
    for entry in &catalog.rules {
        let (id, check) = (entry.id(), entry.build()?);
        let level = level(id, check.level);
        all.push(Summary { id, kind: "rule", pack: entry.pack, level, default: entry.is_default(), why: check.why });
    }
    let mut seen = BTreeSet::new();
    all.retain(|summary| seen.insert(summary.id));
    all.sort_by_key(|summary| (summary.pack, summary.id));
    Ok(all)
}

pub(crate) fn list(catalog: &Catalog, as_json: bool) -> Result<String, Error> {
    let all = summaries(catalog)?;
    if as_json {
        return Ok(rubric_core::printable_json(
            &serde_json::json!({ "version": 1, "checks": all, "bundles": catalog.bundles }),
        ));
    }
    let width = all.iter().map(|summary| summary.id.chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for group in all.chunk_by(|a, b| a.pack == b.pack) {
        lines.push(group[0].pack.map_or("This tree's own".to_owned(), |pack| format!("The pack {pack}")));
        for Summary { id, kind, level, default, why, .. } in group {
            let mark = if *default && *level != "off" { '*' } else { ' ' };
            lines.push(format!("{mark} {id:width$}  {kind:4}  {level:7}  {}", excerpt(why, 60)));
        }
        lines.push(String::new());
    }
    let twins: Vec<&str> = catalog.config.twins().iter().map(|entry| entry.name()).collect();
    lines.push("Bundles".to_owned());
    lines.extend((!twins.is_empty()).then(|| format!("* {TWINS:width$}  {}", twins.join(", "))));
    lines.extend(catalog.bundles.iter().map(|(id, members)| format!("  {id:width$}  {}", members.join(", "))));
    lines.push(String::new());
    lines.push("* runs by default here. `--check-ID` runs one, and `workflow-lint explain ID` says more.".to_owned());
    Ok(inert(&lines.join("\n")))
}

/// A config's text is shown line by line, with no control character left in it.
fn inert(text: &str) -> String {
    text.lines().map(|line| format!("{}\n", printable(line))).collect()
}
