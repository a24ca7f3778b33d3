//! Files that a tool other than Claude Code refuses. The table of tools has their keys, and each rule adds what is
//! peculiar to its loader.

use std::collections::BTreeMap;

use rubric_core::markup::Frontmatter;
use rubric_core::{File, Fix, PromptFile, PromptKind, Syntax, Takes, Tool, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::entries::{self, Entry};
use super::refusal::{Refusal, frontmatter_not_first, is_documentation, loader_of};
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::file_name;

pub(super) const CODEX_CONFIG: &str = ".codex/config.toml";
const LONGEST_CODEX_NAME: usize = 64;
const GEMINI_VARIABLES: [&str; 4] = ["query", "cliVersion", "activeModel", "today"];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct CodexAgentDropped {
    /// More values that `sandbox_mode` takes.
    sandbox_modes: Vec<String>,
    /// More values that other keys take.
    choices: BTreeMap<String, Vec<String>>,
    /// More keys that take a table.
    table_keys: Vec<String>,
    /// More keys that take a text.
    text_keys: Vec<String>,
}

impl Rule for CodexAgentDropped {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let (file, (tool, home)) = (source, loader_of(source.path(), "codex", PromptKind::Agent, context));
        let refusals = entries::of_toml(file).map(|entries| {
            let mut refusals = entries::lacking(&entries, home, file);
            refusals.retain(|_| !is_declared(source.path(), context));
            for entry in entries.iter().filter(|entry| !self.allows(entry)) {
                refusals.extend(match &entry.key {
                    key if key == "tools" && !entry.value.is_object() => Some(Refusal::new(
                        entry.span.clone(),
                        "`tools` cannot name tools as it does in Claude Code",
                        "remove it, and limit the agent with `sandbox_mode`",
                    )),
                    key if self.table_keys.contains(key) => entry.refusal_as(Takes::Map, tool),
                    key if self.text_keys.contains(key) => entry.refusal_as(Takes::Text, tool),
                    _ => entry.refusal(tool, home),
                });
            }
            refusals
        });
        for refusal in refusals.unwrap_or_else(|refusal| vec![refusal]) {
            refusal.report(file, "Codex", "agent", out);
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec![format!("**/{CODEX_CONFIG}")]
    }
}

impl CodexAgentDropped {
    fn allows(&self, entry: &Entry) -> bool {
        entry.is_one_of("sandbox_mode", &self.sandbox_modes)
            || self.choices.iter().any(|(key, values)| entry.is_one_of(key, values))
    }
}

/// Whether an `[agents.NAME]` table of Codex's config names the file, which then only adds settings to that table.
fn is_declared(path: &str, context: &Context) -> bool {
    let base = context.prompt_at(path).map(|prompt| prompt.base).unwrap_or_default();
    let Some(config_path) = paths::join(&base, CODEX_CONFIG) else { return false };
    let config = context.tree.file(&config_path).ok().and_then(|file| file.text().parse::<toml::Table>().ok());
    let agents = config.as_ref().and_then(|config| config.get("agents")?.as_table());
    let mut files = agents.into_iter().flatten().filter_map(|(_, agent)| agent.get("config_file")?.as_str());
    files.any(|file| paths::join(paths::parent(&config_path), file).is_some_and(|file| file == path))
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct GeminiAgentDropped {
    /// More keys of an agent. Gemini CLI gains keys, so an unknown one is only a warning.
    known_keys: Vec<String>,
}

impl Rule for GeminiAgentDropped {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        if is_documentation(source.path()) {
            return Ok(());
        }
        let is_in_plugin = context.prompt_at(source.path()).is_some_and(|prompt| prompt.is_in_plugin);
        for refusal in self.refusals(source, context).unwrap_or_else(|refusal| vec![refusal]) {
            refusal.certain_if(!is_in_plugin).report(source, "Gemini CLI", "agent", out);
        }
        Ok(())
    }
}

impl GeminiAgentDropped {
    /// An error is a refusal after which the keys do not matter.
    fn refusals(&self, file: &File, context: &Context) -> Result<Vec<Refusal>, Refusal> {
        let (path, text, tree) = (file.path(), file.text(), context.tree);
        if paths::join(&tree.real_path(paths::parent(path)), file_name(path)) != Some(tree.real_path(path)) {
            return Err(Refusal::on_line(file, 0, "it is a link", "put a copy in its place, and make the two twins"));
        }
        frontmatter_not_first(file).map_or(Ok(()), Err)?;
        let Some(frontmatter) = tree.frontmatter(path) else { return Ok(Vec::new()) };
        let strict = |span| serde_saphyr::from_str::<Value>(&text[span]);
        let keys = strict(frontmatter.block.clone()).map_err(|_| {
            let refused = frontmatter.fields.iter().find(|field| strict(field.span.clone()).is_err());
            let remedy = "quote each value that holds `: ` or opens with a mark, and write each key once";
            Refusal::on_line(file, refused.map_or(0, |it| it.span.start), "its frontmatter is not strict YAML", remedy)
        })?;
        // An agent that runs elsewhere has other keys.
        let is_remote =
            keys["kind"] == "remote" || !keys["agent_card_url"].is_null() || !keys["agent_card_json"].is_null();
        if is_remote || !keys.is_object() {
            return Ok(Vec::new());
        }
        let fields = frontmatter.fields.iter();
        let entries: Vec<_> =
            fields.map(|it| Entry { key: it.key.clone(), span: it.key_span(), value: keys[&it.key].clone() }).collect();
        let (tool, home) = loader_of(path, "gemini", PromptKind::Agent, context);
        let mut refusals = entries::lacking(&entries, home, file);
        for entry in entries.iter().filter(|entry| !self.known_keys.contains(&entry.key)) {
            refusals.extend(entry.refusal(tool, home));
            if home.keys.iter().all(|known| known.name != entry.key) {
                let cause = format!("`{}` is not a key that it knows", entry.key);
                let remedy = "remove it, or if Gemini CLI accepts it, add it to `extend-known-keys` under \
                    [settings.gemini-agent-dropped]";
                refusals.push(Refusal::new(entry.span.clone(), cause, remedy).certain_if(false));
            }
        }
        refusals.extend(unknown_variable(text, frontmatter.block.end));
        Ok(refusals)
    }
}

/// Gemini CLI fills an agent's prompt as a template.
fn unknown_variable(text: &str, from: usize) -> Option<Refusal> {
    text[from..].match_indices("${").find_map(|(at, mark)| {
        let (start, rest) = (from + at, &text[from + at + mark.len()..]);
        let name = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?];
        let is_unknown = !name.is_empty() && rest[name.len()..].starts_with('}') && !GEMINI_VARIABLES.contains(&name);
        let cause = format!("each start of it fails, since `${{{name}}}` is not a variable that it can fill");
        is_unknown.then(|| Refusal::new(start..start + name.len() + "${}".len(), cause, format!("write `${name}`")))
    })
}

