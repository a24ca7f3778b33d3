//! The text of a new prompt file.

use super::{Home, PromptKind, Syntax};

impl Home {
    /// A file that the tool loads from this home. An empty description is left out, or is the name if one is needed.
    pub fn new_file(&self, name: &str, description: &str, prompt: &str) -> String {
        let mut fields = self.fields(name, description);
        match self.syntax {
            Syntax::Markdown => markdown(&fields, prompt),
            Syntax::Toml(key) => {
                fields.push((key, prompt));
                fields.iter().map(|(key, value)| format!("{key} = {}\n", toml::Value::from(*value))).collect()
            }
            Syntax::Json(key) => {
                fields.push((key, prompt));
                format!("{:#}\n", fields.into_iter().collect::<serde_json::Value>())
            }
        }
    }

    fn fields<'a>(&self, name: &'a str, description: &'a str) -> Vec<(&'static str, &'a str)> {
        let mut fields = Vec::new();
        if matches!(self.kind, PromptKind::Agent | PromptKind::Skill) {
            fields.push(("name", name));
        }
        if !description.trim().is_empty() && self.kind != PromptKind::Instructions {
            fields.push(("description", description.trim()));
        } else if self.needs.contains(&"description") {
            fields.push(("description", name));
        }
        fields
    }
}

fn markdown(fields: &[(&str, &str)], prompt: &str) -> String {
    if fields.is_empty() {
        return prompt.to_owned();
    }
    let frontmatter: String = fields.iter().map(|(key, value)| format!("{key}: {}\n", yaml_string(value))).collect();
    format!("---\n{frontmatter}---\n{prompt}")
}

/// A value that every loader reads back as this string.
pub(crate) fn yaml_string(value: &str) -> String {
    let is_plain = value.starts_with(char::is_alphabetic)
        && value.chars().all(|c| c.is_alphanumeric() || " .,-_/()".contains(c))
        && !value.contains("---")
        && !["true", "false", "null", "yes", "no", "on", "off"].contains(&value.to_lowercase().as_str());
    if is_plain {
        return value.to_owned();
    }
    // A JSON string is a YAML string. Claude Code ends the frontmatter at three dashes, even inside quotes.
    serde_json::Value::from(value).to_string().replace("---", r"-\u002d\u002d")
}
