//! A `[[pin]]` entry.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::is_name;
use crate::error::Error;
use crate::finding::{Level, Location};
use crate::limits::MAX_REGEX_BYTES;
use crate::place::{Place, Token};
use crate::rules::CORE_RULES;
use crate::toml_text::Lines;
use crate::wording::squeeze;

/// Text that must stay in its places.
#[derive(Debug, Clone)]
pub struct Pin {
    full_id: String,
    why: String,
    pub(crate) places: Vec<(Place, Location)>,
    pub(crate) tokens: Vec<Token>,
    pub(crate) with: Vec<Token>,
    pub(crate) within: Within,
    pub(crate) never: Vec<Token>,
    pub(crate) count: RangeInclusive<usize>,
    pub(crate) same: Option<regex::Regex>,
    pub(crate) every: bool,
    pub(crate) ordered: bool,
    pub(crate) exact: bool,
    pub(crate) counts: Option<(Place, Location)>,
    level: Level,
    origin: Location,
}

/// How near a token its `with` words must be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Within {
    #[default]
    Sentence,
    Paragraph,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Pin")]
pub(super) struct PinTable {
    /// What its findings and `--check-<id>` call it. `lens/a` and `lens/b` both report as `lens`.
    id: String,
    /// Why it matters. Every finding shows this.
    why: String,
    /// The places. The pin holds in each.
    #[serde(rename = "in")]
    #[schemars(with = "Vec<String>")]
    places: Vec<Spanned<String>>,
    /// Phrases that must be there, as whole words.
    #[serde(default)]
    tokens: Vec<Spellings>,
    /// Phrases that must share a sentence with the token.
    #[serde(default)]
    with: Vec<Spellings>,
    /// `paragraph` widens `with` to the paragraph or list item.
    within: Option<Within>,
    /// Phrases that must be absent.
    #[serde(default)]
    never: Vec<Spellings>,
    /// How often each token occurs.
    count: Option<Count>,
    /// A regex with one capture, which must be equal in all places.
    #[schemars(with = "Option<String>")]
    same: Option<Spanned<String>>,
    /// Each occurrence of a token needs its `with`, not only one.
    #[serde(default)]
    every: bool,
    /// The tokens first occur in the order given.
    #[serde(default)]
    ordered: bool,
    /// `tokens`, `never` and `same` read the text as written, byte for byte, with its comments.
    #[serde(default)]
    exact: bool,
    /// A glob or a place. The value of `same` must be its number of files, or of sub-headings, or else of items.
    #[schemars(with = "Option<String>")]
    counts: Option<Spanned<String>>,
    #[serde(default)]
    level: Level,
    /// Files that fail the pin and files that pass it, for `explain`.
    #[serde(rename = "example")]
    #[schemars(with = "Option<serde_json::Value>")]
    _example: Option<IgnoredAny>,
}

/// A text, or a list of alternatives.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a string, or a list of alternative strings")]
enum Spellings {
    One(String),
    AnyOf(Vec<String>),
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "`count` is a number, or a table with `min`, `max` or both")]
enum Count {
    Exactly(usize),
    Between { min: Option<usize>, max: Option<usize> },
}

impl Pin {
    /// The id that its findings carry.
    pub fn id(&self) -> &str {
        crate::rules::short_id(&self.full_id)
    }

    /// The id as written, with its `/part` if it has one.
    pub(crate) fn full_id(&self) -> &str {
        &self.full_id
    }

    /// Its reason.
    pub fn why(&self) -> &str {
        &self.why
    }

    /// Its `level`, before the config's `levels`.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Its line in the config.
    pub(crate) fn location(&self) -> &Location {
        &self.origin
    }

