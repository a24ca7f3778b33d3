//! Whether Gemini CLI loads an agent or a command.

use rubric_core::markup::Frontmatter;
use rubric_core::{File, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use toml::de::DeTable;

use super::refusal::{Refusal, frontmatter_not_first, is_documentation};
use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::loaded::strings_of;
use crate::rule::{Checked, Context, Rule};

const GEMINI: &str = "Gemini CLI";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct GeminiAgentDropped {
    /// The keys of an agent. Gemini CLI gains keys, so another one is only a warning.
    known_keys: Vec<String>,
}

impl Rule for GeminiAgentDropped {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        if is_documentation(source.path()) {
            return Ok(());
        }
        let is_in_plugin = context.prompt_at(source.path()).is_some_and(|prompt| prompt.is_in_plugin);
        for refusal in self.refusals(source.file()) {
            refusal.certain_if(!is_in_plugin).report(source.file(), GEMINI, "agent", out);
        }
        Ok(())
    }
}

impl GeminiAgentDropped {
    fn refusals(&self, file: &File) -> Vec<Refusal> {
        if let Some(refusal) = frontmatter_not_first(file) {
            return vec![refusal];
        }
        let Some(frontmatter) = Frontmatter::read(file.text()) else { return Vec::new() };
        let keys = match serde_saphyr::from_str::<Value>(&file.text()[frontmatter.block.clone()]) {
            Ok(keys) => keys,
            Err(_) => return vec![not_strict_yaml(file, &frontmatter)],
        };
        // An agent that runs elsewhere has other keys.
        if !keys.is_object() || keys["kind"] == "remote" || keys.get("agent_card_url").is_some() {
            return Vec::new();
        }
        let mut refusals = Vec::new();
        for key in ["name", "description"] {
            if frontmatter.text(key).is_none() {
                refusals.push(Refusal::lacking(file, 0, key, "agent"));
            }
        }
        for field in &frontmatter.fields {
            if !self.known_keys.contains(&field.key) {
                let cause = format!("`{}` is not a key that it knows", field.key);
                let remedy = "remove it, or if Gemini CLI accepts it, add it to `extend-known-keys` under \
                    [settings.gemini-agent-dropped]";
                refusals.push(Refusal::new(field.key_span(), cause, remedy).certain_if(false));
            } else if let Some((cause, remedy)) = fault_of(&field.key, &keys[&field.key]) {
                refusals.push(Refusal::new(field.key_span(), cause, remedy));
            }
        }
        refusals
    }
}

/// It points to the first field that YAML refuses by itself.
fn not_strict_yaml(file: &File, frontmatter: &Frontmatter) -> Refusal {
    let mut spans = frontmatter.fields.iter().map(|field| &field.span);
    let refused = spans.find(|&span| serde_saphyr::from_str::<Value>(&file.text()[span.clone()]).is_err());
    let remedy = "quote each value that holds `: ` or opens with a mark, and write each key once";
    Refusal::on_line(file, refused.map_or(0, |span| span.start), "its frontmatter is not strict YAML", remedy)
}

fn fault_of(key: &str, value: &Value) -> Option<(String, String)> {
    match key {
        "name" => {
            let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
            let refused = value.as_str()?.chars().find(|&c| !is_allowed(c))?;
            Some((format!("its `name` holds `{refused}`"), "use lower-case letters, digits, `-` and `_`".to_owned()))
        }
        "tools" if value.is_string() => {
            Some(("`tools` is not a list".to_owned(), "write a list such as `[read_file, grep_search]`".to_owned()))
        }
        "tools" => {
            let built_ins = Tool::with_id("gemini")?.built_ins;
            let (foreign, own) =
                strings_of(value).find_map(|name| built_ins.iter().find(|(other, _)| *other == name))?;
            Some((format!("it has no tool `{foreign}`"), format!("write `{own}`")))
        }
        _ => None,
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct GeminiCommandDropped {}

impl Rule for GeminiCommandDropped {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let refusal = match DeTable::parse(source.text()) {
            Err(error) => {
                let cause = format!("it is not valid TOML ({})", error.message().trim());
                let remedy = "write `prompt = '''...'''`, with no `---` lines";
                Refusal::new(error.span().unwrap_or_default(), cause, remedy)
            }
            Ok(table) if table.get_ref().get("prompt").is_some_and(|prompt| prompt.get_ref().is_str()) => return Ok(()),
            Ok(_) => {
                Refusal::new(0..0, "it has no text under `prompt`", "add `prompt = '''...'''` above the first table")
            }
        };
        refusal.report(source.file(), GEMINI, "command", out);
        Ok(())
    }
}
