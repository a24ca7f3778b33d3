//! An entry's `skip`: the names and files that its pattern leaves out.

use globset::{Glob, GlobSet};
use toml::Spanned;

use crate::error::Error;
use crate::toml_text::Lines;

#[derive(Debug, Clone, Default)]
pub(crate) struct Skip {
    /// A set looks up plain names, and `init` may write hundreds of them.
    set: GlobSet,
}

impl Skip {
    pub(super) fn read(names: &[Spanned<String>], lines: &Lines<'_>) -> Result<Self, Error> {
        let Some(first) = names.first() else { return Ok(Self::default()) };
        let mut globs = Vec::new();
        for name in names {
            globs.push(Glob::new(name.get_ref()).map_err(|error| lines.error(&name.span(), error))?);
        }
        let set = GlobSet::new(&globs).map_err(|error| lines.error(&first.span(), error))?;
        Ok(Self { set })
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        self.set.is_match(name)
    }
}
