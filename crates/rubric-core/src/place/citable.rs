//! Whether a file has a section that another file cites.
//!
//! An address must lead to one text, so it is matched strictly. A citation only has to have a meaning, so this errs
//! toward finding a section: people cite headings, bold leads, list items and the lines of fenced templates alike.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::anchor_of;
use super::id::{IdContext, is_part_of, leading_id, number_of};
use crate::document::Prose;
use crate::file::File;
use crate::offsets::{Span, line_around};

/// A citation often shortens a title, so only its opening words are looked for.
const WORDS_OF_A_QUOTED_TITLE: usize = 3;
/// Without quotes, the third word may already belong to the sentence.
const WORDS_OF_A_BARE_TITLE: usize = 2;
/// A number further into a line than this is not its label.
const LONGEST_LEAD: usize = 24;
const LONGEST_HEADING: usize = 200;
const MIN_LIKENESS: f64 = 0.6;

/// How a citation names a section.
#[derive(Debug, Clone)]
pub enum SectionName<'a> {
    /// `Step 0.6`, or with no word, `§9`.
    Numbered {
        /// What stands before the id.
        word: Option<&'a str>,
        /// It opens with a digit.
        id: &'a str,
    },
    /// `§ "Title"`.
    Titled {
        /// Its words, with one space between them.
        title: String,
        /// Without quotes, where the title ends is not known.
        quoted: bool,
    },
}

/// The sections of a Markdown file that can be cited. It reads lines, since a full parse of each cited file is slow.
pub struct CitableSections {
    file: Arc<File>,
    /// Sorted by the digits that open their ids.
    labels: Vec<Label>,
    /// The words that stand before a number in a heading, in lower case.
    heading_words: HashSet<String>,
    /// The heading lines outside fences and comments.
    headings: Vec<Span>,
    letters: OnceLock<String>,
    /// How many headings have an anchor with these letters.
    anchors: OnceLock<HashMap<String, usize>>,
}

/// The id that opens a line, with the word before it.
struct Label {
    kind: LineKind,
    /// Only in a heading may other words come first.
    opens_line: bool,
    word: Span,
    id: Span,
}

/// The likeliest to be cited comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LineKind {
    Heading,
    /// It opens in bold, or is a row of a table.
    Marked,
    Plain,
}

