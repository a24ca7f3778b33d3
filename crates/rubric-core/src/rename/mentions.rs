//! Rewrites the headings and each reference that surely means one of them, and lists the mentions that may.

use std::collections::{BTreeMap, BTreeSet};

use super::headings::{Heading, Headings};
use super::search::Phrases;
use super::title::{SEPARATORS, Title};
use crate::document::{Nesting, fenced_blocks, names_prose};
use crate::offsets::{self, Edit, Span};
use crate::place::{CitableSections, IdContext, SectionName, leading_id};
use crate::references::{Directory, Holder, Label, References, SectionMention};
use crate::tree::Tree;

const RANGE_MARKS: [&str; 8] = ["-", "–", " to ", " through ", "/", " / ", " or ", " and "];

/// Whether a mention means the renamed section.
enum Meaning<'a> {
    Sure(&'a Heading),
    Unsure,
    Other,
}

/// The renamed headings, and how a text may spell them.
pub(super) struct Sought<'a> {
    headings: &'a Headings,
    directory: Directory,
    tree: &'a Tree,
    /// What may stand before a number.
    words: Vec<&'a str>,
    ids: BTreeSet<&'a str>,
    /// The old numbers that are rare enough to mean the section anywhere.
    rare_ids: Phrases,
    /// The old names that change.
    names: Phrases,
}

impl<'a> Sought<'a> {
    pub(super) fn of(headings: &'a Headings, directory: Directory, tree: &'a Tree) -> Self {
        let all = || headings.all.iter();
        let own_words = all().flat_map(|heading| heading.nouns.iter().map(String::as_str).chain([heading.old.word()]));
        let renumbered = all().filter(|heading| heading.old.id() != heading.new.id()).map(|heading| heading.old.id());
        let retitled = all().filter(|heading| heading.old.short_name() != heading.new.short_name());
        Self {
            headings,
            directory,
            tree,
            words: Vec::from_iter(BTreeSet::from_iter(own_words.chain(["Step", "Section"]))),
            ids: all().map(|heading| heading.old.id()).collect(),
            rare_ids: Phrases::new(renumbered.filter(|id| !is_plain_number(id))),
            names: Phrases::new(retitled.map(|heading| heading.old.short_name())),
        }
    }
}

/// The work on one file.
pub(super) struct Rewrite<'a> {
    headings: &'a Headings,
    sought: &'a Sought<'a>,
    references: &'a References,
    is_prompt: bool,
    /// The fences that hold code or output, and no prompt.
    code: Vec<Span>,
    pub(super) edits: Vec<Edit>,
    unsure: Vec<Span>,
    /// The text that is rewritten, or that means something else, by its start.
    settled: BTreeMap<usize, Span>,
}

impl<'a> Rewrite<'a> {
    pub(super) fn new(sought: &'a Sought<'a>, references: &'a References, is_prompt: bool) -> Self {
        let (code, edits, unsure, settled) = Default::default();
        Self { headings: sought.headings, sought, references, is_prompt, code, edits, unsure, settled }
    }

    /// Rewrites the file's own renamed headings, and each citation that surely means one.
    pub(super) fn replace_citations(&mut self) {
        let Some(first) = self.headings.all.first() else { return };
        let mut titles = Vec::new();
        for heading in self.headings.all_in(self.references.path()) {
            let span = match self.references.document() {
                Some(document) if document.key() != heading.document.key() => continue,
                Some(_) => heading.span.clone(),
                None => heading.location.span().unwrap_or_default(),
            };
            titles.push(span.start);
            self.replace(span, &heading.new.text);
        }
        let is_speaker = self.headings.speakers.contains(self.references.path());
        for fence in fenced_blocks(self.references.text(), Nesting::IfAllClose) {
            // A composer's template, and a fence with the heading itself, are prompts.
            let is_prompt = titles.iter().any(|title| fence.span.contains(title))
                || is_speaker && names_prose(fence.opening.info)
                || matches!(fence.opening.info, "markdown" | "md" | "prompt");
            self.code.extend((!is_prompt).then_some(fence.span));
        }
        let mentions = self.references.sections(&self.sought.words);
        // The entries of "Steps 1 and 2" have one start, and the last has the end of the list.
        let ends: BTreeMap<_, _> = mentions.iter().map(|mention| (mention.span.start, mention.span.end)).collect();
        for mut mention in mentions {
            mention.span.end = ends[&mention.span.start];
            match &mention.label {
                Label::Numbered { word, id } if !self.is_settled(id) => self.judge_numbered(&mention, word, id, first),
                Label::Titled { title, .. } if !self.is_settled(title) => self.judge_titled(&mention, title),
                _ => {}
            }
        }
    }

