//! A pattern that must not be there.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use super::units::{By, Exceptions, Per, units};
use crate::rule::findings::Findings;
use crate::rule::keys::OneOrMany;
use crate::rule::linted_file::LintedFile;
use crate::rule::{BadSetting, Checked, Context, Rule};
use crate::syntax::pattern::{Match, Pattern, PatternError};
use crate::syntax::python::Query;
use crate::syntax::text::excerpt;

/// A forbidden pattern.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Forbid {
    /// Regexes, or Python code with wildcards. If a regex has a group `(?<at>...)`, only what that matches is a finding.
    forbid: OneOrMany<String>,
    /// What a pattern is matched against.
    #[serde(default)]
    by: By,
    /// A match passes if its line also matches one of these.
    #[serde(default)]
    unless: OneOrMany<Pattern>,
    /// Whether matches in Markdown fences pass.
    #[serde(default)]
    skip_fences: bool,
    /// How many findings there are. The default is `line`.
    per: Option<Per>,
    /// What a finding says, with `{match}` for the text. The default quotes the text and `why`.
    message: Option<String>,
    #[serde(skip)]
    matchers: Vec<Matcher>,
}

enum Matcher {
    Text(Pattern),
    Python(Query),
}

impl Rule for Forbid {
    fn prepare(&mut self) -> Result<(), BadSetting> {
        let matcher = |source: &String| match self.by {
            _ if source.is_empty() => Err("an empty pattern matches everything".to_owned()),
            By::Python => Query::new(source).map(Matcher::Python),
            _ => Pattern::try_from(source.clone()).map(Matcher::Text).map_err(|e| e.to_string()),
        };
        let matchers = match &self.forbid[..] {
            [] => Err("an empty list checks nothing".to_owned()),
            sources => sources.iter().map(matcher).collect(),
        };
        self.matchers = matchers.map_err(|cause| BadSetting { key: "forbid", cause })?;
        Ok(())
    }

    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let exceptions = Exceptions::new(&self.unless, self.skip_fences, source);
        for unit in units(source, self.by) {
            for matcher in &self.matchers {
                let mut last_line = 0;
                for span in matcher.spans(unit.text, source)? {
                    let spot = unit.spot(&span, source);
                    let is_repeat = spot.location.line == last_line && self.per != Some(Per::Match);
                    if is_repeat || exceptions.cover(&unit, &span)? {
                        continue;
                    }
                    last_line = spot.location.line;
                    let text = excerpt(&unit.text[span], 80);
                    let message = match &self.message {
                        Some(template) => template.replace("{match}", &text),
                        None => format!("`{text}` is forbidden: {}", out.why()),
                    };
                    out.add(spot, message).is_once_per_file = self.per == Some(Per::File);
                }
            }
        }
        Ok(())
    }
}

impl Matcher {
    fn spans(&self, text: &str, source: &LintedFile) -> Result<Vec<Range<usize>>, PatternError> {
        Ok(match self {
            Self::Text(pattern) => {
                let span = |found: Match| match pattern.has_group("at") {
                    true => pattern.group(&found, "at"),
                    false => Some(found.span),
                };
                pattern.matches(text)?.into_iter().filter_map(span).collect()
            }
            Self::Python(query) if query.may_match(text) => {
                source.python().map(|module| query.spans(module)).unwrap_or_default()
            }
            Self::Python(_) => Vec::new(),
        })
    }
}
