//! A rule file's frontmatter must be strict YAML, and must say for which paths the rule is loaded.

use rubric_core::Location;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::yaml::{self, Node, Scalar, Tags, Value};

const MARKER: &str = "---";

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct RuleFrontmatter {
    /// The key that lists the paths.
    key: String,
    /// Keys that look as if they did, but are ignored.
    wrong_keys: Vec<String>,
}

impl Rule for RuleFrontmatter {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        // The shared reader forgives what Claude Code forgives. This rule stands for the tools that do not.
        let mut lines = source.lines();
        let Some(opening) = lines.next().filter(|line| line.text.trim() == MARKER) else { return Ok(()) };
        let fault = match lines.find(|line| line.text.trim() == MARKER) {
            Some(closing) => self.fault_in(&source.text()[opening.end()..closing.start]),
            None => Some(format!("the frontmatter is never closed: add a line `{MARKER}` after it")),
        };
        if let Some(message) = fault {
            out.add(Location::new(source.path(), 1), message);
        }
        Ok(())
    }
}

impl RuleFrontmatter {
    fn fault_in(&self, block: &str) -> Option<String> {
        let key = &self.key;
        let root = match yaml::parse(block, Tags::Standard) {
            Ok(root) => root,
            Err(error) => {
                return Some(format!("the frontmatter is not valid YAML ({error}): put a value with `: ` in quotes"));
            }
        };
        if !matches!(root.value, Value::Map(_)) {
            return Some(format!("the frontmatter has no keys: give it `{key}`, or remove it"));
        }
        if let Some(wrong) = self.wrong_keys.iter().find(|wrong| root.get(wrong).is_some()) {
            return Some(format!("`{wrong}` is ignored: list the paths under `{key}`"));
        }
        let Some(paths) = root.get(key) else {
            return Some(format!("the frontmatter lacks `{key}`: add it, or remove the frontmatter"));
        };
        if paths.items().is_empty() {
            return Some(format!("`{key}` must be a list with at least one glob"));
        }
        if !paths.items().iter().all(|item| is_glob(item)) {
            return Some(format!("an item of `{key}` is blank, or is not text: write each glob in quotes"));
        }
        None
    }
}

fn is_glob(item: &Node) -> bool {
    matches!(&item.value, Value::Scalar(text, Scalar::Text) if !text.trim().is_empty())
}
