//! A `[[twins]]` entry.

use std::collections::BTreeMap;

use globset::{Glob, GlobSet};
use serde::Deserialize;
use toml::Spanned;

use super::is_name;
use crate::error::Error;
use crate::finding::Location;
use crate::place::{Place, Step};
use crate::toml_text::Lines;
use crate::tree::WILDCARDS;

pub(crate) const NAME_SLOT: &str = "{name}";

/// How a twin relates to its primary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// The twin is a copy, in any container.
    Mirror,
    /// The twin says the same in its own words.
    Paraphrase,
    /// The twin lists sections, and their text is filled in when it runs.
    Composer,
}

impl std::fmt::Display for Mode {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(match self {
            Self::Mirror => "mirror",
            Self::Paraphrase => "paraphrase",
            Self::Composer => "composer",
        })
    }
}

/// A primary and its twin, or a pattern of such pairs.
#[derive(Debug, Clone)]
pub struct Twins {
    name: String,
    pub(crate) mode: Mode,
    pub(crate) primary: Place,
    pub(crate) twin: Place,
    pub(crate) sections: Option<Keyed<()>>,
    pub(crate) lists: Vec<Vec<Step>>,
    pub(crate) inlines: Option<Inlines>,
    pub(crate) tags: Option<Vec<Step>>,
    pub(crate) except: Vec<Keyed<String>>,
    pub(crate) pair: Vec<Keyed<String>>,
    /// A set looks up plain names, and `init` may write hundreds of them.
    pub(crate) skip: GlobSet,
    pub(crate) replace: BTreeMap<String, String>,
    pub(crate) keys: Vec<String>,
    pub(crate) complete: bool,
    /// Its paths end in `/`.
    pub(crate) is_folder: bool,
    pub(crate) write: bool,
    pub(crate) strict: bool,
    pub(crate) loose: Vec<Keyed<()>>,
    pub(crate) severities: Vec<String>,
    pub(crate) origin: Location,
}

/// What gives a composer's twin the whole primary.
#[derive(Debug, Clone)]
pub(crate) enum Inlines {
    /// A line of its template.
    Line(Vec<Step>),
    /// It only points to the primary's file.
    Pointer,
}

/// A line of the twin, or `true`.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "`inlines` is a place in the twin, such as \"line:{{{{INLINED\", or `true`")]
#[schemars(inline)]
enum InlinesValue {
    Line(String),
    Pointer(bool),
}

/// A string of the config, what it maps to, and its line.
#[derive(Debug, Clone)]
pub(crate) struct Keyed<T> {
    pub(crate) key: String,
    pub(crate) value: T,
    pub(crate) origin: Location,
}

impl<T> Keyed<T> {
    /// The title in a key of `except` or `loose`, if the key applies to this member of a pattern.
    pub(crate) fn title_for(&self, member: Option<&str>) -> Option<&str> {
        let step = match self.key.split_once(" > ").zip(member) {
            Some(((named, step), member)) if !named.starts_with('"') => {
                is_member(named.trim(), member).then_some(step)?
            }
            _ => &self.key,
        };
        Some(step.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(step))
    }
}