pub(super) fn gemini_command_dropped(source: &LintedFile, context: &Context, out: &mut Findings) {
    let (file, (tool, home)) = (source, loader_of(source.path(), "gemini", PromptKind::Command, context));
    let refusal = entries::of_toml(file).map_or_else(Some, |it| entries::refusals(&it, tool, home, file).next());
    refusal.into_iter().for_each(|refusal| refusal.report(file, tool.names[0], "command", out));
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct SkillDropped {
    /// The tools whose loaders were run or read. For the others a finding is a warning.
    certain_for: Vec<String>,
}

impl Rule for SkillDropped {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(prompt) = context.prompt_at(source.path()) else { return Ok(()) };
        if prompt.home.needs().next().is_some()
            && let Some(refusal) = skill_refusal(source, &prompt, context.tree)
        {
            let is_certain = !prompt.is_in_plugin && self.certain_for.iter().any(|id| id == prompt.tool.id);
            refusal.certain_if(is_certain).report(source, prompt.tool.names[0], "skill", out);
        }
        Ok(())
    }
}

fn skill_refusal(file: &File, prompt: &PromptFile, tree: &Tree) -> Option<Refusal> {
    if let Some(refusal) = frontmatter_not_first(file) {
        return Some(refusal);
    }
    let is_for_codex = prompt.tool.id == "codex";
    if is_for_codex && let Some(unmarked) = file.saved().strip_prefix('\u{feff}') {
        let refusal = Refusal::on_line(file, 0, "it begins with a byte-order mark", "save it as UTF-8 without one");
        return Some(refusal.with_fix(Some(entries::turning_on_frontmatter(Fix::write(file.path(), unmarked), file))));
    }
    let frontmatter = tree.frontmatter(file.path());
    let entries = frontmatter.as_ref().map(|read| entries::of_frontmatter(read, file.text())).unwrap_or_default();
    let fault = frontmatter.and_then(|read| read.fault);
    if let Some(refusal) = entries::lacking(&entries, prompt.home, file).into_iter().next() {
        // In frontmatter that cannot be read, the key may well be there.
        return Some(refusal.certain_if(fault.is_none()));
    }
    if let Some(fault) = fault.filter(|fault| is_for_codex && fault.kind.is_certain()) {
        return Some(Refusal::on_line(file, fault.at, fault.kind.cause(), fault.kind.remedy()).certain_if(false));
    }
    let entry = entries.iter().rfind(|entry| entry.key == "name")?;
    let (cause, remedy) = match entry.value.as_str()?.trim() {
        name if is_for_codex && name.chars().count() > LONGEST_CODEX_NAME => {
            ("its `name` is over 64 characters", "shorten it".to_owned())
        }
        name if prompt.tool.id == "cursor" && name != prompt.name => {
            ("its `name` is not that of its folder", format!("write `{}`", prompt.name))
        }
        _ => return None,
    };
    Some(Refusal::on_line(file, entry.span.start, cause, remedy))
}

