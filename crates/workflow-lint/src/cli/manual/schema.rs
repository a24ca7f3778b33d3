//! The JSON Schema of the config: the library's keys, and those that the linter adds.

use rubric_core::{Config, Error};
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::config::{Catalog, Common};
use crate::rule::builtin::Builtin;
use crate::rule::keys::UNLISTED;
use crate::rules::{DATA_KINDS, coded_rules};

const COMMON: &str = "Rule";

pub(crate) fn schema() -> Result<Value, Error> {
    let mut generator = SchemaGenerator::default();
    let mut definitions = Map::new();
    definitions.insert(COMMON.to_owned(), all_optional(Common::json_schema(&mut generator).to_value()));
    for kind in DATA_KINDS.iter().chain(coded_rules()) {
        definitions.insert(definition_name(kind), all_optional((kind.schema)(&mut generator).to_value()));
    }
    definitions.extend(generator.take_definitions(true));

    let by_key = DATA_KINDS.iter().map(selected_by_key);
    let by_id = coded_rules().map(|kind| json!({ "$ref": link(kind), "properties": { "id": { "const": kind.name } } }));
    let mut settings = Map::new();
    for entry in &Catalog::built_in()?.rules {
        let slots: Map<String, Value> = entry.keys.slot_keys().map(|key| (key.name.clone(), texts())).collect();
        settings.insert(
            entry.full_id.clone(),
            json!({
                "allOf": [{ "$ref": format!("#/$defs/{COMMON}") }, { "$ref": link(entry.kind()?) }],
                "properties": slots,
                "patternProperties": { "^extend-": { "type": ["array", "object"] } },
                "unevaluatedProperties": false,
            }),
        );
    }

    let mut schema = Config::json_schema();
    schema["properties"]["rule"] = json!({
        "description": "A forbidden pattern, a reference that must resolve, regions that must keep their phrases, or a size budget.",
        "type": "array",
        "items": {
            "$ref": format!("#/$defs/{COMMON}"),
            "required": ["id", "why"],
            "anyOf": by_key.chain(by_id).collect::<Value>(),
            // A rule whose patterns have a slot has a key for it too.
            "if": { "anyOf": [has_slot("forbid"), has_slot("reference")] },
            "then": { "additionalProperties": true },
            "unevaluatedProperties": false,
        },
    });
    schema["properties"]["settings"] = json!({
        "description": "Keys that replace those of a rule, by its id. `extend-KEY` adds to a list or table.",
        "type": "object",
        "properties": settings,
        "additionalProperties": { "type": "object" },
    });
    schema["properties"]["bundles"] = json!({
        "description": "Checks that one `--check-<id>` runs together.",
        "type": "object",
        "additionalProperties": { "type": "array", "items": { "type": "string" }, "minItems": 1 },
    });
    for (name, mut definition) in definitions {
        hide_unlisted_keys(&mut definition);
        schema["$defs"][name] = definition;
    }
    Ok(schema)
}

/// An editor suggests the keys under `properties`, and only accepts those under `patternProperties`.
fn hide_unlisted_keys(table: &mut Value) {
    let Some(keywords) = table.as_object_mut() else { return };
    keywords.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten().for_each(hide_unlisted_keys);
    // A choice such as `{ text = "..." }` has the mark for its one key.
    let is_choice_unlisted = keywords.shift_remove(UNLISTED).is_some();
    let Some(Value::Object(keys)) = keywords.get_mut("properties") else { return };
    let mut hidden = Map::new();
    keys.retain(|name, key| {
        let is_unlisted = is_choice_unlisted || key.as_object_mut().and_then(|it| it.shift_remove(UNLISTED)).is_some();
        if is_unlisted {
            hidden.insert(format!("^{name}$"), key.take());
        }
        !is_unlisted
    });
    if !hidden.is_empty() {
        keywords.insert("patternProperties".to_owned(), hidden.into());
    }
}

fn selected_by_key(kind: &Builtin) -> Value {
    let required = if kind.needs_files { json!([kind.name, "in"]) } else { json!([kind.name]) };
    json!({ "$ref": link(kind), "required": required })
}

fn texts() -> Value {
    json!({ "type": ["string", "array"], "items": { "type": "string" } })
}

fn has_slot(key: &str) -> Value {
    let text = json!({ "pattern": "\\{\\{[a-z-]+\\}\\}" });
    json!({ "required": [key], "properties": { key: { "allOf": [text, { "contains": text }] } } })
}

/// A `[settings]` table gives only the keys that it changes, and shares them with the common ones.
fn all_optional(mut schema: Value) -> Value {
    if let Some(keywords) = schema.as_object_mut() {
        keywords.retain(|keyword, _| keyword != "required" && keyword != "additionalProperties");
    }
    schema
}

fn definition_name(kind: &Builtin) -> String {
    format!("{COMMON}.{}", kind.name.replace('/', "."))
}

fn link(kind: &Builtin) -> String {
    format!("#/$defs/{}", definition_name(kind))
}
