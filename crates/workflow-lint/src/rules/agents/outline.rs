//! The sections of a Markdown file that another file can cite.
//!
//! It errs toward finding a section: people cite headings, bold leads, list items and the lines
//! of fenced templates alike.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rubric_core::File;

use super::cited::{Target, leading_id};
use super::prose::{Prose, line_around};

/// A citation often shortens a title, so only its opening words are looked for.
const WORDS_OF_A_TITLE: usize = 3;
/// A number further into a line than this is not its label.
const LONGEST_LEAD: usize = 24;
const LONGEST_HEADING: usize = 200;

pub(super) struct Outline {
    file: Arc<File>,
    /// Sorted by the digits that open their ids.
    labels: Vec<Label>,
    /// The words that stand before a number in a heading, in lower case.
    heading_words: HashSet<String>,
    headings: Vec<Range<usize>>,
    folded: OnceLock<String>,
}

/// The number that opens a line, with the word before it.
struct Label {
    kind: Kind,
    word: Range<usize>,
    id: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Heading,
    Bold,
    Line,
}

impl Outline {
    pub(super) fn new(file: Arc<File>) -> Self {
        let text = file.text();
        let prose = Prose::new(text);
        let (mut labels, mut headings) = (Vec::new(), Vec::new());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let line = text[start..end].trim_ascii_start();
            let at = end - line.len();
            let is_underlined = text[end..].starts_with("\n===") || text[end..].starts_with("\n---");
            let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') || is_underlined;
            if is_heading && prose.holds(at) {
                headings.push(at..end);
            }
            labels.extend(label(line, at, is_heading));
            start = end + 1;
        }
        labels.sort_by_key(|label: &Label| number_of(&text[label.id.clone()]));
        let in_headings = labels.iter().filter(|label| label.kind == Kind::Heading);
        let heading_words = in_headings.map(|label| text[label.word.clone()].to_ascii_lowercase()).collect();
        Self { file, labels, heading_words, headings, folded: OnceLock::new() }
    }

    pub(super) fn has(&self, target: &Target) -> bool {
        match target {
            Target::Numbered { word, id } => self.has_number(*word, id),
            Target::Titled { title, quoted } => self.has_title(title, *quoted),
        }
    }

    /// The heading that `target` most likely became.
    pub(super) fn nearest(&self, target: &Target) -> Option<&str> {
        let text = self.file.text();
        let heading = match target {
            Target::Numbered { word, id } => {
                let has_word = |label: &Label| self.word(label).eq_ignore_ascii_case(word.unwrap_or_default());
                let peers = self.numbered_as(id).filter(|label| label.kind == Kind::Heading && has_word(label));
                let closest = peers.min_by_key(|label| strsim::levenshtein(self.id(label), id))?;
                &text[line_around(text, closest.id.start)]
            }
            Target::Titled { title, .. } => {
                let title = fold(title);
                let headings = self.headings.iter().map(|line| &text[line.clone()]);
                let scored = headings.map(|heading| (strsim::sorensen_dice(&fold(heading), &title), heading));
                scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0))?.1
            }
        };
        Some(heading.trim_matches(['#', ' ']))
    }

    fn has_number(&self, word: Option<&str>, id: &str) -> bool {
        // Once headings carry such numbers, an ordinary list item or a wrapped line is not what is meant.
        let has_headings = self.heading_words.contains(&word.unwrap_or_default().to_ascii_lowercase());
        let may_be_item = match word {
            Some(word) => !has_headings || word.starts_with(char::is_lowercase),
            None => self.headings.len() <= 1,
        };
        let counts = |label: &&Label| match (self.word(label), word) {
            ("", _) => label.kind != Kind::Line || may_be_item,
            (own, Some(word)) => own.eq_ignore_ascii_case(word) && (label.kind != Kind::Line || !has_headings),
            (_, None) => label.kind == Kind::Heading,
        };
        let ids = || self.numbered_as(id).filter(counts).map(|label| self.id(label));
        if ids().any(|own| own.eq_ignore_ascii_case(id) || is_part_of(own, id) && !id.starts_with('0')) {
            return true;
        }
        // "Step 3.2" can be the second item of Step 3, unless Step 3 has labelled parts of its own.
        ids().any(|whole| {
            let is_dotted = |part: &str| part[whole.len()..].starts_with('.');
            is_part_of(id, whole)
                && (id[whole.len()..].starts_with('-') && !self.has_dashed_parts(whole)
                    || !ids().any(|own| is_part_of(own, whole) && is_dotted(own) == is_dotted(id))
                        && (!is_dotted(id) || self.has_item(&id[whole.len() + 1..])))
        })
    }

    fn has_dashed_parts(&self, whole: &str) -> bool {
        self.numbered_as(whole)
            .any(|label| self.id(label).strip_prefix(whole).is_some_and(|rest| rest.starts_with('-')))
    }

    fn has_item(&self, ordinal: &str) -> bool {
        !ordinal.starts_with(|c: char| c.is_ascii_digit())
            || self.numbered_as(ordinal).any(|label| label.word.is_empty() && self.id(label) == ordinal)
    }

    fn has_title(&self, title: &str, quoted: bool) -> bool {
        let text = self.file.text();
        let opening = title.split(['(', ':', '—', '…', '→']).next().unwrap_or(title);
        let words: Vec<_> = opening.split_whitespace().take(if quoted { WORDS_OF_A_TITLE } else { 2 }).collect();
        let opening = words.join(" ");
        if memchr::memmem::find(text.as_bytes(), opening.as_bytes()).is_some() {
            return true;
        }
        let first_word = fold(words.first().unwrap_or(&""));
        let opens_a_heading = || self.headings.iter().any(|line| fold(&text[line.clone()]).contains(&first_word));
        let opens_a_lead = || words.first().is_some_and(|word| text.contains(&format!("**{word}")));
        !quoted && (opens_a_heading() || opens_a_lead())
            || self.folded.get_or_init(|| fold(text)).contains(&fold(&opening))
    }

    /// The labels whose ids open with the same digits as `id`.
    fn numbered_as(&self, id: &str) -> impl Iterator<Item = &Label> {
        let order = |label: &Label| number_of(self.id(label)).cmp(number_of(id));
        let start = self.labels.partition_point(|label| order(label).is_lt());
        self.labels[start..self.labels.partition_point(|label| order(label).is_le())].iter()
    }

    fn id(&self, label: &Label) -> &str {
        &self.file.text()[label.id.clone()]
    }

    fn word(&self, label: &Label) -> &str {
        &self.file.text()[label.word.clone()]
    }
}

