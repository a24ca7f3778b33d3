//! One check, or all of them, as Markdown that also reads well in a terminal.

use std::collections::BTreeMap;

use rubric_core::Error;
use schemars::SchemaGenerator;
use toml::Value;

use super::{Summary, inert, summaries};
use crate::config::{Catalog, Example, RuleEntry, TWINS, other_findings};
use crate::syntax::text::{squeeze, suggestion};

const PAGE_TOP: &str = "\
# Rule reference

Written by `workflow-lint explain --all`; do not edit. `--check-ID` runs one check. To change a rule's settings, set the
same keys under `[settings.ID]`: see [Writing rules](writing-rules.md).
";

/// Keys that the text above the settings already gives.
const SAID_ABOVE: [&str; 5] = ["id", "why", "level", "default", "example"];
const LINE_WIDTH: usize = 100;

pub(crate) fn explain(catalog: &Catalog, id: &str) -> Result<String, Error> {
    let text = if let Some(summary) = summaries(catalog)?.iter().find(|summary| summary.id == id) {
        section(summary, catalog, "#")?
    } else if let Some(members) = catalog.bundles.get(id) {
        format!("# {id}\n\nA bundle of {}.\n", quoted(members))
    } else if let Some((_, meaning)) = other_findings::all().find(|(known, _)| *known == id) {
        format!("# {id}\n\n{meaning}\n")
    } else if id == TWINS {
        format!("# {id}\n\nEvery `[[twins]]` entry of the config. `rubric-sync show` lists their sections.\n")
    } else {
        let hint = suggestion(id, catalog.known_ids());
        return Err(Error::Usage(format!("there is no check `{id}`{hint}; `workflow-lint rules` lists them")));
    };
    Ok(inert(&text))
}

pub(crate) fn page(catalog: &Catalog) -> Result<String, Error> {
    let mut text = PAGE_TOP.to_owned();
    for group in summaries(catalog)?.chunk_by(|a, b| a.pack == b.pack) {
        text += &format!("\n## The pack `{}`\n", group[0].pack.unwrap_or_default());
        for summary in group {
            text += &format!("\n{}", section(summary, catalog, "###")?);
        }
    }
    text += "\n## Other findings\n\nThese come from twins, pins and the run itself. `levels` applies to them too.\n\n";
    text.extend(other_findings::all().map(|(id, meaning)| format!("- `{id}`: {meaning}\n")));
    Ok(inert(&text))
}

fn section(summary: &Summary, catalog: &Catalog, marks: &str) -> Result<String, Error> {
    let Summary { id, kind, pack, level, why, .. } = summary;
    let entries: Vec<&RuleEntry> = catalog.rules.iter().filter(|rule| rule.id() == *id).collect();
    let origin = pack.map(|pack| format!(" of the pack `{pack}`")).unwrap_or_default();
    let mut facts = format!("A {kind}{origin}, at the level `{level}`.");
    if entries.iter().any(|entry| entry.keys.get("default").is_some() && !entry.is_default()) {
        facts += " It runs only when asked for.";
    }
    if let Some(members) = catalog.bundles.get(*id) {
        facts += &format!(" `--check-{id}` runs {}.", quoted(members));
    }
    let mut blocks = vec![format!("{marks} {id}"), why.clone(), facts];
    let pins = catalog.config.pins().iter().filter(|pin| pin.id() == *id);
    let assertions = pins.map(|pin| {
        let places: Vec<String> = pin.places().map(ToString::to_string).collect();
        format!("- {}: {}", quoted(&places), pin.assertions().join("; "))
    });
    blocks.push(assertions.collect::<Vec<_>>().join("\n"));
    let mut example = catalog.pins.get(*id).and_then(|pin| pin.example.clone());
    for entry in entries {
        blocks.push(settings(entry)?);
        example = example.or(entry.build()?.example);
    }
    blocks.extend(example.iter().flat_map(example_blocks));
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n\n") + "\n")
}

/// The rule's keys as they would be written to set them, each under what it means.
fn settings(entry: &RuleEntry) -> Result<String, Error> {
    let schema = (entry.kind()?.schema)(&mut SchemaGenerator::default()).to_value();
    let mut lines = Vec::new();
    for key in entry.keys.list.iter().filter(|key| !SAID_ABOVE.contains(&&*key.name)) {
        let meaning = schema["properties"][&key.name]["description"].as_str().filter(|_| !entry.is_data());
        lines.extend(meaning.map(|meaning| format!("# {}", squeeze(meaning))));
        lines.push(assignment(&key.name, &key.value));
    }
    if lines.is_empty() {
        return Ok(String::new());
    }
    Ok(fenced("toml", &format!("[settings.{}]\n{}", toml_key(&entry.full_id), lines.join("\n"))))
}

fn assignment(name: &str, value: &Value) -> String {
    let line = format!("{name} = {value}");
    match value {
        Value::Array(items) if line.len() > LINE_WIDTH => {
            let mut rows: Vec<String> = Vec::new();
            for item in items.iter().map(|item| format!(" {item},")) {
                match rows.last_mut().filter(|row| row.len() + item.len() <= LINE_WIDTH) {
                    Some(row) => row.push_str(&item),
                    None => rows.push(format!(" {item}")),
                }
            }
            format!("{name} = [\n{}\n]", rows.join("\n"))
        }
        Value::Table(table) if line.len() > LINE_WIDTH => {
            let entry = |(key, value): (&String, _)| assignment(&format!("{name}.{}", toml_key(key)), value);
            table.iter().map(entry).collect::<Vec<_>>().join("\n")
        }
        _ => line,
    }
}

fn toml_key(key: &str) -> String {
    let is_bare = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { key.to_owned() } else { Value::from(key).to_string() }
}

fn example_blocks(example: &Example) -> Vec<String> {
    let files = |lead: &str, files: &BTreeMap<String, String>| -> Vec<String> {
        files.iter().map(|(path, text)| format!("{lead} `{path}`:\n\n{}", fenced("", text))).collect()
    };
    let settings: Vec<String> = example.settings.iter().map(|(name, value)| assignment(name, value)).collect();
    let mut blocks = Vec::new();
    if !settings.is_empty() {
        blocks.push(format!("Given the settings:\n\n{}", fenced("toml", &settings.join("\n"))));
    }
    blocks.extend(files("Given", &example.files));
    blocks.extend(files("It fails with", &example.fail));
    blocks.extend(files("It passes with", &example.pass));
    blocks
}

fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_run_of_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn longest_run_of_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn quoted(names: &[String]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
