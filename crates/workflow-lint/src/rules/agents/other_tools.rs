//! Agents that Copilot, OpenCode or Kiro is documented to refuse.

use rubric_core::markup::Frontmatter;
use rubric_core::{File, PromptFile, Syntax, Tree};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::lookup;
use super::refusal::{Refusal, is_documentation};
use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct AgentRefused {
    /// The characters that Copilot takes in an agent's prompt.
    copilot_max_characters: usize,
    /// The values of `mode` in OpenCode.
    opencode_modes: Vec<String>,
    /// The names of OpenCode's theme colours.
    opencode_colors: Vec<String>,
}

impl Rule for AgentRefused {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(prompt) = context.prompt_at(source.path()) else { return Ok(()) };
        if is_documentation(source.path()) {
            return Ok(());
        }
        let refusals = match prompt.home.syntax {
            Syntax::Json(key) => Vec::from_iter(json_refusal(source.file(), key, context.tree)),
            _ => self.markdown_refusals(source.file(), &prompt),
        };
        for refusal in refusals {
            refusal.add(source.file(), &format!("{} may drop this agent", prompt.tool.names[0]), out);
        }
        Ok(())
    }
}

impl AgentRefused {
    fn markdown_refusals(&self, file: &File, prompt: &PromptFile) -> Vec<Refusal> {
        let frontmatter = Frontmatter::read(file.text());
        // Plain Markdown among the agents is a note, unless its name says otherwise.
        if frontmatter.is_none() && prompt.home.file == "{name}.md" {
            return Vec::new();
        }
        let mut refusals = Vec::new();
        for key in prompt.home.needs() {
            if frontmatter.as_ref().is_none_or(|frontmatter| frontmatter.text(key).is_none()) {
                refusals.push(Refusal::lacking(file, 0, key, "agent"));
            }
        }
        let Some(frontmatter) = frontmatter else { return refusals };
        match prompt.tool.id {
            "copilot" => refusals.extend(self.too_long_for_copilot(file, &frontmatter)),
            "opencode" => {
                for field in &frontmatter.fields {
                    if let Some((cause, remedy)) = self.opencode_fault(&field.key, &field.value) {
                        refusals.push(Refusal::new(field.key_span(), cause, remedy));
                    }
                }
            }
            _ => {}
        }
        refusals
    }

    fn too_long_for_copilot(&self, file: &File, frontmatter: &Frontmatter) -> Option<Refusal> {
        let (_, body) = file.text()[frontmatter.block.end..].split_once('\n')?;
        let (length, limit) = (body.trim().chars().count(), self.copilot_max_characters);
        if length <= limit {
            return None;
        }
        let cause = format!("its prompt has {length} characters, and the limit is {limit}");
        Some(Refusal::on_line(file, 0, cause, "move text to files that it names"))
    }

    fn opencode_fault(&self, key: &str, value: &Value) -> Option<(&'static str, String)> {
        let text = value.as_str().unwrap_or_default();
        match key {
            "tools" if value.is_array() || !text.is_empty() => Some((
                "`tools` is not a map",
                "write each tool on a line of its own, such as `write: false`".to_owned(),
            )),
            "color" if !text.is_empty() && !is_hex_color(text) && !self.opencode_colors.iter().any(|it| it == text) => {
                Some(("`color` is not one that it knows", "write it as `\"#rrggbb\"`, in quotes".to_owned()))
            }
            "mode" if !text.is_empty() && !self.opencode_modes.iter().any(|mode| mode == text) => {
                Some(("`mode` has an unknown value", format!("write one of {}", self.opencode_modes.join(", "))))
            }
            _ => None,
        }
    }
}

fn is_hex_color(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|digits| digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit()))
}

fn json_refusal(file: &File, key: &str, tree: &Tree) -> Option<Refusal> {
    if let Err(error) = serde_json::from_str::<Value>(file.text()) {
        let lines_above = file.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let remedy = "fix the syntax; JSON has no comments or trailing commas";
        return Some(Refusal::on_line(file, lines_above.map(str::len).sum(), "it is not valid JSON", remedy));
    }
    let path = tree.document(file.path()).ok()?.prompt_path()?;
    if lookup::exists(tree, &path) {
        return None;
    }
    let at = file.text().find(&format!("\"{key}\"")).unwrap_or(0);
    let remedy = "correct the path, which starts at this file's folder";
    Some(Refusal::on_line(file, at, format!("its prompt, {path}, does not exist"), remedy))
}