    /// Adds the edits of its links. It gives all edits, and the mentions that are left to a person.
    pub(super) fn finish(mut self, links: Vec<Edit>) -> (Vec<Edit>, Vec<Span>) {
        for link in links {
            self.replace(link.span, &link.text);
        }
        self.list_the_rest();
        // The `2` of "Steps 1 and 2" is in doubt for the first citation, and sure as the second.
        let unsure = self.unsure.iter().filter(|span| !self.is_settled(span)).cloned().collect();
        (self.edits, unsure)
    }

    fn judge_numbered(&mut self, mention: &SectionMention, word: &Span, id: &Span, first: &'a Heading) {
        let text = self.references.text();
        let Some(spelt) = self.sought.ids.iter().find_map(|old| spelling_of(old, text, id)) else { return };
        let own = self.headings.in_file(self.references.path()).unwrap_or(first);
        let has_name = self.name_after(id.end, &own.old).is_some();
        let written = &text[word.clone()];
        let is_its_word = |heading: &Heading| heading.is_called(written) || is_sign(written);
        let heading @ Heading { old, new, .. } = match self.meaning(mention, has_name) {
            Meaning::Sure(heading) => heading,
            Meaning::Unsure if first.old.number() == first.new.number() => return,
            Meaning::Unsure if is_its_word(own) || is_its_word(first) => return self.unsure.push(spelt),
            Meaning::Unsure | Meaning::Other => return self.settle(id.clone()),
        };
        if !is_its_word(heading) && !old.word().is_empty() {
            return self.settle(id.clone());
        }
        let has_its_word = written.eq_ignore_ascii_case(old.word());
        let name = self.name_after(id.end, old);
        let says_whose = mention.holder != Holder::Unstated || name.is_some();
        let changes_word = has_its_word && !written.is_empty() && !new.word().eq_ignore_ascii_case(written);
        // "Steps 1 and 2" has one word for both.
        let shares_word = text[word.end..].starts_with(['s', 'S']);
        let is_range = text[id.end..].starts_with(['-', '–']) && range_end(text, id.end).is_some();
        let is_alone = text[id.clone()] == *old.id() && !is_range && !(changes_word && shares_word);
        // A composer names its primary in its own words, as in "{{RUBRIC Step 2}}" and "Steps 1 and 2 of the rubric".
        let is_speaker = self.headings.speakers.contains(self.references.path());
        let is_strangers = !says_whose
            && (has_owner_after(&text[mention.span.end..]) && !(is_speaker && shares_word)
                || has_name_before(&text[..mention.span.start]) && !is_speaker);
        if !is_alone
            || is_strangers
            || self.is_code(mention)
            || !word_fits(written, heading, says_whose)
            || new.id().is_empty()
        {
            if old.number() != new.number() {
                self.unsure.push(spelt);
            }
            return;
        }
        if changes_word {
            self.replace(word.start..id.end, new.number());
        } else {
            self.replace(id.clone(), new.id());
        }
        if let Some(span) = name {
            let is_whole = text[span.clone()] == *old.name();
            self.replace(span, if is_whole { new.name() } else { new.short_name() });
        }
    }

