//! The top-level `exclude`, `follow` and `watch`, which name files.

use globset::GlobMatcher;
use toml::Spanned;

use crate::error::Error;
use crate::toml_text::Lines;
use crate::tree::compile_glob;

#[derive(Debug, Clone, Default)]
pub(crate) struct Globs(Vec<GlobMatcher>);

impl Globs {
    pub(super) fn read(key: &str, globs: &[Spanned<String>], lines: &Lines<'_>) -> Result<Self, Error> {
        let mut matchers = Vec::new();
        for glob in globs {
            let text = glob.get_ref();
            let refuse = |fault: &str| lines.error(&glob.span(), format!("`{text}` in `{key}` {fault}"));
            if text.starts_with('/') || text.split('/').any(|part| part == "..") {
                return Err(refuse("is outside the root"));
            }
            // Only `exclude` takes folders.
            if key != "exclude" && (text.is_empty() || text.ends_with('/')) {
                return Err(refuse("names no files; write a glob such as `rules/*.md`"));
            }
            let compiled = compile_glob(text.trim_start_matches("./").trim_end_matches('/'));
            matchers.push(compiled.map_err(|error| lines.error(&glob.span(), error))?.compile_matcher());
        }
        Ok(Self(matchers))
    }

    pub(super) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn globs(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|matcher| matcher.glob().glob())
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|matcher| matcher.is_match(path))
    }
}