impl CitableSections {
    /// Reads the file's lines once.
    pub fn new(file: Arc<File>) -> Self {
        let text = file.text();
        let prose = Prose::new(text);
        let mut labels = Vec::new();
        let mut headings = Vec::new();
        let mut next_start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let line = text[next_start..end].trim_ascii_start();
            let start = end - line.len();
            let is_underlined = text[end..].starts_with("\n===") || text[end..].starts_with("\n---");
            let is_heading = is_underlined || line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
            if is_heading && prose.holds(start) {
                headings.push(start..end);
            }
            let reach = if is_heading { LONGEST_HEADING } else { LONGEST_LEAD };
            labels.extend(number_starts(line, reach).filter_map(|at| Label::read(line, at, start, is_heading)));
            next_start = end + 1;
        }
        labels.sort_by_key(|label| number_of(&text[label.id.clone()]));
        // "Notes on Step 5" does not show that steps are headings.
        let in_headings = labels.iter().filter(|label| label.kind == LineKind::Heading && label.opens_line);
        let heading_words = in_headings.map(|label| text[label.word.clone()].to_ascii_lowercase()).collect();
        Self { file, labels, heading_words, headings, letters: OnceLock::new(), anchors: OnceLock::new() }
    }

    /// Whether the name can mean something in the file.
    pub fn has(&self, name: &SectionName<'_>) -> bool {
        match name {
            SectionName::Numbered { word, id } => self.has_id(*word, id),
            SectionName::Titled { title, quoted: true } => self.has_words(&opening(title, WORDS_OF_A_QUOTED_TITLE)),
            SectionName::Titled { title, quoted: false } => self.has_bare_title(title),
        }
    }

    /// Whether the file numbers its headings as the name does, with its word or with none.
    pub fn has_headings_like(&self, name: &SectionName<'_>) -> bool {
        let SectionName::Numbered { word, .. } = name else { return false };
        self.heading_words.contains(&word.unwrap_or_default().to_ascii_lowercase())
    }

    /// Whether an item has this number: under the section, if a heading has that name, or else anywhere in the file.
    pub fn has_item_in(&self, section: Option<&SectionName<'_>>, ordinal: &str) -> bool {
        let scopes = section.map(|name| self.scopes_of(name)).unwrap_or_default();
        let mut starts = self.numbered_as(ordinal).map(|label| label.id.start);
        starts.any(|start| scopes.is_empty() || scopes.iter().any(|scope| scope.contains(&start)))
    }

    /// Whether a link with this anchor can mean a heading. Sites spell anchors differently, so only letters count.
    pub fn has_anchor(&self, anchor: &str) -> bool {
        let titles = self.anchors.get_or_init(|| self.anchor_counts());
        // `notes-1` is the second heading "Notes".
        let repeated = anchor.rsplit_once('-').filter(|(_, count)| count.parse::<u8>().is_ok());
        let is_repeated = repeated.is_some_and(|(first, _)| titles.get(&letters_of(&first.to_lowercase())) > Some(&1));
        if titles.contains_key(&letters_of(&anchor.to_lowercase())) || is_repeated {
            return true;
        }
        let is_set_by_hand = ["\"", "'", "{#"].iter().any(|mark| self.file.text().contains(&format!("{mark}{anchor}")));
        is_set_by_hand || anchor.contains('%') || anchor == "top"
    }

    /// The line that a citation most likely means, as a span of the file's text. A heading goes before other lines.
    pub fn line_of(&self, name: &SectionName<'_>) -> Option<Span> {
        match name {
            SectionName::Numbered { word, id } => self.line_of_id(*word, id, self.has_headings_like(name)),
            SectionName::Titled { title, quoted } => self.line_of_title(title, *quoted),
        }
    }

    /// The line of the heading that has an anchor, as a span of the file's text.
    pub fn line_of_anchor(&self, anchor: &str) -> Option<Span> {
        if let Some(line) = self.anchored_as(anchor).next() {
            return Some(line.clone());
        }
        let (first, repeat) = anchor.rsplit_once('-')?;
        self.anchored_as(first).nth(repeat.parse().ok()?).cloned()
    }

    /// The anchor of the heading that a missing one most likely became.
    pub fn nearest_anchor(&self, anchor: &str) -> Option<String> {
        self.nearest_by_title(anchor).map(anchor_of_line)
    }

    /// The title of the heading that a missing section most likely became.
    pub fn nearest(&self, name: &SectionName<'_>) -> Option<&str> {
        let line = match name {
            SectionName::Numbered { word, id } => self.nearest_by_id(word.unwrap_or_default(), id)?,
            SectionName::Titled { title, .. } => self.nearest_by_title(title)?,
        };
        Some(line.trim_matches(['#', ' ']))
    }

    fn line_of_id(&self, word: Option<&str>, id: &str, has_such_headings: bool) -> Option<Span> {
        let labels = self.numbered_as(id).filter(|label| self.can_be_meant(label, word, has_such_headings));
        let kin = labels.filter(|label| {
            let own = self.id(label);
            own.eq_ignore_ascii_case(id) || is_part_of(own, id) || is_part_of(id, own)
        });
        let best = kin.min_by_key(|label| (label.kind, self.id(label) != id, label.word.is_empty()))?;
        Some(line_around(self.file.text(), best.id.start))
    }

    /// The heading that holds the most of the title's opening words, or else a bold lead with the first.
    fn line_of_title(&self, title: &str, is_quoted: bool) -> Option<Span> {
        let text = self.file.text();
        let fewest = if is_quoted { WORDS_OF_A_QUOTED_TITLE } else { 1 };
        for count in (fewest..=WORDS_OF_A_QUOTED_TITLE).rev() {
            let letters = letters_of(&opening(title, count));
            let holders = self.headings.iter().filter(|line| letters_of(&text[(*line).clone()]).contains(&letters));
            if let Some(line) = holders.min_by_key(|line| line.len()) {
                return Some(line.clone());
            }
        }
        text.find(&format!("**{}", opening(title, fewest))).map(|at| line_around(text, at))
    }

    fn anchored_as(&self, anchor: &str) -> impl Iterator<Item = &Span> {
        let letters = letters_of(&anchor.to_lowercase());
        let text = self.file.text();
        self.headings.iter().filter(move |line| letters_of(&anchor_of_line(&text[(*line).clone()])) == letters)
    }

    fn anchor_counts(&self) -> HashMap<String, usize> {
        let mut counts = HashMap::new();
        for line in self.heading_lines() {
            *counts.entry(letters_of(&anchor_of_line(line))).or_default() += 1;
        }
        counts
    }

    /// The text below each heading that has the name, up to the next heading of its level or above.
    fn scopes_of(&self, name: &SectionName<'_>) -> Vec<Span> {
        let text = self.file.text();
        let mut scopes = Vec::new();
        for (index, line) in self.headings.iter().enumerate() {
            let is_named = match name {
                SectionName::Numbered { id, .. } => {
                    self.numbered_as(id).any(|label| line.contains(&label.id.start) && self.id(label) == *id)
                }
                SectionName::Titled { title, .. } => letters_of(&text[line.clone()]).contains(&letters_of(title)),
            };
            if is_named {
                let level = level_of(&text[line.clone()]);
                let next = self.headings[index + 1..].iter().find(|next| level_of(&text[(*next).clone()]) <= level);
                scopes.push(line.end..next.map_or(text.len(), |next| next.start));
            }
        }
        scopes
    }

    fn has_id(&self, word: Option<&str>, cited: &str) -> bool {
        let has_such_headings = self.heading_words.contains(&word.unwrap_or_default().to_ascii_lowercase());
        let ids = self
            .numbered_as(cited)
            .filter(move |label| self.can_be_meant(label, word, has_such_headings))
            .map(|label| self.id(label));
        for own in ids.clone() {
            // "Step 9" means 9a and 9b together, but the steps 0.5 and 0.6 are no parts of a "Step 0".
            if own.eq_ignore_ascii_case(cited) || is_part_of(own, cited) && !cited.starts_with('0') {
                return true;
            }
        }
        ids.clone().any(|whole| is_part_of(cited, whole) && self.can_be_unlabelled_part(cited, whole, ids.clone()))
    }

    /// Whether a citation with this word can mean the label. Once headings carry such ids, a plain line is not meant.
    fn can_be_meant(&self, label: &Label, word: Option<&str>, has_such_headings: bool) -> bool {
        let is_plain = label.kind == LineKind::Plain;
        match (self.word(label), word) {
            ("", Some(word)) => !is_plain || !has_such_headings || word.starts_with(char::is_lowercase),
            ("", None) => !is_plain || self.headings.len() <= 1,
            (own, Some(word)) => own.eq_ignore_ascii_case(word) && (!is_plain || !has_such_headings),
            (_, None) => label.kind == LineKind::Heading,
        }
    }

    /// "Step 3.2" can be the second item of Step 3, unless Step 3 has labelled parts of that kind.
    fn can_be_unlabelled_part<'a>(&self, cited: &str, whole: &str, ids: impl Iterator<Item = &'a str>) -> bool {
        let suffix = &cited[whole.len()..];
        if suffix.starts_with('-') && !self.has_dashed_parts(whole) {
            return true;
        }
        let mut parts = ids.filter(|own| is_part_of(own, whole));
        if parts.any(|own| own[whole.len()..].starts_with('.') == suffix.starts_with('.')) {
            return false;
        }
        match suffix.strip_prefix('.') {
            Some(ordinal) if ordinal.starts_with(|c: char| c.is_ascii_digit()) => self.has_item(ordinal),
            _ => true,
        }
    }

    fn has_dashed_parts(&self, whole: &str) -> bool {
        let mut suffixes = self.numbered_as(whole).filter_map(|label| self.id(label).strip_prefix(whole));
        suffixes.any(|suffix| suffix.starts_with('-'))
    }

    fn has_item(&self, ordinal: &str) -> bool {
        self.numbered_as(ordinal).any(|label| label.word.is_empty() && self.id(label) == ordinal)
    }

    /// Whether the words stand anywhere in the file, with any marks between them.
    fn has_words(&self, words: &str) -> bool {
        let text = self.file.text();
        memchr::memmem::find(text.as_bytes(), words.as_bytes()).is_some()
            || self.letters.get_or_init(|| letters_of(text)).contains(&letters_of(words))
    }

    /// Only its first word surely belongs to the title, so that is enough in a heading or a bold lead.
    fn has_bare_title(&self, title: &str) -> bool {
        let first_word = opening(title, 1);
        let letters = letters_of(&first_word);
        let words = opening(title, WORDS_OF_A_BARE_TITLE);
        let text = self.file.text();
        // The cheapest test comes first.
        memchr::memmem::find(text.as_bytes(), words.as_bytes()).is_some()
            || self.heading_lines().any(|line| letters_of(line).contains(&letters))
            || text.contains(&format!("**{first_word}"))
            || self.has_words(&words)
    }

    fn nearest_by_id(&self, word: &str, id: &str) -> Option<&str> {
        let headings = self.numbered_as(id).filter(|label| label.kind == LineKind::Heading);
        let peers = headings.filter(|label| self.word(label).eq_ignore_ascii_case(word));
        let closest = peers.min_by_key(|label| strsim::levenshtein(self.id(label), id))?;
        Some(&self.file.text()[line_around(self.file.text(), closest.id.start)])
    }

    fn nearest_by_title(&self, title: &str) -> Option<&str> {
        let title = letters_of(title);
        let scored = self.heading_lines().map(|line| (strsim::sorensen_dice(&letters_of(line), &title), line));
        let (likeness, line) = scored.max_by(|(one, _), (other, _)| one.total_cmp(other))?;
        (likeness >= MIN_LIKENESS).then_some(line)
    }

    /// The labels whose ids open with the same digits as `id`.
    fn numbered_as(&self, id: &str) -> std::slice::Iter<'_, Label> {
        let number = number_of(id);
        let start = self.labels.partition_point(|label| number_of(self.id(label)) < number);
        let end = self.labels.partition_point(|label| number_of(self.id(label)) <= number);
        self.labels[start..end].iter()
    }

    fn heading_lines(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().map(|line| &self.file.text()[line.clone()])
    }

    fn id(&self, label: &Label) -> &str {
        &self.file.text()[label.id.clone()]
    }

    fn word(&self, label: &Label) -> &str {
        &self.file.text()[label.word.clone()]
    }
}

