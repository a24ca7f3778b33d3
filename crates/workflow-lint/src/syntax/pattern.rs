//! Regular expressions from a config or a pack, compiled on first use and bounded in cost.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem::Finder;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use super::needed_text::{choices, longest_literal};

const SIZE_LIMIT_MIB: usize = 10;
const BACKTRACK_LIMIT: usize = 1_000_000;

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern {
    source: String,
    engine: OnceLock<Result<Engine, PatternError>>,
    shape: OnceLock<Shape>,
}

/// What is known of a pattern without compiling it.
#[derive(Debug)]
enum Shape {
    /// With the longest text that every match holds. That may be empty.
    Linear(Vec<u8>),
    Backtracking,
}

#[derive(Debug)]
enum Engine {
    Linear(regex::Regex),
    /// Only for look-around and back-references, which the linear engine refuses.
    Backtracking(fancy_regex::Regex, Needed),
}

/// A text that has a match holds one of these. The linear engine makes such a test by itself.
#[derive(Debug)]
struct Needed(Vec<Finder<'static>>);

impl Needed {
    fn is_in(&self, text: &str) -> bool {
        self.0.iter().any(|choice| choice.find(text.as_bytes()).is_some())
    }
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
            Engine::Backtracking(_, needed) if !needed.is_in(text) => Ok(false),
            Engine::Backtracking(regex, _) => regex.is_match(text).map_err(|_| self.backtracked()),
        }
    }

    pub(crate) fn find(&self, text: &str) -> Result<Option<Range<usize>>, PatternError> {
        match self.engine()? {
            Engine::Linear(regex) => Ok(regex.find(text).map(|found| found.range())),
            Engine::Backtracking(_, needed) if !needed.is_in(text) => Ok(None),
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
            Engine::Backtracking(_, needed) if !needed.is_in(text) => {}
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
        matches!(self.shape(), Shape::Backtracking)
    }

    /// Bytes that every match holds, if some are known.
    pub(crate) fn literal(&self) -> Option<&[u8]> {
        match self.shape() {
            Shape::Linear(literal) if !literal.is_empty() => Some(literal),
            _ => None,
        }
    }

    fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| match regex_syntax::parse(&self.source) {
            Ok(tree) => Shape::Linear(longest_literal(&tree).to_vec()),
            Err(_) => Shape::Backtracking,
        })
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
    for pattern in patterns {
        if pattern.is_match(text)? {
            return Ok(true);
        }
    }
    Ok(false)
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
    Ok(Engine::Backtracking(regex, Needed(choices.iter().map(|text| Finder::new(text).into_owned()).collect())))
}

impl TryFrom<String> for Pattern {
    type Error = PatternError;

    fn try_from(source: String) -> Result<Self, PatternError> {
        let pattern = Self { source, engine: OnceLock::new(), shape: OnceLock::new() };
        // Parsing takes microseconds. Only a pattern that looks wrong is compiled now.
        if fancy_regex::Expr::parse_tree(&pattern.source).is_err() {
            pattern.engine()?;
        }
        Ok(pattern)
    }
}

impl JsonSchema for Pattern {
    fn schema_name() -> Cow<'static, str> {
        "Regex".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
