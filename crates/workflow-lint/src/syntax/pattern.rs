//! Regular expressions from a config or a pack, compiled on first use and bounded in cost.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem::Finder;
use schemars::JsonSchema;
use serde::Deserialize;

use super::needed_text::{choices, longest_literal};

const SIZE_LIMIT_MIB: usize = 10;
const BACKTRACK_LIMIT: usize = 1_000_000;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct Pattern {
    source: String,
    engine: OnceLock<Result<Engine, PatternError>>,
    /// The longest text that every match holds, found without compiling. `None` if the regex is not linear.
    literal: OnceLock<Option<Vec<u8>>>,
}

#[derive(Debug)]
enum Engine {
    Linear(regex::Regex),
    /// Only for look-around and back-references, which the linear engine refuses. A text that has a match holds what
    /// one of the finders looks for. The linear engine makes such a test by itself.
    Backtracking(fancy_regex::Regex, Vec<Finder<'static>>),
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum PatternError {
    #[error("the regex `{pattern}` is not valid: {cause}")]
    Invalid { pattern: String, cause: String },
    #[error("the regex `{0}` compiles to more than the limit of {SIZE_LIMIT_MIB} MiB")]
    TooBig(String),
    #[error("the regex `{0}` went past the limit of {BACKTRACK_LIMIT} backtracking steps")]
    Backtracked(String),
}

impl PatternError {
    pub(crate) fn pattern(&self) -> &str {
        let (Self::Invalid { pattern, .. } | Self::TooBig(pattern) | Self::Backtracked(pattern)) = self;
        pattern
    }
}

/// The spans of one match and of its groups.
pub(crate) struct Match {
    pub(crate) span: Range<usize>,
    /// From group 1 on.
    groups: Vec<Option<Range<usize>>>,
}

impl Match {
    /// The first of the spans is that of the whole match.
    fn of(mut spans: impl Iterator<Item = Option<Range<usize>>>) -> Self {
        Self { span: spans.next().flatten().unwrap_or_default(), groups: spans.collect() }
    }

    /// The first group that took part, or else the whole match.
    pub(crate) fn capture(&self) -> Range<usize> {
        self.groups.iter().flatten().next().unwrap_or(&self.span).clone()
    }

    pub(crate) fn holds_its_groups(&self) -> bool {
        self.groups.iter().flatten().all(|group| self.span.start <= group.start && group.end <= self.span.end)
    }
}

impl Pattern {
    pub(crate) fn as_str(&self) -> &str {
        &self.source
    }

    pub(crate) fn is_match(&self, text: &str) -> Result<bool, PatternError> {
        match self.engine()? {
            Engine::Linear(regex) => Ok(regex.is_match(text)),
            Engine::Backtracking(_, needed) if holds_none(text, needed) => Ok(false),
            Engine::Backtracking(regex, _) => regex.is_match(text).map_err(|_| self.backtracked()),
        }
    }

    pub(crate) fn find(&self, text: &str) -> Result<Option<Range<usize>>, PatternError> {
        match self.engine()? {
            Engine::Linear(regex) => Ok(regex.find(text).map(|found| found.range())),
            Engine::Backtracking(_, needed) if holds_none(text, needed) => Ok(None),
            Engine::Backtracking(regex, _) => {
                Ok(regex.find(text).map_err(|_| self.backtracked())?.map(|found| found.range()))
            }
        }
    }

    pub(crate) fn matches(&self, text: &str) -> Result<Vec<Match>, PatternError> {
        self.matches_where(text, |_| true)
    }

    /// The matches whose text is wanted. Finding the groups costs more than finding a match, so the others get none.
    pub(crate) fn matches_where(
        &self,
        text: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Match>, PatternError> {
        let mut matches = Vec::new();
        match self.engine()? {
            Engine::Linear(regex) => {
                for whole in regex.find_iter(text).filter(|whole| is_wanted(whole.as_str())) {
                    let Some(found) = regex.captures_at(text, whole.start()) else { continue };
                    matches.push(Match::of(found.iter().map(|group| Some(group?.range()))));
                }
            }
            Engine::Backtracking(_, needed) if holds_none(text, needed) => {}
            Engine::Backtracking(regex, _) => {
                for found in regex.captures_iter(text) {
                    let found = found.map_err(|_| self.backtracked())?;
                    matches.push(Match::of(found.iter().map(|group| Some(group?.range()))));
                }
                matches.retain(|found| is_wanted(&text[found.span.clone()]));
            }
        }
        Ok(matches)
    }

    /// Whether it needs the engine that is many times slower.
    pub(crate) fn backtracks(&self) -> bool {
        self.literal().is_none()
    }

    /// Bytes that every match holds, perhaps none. `None` if it backtracks.
    pub(crate) fn literal(&self) -> Option<&[u8]> {
        self.literal.get_or_init(|| Some(longest_literal(&regex_syntax::parse(&self.source).ok()?).to_vec())).as_deref()
    }

    /// The span of a named group in one of this pattern's matches.
    pub(crate) fn group(&self, found: &Match, name: &str) -> Option<Range<usize>> {
        found.groups.get(self.group_index(name)?.checked_sub(1)?)?.clone()
    }

    pub(crate) fn has_group(&self, name: &str) -> bool {
        self.group_index(name).is_some()
    }

    fn group_index(&self, name: &str) -> Option<usize> {
        match self.engine().ok()? {
            Engine::Linear(regex) => regex.capture_names().position(|n| n == Some(name)),
            Engine::Backtracking(regex, _) => regex.capture_names().position(|n| n == Some(name)),
        }
    }

    fn engine(&self) -> Result<&Engine, PatternError> {
        self.engine.get_or_init(|| compile(&self.source)).as_ref().map_err(Clone::clone)
    }

    fn backtracked(&self) -> PatternError {
        PatternError::Backtracked(self.source.clone())
    }
}

pub(crate) fn any_match(patterns: &[Pattern], text: &str) -> Result<bool, PatternError> {
    try_any(patterns, |pattern| pattern.is_match(text))
}

/// `Iterator::any`, for a test that uses a pattern.
pub(crate) fn try_any<T>(
    items: impl IntoIterator<Item = T>,
    test: impl FnMut(T) -> Result<bool, PatternError>,
) -> Result<bool, PatternError> {
    items.into_iter().map(test).find(|result| !matches!(result, Ok(false))).unwrap_or(Ok(false))
}

fn holds_none(text: &str, needed: &[Finder]) -> bool {
    needed.iter().all(|choice| choice.find(text.as_bytes()).is_none())
}

fn compile(source: &str) -> Result<Engine, PatternError> {
    let size_limit = SIZE_LIMIT_MIB << 20;
    match regex::RegexBuilder::new(source).size_limit(size_limit).build() {
        Ok(regex) => Ok(Engine::Linear(regex)),
        Err(regex::Error::CompiledTooBig(_)) => Err(PatternError::TooBig(source.to_owned())),
        Err(_) => compile_backtracking(source, size_limit)
            .map_err(|cause| PatternError::Invalid { pattern: source.to_owned(), cause: cause.to_string() }),
    }
}

fn compile_backtracking(source: &str, size_limit: usize) -> Result<Engine, fancy_regex::Error> {
    let regex = fancy_regex::RegexBuilder::new(source)
        .delegate_size_limit(size_limit)
        .backtrack_limit(BACKTRACK_LIMIT)
        .build()?;
    let choices = choices(&fancy_regex::Expr::parse_tree(source)?.expr);
    Ok(Engine::Backtracking(regex, choices.iter().map(|text| Finder::new(text).into_owned()).collect()))
}

impl TryFrom<String> for Pattern {
    type Error = PatternError;

    fn try_from(source: String) -> Result<Self, PatternError> {
        let pattern = Self { source, engine: OnceLock::new(), literal: OnceLock::new() };
        // Parsing takes microseconds. Only a pattern that looks wrong is compiled now.
        if fancy_regex::Expr::parse_tree(&pattern.source).is_err() {
            pattern.engine()?;
        }
        Ok(pattern)
    }
}