fn label(line: &str, at: usize, is_heading: bool) -> impl Iterator<Item = Label> {
    let reach = if is_heading { LONGEST_HEADING } else { LONGEST_LEAD };
    let bytes = line.as_bytes();
    let opens_id = move |&start: &usize| {
        bytes[start].is_ascii_digit() && (start == 0 || !bytes[start - 1].is_ascii_digit() && bytes[start - 1] != b'.')
    };
    (0..reach.min(line.len())).filter(opens_id).filter_map(move |start| {
        let id = leading_id(&line[start..])?;
        let before = line[..start].trim_end();
        let marks = before.trim_end_matches(char::is_alphabetic);
        // A heading may hold "Step 2" anywhere; elsewhere only marks and an ordinal come before it.
        let has_word = marks.len() < before.len();
        if !(is_heading && has_word) && marks.contains(char::is_alphabetic) {
            return None;
        }
        let is_bold = marks.contains("**") || marks.contains('|');
        let kind = if is_heading {
            Kind::Heading
        } else if is_bold {
            Kind::Bold
        } else {
            Kind::Line
        };
        Some(Label { kind, word: at + marks.len()..at + before.len(), id: at + start..at + start + id.len() })
    })
}

/// `9a` and `9.1` are parts of `9`. `0.65` is no part of `0.6`.
fn is_part_of(part: &str, whole: &str) -> bool {
    part.strip_prefix(whole).is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}

fn number_of(id: &str) -> &str {
    id.split(|c: char| !c.is_ascii_digit()).next().unwrap_or(id)
}

/// The letters and digits of `text`, in lower case.
fn fold(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
