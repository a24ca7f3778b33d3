//! Citations such as "`critic.md` Step 0.6" or "see Step 2 below" whose section is gone.

use std::collections::HashMap;
use std::sync::OnceLock;

use rubric_core::markup::{CitableSections, SectionName};
use rubric_core::{Candidates, Directory, Holder, Location, References, SectionMention};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct StaleCitation {
    /// Words that, like `§`, stand before a section's number.
    section_words: Vec<String>,
    /// Words that, right before a citation with no file, send the reader to a section of the same file.
    pointing_words: Vec<String>,
    /// Where a file that is cited by its name alone may be.
    search: Vec<String>,
    #[serde(skip)]
    directory: OnceLock<Directory>,
}

impl Rule for StaleCitation {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        for references in context.references(source.path()).iter() {
            self.check(references, context, out);
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["**/*.md".to_owned()]
    }
}

impl StaleCitation {
    fn check(&self, references: &References, context: &Context, out: &mut Findings) {
        let text = references.text();
        let mut by_path = HashMap::new();
        for mention in references.sections(&self.section_words) {
            if !references.is_prose(mention.span.end - 1) || !self.is_checked(&mention, references, context) {
                continue;
            }
            let Candidates { likely, others, .. } = match &mention.holder {
                Holder::File(written) => {
                    let files = by_path.entry(written.clone());
                    files.or_insert_with(|| self.directory(context).files(written, references.path())).clone()
                }
                _ => self.directory(context).holders(&mention, references),
            };
            let Some(path) = likely else { continue };
            let Some(present) = context.citable(&path) else { continue };
            let Some(cited) = lacking(&mention, text, &present) else { continue };
            // A skill keeps some of its steps in its other files.
            let parts = if matches!(mention.holder, Holder::File(_)) { Vec::new() } else { parts_of(&path, context) };
            let mut elsewhere = others.iter().chain(&parts).filter_map(|other| context.citable(other));
            if elsewhere.any(|other| lacking(&mention, text, &other).is_none()) {
                continue;
            }
            let name = mention.name(text).filter(|name| !present.has(name));
            let nearest = name.and_then(|name| present.nearest(&name)).map(|it| format!("; the nearest is \"{it}\""));
            out.add(references.locate(mention.span), format!("{path} has no {cited}"))
                .help(format!("cite the section by its present number or title{}", nearest.unwrap_or_default()))
                .related(Location::new(&path, 1), "the cited file")
                .subject(format!("{path} {cited}"));
        }
    }

    fn directory(&self, context: &Context) -> &Directory {
        self.directory.get_or_init(|| {
            let citable = self.search.iter().flat_map(|glob| context.glob(glob));
            Directory::new(context.tree, context.inventory(), citable)
        })
    }

    /// A citation that names no file is checked only where it must mean the file's own headings.
    fn is_checked(&self, mention: &SectionMention, references: &References, context: &Context) -> bool {
        let text = references.text();
        match &mention.holder {
            Holder::File(written) => return written.ends_with(".md"),
            Holder::Named(_) => return true,
            Holder::Unstated if !self.follows_pointing_word(&text[..mention.span.start]) => return false,
            _ => {}
        }
        let Some(name @ SectionName::Numbered { word, .. }) = &mention.name(text) else { return false };
        // In lower case it is most often an item of the list at hand.
        let is_label = word.is_none_or(|word| !word.starts_with(char::is_lowercase)) || mention.holder == Holder::Here;
        let Some(own) = context.citable(references.path()) else { return false };
        is_label && own.has_headings_like(name) && lacking(mention, text, &own).is_some()
    }

    fn follows_pointing_word(&self, before: &str) -> bool {
        let before = before.trim_end_matches([' ', '\n', '*']);
        self.pointing_words.iter().any(|word| {
            let split = before.len().checked_sub(word.len()).and_then(|at| before.split_at_checked(at));
            split.is_some_and(|(rest, last)| last.eq_ignore_ascii_case(word) && !rest.ends_with(char::is_alphabetic))
        })
    }
}

/// What the citation names and the file lacks, as a message spells it.
fn lacking(mention: &SectionMention, text: &str, present: &CitableSections) -> Option<String> {
    let name = mention.name(text);
    let spelt = name.as_ref().map(|name| match name {
        SectionName::Numbered { word: None, id } => format!("§{id}"),
        SectionName::Numbered { word: Some(word), id } => format!("{word} {id}"),
        SectionName::Titled { title, .. } => format!("section \"{title}\""),
    });
    // The words before "item" may be no title at all.
    let is_sure = mention.item.is_none() || matches!(name, Some(SectionName::Numbered { .. }));
    if is_sure && name.as_ref().is_some_and(|name| !present.has(name)) {
        return spelt;
    }
    let item = &text[mention.item.clone()?];
    if present.has_item_in(name.as_ref(), item) {
        return None;
    }
    Some(spelt.map_or(format!("item {item}"), |section| format!("item {item} in {section}")))
}

/// The Markdown files of the skill that holds a file.
fn parts_of(path: &str, context: &Context) -> Vec<String> {
    let Some((folder, _)) = context.skill_around(path) else { return Vec::new() };
    context.glob(&format!("{}/**/*.md", globset::escape(folder)))
}
