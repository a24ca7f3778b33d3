//! Stretches of a prompt that are known by their opening words, and must keep their phrases.
//!
//! A pin cannot say this: a region may open anywhere in a line, and ends at a pattern, not with a part.

use std::collections::HashSet;
use std::ops::Range;

use rubric_core::{Document, Location, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::region::{Found, Pick, Region};
use crate::rule::{BadSetting, Checked, Context, Findings, Rule};
use crate::syntax::pattern::{Pattern, PatternError, try_any};
use crate::syntax::text::{excerpt, file_name};

/// Regions that must keep their phrases.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Regions {
    /// Each region, with the phrases that its live text must hold.
    regions: Vec<Region>,
    /// No region's live text may match this.
    never: Option<Pattern>,
}

/// One search for a region.
struct Search<'a> {
    document: &'a Document,
    /// The span of the body to search.
    within: Range<usize>,
    /// What findings call that span, and where they point if the region is gone.
    outer: Option<(&'a str, &'a Location)>,
}

/// The files and phrases that are reported already.
type Lacking = HashSet<(String, String)>;

impl Rule for Regions {
    fn prepare(&mut self) -> Result<(), BadSetting> {
        match self.regions.iter().find_map(|region| fault_of(region, false)) {
            Some(cause) => Err(BadSetting { key: "regions", cause: cause.to_owned() }),
            None => Ok(()),
        }
    }

    fn reads(&self) -> Vec<String> {
        self.regions.iter().flat_map(|region| region.file.to_vec()).collect()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let mut lacking = Lacking::new();
        for region in &self.regions {
            let mut copies = Vec::new();
            for path in region.file.iter().flat_map(|glob| paths_of(glob, context)) {
                if context.require(&path, out).is_none() {
                    continue;
                }
                match context.tree.document(&path) {
                    Ok(document) => {
                        let search = Search { document: &document, within: 0..document.body().len(), outer: None };
                        let found = self.check(region, &search, &mut lacking, out)?;
                        copies.extend(found.map(|found| (document.locate(found.opening), found.text)));
                    }
                    Err(error) => out.extend([error.finding()]),
                }
            }
            if region.same {
                compare(&copies, out);
            }
        }
        Ok(())
    }
}

impl Regions {
    /// Gives the first region that counts, if it is there.
    fn check(
        &self,
        region: &Region,
        search: &Search,
        lacking: &mut Lacking,
        out: &mut Findings,
    ) -> Result<Option<Found>, PatternError> {
        let (document, anchor) = (search.document, &region.anchor);
        let found = region.find(document, search.within.clone())?;
        let first = match &found[..] {
            [] => {
                report_gone(region, search, out);
                return Ok(None);
            }
            [first, second, ..] if region.pick == Pick::Only => {
                let message = format!("two paragraphs start with \"{anchor}\": remove the old one");
                out.add(document.locate(second.opening.clone()), message)
                    .related(document.locate(first.opening.clone()), "the other");
                return Ok(None);
            }
            [first, ..] => first,
        };
        let opening = document.locate(first.opening.clone());
        let name = name_of(region, search);
        let restore = format!("restore it. Why: {}", out.why);
        for token in &region.tokens {
            let count: usize = found.iter().map(|found| region.count(token, found)).sum();
            if count < region.at_least && lacking.insert((document.file().path().to_owned(), token.clone())) {
                let message = match count {
                    0 => format!("{name} lacks \"{token}\""),
                    _ => format!("{name} has \"{token}\" {count} time(s), and needs it {}", region.at_least),
                };
                out.add(opening.clone(), message).help(&restore);
            }
        }
        for pattern in region.matches.iter() {
            if !try_any(&found, |found| pattern.is_match(&found.written))? {
                out.add(opening.clone(), format!("{name} has no match for `{}`", pattern.as_str())).help(&restore);
            }
        }
        for phrase in self.forbidden(region, &found)? {
            let help = format!("remove it. Why: {}", out.why);
            out.add(opening.clone(), format!("\"{phrase}\" undoes the rule of {name}")).help(help);
        }
        let inside = Search { document, within: first.span.clone(), outer: Some((&name, &opening)) };
        for inner in &region.inner {
            self.check(inner, &inside, lacking, out)?;
        }
        Ok(found.into_iter().next())
    }

    /// The phrases that are there, and must not be.
    fn forbidden(&self, region: &Region, found: &[Found]) -> Result<Vec<String>, PatternError> {
        let mut phrases = Vec::new();
        for found in found {
            phrases.extend(region.without.iter().filter(|phrase| region.count(phrase, found) > 0).cloned());
            if let Some(never) = &self.never
                && let Some(span) = never.find(&found.text)?
            {
                phrases.push(excerpt(&found.text[span], 80));
            }
        }
        Ok(phrases)
    }
}

fn fault_of(region: &Region, is_inner: bool) -> Option<&'static str> {
    if is_inner && (!region.file.is_empty() || region.same) {
        return Some("an inner region has no `file` or `same`");
    }
    if !is_inner && region.file.is_empty() {
        return Some("a region needs a `file`");
    }
    region.inner.iter().find_map(|inner| fault_of(inner, true))
}

/// The files of a glob or, with none, the path at which one is missing.
fn paths_of(glob: &str, context: &Context) -> Vec<String> {
    let files = context.glob(glob);
    if !files.is_empty() {
        return files;
    }
    let Some((folder, _)) = glob.rsplit_once('/') else { return vec![glob.to_owned()] };
    match context.glob(&format!("{folder}/*")).first() {
        Some(neighbour) => vec![format!("{}/{}", paths::parent(neighbour), file_name(glob))],
        None => vec![glob.to_owned()],
    }
}

fn name_of(region: &Region, search: &Search) -> String {
    if !region.anchor.is_empty() {
        return format!("the text that starts with \"{}\"", region.anchor);
    }
    let outer = search.outer.map_or("the file", |(name, _)| name);
    match region.end.first() {
        Some(end) => format!("{outer}, up to `{}`,", end.as_str()),
        None => outer.to_owned(),
    }
}

fn report_gone(region: &Region, search: &Search, out: &mut Findings) {
    let anchor = &region.anchor;
    let has_end = region.must_end || region.needs_end;
    let fault = if has_end { ", or what ends it, is gone or out of order" } else { " is gone" };
    let (location, message) = match search.outer {
        Some((outer, location)) => (location.clone(), format!("in {outer}, \"{anchor}\"{fault}")),
        None => {
            (Location::new(search.document.file().path(), 1), format!("the text that starts with \"{anchor}\"{fault}"))
        }
    };
    let help = format!("restore it. Why: {}", out.why);
    // Baselines know this finding by its message as it was first released.
    out.add(location, message).help(help).subject(format!("the text that opens \"{anchor}\"{fault}"));
}

fn compare(copies: &[(Location, String)], out: &mut Findings) {
    let Some(((location, text), others)) = copies.split_first() else { return };
    for (other_location, other_text) in others {
        if text == other_text {
            continue;
        }
        let shared = text.bytes().zip(other_text.bytes()).take_while(|(here, there)| here == there).count();
        let word = text[..text.floor_char_boundary(shared)].rfind(' ').map_or(0, |space| space + 1);
        let message = format!(
            "this text has \"{}\" where its copy in {} has \"{}\": make the two identical",
            excerpt(&text[word..], 40),
            other_location.path,
            excerpt(&other_text[word..], 40)
        );
        out.add(location.clone(), message).related(other_location.clone(), "the other copy");
    }
}