impl Label {
    /// The label whose id is at the offset `at` of a line, which starts at `line_start` in its file.
    fn read(line: &str, at: usize, line_start: usize, is_heading: bool) -> Option<Self> {
        let before = line[..at].trim_end();
        let marks = before.trim_end_matches(char::is_alphabetic);
        let has_word = marks.len() < before.len();
        // A heading may hold "Step 2" anywhere. Elsewhere only marks and an ordinal come before it.
        let opens_line = !marks.contains(char::is_alphabetic);
        let may_follow_words = is_heading && has_word;
        if !opens_line && !may_follow_words {
            return None;
        }
        let kind = if is_heading {
            LineKind::Heading
        } else if marks.contains("**") || marks.contains('|') {
            LineKind::Marked
        } else {
            LineKind::Plain
        };
        let id_start = line_start + at;
        let id = id_start..id_start + leading_id(&line[at..], IdContext::Citation).len();
        Some(Self { kind, opens_line, word: line_start + marks.len()..line_start + before.len(), id })
    }
}

fn level_of(heading: &str) -> usize {
    heading.len() - heading.trim_start_matches('#').len()
}

/// The anchor of a heading's line, in which only the text of a link counts.
pub(crate) fn anchor_of_line(line: &str) -> String {
    let mut pieces = line.trim_matches(['#', ' ']).split("](");
    let mut title = pieces.next().unwrap_or_default().to_owned();
    title.extend(pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest)));
    anchor_of(&title)
}

/// Where a number starts, in the first `reach` bytes of a line.
fn number_starts(line: &str, reach: usize) -> impl Iterator<Item = usize> {
    let bytes = line.as_bytes();
    (0..reach.min(bytes.len()))
        .filter(move |&at| bytes[at].is_ascii_digit() && (at == 0 || !matches!(bytes[at - 1], b'0'..=b'9' | b'.')))
}

/// The first words of a title, before any remark on it.
fn opening(title: &str, words: usize) -> String {
    let name = title.split(['(', ':', '—', '…', '→']).next().unwrap_or(title);
    name.split_whitespace().take(words).collect::<Vec<_>>().join(" ")
}

/// The letters and digits of a text, in lower case.
fn letters_of(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}