    fn judge_titled(&mut self, mention: &SectionMention, title: &Span) {
        let Meaning::Sure(Heading { old, new, .. }) = self.meaning(mention, false) else { return };
        if self.is_code(mention) {
            return;
        }
        let written = &self.references.text()[title.start..];
        let is_quoted = matches!(mention.label, Label::Titled { is_quoted: true, .. });
        let spellings = [(&*old.text, &*new.text), (old.name(), new.name()), (old.short_name(), new.short_name())];
        for (old, new) in spellings {
            let ends_there = written.strip_prefix(old).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
            if ends_there && !old.is_empty() && (old.len() >= title.len() || !is_quoted) {
                return self.replace(title.start..title.start + old.len(), new);
            }
        }
    }

    /// `has_name` says that the section's name follows its number.
    fn meaning(&self, mention: &SectionMention, has_name: bool) -> Meaning<'a> {
        let candidates = self.sought.directory.holders(mention, self.references);
        let is_stated = matches!(mention.holder, Holder::File(_) | Holder::Named(_));
        let own = self.references.path();
        let likely = candidates.likely.as_ref().map(|path| self.sought.tree.real_path(path));
        let others: Vec<_> = candidates.others.iter().map(|path| self.sought.tree.real_path(path)).collect();
        let holder = match likely {
            Some(path) => path,
            // Its sentence names only files that have the section, so it makes no difference which is meant.
            None if !is_stated && (has_name || others.iter().all(|path| self.is_involved(path))) => own.to_owned(),
            None => return Meaning::Unsure,
        };
        if let Some(heading) = self.headings.in_file(&holder) {
            return if heading.is_ambiguous && !has_name { Meaning::Unsure } else { Meaning::Sure(heading) };
        }
        let Some(first) = self.headings.all.first() else { return Meaning::Other };
        let has_its_own = !self.headings.followed.contains(&holder) && self.has_heading(&holder, mention);
        match (self.headings.speakers.contains(&holder), has_its_own) {
            (true, false) => Meaning::Sure(first),
            (true, true) if has_name => Meaning::Sure(first),
            (true, true) => Meaning::Unsure,
            (false, true) => Meaning::Other,
            (false, false) if !self.is_prompt && !is_stated && is_plain_number(first.old.id()) => Meaning::Other,
            (false, false) => Meaning::Unsure,
        }
    }

    /// Whether a citation is a part of a command or its output. Backticks around only itself, or its file, quote it.
    fn is_code(&self, mention: &SectionMention) -> bool {
        let opens_code = self.references.text()[..mention.span.start].ends_with('`');
        offsets::covers(&self.code, mention.span.start) || self.references.is_code(mention.span.start) && !opens_code
    }

    fn is_involved(&self, path: &str) -> bool {
        self.headings.in_file(path).is_some() || self.headings.speakers.contains(path)
    }

    fn has_heading(&self, path: &str, mention: &SectionMention) -> bool {
        let (Ok(file), Some(name)) = (self.sought.tree.file(path), mention.name(self.references.text())) else {
            return false;
        };
        match name {
            // A composer's own steps are headings. What it lists of its primary is not, and nor is a part of a step.
            SectionName::Numbered { id, .. } if self.headings.speakers.contains(path) => {
                let is_its_own = |title: &str| crate::words::title::Title::read(title).number == Some(id);
                self.sought.tree.document(path).is_ok_and(|document| document.titles().any(is_its_own))
            }
            _ => CitableSections::new(file).has(&name),
        }
    }

    /// Where the old name stands right after a number that ends at an offset.
    fn name_after(&self, end: usize, old: &Title) -> Option<Span> {
        let text = self.references.text();
        let rest = text[end..].trim_start_matches(SEPARATORS).trim_start_matches(['(', '"']);
        let start = text.len() - rest.len();
        let mut names = [old.name(), old.short_name()].into_iter().filter(|name| !name.is_empty());
        let name = names
            .find(|name| rest.strip_prefix(name).is_some_and(|after| !after.starts_with(char::is_alphanumeric)))?;
        // After a full stop, the next sentence may begin with the same word.
        if text[end..start].starts_with(". ") && !old.text.contains(". ") {
            None
        } else {
            Some(start..start + name.len())
        }
    }

    /// Notes each other place that spells the old number or name, where those are rare enough to mean the section.
    fn list_the_rest(&mut self) {
        let (text, is_involved) = (self.references.text(), self.is_involved(self.references.path()));
        let is_rare = |name: &Span| is_involved || self.is_prompt && text[name.clone()].contains(' ');
        let names: Vec<_> = self.sought.names.in_text(text).into_iter().filter(is_rare).collect();
        self.unsure.extend(names.into_iter().chain(self.sought.rare_ids.in_text(text)));
    }

    fn replace(&mut self, span: Span, text: &str) {
        if !self.is_settled(&span) && self.references.text()[span.clone()] != *text {
            self.edits.push(Edit::new(span.clone(), text));
        }
        self.settle(span);
    }

    fn settle(&mut self, span: Span) {
        if !self.is_settled(&span) {
            self.settled.insert(span.start, span);
        }
    }

    fn is_settled(&self, span: &Span) -> bool {
        self.settled.range(..span.end).next_back().is_some_and(|(_, known)| span.start < known.end)
    }
}