/// For Copilot, OpenCode and Kiro.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct AgentRefused {
    /// The characters that Copilot takes in an agent's prompt.
    copilot_max_characters: usize,
    /// More values of `mode` in OpenCode.
    opencode_modes: Vec<String>,
    /// More names of OpenCode's theme colours.
    opencode_colors: Vec<String>,
}

impl Rule for AgentRefused {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let (file, tree) = (source, context.tree);
        let Some(prompt) = context.prompt_at(file.path()).filter(|it| !is_documentation(&it.path)) else {
            return Ok(());
        };
        let refusals = match (prompt.home.syntax, tree.frontmatter(file.path())) {
            (Syntax::Json(key), _) => Vec::from_iter(json_refusal(file, key, context)),
            // Plain Markdown among the agents is a note, unless its name says otherwise.
            (_, None) if prompt.home.file == "{name}.md" => Vec::new(),
            (_, None) => entries::lacking(&[], prompt.home, file),
            (_, Some(frontmatter)) => {
                let mut entries = entries::of_frontmatter(&frontmatter, file.text());
                entries.retain(|it| {
                    !it.is_one_of("mode", &self.opencode_modes) && !it.is_one_of("color", &self.opencode_colors)
                });
                let too_long = self.too_long(file, &frontmatter, prompt.tool);
                entries::refusals(&entries, prompt.tool, prompt.home, file).chain(too_long).collect()
            }
        };
        for refusal in refusals {
            refusal.add(file, &format!("{} may drop this agent", prompt.tool.names[0]), out);
        }
        Ok(())
    }
}

impl AgentRefused {
    fn too_long(&self, file: &File, frontmatter: &Frontmatter, tool: &Tool) -> Option<Refusal> {
        let (_, body) = file.text()[frontmatter.block.end..].split_once('\n').filter(|_| tool.id == "copilot")?;
        let (length, limit) = (body.trim().chars().count(), self.copilot_max_characters);
        let cause = format!("its prompt has {length} characters, and the limit is {limit}");
        (length > limit).then(|| Refusal::on_line(file, 0, cause, "move text to files that it names"))
    }
}

fn json_refusal(file: &File, key: &str, context: &Context) -> Option<Refusal> {
    if let Err(error) = serde_json::from_str::<Value>(file.text()) {
        let lines_above = file.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let remedy = "fix the syntax; JSON has no comments or trailing commas";
        return Some(Refusal::on_line(file, lines_above.map(str::len).sum(), "it is not valid JSON", remedy));
    }
    let path = context.tree.document(file.path()).ok()?.prompt_path().filter(|path| !context.exists(path))?;
    let at = file.text().find(&format!("\"{key}\"")).unwrap_or(0);
    let remedy = "correct the path, which starts at this file's folder";
    Some(Refusal::on_line(file, at, format!("its prompt, {path}, does not exist"), remedy))
}
