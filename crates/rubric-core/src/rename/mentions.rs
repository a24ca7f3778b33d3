//! Rewrites the headings and each reference that surely means one of them, and lists the mentions that may.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::headings::{Heading, Headings};
use super::title::{SEPARATORS, Title};
use crate::offsets::{Edit, Span};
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

/// The work on one file.
pub(super) struct Rewrite<'a> {
    headings: &'a Headings,
    directory: &'a Directory,
    tree: &'a Tree,
    references: &'a References,
    is_prompt: bool,
    edits: Vec<Edit>,
    unsure: Vec<Span>,
    /// The text that is rewritten, or that means something else, by its start.
    settled: BTreeMap<usize, Span>,
}

impl<'a> Rewrite<'a> {
    pub(super) fn new(
        headings: &'a Headings,
        directory: &'a Directory,
        tree: &'a Tree,
        references: &'a References,
        is_prompt: bool,
    ) -> Self {
        let (edits, unsure, settled) = Default::default();
        Self { headings, directory, tree, references, is_prompt, edits, unsure, settled }
    }

    /// Rewrites the file's own renamed headings, and each citation that surely means one.
    pub(super) fn replace_citations(&mut self) {
        let Some(first) = self.headings.all.first() else { return };
        for heading in self.headings.all.iter().filter(|heading| heading.path == self.references.path()) {
            let span =
                if self.references.is_whole_file() { heading.location.span() } else { Some(heading.span.clone()) };
            self.replace(span.unwrap_or_default(), &heading.new.text);
        }
        let mut words = vec!["Step", "Section"];
        words.extend(self.headings.all.iter().map(|heading| heading.old.word()));
        for mention in self.references.sections(&words) {
            match &mention.label {
                Label::Numbered { word, id } if !self.is_settled(id) => self.judge_numbered(&mention, word, id, first),
                Label::Titled { title, .. } if !self.is_settled(title) => self.judge_titled(&mention, title),
                _ => {}
            }
        }
    }

    pub(super) fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Adds the edits of its links. It gives all edits, and the mentions that are left to a person.
    pub(super) fn finish(mut self, links: Vec<Edit>) -> (Vec<Edit>, Vec<Span>) {
        for link in links {
            self.replace(link.span, &link.text);
        }
        for heading in &self.headings.all {
            self.list_the_rest(heading);
        }
        // The `2` of "Steps 1 and 2" is in doubt for the first citation, and sure as the second.
        let unsure = self.unsure.iter().filter(|span| !self.is_settled(span)).cloned().collect();
        (self.edits, unsure)
    }

    fn judge_numbered(&mut self, mention: &SectionMention, word: &Span, id: &Span, first: &'a Heading) {
        let text = self.references.text();
        let Some(spelt) = self.headings.all.iter().find_map(|heading| spelling_of(heading.old.id(), text, id)) else {
            return;
        };
        let has_name = self.name_after(id.end, &first.old).is_some();
        let Heading { old, new, .. } = match self.meaning(mention, has_name) {
            Meaning::Sure(heading) => heading,
            Meaning::Unsure if first.old.number() == first.new.number() => return,
            Meaning::Unsure => return self.unsure.push(spelt),
            Meaning::Other => return self.settle(id.clone()),
        };
        let written = &text[word.clone()];
        let has_its_word = written.eq_ignore_ascii_case(old.word());
        if !has_its_word && !is_sign(written) && !old.word().is_empty() {
            return self.settle(id.clone());
        }
        let name = self.name_after(id.end, old);
        let says_whose = mention.holder != Holder::Unstated || name.is_some();
        let changes_word = has_its_word && !written.is_empty() && !new.word().eq_ignore_ascii_case(written);
        // "Steps 1 and 2" has one word for both.
        let shares_word = text[word.end..].starts_with(['s', 'S']);
        let is_range = text[id.end..].starts_with(['-', '–']) && range_end(text, id.end).is_some();
        let is_alone = text[id.clone()] == *old.id() && !is_range && !(changes_word && shares_word);
        if !is_alone || !word_fits(written, old, says_whose) || new.id().is_empty() {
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
        let candidates = self.directory.holders(mention, self.references);
        let is_stated = matches!(mention.holder, Holder::File(_) | Holder::Named(_));
        let own = self.references.path();
        let likely = candidates.likely.as_ref().map(|path| self.tree.real_path(path));
        let others: Vec<_> = candidates.others.iter().map(|path| self.tree.real_path(path)).collect();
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
            (false, false) if self.is_prompt || is_stated => Meaning::Unsure,
            (false, false) if is_plain_number(first.old.id()) => Meaning::Other,
            (false, false) => Meaning::Unsure,
        }
    }

    fn is_involved(&self, path: &str) -> bool {
        self.headings.in_file(path).is_some() || self.headings.speakers.contains(path)
    }

    fn has_heading(&self, path: &str, mention: &SectionMention) -> bool {
        let (Ok(file), Some(name)) = (self.tree.file(path), mention.name(self.references.text())) else { return false };
        let sections = CitableSections::new(Arc::clone(&file));
        let is_title = matches!(name, SectionName::Titled { .. });
        // A composer's own steps are headings. What it lists of its primary is not.
        let counts = is_title || sections.has_headings_like(&name) || !self.headings.speakers.contains(path);
        counts && sections.has(&name)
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
    fn list_the_rest(&mut self, heading: &Heading) {
        let Heading { old, new, .. } = heading;
        let text = self.references.text();
        let mut spans = Vec::new();
        if old.id() != new.id() && !is_plain_number(old.id()) {
            spans.extend(whole_words(text, old.id()));
        }
        let is_rare = old.short_name().contains(' ') && self.is_prompt || self.is_involved(self.references.path());
        if old.short_name() != new.short_name() && is_rare {
            spans.extend(whole_words(text, old.short_name()));
        }
        spans.retain(|span| !self.is_settled(span));
        self.unsure.extend(spans);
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
fn word_fits(written: &str, old: &Title, says_whose: bool) -> bool {
    if !written.eq_ignore_ascii_case(old.word()) {
        return is_sign(written) && (says_whose || old.word().is_empty());
    }
    // A bare "step 2" is often an item of the list at hand.
    says_whose || !(written.starts_with(char::is_lowercase) && is_plain_number(old.id()))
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

/// Where the words stand, but not as a part of a longer word or number.
pub(super) fn whole_words(text: &str, words: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for (start, _) in text.match_indices(words).filter(|_| !words.is_empty()) {
        let (before, after) = (&text[..start], &text[start + words.len()..]);
        let goes_on = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let is_a_tail = before.strip_suffix('.').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
        let is_apart = !before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && !after.starts_with(|c: char| c.is_ascii_alphanumeric());
        if is_apart && !goes_on && !is_a_tail {
            spans.push(start..start + words.len());
        }
    }
    spans
}