/// A folder's name stands for every file in it.
fn is_member(name: &str, member: &str) -> bool {
    member.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Twins")]
pub(super) struct TwinsTable {
    /// What `@name` addresses and messages call this entry.
    name: String,
    mode: Mode,
    /// The place of the rubric. With `{name}` in both paths, there is one pair per twin file. A mirror's paths may
    /// end in `/`, to cover every file below them.
    #[schemars(with = "String")]
    primary: Spanned<String>,
    /// The place that must agree with it.
    #[schemars(with = "String")]
    twin: Spanned<String>,
    /// Which headings are sections, such as `Step {id}`. The default is all. `item {id}` takes numbered items.
    #[schemars(with = "Option<String>")]
    sections: Option<Spanned<String>>,
    /// Where the twin enumerates the sections. None may be missing.
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>", !default)]
    lists: Vec<Spanned<String>>,
    /// In a composer, the twin's line that stands for the whole primary, or `true` for a twin that only points to its
    /// primary. Sections then need no item.
    #[schemars(with = "Option<InlinesValue>")]
    inlines: Option<Spanned<InlinesValue>>,
    /// Where each file declares its tags in backticks. Both must declare the same ones.
    #[schemars(with = "Option<String>")]
    tags: Option<Spanned<String>>,
    /// Sections and tags that are on one side only, each with the reason.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, String>>", !default)]
    except: BTreeMap<String, Spanned<String>>,
    /// Titles of the primary, each with the twin's title for the same section.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, String>>", !default)]
    pair: BTreeMap<String, Spanned<String>>,
    /// Names, or globs of names, that a `{name}` pattern leaves out.
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>", !default)]
    skip: Vec<Spanned<String>>,
    /// Words that a mirror writes differently. The longest key wins, and a result is not replaced again.
    #[serde(default)]
    replace: BTreeMap<String, String>,
    /// Keys of the frontmatter, TOML or JSON that must be equal. A mirror copies a changed string.
    #[serde(default)]
    keys: Vec<String>,
    /// Every primary of a `{name}` pattern must have a twin. In a mirror, `rubric-sync` creates it.
    #[serde(default)]
    complete: bool,
    /// `false` only checks the twin, for one that something else generates.
    write: Option<bool>,
    /// Titles of the sections in which only terms count: severities, thresholds, must, never, negations and limits.
    #[serde(default)]
    #[schemars(with = "Option<Vec<String>>", !default)]
    loose: Vec<Spanned<String>>,
    /// `false` makes all of the entry loose.
    strict: Option<bool>,
    /// A team's own severity words.
    #[serde(default)]
    severities: Vec<String>,
}

impl Twins {
    /// Its `name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_pattern(&self) -> bool {
        self.twin.path().is_some_and(|path| path.contains(NAME_SLOT))
    }

    /// Whether `name` is this entry's, or could be that of one of its pairs.
    pub(crate) fn is_called(&self, name: &str) -> bool {
        name.strip_prefix(&self.name)
            .is_some_and(|rest| rest.is_empty() || (self.is_pattern() || self.is_folder) && rest.starts_with('/'))
    }

    pub(super) fn read(table: Spanned<TwinsTable>, severities: &[String], lines: &Lines<'_>) -> Result<Self, Error> {
        let (span, table) = (table.span(), table.into_inner());
        if let Some(fault) = table.fault() {
            return Err(lines.error(&span, format!("the twins `{}`: {fault}", table.name)));
        }
        let steps =
            |text: &Spanned<String>| Step::parse_all(text.get_ref()).map_err(|error| lines.error(&text.span(), error));
        let key =
            |text: Spanned<String>| Keyed { origin: lines.locate(&text.span()), key: text.into_inner(), value: () };
        let inlines = match table.inlines.map(|value| (value.span(), value.into_inner())) {
            Some((span, InlinesValue::Line(text))) => Some(Inlines::Line(steps(&Spanned::new(span, text))?)),
            Some((_, InlinesValue::Pointer(is_pointer))) => is_pointer.then_some(Inlines::Pointer),
            None => None,
        };
        let glob = |name: &Spanned<String>| Glob::new(name.get_ref()).map_err(|error| lines.error(&name.span(), error));
        let skip = table.skip.iter().map(glob).collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            mode: table.mode,
            primary: side(&table.primary, lines)?,
            twin: side(&table.twin, lines)?,
            sections: table.sections.map(key),
            lists: table.lists.iter().map(steps).collect::<Result<_, _>>()?,
            inlines,
            tags: table.tags.as_ref().map(steps).transpose()?,
            except: keyed(table.except, "a reason", lines)?,
            pair: keyed(table.pair, "the twin's title", lines)?,
            skip: GlobSet::new(&skip).map_err(|error| lines.error(&span, error))?,
            replace: table.replace,
            is_folder: is_folder(&table.twin),
            keys: table.keys,
            complete: table.complete,
            write: table.write.unwrap_or(true),
            strict: table.strict.unwrap_or(true),
            loose: table.loose.into_iter().map(key).collect(),
            severities: table.severities.into_iter().chain(severities.iter().cloned()).collect(),
            origin: lines.locate(&span),
            name: table.name,
        })
    }
}

