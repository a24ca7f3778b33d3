//! Writes `docs/reference.md` from `--help` and the config's schema. `UPDATE_DOCS=1` saves it.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{Repo, assert_fresh, finish};

const TOP: &str = "\
# Reference of flags and keys

This page is generated from the code; do not edit it. [Commands](commands.md), [Config](config.md) and
[Writing rules](writing-rules.md) explain how they work together.
";

/// The flags of a program, and then those that each of its commands adds.
fn flags(name: &str, program: &str) -> String {
    let help = |command: &[&str]| {
        let output = finish(Command::new(program).args(command).arg("-h").env("NO_COLOR", "1"));
        assert_eq!(output.code, 0, "{output}");
        output.stdout.replace(".exe", "")
    };
    let top = help(&[]);
    let flag_of = |line: &str| line.split_whitespace().next().map(str::to_owned);
    let is_shared = |line: &str| {
        ["-h,", "--root", "--config", "--format", "--pack"].iter().any(|flag| flag_of(line).as_deref() == Some(flag))
            && top.lines().any(|known| flag_of(known) == flag_of(line))
    };
    let mut page = format!("\n## {name}\n\n```text\n{top}```\n");
    let listed = top.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for command in listed.filter_map(flag_of).filter(|command| command != "help") {
        let text = help(&[&command]);
        let own: Vec<&str> = text.lines().filter(|line| !is_shared(line)).collect();
        let blocks = own.split(|line| line.is_empty()).filter(|block| !matches!(block, [only] if only.ends_with(':')));
        let text = blocks.map(|block| block.join("\n")).collect::<Vec<_>>().join("\n\n");
        page += &format!("\n### {name} {command}\n\n```text\n{text}\n```\n");
    }
    page
}

struct Schema(Value);

impl Schema {
    /// The schema, and all that it refers to, lists or offers as a choice.
    fn forms<'a>(&'a self, schema: &'a Value) -> Vec<&'a Value> {
        let referred = schema["$ref"].as_str().map(|link| self.0.pointer(&link[1..]).unwrap());
        let choices = ["anyOf", "oneOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten();
        let inner = referred.into_iter().chain(choices).chain(schema.get("items"));
        let mut forms = vec![schema];
        for form in inner.flat_map(|inner| self.forms(inner)) {
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        forms
    }

    /// A row for each key of a table, with those of its inner tables as `outer.inner`.
    fn rows<'a>(&'a self, table: &'a Value, prefix: &str, listed: &mut Vec<&'a Value>) -> String {
        let mut rows = String::new();
        for form in self.forms(table) {
            let Some(keys) = form["properties"].as_object().filter(|_| !listed.contains(&form)) else { continue };
            listed.push(form);
            for (key, schema) in keys {
                // A choice such as `{ file = "..." }` has the text for its one key.
                let meaning =
                    schema["description"].as_str().or(form["description"].as_str().filter(|_| keys.len() == 1));
                rows += &format!("| `{prefix}{key}` | {} |\n", self.meaning(schema, meaning));
                if !(prefix.is_empty() && ["twins", "pin", "rule", "settings"].contains(&key.as_str())) {
                    rows += &self.rows(schema, &format!("{prefix}{key}."), listed);
                }
            }
        }
        rows
    }

    /// What a key is for, its fixed values, and its default.
    fn meaning(&self, schema: &Value, description: Option<&str>) -> String {
        let mut parts = Vec::from_iter(description.map(str::to_owned));
        for form in self.forms(schema) {
            parts.extend(form["enum"].as_array().into_iter().flatten().map(|value| format!("`{value}`")));
            if let Some(value) = form.get("const") {
                parts.push(format!("`{value}`: {}", form["description"].as_str().unwrap_or_default()));
            }
        }
        let default = schema["default"].to_string();
        if !["null", "false", "0", "[]", "{}", "\"\""].contains(&default.as_str()) {
            parts.push(format!("The default is `{default}`."));
        }
        parts.join("<br>").replace('\n', " ").replace('|', "\\|")
    }
}

fn keys() -> String {
    let schema = Schema(serde_json::from_str(&Repo::new(&[]).run(&["schema"]).stdout).unwrap());
    let tables = [
        ("The top level", ""),
        ("Twins", "/properties/twins"),
        ("Pins", "/properties/pin"),
        ("Every rule", "/$defs/Rule"),
        ("A rule with `forbid`", "/$defs/Rule.forbid"),
        ("A rule with `reference`", "/$defs/Rule.reference"),
        ("A rule with `max`", "/$defs/Rule.max"),
        ("A rule with `regions`", "/$defs/Rule.regions"),
    ];
    let mut page = "\n## Config keys\n".to_owned();
    for (title, pointer) in tables {
        let rows = schema.rows(schema.0.pointer(pointer).unwrap(), "", &mut Vec::new());
        page += &format!("\n### {title}\n\n| Key | Meaning |\n|---|---|\n{rows}");
    }
    page
}

#[test]
fn the_page_is_fresh() {
    let sync = flags("rubric-sync", env!("CARGO_BIN_EXE_rubric-sync"));
    let lint = flags("workflow-lint", env!("CARGO_BIN_EXE_workflow-lint"));
    assert_fresh("docs/reference.md", &[TOP, &sync, &lint, &keys()].concat());
}

#[test]
fn a_key_that_serves_one_built_in_rule_is_allowed_and_not_suggested() {
    let schema: Value = serde_json::from_str(&Repo::new(&[]).run(&["schema"]).stdout).unwrap();
    let mut unlisted = BTreeSet::new();
    for (name, definition) in schema["$defs"].as_object().unwrap() {
        for table in definition["oneOf"].as_array().into_iter().flatten().chain([definition]) {
            for pattern in table["patternProperties"].as_object().into_iter().flat_map(|keys| keys.keys()) {
                let key = pattern.trim_matches(['^', '$']);
                assert!(table["properties"].get(key).is_none());
                unlisted.insert(format!("{name}: {key}"));
            }
        }
    }
    assert_eq!(unlisted.len(), 20, "{unlisted:#?}");
    assert!(unlisted.contains("Region: at-least") && unlisted.contains("Destination: text"));
}
