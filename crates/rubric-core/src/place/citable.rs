//! Whether a file has a section that another file cites.
//!
//! An address must lead to one text, so it is matched strictly. A citation only has to have a meaning, so this errs
//! toward finding a section: people cite headings, bold leads, list items and the lines of fenced templates alike.

use std::cmp::Reverse;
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
    /// The heading lines outside fences and comments.
    headings: OnceLock<Vec<Span>>,
    /// Sorted by the digits that open their ids.
    labels: OnceLock<Vec<Label>>,
    /// The words that stand before a number in a heading, in lower case.
    heading_words: OnceLock<HashSet<String>>,
    letters: OnceLock<String>,
    /// The heading lines, by the letters of their anchors.
    anchors: OnceLock<HashMap<String, Vec<Span>>>,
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
    /// It reads only as much of the file as the questions need, and that once.
    pub fn new(file: Arc<File>) -> Self {
        let (headings, labels, heading_words, letters, anchors) = Default::default();
        Self { file, headings, labels, heading_words, letters, anchors }
    }

    /// Whether the name can mean something in the file. For a title, its words may stand anywhere, with any marks.
    pub fn has(&self, name: &SectionName<'_>) -> bool {
        let (title, quoted) = match name {
            SectionName::Numbered { word, id } => return self.labels_for(*word, id).next().is_some(),
            SectionName::Titled { title, quoted } => (title, quoted),
        };
        let words = opening(title, if *quoted { WORDS_OF_A_QUOTED_TITLE } else { WORDS_OF_A_BARE_TITLE });
        // The cheapest test comes first.
        memchr::memmem::find(self.file.text().as_bytes(), words.as_bytes()).is_some()
            || self.line_of(name).is_some()
            || self.letters.get_or_init(|| letters_of(self.file.text())).contains(&letters_of(&words))
    }

    /// Whether the file numbers its headings as the name does, with its word or with none.
    pub fn has_headings_like(&self, name: &SectionName<'_>) -> bool {
        let SectionName::Numbered { word, .. } = name else { return false };
        let words = self.heading_words.get_or_init(|| {
            // "Notes on Step 5" does not show that steps are headings.
            let in_headings = self.labels().iter().filter(|label| label.kind == LineKind::Heading && label.opens_line);
            in_headings.map(|label| self.word(label).to_ascii_lowercase()).collect()
        });
        words.contains(&word.unwrap_or_default().to_ascii_lowercase())
    }

    /// Whether an item has this number: under the section, if a heading has that name, or else anywhere in the file.
    pub fn has_item_in(&self, section: Option<&SectionName<'_>>, ordinal: &str) -> bool {
        let scopes = section.map(|name| self.scopes_of(name)).unwrap_or_default();
        let mut starts = self.numbered_as(ordinal).map(|label| label.id.start);
        starts.any(|start| scopes.is_empty() || scopes.iter().any(|scope| scope.contains(&start)))
    }

    /// Whether a link with this anchor can mean a heading, or an anchor that is set by hand.
    pub fn has_anchor(&self, anchor: &str) -> bool {
        self.line_of_anchor(anchor).is_some()
            || ["\"", "'", "{#"].iter().any(|mark| self.file.text().contains(&format!("{mark}{anchor}")))
            || anchor.contains('%')
            || anchor == "top"
    }

    /// The line that a citation most likely means, as a span of the file's text. A heading goes before other lines.
    pub fn line_of(&self, name: &SectionName<'_>) -> Option<Span> {
        let offset = match name {
            SectionName::Numbered { word, id } => {
                let rank = |label: &&Label| (label.kind, self.id(label) != *id, label.word.is_empty());
                self.labels_for(*word, id).min_by_key(rank)?.id.start
            }
            SectionName::Titled { title, quoted } => self.start_of_title(title, *quoted)?,
        };
        Some(line_around(self.file.text(), offset))
    }

    /// The line of the heading that has an anchor. Sites spell anchors differently, so only letters count.
    pub fn line_of_anchor(&self, anchor: &str) -> Option<Span> {
        let anchors = self.anchors.get_or_init(|| {
            let mut anchors: HashMap<_, Vec<_>> = HashMap::new();
            for (line, text) in self.heading_lines() {
                anchors.entry(letters_of(&anchor_of_line(text))).or_default().push(line.clone());
            }
            anchors
        });
        let headings_with = |anchor: &str| anchors.get(&letters_of(&anchor.to_lowercase()));
        if let Some(lines) = headings_with(anchor) {
            return lines.first().cloned();
        }
        // `notes-1` is the second heading "Notes".
        let (first, repeat) = anchor.rsplit_once('-')?;
        let lines = headings_with(first).filter(|lines| lines.len() > 1)?;
        lines.get(usize::from(repeat.parse::<u8>().ok()?)).or(lines.last()).cloned()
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

    /// The labels that have the id or a part of it, and then those that may have it as a part.
    fn labels_for(&self, word: Option<&str>, cited: &str) -> impl Iterator<Item = &Label> {
        let has_such_headings = self.has_headings_like(&SectionName::Numbered { word, id: cited });
        let labels = self.numbered_as(cited).filter(move |label| self.can_be_meant(label, word, has_such_headings));
        let ids = labels.clone().map(|label| self.id(label));
        // "Step 9" means 9a and 9b together, but the steps 0.5 and 0.6 are no parts of a "Step 0".
        let is_in =
            move |own: &str| own.eq_ignore_ascii_case(cited) || is_part_of(own, cited) && !cited.starts_with('0');
        let is_around = move |own| is_part_of(cited, own) && self.can_be_unlabelled_part(cited, own, ids.clone());
        labels.clone().filter(move |it| is_in(self.id(it))).chain(labels.filter(move |it| is_around(self.id(it))))
    }

    /// The heading that holds the most of the title's opening words, or else a bold lead with the first. Without
    /// quotes, only the first word surely belongs to the title.
    fn start_of_title(&self, title: &str, is_quoted: bool) -> Option<usize> {
        let fewest = if is_quoted { WORDS_OF_A_QUOTED_TITLE } else { 1 };
        let openings =
            Vec::from_iter((fewest..=WORDS_OF_A_QUOTED_TITLE).map(|count| letters_of(&opening(title, count))));
        let holders = self.heading_lines().filter_map(|(line, text)| {
            let letters = letters_of(text);
            Some((Reverse(openings.iter().rposition(|opening| letters.contains(opening))?), line.len(), line.start))
        });
        holders
            .min()
            .map(|(.., start)| start)
            .or_else(|| self.file.text().find(&format!("**{}", opening(title, fewest))))
    }

    /// The text below each heading that has the name, up to the next heading of its level or above.
    fn scopes_of(&self, name: &SectionName<'_>) -> Vec<Span> {
        let text = self.file.text();
        let mut scopes = Vec::new();
        for (index, line) in self.headings().iter().enumerate() {
            let is_named = match name {
                SectionName::Numbered { id, .. } => {
                    self.numbered_as(id).any(|label| line.contains(&label.id.start) && self.id(label) == *id)
                }
                SectionName::Titled { title, .. } => letters_of(&text[line.clone()]).contains(&letters_of(title)),
            };
            if is_named {
                let level = level_of(&text[line.clone()]);
                let next = self.headings()[index + 1..].iter().find(|next| level_of(&text[(*next).clone()]) <= level);
                scopes.push(line.end..next.map_or(text.len(), |next| next.start));
            }
        }
        scopes
    }

    /// Whether a citation with this word can mean the label. Once headings carry such ids, a plain line is not meant.
    fn can_be_meant(&self, label: &Label, word: Option<&str>, has_such_headings: bool) -> bool {
        let is_plain = label.kind == LineKind::Plain;
        match (self.word(label), word) {
            ("", Some(word)) => !is_plain || !has_such_headings || word.starts_with(char::is_lowercase),
            ("", None) => !is_plain || self.headings().len() <= 1,
            (own, Some(word)) => own.eq_ignore_ascii_case(word) && (!is_plain || !has_such_headings),
            (_, None) => label.kind == LineKind::Heading,
        }
    }

    /// "Step 3.2" can be the second item of Step 3, unless Step 3 has labelled parts of that kind.
    fn can_be_unlabelled_part<'a>(&self, cited: &str, whole: &str, ids: impl Iterator<Item = &'a str>) -> bool {
        let suffix = &cited[whole.len()..];
        let is_dashed = |label: &Label| self.id(label).strip_prefix(whole).is_some_and(|it| it.starts_with('-'));
        if suffix.starts_with('-') && !self.numbered_as(whole).any(is_dashed) {
            return true;
        }
        let mut parts = ids.filter(|own| is_part_of(own, whole));
        if parts.any(|own| own[whole.len()..].starts_with('.') == suffix.starts_with('.')) {
            return false;
        }
        match suffix.strip_prefix('.') {
            Some(ordinal) if ordinal.starts_with(|c: char| c.is_ascii_digit()) => {
                self.numbered_as(ordinal).any(|label| label.word.is_empty() && self.id(label) == ordinal)
            }
            _ => true,
        }
    }

    fn nearest_by_id(&self, word: &str, id: &str) -> Option<&str> {
        let headings = self.numbered_as(id).filter(|label| label.kind == LineKind::Heading);
        let peers = headings.filter(|label| self.word(label).eq_ignore_ascii_case(word));
        let closest = peers.min_by_key(|label| strsim::levenshtein(self.id(label), id))?;
        Some(&self.file.text()[line_around(self.file.text(), closest.id.start)])
    }

    fn nearest_by_title(&self, title: &str) -> Option<&str> {
        let title = letters_of(title);
        let scored = self.heading_lines().map(|(_, line)| (strsim::sorensen_dice(&letters_of(line), &title), line));
        let (likeness, line) = scored.max_by(|(one, _), (other, _)| one.total_cmp(other))?;
        (likeness >= MIN_LIKENESS).then_some(line)
    }

    /// The labels whose ids open with the same digits as `id`.
    fn numbered_as(&self, id: &str) -> std::slice::Iter<'_, Label> {
        let (labels, number) = (self.labels(), number_of(id));
        let start = labels.partition_point(|label| number_of(self.id(label)) < number);
        labels[start..labels.partition_point(|label| number_of(self.id(label)) <= number)].iter()
    }

    fn labels(&self) -> &[Label] {
        self.labels.get_or_init(|| {
            let (text, mut labels) = (self.file.text(), Vec::new());
            for (span, is_heading) in lines_of(text) {
                let (line, reach) = (&text[span.clone()], if is_heading { LONGEST_HEADING } else { LONGEST_LEAD });
                labels
                    .extend(number_starts(line, reach).filter_map(|at| Label::read(line, at, span.start, is_heading)));
            }
            labels.sort_by_cached_key(|label| number_of(&text[label.id.clone()]));
            labels
        })
    }

    fn headings(&self) -> &[Span] {
        self.headings.get_or_init(|| {
            let prose = Prose::new(self.file.text());
            heading_lines(self.file.text()).filter(|line| prose.holds(line.start)).collect()
        })
    }

    fn heading_lines(&self) -> impl Iterator<Item = (&Span, &str)> {
        self.headings().iter().map(|line| (line, &self.file.text()[line.clone()]))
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

/// Each line without its indentation, and whether it looks like a heading.
fn lines_of(text: &str) -> impl Iterator<Item = (Span, bool)> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).map(move |end| {
        let line = text[std::mem::replace(&mut start, end + 1)..end].trim_ascii_start();
        let is_underlined = text[end..].starts_with("\n===") || text[end..].starts_with("\n---");
        (end - line.len()..end, is_underlined || line.starts_with('#') && line.trim_start_matches('#').starts_with(' '))
    })
}

/// The lines that look like headings, in fences too.
pub(crate) fn heading_lines(text: &str) -> impl Iterator<Item = Span> {
    lines_of(text).filter_map(|(line, is_heading)| is_heading.then_some(line))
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