    /// Its `in`.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().map(|(place, _)| place)
    }

    /// Its `in`, and the place that it counts.
    pub fn places_read(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().chain(&self.counts).map(|(place, _)| place)
    }

    /// What it asserts, one sentence for each key.
    pub fn assertions(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.tokens.is_empty() {
            sentences.push(format!("holds {}", quoted(&self.tokens)));
        }
        if self.ordered {
            sentences.push("in this order".to_owned());
        }
        if self.count != (1..=usize::MAX) {
            sentences.push(format!("each {}", self.times()));
        }
        if !self.with.is_empty() {
            let always = if self.every { "every time " } else { "" };
            sentences.push(format!("{always}in one {} with {}", self.within.name(), quoted(&self.with)));
        }
        if !self.never.is_empty() {
            sentences.push(format!("never holds {}", quoted(&self.never)));
        }
        match (&self.same, &self.counts) {
            (Some(regex), Some((place, _))) => sentences.push(format!("has the count of `{place}` for `{regex}`")),
            (Some(regex), None) => sentences.push(format!("has one value for `{regex}` everywhere")),
            (None, _) => {}
        }
        if self.exact {
            sentences.push("byte for byte".to_owned());
        }
        sentences
    }

    /// The `count` in words.
    pub(crate) fn times(&self) -> String {
        match (*self.count.start(), *self.count.end()) {
            (min, max) if min == max => format!("exactly {min} time(s)"),
            (min, usize::MAX) => format!("at least {min} time(s)"),
            (min, max) => format!("{min} to {max} times"),
        }
    }

    pub(super) fn read(table: Spanned<PinTable>, lines: &Lines<'_>) -> Result<Self, Error> {
        let (span, table) = (table.span(), table.into_inner());
        let refuse = |fault: &str| lines.error(&span, format!("the pin `{}` {fault}", table.id));
        let count = match table.count {
            Some(Count::Exactly(times)) => times..=times,
            Some(Count::Between { min, max }) => min.unwrap_or(1)..=max.unwrap_or(usize::MAX),
            None => 1..=usize::MAX,
        };
        if let Some(fault) = table.fault(&count) {
            return Err(refuse(fault));
        }
        let tokens = |list: &[Spellings]| {
            let read = |spellings: &Spellings| match spellings {
                Spellings::One(text) => Token::new(std::slice::from_ref(text)),
                Spellings::AnyOf(texts) => Token::new(texts),
            };
            list.iter()
                .map(read)
                .collect::<Option<Vec<_>>>()
                .ok_or_else(|| refuse("has an empty token, which asserts nothing"))
        };
        let place = |text: &Spanned<String>| match text.get_ref().parse() {
            Ok(place) => Ok((place, lines.locate(&text.span()))),
            Err(error) => Err(lines.error(&text.span(), error)),
        };
        Ok(Self {
            places: table.places.iter().map(place).collect::<Result<_, _>>()?,
            tokens: tokens(&table.tokens)?,
            with: tokens(&table.with)?,
            within: table.within.unwrap_or_default(),
            never: tokens(&table.never)?,
            count,
            same: table.same.as_ref().map(|pattern| same(pattern, lines)).transpose()?,
            every: table.every,
            ordered: table.ordered,
            exact: table.exact,
            counts: table.counts.as_ref().map(place).transpose()?,
            level: table.level,
            origin: lines.locate(&span),
            full_id: table.id.clone(),
            why: squeeze(&table.why),
        })
    }
}

impl PinTable {
    fn fault(&self, count: &RangeInclusive<usize>) -> Option<&'static str> {
        let no_tokens = self.tokens.is_empty();
        let faults = [
            (!self.id.splitn(2, '/').all(is_name), "needs an id of letters, digits, `-`, `_` and `.`"),
            (CORE_RULES.iter().any(|(id, _)| *id == self.id), "has the id of a built-in finding; rename it"),
            (self.why.trim().is_empty(), "needs a `why`"),
            (self.places.is_empty(), "asserts nothing: `in` names no place"),
            (no_tokens && !self.with.is_empty(), "has `with`, which asserts nothing without `tokens`"),
            (no_tokens && self.count.is_some(), "has `count`, which asserts nothing without `tokens`"),
            (
                no_tokens && self.never.is_empty() && self.same.is_none(),
                "asserts nothing; give it `tokens`, `never` or `same`",
            ),
            (self.within.is_some() && self.with.is_empty() && self.same.is_none(), "has `within`, which needs `with`"),
            (self.every && self.with.is_empty(), "has `every`, which needs `with`"),
            (self.ordered && self.tokens.len() < 2, "has `ordered`, which needs two `tokens` or more"),
            (self.counts.is_some() && self.same.is_none(), "has `counts`, which needs `same` to capture the number"),
            (*count == (0..=usize::MAX), "has a `count` that asserts nothing"),
            (count.is_empty(), "has a `count` that nothing can meet"),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault)
    }
}

impl Within {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sentence => "sentence",
            Self::Paragraph => "paragraph",
        }
    }
}

fn quoted(tokens: &[Token]) -> String {
    tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(", ")
}

fn same(pattern: &Spanned<String>, lines: &Lines<'_>) -> Result<regex::Regex, Error> {
    let refuse = |cause: &str| lines.error(&pattern.span(), format!("`same` is not a usable regex: {cause}"));
    let regex = regex::RegexBuilder::new(pattern.get_ref()).size_limit(MAX_REGEX_BYTES).build();
    let regex = regex
        .map_err(|error| refuse(error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ")))?;
    if regex.captures_len() != 2 {
        return Err(refuse("it needs exactly one capture; write other groups as `(?:...)`"));
    }
    Ok(regex)
}
