//! A pattern that must not be there.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use super::code_filter::CodeFilter;
use super::units::{By, Exceptions, Per, Unit, units, usual_languages};
use crate::rule::conditions::Condition;
use crate::rule::files::Glob;
use crate::rule::keys::{OneOrMany, unlisted};
use crate::rule::{BadSetting, Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::{Match, Pattern};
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
    patterns: Vec<Pattern>,
    #[serde(skip)]
    queries: Vec<Query>,
}

impl Rule for Forbid {
    fn prepare(&mut self) -> Result<(), BadSetting> {
        let refuse = |key, cause: &str| BadSetting { key, cause: cause.to_owned() };
        if self.forbid.is_empty() {
            return Err(refuse("forbid", "an empty list checks nothing"));
        }
        for source in self.forbid.iter() {
            match self.by {
                _ if source.is_empty() => return Err(refuse("forbid", "an empty pattern matches everything")),
                By::Python => self.queries.push(Query::new(source).map_err(|cause| refuse("forbid", &cause))?),
                _ => self
                    .patterns
                    .push(Pattern::try_from(source.clone()).map_err(|it| refuse("forbid", &it.to_string()))?),
            }
        }
        if !matches!(self.by, By::Fence | By::FenceCommand) && self.languages != usual_languages() {
            return Err(refuse("languages", "it needs `by = \"fence\"` or `\"fence-command\"`"));
        }
        match &mut self.code_filter {
            Some(_) if self.by != By::Python => Err(refuse("where", "it needs `by = \"python\"`")),
            Some(filter) => filter.prepare(&self.queries).map_err(|cause| refuse("where", &cause)),
            None => Ok(()),
        }
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        context.require_all(&self.must_exist, out);
        Ok(())
    }

    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let exceptions = Exceptions::new(&self.unless, &self.when, self.skip_fences, source);
        for unit in units(source, self.by, &self.languages, &self.patterns) {
            for pattern in &self.patterns {
                if pattern.backtracks() && exceptions.cover_all_of(&unit)? {
                    continue;
                }
                // A match in which the group `at` took no part is no finding.
                let reported =
                    |found: Match| if pattern.has_group("at") { pattern.group(&found, "at") } else { Some(found.span) };
                self.report(pattern.matches(&unit.text)?.into_iter().filter_map(reported), &unit, &exceptions, out)?;
            }
            for query in &self.queries {
                let spans =
                    self.code_filter.as_ref().unwrap_or(&CodeFilter::default()).spans(query, source, context.tree);
                self.report(spans, &unit, &exceptions, out)?;
            }
        }
        Ok(())
    }
}

impl Forbid {
    /// `spans` are the matches of one pattern in a unit.
    fn report(
        &self,
        spans: impl IntoIterator<Item = Range<usize>>,
        unit: &Unit,
        exceptions: &Exceptions,
        out: &mut Findings,
    ) -> Checked {
        let mut last_line = 0;
        for span in spans {
            let spot = unit.spot(&span);
            let is_repeat = spot.location.line == last_line && self.per != Some(Per::Match);
            if is_repeat || exceptions.cover(unit, &span)? {
                continue;
            }
            last_line = spot.location.line;
            let text = excerpt(&unit.text[span], 80);
            let message = match &self.message {
                Some(template) => template.replace("{match}", &text),
                None => format!("`{text}` is forbidden: {}", out.why),
            };
            unit.report(spot, message, self.per, out);
        }
        Ok(())
    }
}
