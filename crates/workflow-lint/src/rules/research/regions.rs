//! Stretches of a prompt that are known by their opening words, and must keep their phrases.
//!
//! A pin cannot say this: a region may open anywhere in a line, and ends at a pattern, not with a part.

use std::collections::HashSet;
use std::ops::Range;

use rubric_core::{Document, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::findings::Findings;
use crate::rule::{Checked, Context, Rule};
use crate::syntax::pattern::{Pattern, PatternError};
use crate::syntax::text::{excerpt, line_around, offsets, squeeze};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Regions {
    /// Each region, with the phrases that its live text must hold.
    regions: Vec<Region>,
    /// No region's live text may match this.
    never: Option<Pattern>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Region {
    file: String,
    /// Its opening, with the Markdown marks. Without one it is the whole file.
    #[serde(default)]
    anchor: String,
    /// What must come before the opening on its line.
    lead: Option<Pattern>,
    #[serde(default)]
    pick: Pick,
    /// Whether what comes before the opening on its line is part of it.
    #[serde(default)]
    with_lead: bool,
    /// It ends at the first match after the opening, or with the file.
    end: Option<Pattern>,
    /// Whether it counts as gone unless the first match of `end` in the file comes after the opening.
    #[serde(default)]
    must_end: bool,
    tokens: Vec<String>,
}

/// Which region counts, if several open alike.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Pick {
    /// A second one is a finding.
    #[default]
    Only,
    First,
    /// A phrase may be in any of them.
    All,
}

/// A region's opening, and its live text.
type Found = (Range<usize>, String);

impl Rule for Regions {
    fn reads(&self) -> Vec<String> {
        self.regions.iter().map(|region| region.file.clone()).collect()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let mut lacking = HashSet::new();
        for region in &self.regions {
            if context.require(&region.file, out).is_some() {
                match context.tree.document(&region.file) {
                    Ok(document) => self.check(region, &document, &mut lacking, out)?,
                    Err(error) => out.extend([error.finding()]),
                }
            }
        }
        Ok(())
    }
}

impl Regions {
    /// `lacking` holds the files and phrases that are reported already.
    fn check<'a>(
        &self,
        region: &'a Region,
        document: &Document,
        lacking: &mut HashSet<(&'a str, &'a str)>,
        out: &mut Findings,
    ) -> Checked {
        let (anchor, why) = (&region.anchor, out.why());
        let help = |remedy: &str| format!("{remedy}. Why: {why}");
        let found = region.find(document)?;
        let opening = match &found[..] {
            [] => {
                let fault = if region.must_end { ", or what ends it, is gone or out of order" } else { " is gone" };
                let message = format!("the text that starts with \"{anchor}\"{fault}");
                // Baselines know this finding by its message as it was first released.
                let released = format!("the text that opens \"{anchor}\"{fault}");
                out.add(Location::new(&region.file, 1), message).help(help("restore it")).subject(released);
                return Ok(());
            }
            [(first, _), (second, _), ..] if region.pick == Pick::Only => {
                let message = format!("two paragraphs start with \"{anchor}\": remove the old one");
                out.add(document.locate(second.clone()), message).related(document.locate(first.clone()), "the other");
                return Ok(());
            }
            [(first, _), ..] => document.locate(first.clone()),
        };
        let name =
            if anchor.is_empty() { "the file".to_owned() } else { format!("the text that starts with \"{anchor}\"") };
        for token in &region.tokens {
            let wanted = plain(token);
            let is_there =
                |(_, text): &Found| offsets(text, &wanted).any(|at| stands_alone(text, at..at + wanted.len()));
            if !found.iter().any(is_there) && lacking.insert((&region.file, token)) {
                out.add(opening.clone(), format!("{name} lacks \"{token}\"")).help(help("restore it"));
            }
        }
        for (never, (_, text)) in self.never.iter().flat_map(|never| found.iter().map(move |found| (never, found))) {
            if let Some(span) = never.find(text)? {
                let message = format!("\"{}\" undoes the rule of {name}", excerpt(&text[span], 80));
                out.add(opening.clone(), message).help(help("remove it"));
            }
        }
        Ok(())
    }
}

impl Region {
    fn find(&self, document: &Document) -> Result<Vec<Found>, PatternError> {
        let body = document.body();
        let most = match self.pick {
            Pick::First => 1,
            Pick::Only => 2,
            Pick::All => usize::MAX,
        };
        let (mut found, mut covered) = (Vec::new(), 0);
        for opening in self.openings(document) {
            let lead = &body[line_around(body, opening.start).start..opening.start];
            let is_inside_last = self.pick == Pick::All && opening.start < covered;
            if is_inside_last || self.lead.as_ref().map(|pattern| pattern.is_match(lead)).transpose()? == Some(false) {
                continue;
            }
            let end = self.end.as_ref().map(|end| end.find(&body[opening.end..])).transpose()?.flatten();
            if self.must_end && (end.is_none() || self.ends_before(opening.start, document)?) {
                break;
            }
            covered = end.map_or(body.len(), |end| opening.end + end.start);
            let start = opening.start - if self.with_lead { lead.len() } else { 0 };
            let text = body[start..covered].char_indices();
            let live: String = text.filter(|(at, _)| document.is_live(start + at)).map(|(_, c)| c).collect();
            found.push((opening, plain(&live)));
            if found.len() == most {
                break;
            }
        }
        Ok(found)
    }

    fn ends_before(&self, offset: usize, document: &Document) -> Result<bool, PatternError> {
        let ends = self.end.as_ref().map(|end| end.matches(&document.body()[..offset])).transpose()?;
        Ok(ends.iter().flatten().any(|end| document.is_live(end.span.start)))
    }

    /// Each copy of the anchor that is not commented out, however it is wrapped.
    fn openings(&self, document: &Document) -> Vec<Range<usize>> {
        let body = document.body();
        let Some(first_word) = self.anchor.split_whitespace().next() else { return vec![Range::default()] };
        let opening = |start: usize| {
            let mut words = self.anchor.split_whitespace();
            let rest = words.try_fold(&body[start..], |rest, word| rest.trim_start().strip_prefix(word))?;
            Some(start..body.len() - rest.len())
                .filter(|span| document.is_live(start) && stands_alone(body, span.clone()))
        };
        // Copies may overlap: `###` is in `####` twice.
        let after = |&last: &usize| {
            let from = body.ceil_char_boundary(last + 1);
            Some(from + offsets(&body[from..], first_word).next()?)
        };
        std::iter::successors(offsets(body, first_word).next(), after).filter_map(opening).collect()
    }
}

/// `0.55` is not in `10.55` or `0.555`.
fn stands_alone(text: &str, span: Range<usize>) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let splits_number = |at: usize| text[..at].ends_with(is_digit) && text[at..].starts_with(is_digit);
    !splits_number(span.start) && !splits_number(span.end)
}

/// Without wrapping, emphasis and code marks, and with one kind of apostrophe and dash.
fn plain(text: &str) -> String {
    squeeze(&text.replace(['`', '*'], "").replace('’', "'").replace(['—', '–'], "-").replace(" -- ", " - "))
}