impl TwinsTable {
    /// A combination of keys that cannot do what its writer meant.
    fn fault(&self) -> Option<&'static str> {
        let is_pattern = |side: &Spanned<String>| side.get_ref().contains(NAME_SLOT);
        let sections = self.sections.as_ref().map(|pattern| pattern.get_ref().as_str());
        let faults = [
            (!is_name(&self.name), "`name` takes letters, digits, `-`, `_` and `.`"),
            (self.primary.get_ref() == self.twin.get_ref(), "`primary` and `twin` are the same place"),
            (is_pattern(&self.primary) && !is_pattern(&self.twin), "`primary` has `{name}`, so `twin` needs it too"),
            (
                !self.skip.is_empty() && !is_pattern(&self.twin) && !is_folder(&self.twin),
                "`skip` needs `{name}` in the paths, or two folders",
            ),
            (self.complete && !is_pattern(&self.primary), "`complete` needs `{name}` in both paths"),
            (
                is_folder(&self.primary) != is_folder(&self.twin),
                "only one path ends in `/`; a folder's twin is a folder",
            ),
            (is_folder(&self.twin) && self.mode != Mode::Mirror, "paths that end in `/` are for the mirror mode"),
            (is_folder(&self.twin) && are_nested(&self.primary, &self.twin), "one folder lies inside the other"),
            (
                is_folder(&self.twin) && (self.sections.is_some() || self.tags.is_some() || !self.lists.is_empty()),
                "two folders are compared whole, without `sections`, `lists` or `tags`",
            ),
            (self.loose.iter().any(|title| title.get_ref().trim().is_empty()), "`loose` has an empty title"),
            (
                self.keys.iter().any(|key| !is_name(key) || key.contains('.')),
                "`keys` takes the names of top-level keys",
            ),
            (!self.replace.is_empty() && self.mode != Mode::Mirror, "`replace` is for the mirror mode"),
            (self.replace.keys().any(|key| key.trim().is_empty()), "`replace` has an empty key"),
            (!self.pair.is_empty() && self.mode != Mode::Paraphrase, "`pair` is for the paraphrase mode"),
            (self.inlines.is_some() && self.mode != Mode::Composer, "`inlines` is for the composer mode"),
            (self.severities.iter().any(|word| word.trim().is_empty()), "`severities` has an empty word"),
            (
                sections.is_some_and(|text| text.trim().is_empty() || text.replacen("{id}", "", 1).contains('{')),
                "`sections` is the opening of a heading with at most one `{id}`, such as \"Step {id}\"",
            ),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map(|(_, fault)| fault)
    }
}

fn is_folder(side: &Spanned<String>) -> bool {
    side.get_ref().trim_end().ends_with('/') && !side.get_ref().contains(" > ")
}

fn are_nested(first: &Spanned<String>, second: &Spanned<String>) -> bool {
    let (first, second) = (first.get_ref().trim_start_matches("./"), second.get_ref().trim_start_matches("./"));
    first.starts_with(second) || second.starts_with(first)
}

fn side(text: &Spanned<String>, lines: &Lines<'_>) -> Result<Place, Error> {
    let place = Place::parse_literal(text.get_ref()).map_err(|error| lines.error(&text.span(), error))?;
    if place.path().is_none_or(|path| path.contains(&WILDCARDS[..2])) {
        return Err(
            lines.error(&text.span(), format!("`{place}` must name one file; use `{NAME_SLOT}` for many pairs"))
        );
    }
    Ok(place)
}

fn keyed(map: BTreeMap<String, Spanned<String>>, needed: &str, lines: &Lines<'_>) -> Result<Vec<Keyed<String>>, Error> {
    let read = |(key, value): (String, Spanned<String>)| {
        if value.get_ref().trim().is_empty() {
            return Err(lines.error(&value.span(), format!("`{key}` needs {needed}")));
        }
        Ok(Keyed { key, origin: lines.locate(&value.span()), value: value.into_inner() })
    };
    map.into_iter().map(read).collect()
}
