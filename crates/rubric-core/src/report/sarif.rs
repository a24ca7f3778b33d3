//! The `sarif` format, as GitHub code scanning reads it.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::{Report, json::printable_json, sentence};
use crate::finding::{Finding, Location};
use crate::rules::CORE_RULES;
use crate::tree::Tree;
use crate::wording::clip;

const MAX_DESCRIPTION_CHARS: usize = 1000;

pub(super) fn render(report: &Report, tree: &Tree) -> String {
    let ids: BTreeSet<&str> = report.findings.iter().map(|finding| finding.rule.as_str()).collect();
    let mut seen: HashMap<u64, usize> = HashMap::new();
    let results = report.findings.iter().map(|finding| {
        let identity = [&finding.rule, &finding.location.path, line_text(&finding.location, tree).trim()].join("\n");
        let hash = xxhash_rust::xxh3::xxh3_64(identity.as_bytes());
        let occurrence = seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        result(finding, format!("{hash:016x}:{occurrence}"), tree)
    });
    printable_json(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": report.tool,
                "version": env!("CARGO_PKG_VERSION"),
                "rules": ids.iter().map(|id| rule(id, report)).collect::<Value>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Value>(),
        }],
    }))
}

fn rule(id: &str, report: &Report) -> Value {
    let built_in = || CORE_RULES.iter().find(|(known, _)| *known == id).map(|(_, reason)| *reason);
    let given = report.reasons.get(id).map(|reason| reason.trim()).filter(|reason| !reason.is_empty());
    let reason = given.or_else(built_in).unwrap_or(id);
    let first_sentence = reason.split_inclusive(". ").next().unwrap_or(reason).trim();
    json!({
        "id": id,
        "shortDescription": { "text": clip(first_sentence, MAX_DESCRIPTION_CHARS) },
        "fullDescription": { "text": clip(reason, MAX_DESCRIPTION_CHARS) },
        "help": { "text": format!("{reason} Run `workflow-lint explain {id}` for more.") },
    })
}

fn result(finding: &Finding, fingerprint: String, tree: &Tree) -> Value {
    let mut text = plain(&sentence(finding));
    let mut related = Vec::new();
    for (other, id) in finding.related.iter().zip(1..) {
        // GitHub shows a related location only if the message links to it.
        text.push_str(&format!(" See [{}]({id}).", plain(&other.location.path)));
        related.push(json!({
            "id": id,
            "physicalLocation": physical(&other.location, tree),
            "message": { "text": plain(&other.message) },
        }));
    }
    json!({
        "ruleId": finding.rule,
        "level": finding.level,
        "message": { "text": text },
        "locations": [{ "physicalLocation": physical(&finding.location, tree) }],
        "relatedLocations": related,
        // `upload-sarif` adds `primaryLocationLineHash` itself, and warns about each value that is not its own.
        "partialFingerprints": { "findingHash/v1": fingerprint },
    })
}

fn physical(at: &Location, tree: &Tree) -> Value {
    let end = at.end_column.unwrap_or_else(|| line_text(at, tree).chars().count() + 1).max(at.column + 1);
    json!({
        "artifactLocation": { "uri": uri(&tree.path_in_repository(&at.path)) },
        "region": { "startLine": at.line, "startColumn": at.column, "endLine": at.line, "endColumn": end },
    })
}

fn line_text(at: &Location, tree: &Tree) -> String {
    tree.file(&at.path).ok().and_then(|file| Some(file.text()[file.line_span(at.line)?].to_owned())).unwrap_or_default()
}

/// Braces are placeholders in a SARIF message, and brackets are links.
fn plain(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]")
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}
