//! The top-level `exclude`: files that are not the project's own prompts.

use globset::GlobMatcher;
use toml::Spanned;

use crate::error::Error;
use crate::paths;
use crate::toml_text::Lines;
use crate::tree::compile_glob;

#[derive(Debug, Clone, Default)]
pub(super) struct Exclude(Vec<GlobMatcher>);

impl Exclude {
    pub(super) fn read(globs: &[Spanned<String>], lines: &Lines<'_>) -> Result<Self, Error> {
        let mut matchers = Vec::new();
        for glob in globs {
            let text = glob.get_ref();
            if text.starts_with('/') || text.split('/').any(|part| part == "..") {
                return Err(lines.error(&glob.span(), format!("`{text}` is outside the root")));
            }
            let compiled = compile_glob(text.trim_start_matches("./").trim_end_matches('/'));
            matchers.push(compiled.map_err(|error| lines.error(&glob.span(), error))?.compile_matcher());
        }
        Ok(Self(matchers))
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Whether a glob matches the path, or a folder that holds it.
    pub(super) fn hides(&self, path: &str) -> bool {
        self.0.iter().any(|glob| {
            let mut folders = paths::folders_above(path).filter(|folder| !folder.is_empty());
            glob.is_match(path) || folders.any(|folder| glob.is_match(folder))
        })
    }
}