/// Whether a citation with this word before its number surely means the heading.
fn word_fits(written: &str, heading: &Heading, says_whose: bool) -> bool {
    let old = &heading.old;
    if !heading.is_called(written) {
        return is_sign(written) && (says_whose || old.word().is_empty());
    }
    // A bare "step 2" is often an item of the list at hand.
    says_whose || !(written.starts_with(char::is_lowercase) && is_plain_number(old.id()))
}

/// Whether the text after a citation may give it to another document, as in "Step 1 of the wizard".
fn has_owner_after(after: &str) -> bool {
    let after = after.trim_start_matches(['*', '`']).strip_prefix([' ', '\n']).unwrap_or_default();
    let mut words = after.split_whitespace();
    match (words.next(), words.next()) {
        (Some("of"), _) => true,
        (Some("in" | "from"), Some(next)) => {
            ["the", "their", "its"].contains(&next) || !next.starts_with(char::is_lowercase)
        }
        _ => false,
    }
}

/// Whether the text before a citation ends in a name, as in "RFC 9110 §2".
fn has_name_before(before: &str) -> bool {
    let mut words = before.strip_suffix(' ').unwrap_or_default().rsplit([' ', '\n']);
    let (last, earlier) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    // The first word of a sentence has a capital anyway.
    let is_capitalised = last.starts_with(char::is_uppercase) && earlier.ends_with(char::is_alphabetic);
    last.ends_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
        || is_capitalised && last.ends_with(char::is_alphabetic)
}

/// `§` and "section" may stand for any word.
fn is_sign(word: &str) -> bool {
    word.is_empty() || word.eq_ignore_ascii_case("section")
}

/// Where a citation with its id at a span has the `old` id: as that id, as the whole that it is a part of, or as the
/// end of its range.
fn spelling_of(old: &str, text: &str, id: &Span) -> Option<Span> {
    if old.is_empty() {
        return None;
    }
    if text[id.clone()].strip_prefix(old).is_some_and(|part| !part.starts_with(|c: char| c.is_ascii_digit())) {
        return Some(id.clone());
    }
    range_end(text, id.end).filter(|end| text[end.clone()] == *old)
}

/// The `7` in "–7", "-7", " to 7" or "/7", if one of these is at the offset.
fn range_end(text: &str, offset: usize) -> Option<Span> {
    let rest = RANGE_MARKS.iter().find_map(|mark| text[offset..].strip_prefix(mark))?;
    let (start, id) = (text.len() - rest.len(), leading_id(rest, IdContext::Citation));
    if id.starts_with(|c: char| c.is_ascii_digit()) { Some(start..start + id.len()) } else { None }
}

fn is_plain_number(id: &str) -> bool {
    id.chars().all(|c| c.is_ascii_digit())
}
