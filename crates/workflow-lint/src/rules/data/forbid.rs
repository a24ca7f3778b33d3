//! A pattern that must not be there.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use super::code_filter::CodeFilter;
use super::units::{By, Exceptions, Per, units, usual_languages};
use crate::rule::conditions::Condition;
use crate::rule::files::Glob;
use crate::rule::keys::{OneOrMany, unlisted};
use crate::rule::{BadSetting, Checked, Context, Findings, LintedFile, Rule};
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
    /// The tags of a shell fence. The empty one stands for a fence with no tag.
    #[serde(default = "usual_languages")]
    #[schemars(transform = unlisted)]
    languages: Vec<String>,
    /// A match passes if its line, or a window around it, matches one of these.
    #[serde(default)]
    unless: OneOrMany<Condition>,
    /// A match counts only if its line, or a window around it, matches each of these.
    #[serde(default)]
    when: OneOrMany<Condition>,
    /// What a match of a Python pattern must also be.
    #[serde(rename = "where")]
    code_filter: Option<CodeFilter>,
    /// Files, folders and globs whose absence is a finding.
    #[serde(default)]
    must_exist: OneOrMany<Glob>,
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
        if !matches!(self.by, By::Fence | By::FenceCommand) && self.languages != usual_languages() {
            return Err(BadSetting {
                key: "languages",
                cause: "it needs `by = \"fence\"` or `\"fence-command\"`".to_owned(),
            });
        }
        let Some(filter) = &mut self.code_filter else { return Ok(()) };
        let queries: Vec<&Query> = self.matchers.iter().filter_map(Matcher::query).collect();
        if queries.is_empty() {
            return Err(BadSetting { key: "where", cause: "it needs `by = \"python\"`".to_owned() });
        }
        filter.prepare(&queries).map_err(|cause| BadSetting { key: "where", cause })
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        context.require_all(&self.must_exist, out);
        Ok(())
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let exceptions = Exceptions::new(&self.unless, &self.when, self.skip_fences, source);
        let patterns = self.matchers.iter().filter_map(|matcher| match matcher {
            Matcher::Text(pattern) => Some(pattern),
            Matcher::Python(_) => None,
        });
        for unit in units(source, self.by, &self.languages, patterns) {
            for matcher in &self.matchers {
                if matches!(matcher, Matcher::Text(pattern) if pattern.backtracks())
                    && exceptions.cover_all_of(&unit)?
                {
                    continue;
                }
                let mut last_line = 0;
                for span in self.spans(matcher, &unit.text, source, context)? {
                    let spot = unit.spot(&span, source);
                    let is_repeat = spot.location.line == last_line && self.per != Some(Per::Match);
                    if is_repeat || exceptions.cover(&unit, &span)? {
                        continue;
                    }
                    last_line = spot.location.line;
                    let text = excerpt(&unit.text[span], 80);
                    let message = match &self.message {
                        Some(template) => template.replace("{match}", &text),
                        None => format!("`{text}` is forbidden: {}", out.why),
                    };
                    unit.report(spot, message, self.per, source, out);
                }
            }
        }
        Ok(())
    }
}

impl Forbid {
    fn spans(
        &self,
        matcher: &Matcher,
        text: &str,
        source: &LintedFile,
        context: &Context,
    ) -> Result<Vec<Range<usize>>, PatternError> {
        match (matcher, &self.code_filter) {
            (Matcher::Text(pattern), _) => {
                Ok(pattern.matches(text)?.into_iter().filter_map(|found| reported_span(pattern, found)).collect())
            }
            (Matcher::Python(query), Some(filter)) => Ok(filter.spans(query, source, context.tree)),
            (Matcher::Python(query), None) => Ok(CodeFilter::default().spans(query, source, context.tree)),
        }
    }
}

impl Matcher {
    fn query(&self) -> Option<&Query> {
        match self {
            Self::Python(query) => Some(query),
            Self::Text(_) => None,
        }
    }
}

/// `None` if the pattern has a group `at`, and that took no part in the match.
fn reported_span(pattern: &Pattern, found: Match) -> Option<Range<usize>> {
    if pattern.has_group("at") { pattern.group(&found, "at") } else { Some(found.span) }
}
