//! Finds where a text cites a section or an item: `Step 2`, `§4`, `§ "Title"`, `Verdict item 2`.

use super::names::is_in_name;
use super::scan::{Citation, LIST_MARKS, Reference, ReferenceKind, SPACES, signed_citation, without_space};
use crate::document::is_unspaced;
use crate::offsets::Span;
use crate::place::{IdContext, SectionName, leading_id};

/// How far after a citation, in bytes, the target of its link may stand.
const LONGEST_LINK: usize = 160;
const MOST_WORDS_OF_A_BARE_TITLE: usize = 3;
/// How far after its file, in bytes, a citation may still be an entry of a list such as "§2, §3 and §4".
const LONGEST_LIST: usize = 80;
const NOUNS: [&str; 5] = [" agent", " subagent", " sub-agent", " skill", " command"];
const HERE: [&str; 4] = ["above", "below", "of this", "in this"];

/// One citation of a section.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SectionMention {
    /// All of it, from the name of its holder if that comes first.
    pub span: Span,
    /// Whose section it is said to be.
    pub holder: Holder,
    /// The number of the item that it cites in the section, or in the whole file if it names no section.
    pub item: Option<Span>,
    pub(crate) label: Label,
}

/// Whose section a citation means.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holder {
    /// That of the file with this path, as it is written.
    File(String),
    /// That of the agent, skill or command with this name.
    Named(String),
    /// Its own file's: it says "above" or "below".
    Here,
    /// It does not say.
    Unstated,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Label {
    /// The word is empty after a bare `§`.
    Numbered {
        word: Span,
        id: Span,
    },
    Titled {
        title: Span,
        is_quoted: bool,
    },
    /// Only an item is cited.
    Absent,
}

impl SectionMention {
    /// The section that it names, unless it names only an item. `text` is the one that it was found in.
    pub fn name<'a>(&self, text: &'a str) -> Option<SectionName<'a>> {
        match &self.label {
            Label::Numbered { word, id } => {
                // The word "section" says no more than the sign does.
                let word = Some(&text[word.clone()]).filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("section"));
                Some(SectionName::Numbered { word, id: &text[id.clone()] })
            }
            Label::Titled { title, is_quoted } => {
                let words = text[title.clone()].split_whitespace().filter(|word| *word != ">");
                let count = if *is_quoted { usize::MAX } else { MOST_WORDS_OF_A_BARE_TITLE };
                Some(SectionName::Titled { title: words.take(count).collect::<Vec<_>>().join(" "), quoted: *is_quoted })
            }
            Label::Absent => None,
        }
    }
}

struct Scanner<'a> {
    text: &'a str,
    files: &'a [Reference],
    found: Vec<SectionMention>,
}

pub(super) fn sections_in(text: &str, files: &[Reference], words: &[impl AsRef<str>]) -> Vec<SectionMention> {
    let mut scanner = Scanner { text, files, found: Vec::new() };
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(distance) = first_digit(&bytes[at..]) {
        let digit = at + distance;
        at = scanner.read_numbered(digit, words).unwrap_or(digit + 1);
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    }
    for sign in memchr::memmem::find_iter(bytes, "§").filter(|&sign| !text[..sign].ends_with('§')) {
        scanner.read_titled(sign, words);
    }
    scanner.found.sort_by_key(|mention| mention.span.end);
    scanner.found
}

/// It tests eight bytes at once, since this search reads all of every prompt.
fn first_digit(bytes: &[u8]) -> Option<usize> {
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    let has_none = |step: &&[u8; 8]| {
        // Only a digit becomes less than 10, and so borrows its high bit.
        let values = u64::from_ne_bytes(**step) ^ (EACH * u64::from(b'0'));
        values.wrapping_sub(EACH * 10) & !values & (EACH * 0x80) == 0
    };
    let skipped = 8 * bytes.as_chunks().0.iter().take_while(has_none).count();
    Some(skipped + bytes[skipped..].iter().position(u8::is_ascii_digit)?)
}

impl Scanner<'_> {
    /// Reads the citations whose first number is at `digit`, and gives their end.
    fn read_numbered(&mut self, digit: usize, words: &[impl AsRef<str>]) -> Option<usize> {
        let text = self.text;
        let before = without_space_at_end(&text[..digit]);
        if before.ends_with(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()) {
            return None;
        }
        if let Some(word) = word_at_end(before, &["item"]) {
            return self.read_item(word.start, digit);
        }
        let singular = before.strip_suffix(['s', 'S']);
        let (word, is_list) = match (word_at_end(before, words), singular.and_then(|it| word_at_end(it, words))) {
            (Some(word), _) => (word, false),
            (_, Some(word)) => (word, true),
            _ if before.ends_with('§') => (before.len()..before.len(), before.ends_with("§§")),
            _ => return None,
        };
        let lead = without_space_at_end(&text[..word.start]);
        let start = if lead.ends_with('§') { lead.trim_end_matches('§').len() } else { word.start };
        let mut ids = vec![self.id_at(digit)];
        while let Some(next) = ids.last().and_then(|last| self.next_in_list(last.end)).filter(|_| is_list) {
            ids.push(self.id_at(next));
        }
        let mut end = ids.last()?.end;
        let item = self.item_after(end);
        end = item.as_ref().map_or(end, |item| item.end);
        let (holder, start) = self.holder_of(start..end);
        let last = ids.len() - 1;
        for (index, id) in ids.into_iter().enumerate() {
            let (item, end) = if index == last { (item.clone(), end) } else { (None, id.end) };
            let label = Label::Numbered { word: word.clone(), id };
            self.found.push(SectionMention { span: start..end, holder: holder.clone(), item, label });
        }
        Some(end)
    }

    /// Reads "item 2", with the few words of a title that may stand between it and its file.
    fn read_item(&mut self, word_start: usize, digit: usize) -> Option<usize> {
        let item = self.id_at(digit);
        let title_end = without_space_at_end(&self.text[..word_start]).trim_end_matches(',').len();
        let mut start = word_start;
        for _ in 0..=MOST_WORDS_OF_A_BARE_TITLE {
            let (holder, holder_start) = self.holder_of(start..item.end);
            if holder != Holder::Unstated {
                let label = if start < word_start {
                    Label::Titled { title: start..title_end, is_quoted: false }
                } else {
                    Label::Absent
                };
                let (span, item) = (holder_start..item.end, Some(item.clone()));
                self.found.push(SectionMention { span, holder, item, label });
                break;
            }
            let before = without_space_at_end(&self.text[..start]).trim_end_matches(',');
            start = before.trim_end_matches(|c: char| c.is_alphabetic() || c == '-').len();
            if start == before.len() {
                break;
            }
        }
        Some(item.end)
    }

    fn read_titled(&mut self, sign: usize, words: &[impl AsRef<str>]) {
        let (title, end, is_quoted) = match signed_citation(self.text, sign) {
            Some(Citation::Quoted(title)) => (title.clone(), self.text.ceil_char_boundary(title.end + 1), true),
            Some(Citation::Open(near)) => {
                let lead =
                    self.text[near.clone()].split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().trim_end();
                // `read_numbered` has "§2" and "§ Step 2".
                if lead.is_empty() || is_one_of(lead, words) || is_one_of(lead.trim_end_matches('s'), words) {
                    return;
                }
                let run = self.text[near.clone()].split(|c| !is_in_bare_title(c)).next().unwrap_or_default().trim_end();
                (near.start..near.start + run.len(), near.start + run.len(), false)
            }
            _ => return,
        };
        if !self.text[title.clone()].trim().is_empty() {
            let (holder, start) = self.holder_of(sign..end);
            let label = Label::Titled { title, is_quoted };
            self.found.push(SectionMention { span: start..end, holder, item: None, label });
        }
    }

    fn id_at(&self, start: usize) -> Span {
        start..start + leading_id(&self.text[start..], IdContext::Citation).len()
    }

    fn next_in_list(&self, end: usize) -> Option<usize> {
        let rest = without_space(&self.text[end..]);
        self.number_at(without_space(LIST_MARKS.iter().find_map(|mark| rest.strip_prefix(mark))?))
    }

    fn item_after(&self, end: usize) -> Option<Span> {
        let rest = without_space(self.text[end..].trim_start_matches(',')).strip_prefix("item")?;
        self.number_at(without_space(rest)).map(|start| self.id_at(start))
    }

    /// Where `rest`, an ending of the text, starts, if a number stands there.
    fn number_at(&self, rest: &str) -> Option<usize> {
        if rest.starts_with(|c: char| c.is_ascii_digit()) { Some(self.text.len() - rest.len()) } else { None }
    }

    /// The holder of the citation at a span, and where the two begin.
    fn holder_of(&self, span: Span) -> (Holder, usize) {
        if let Some(file) = self.file_before(&span) {
            return (Holder::File(file.path.clone()), file.span.start);
        }
        if let Some(holder) = self.holder_after(span.end) {
            return (holder, span.start);
        }
        if let Some(file) = self.file_of_list(&span) {
            return (Holder::File(file.path.clone()), span.start);
        }
        match name_before(&self.text[..span.start]) {
            Some(name) => (Holder::Named(self.text[name.clone()].to_owned()), name.start),
            None => (Holder::Unstated, span.start),
        }
    }

    /// As in "`plan.md` Step 2", "plan.md's Step 2" and "(see plan.md, Step 2)".
    fn file_before(&self, span: &Span) -> Option<&Reference> {
        let file = self.last_file_before(span.start)?;
        let start = file.citation_start(&self.text[..span.start]);
        // After a comma, a citation that the sentence goes on from may be the next entry of a list.
        let ends_phrase = !self.text[span.end..].starts_with(' ') || self.text[span.start..].starts_with('§');
        if self.text[file.span.end..start].contains(',') && !ends_phrase {
            return None;
        }
        let gap = &self.text[start..span.start];
        let gap = gap.strip_prefix(['>', '→']).map_or(gap, without_space);
        if gap.trim_start_matches(['*', '"']).is_empty() { Some(file) } else { None }
    }

    /// As for the last citation in "`plan.md` §2 and §3".
    fn file_of_list(&self, span: &Span) -> Option<&Reference> {
        let file = self.last_file_before(span.start)?;
        let gap = &self.text[file.span.end..span.start];
        if gap.len() > LONGEST_LIST || gap.contains(". ") || gap.contains(".\n") {
            return None;
        }
        if file.citations.iter().any(|citation| span.contains(&citation.span().start)) { Some(file) } else { None }
    }

    fn last_file_before(&self, offset: usize) -> Option<&Reference> {
        self.files[..self.files.partition_point(|file| file.span.end <= offset)].last()
    }

    /// As in "Step 2 of `plan.md`", "[Step 2](plan.md)", "Step 2 of the planner agent" and "Step 2 below".
    fn holder_after(&self, end: usize) -> Option<Holder> {
        let next_file = self.files.get(self.files.partition_point(|file| file.span.start < end));
        if let Some(link) =
            next_file.filter(|file| file.kind == ReferenceKind::Link && file.span.start - end < LONGEST_LINK)
            && !self.text[end..link.span.start].trim_end_matches("](").contains(['[', ']', '\n'])
        {
            return Some(Holder::File(link.path.clone()));
        }
        let rest = without_space(self.text[end..].trim_start_matches(['*', '`']));
        if HERE.iter().any(|word| rest.trim_start_matches('(').starts_with(word)) {
            return Some(Holder::Here);
        }
        let rest = without_space(
            ["of", "in"].iter().find_map(|word| rest.strip_prefix(word)).filter(|it| it.starts_with([' ', '\n']))?,
        );
        let rest = rest.strip_prefix("the").filter(|it| it.starts_with([' ', '\n'])).map_or(rest, without_space);
        let start = self.text.len() - rest.trim_start_matches(['`', '*', '[', '@']).len();
        if let Some(file) = next_file {
            let is_its_link = file.kind == ReferenceKind::Link && rest.starts_with('[');
            if file.span.start == start || is_its_link && file.span.start - start < LONGEST_LINK {
                return Some(Holder::File(file.path.clone()));
            }
        }
        let marked = &self.text[start..];
        let name = marked.trim_start_matches(['/', '$']);
        let (name, after) = name.split_at(name.find(|c| !is_in_name(c)).unwrap_or(name.len()));
        let has_noun = NOUNS.iter().any(|noun| after.trim_start_matches(['`', '*']).starts_with(noun));
        let is_name = has_noun || after.starts_with('`') || marked.starts_with('/');
        if is_name && !name.is_empty() { Some(Holder::Named(name.to_owned())) } else { None }
    }
}

/// As in "the planner agent's", "the planner's", "`planner`", "/plan" and "code-reviewer".
fn name_before(text: &str) -> Option<Span> {
    let text = without_space_at_end(text);
    let owner = ["'s", "’s"].iter().find_map(|mark| text.strip_suffix(mark));
    let named = NOUNS.iter().find_map(|noun| owner.unwrap_or(text).strip_suffix(noun));
    let marked = named.or(owner).unwrap_or(text);
    let inside = marked.trim_end_matches(['`', '*']);
    let before = inside.trim_end_matches(is_in_name);
    let name = &inside[before.len()..];
    let is_marked =
        marked.ends_with('`') && before.ends_with('`') || before.ends_with(['/', '$']) || name.contains('-');
    let is_name = (owner.is_some() || named.is_some() || is_marked) && name.starts_with(char::is_alphabetic);
    if is_name && name != "this" { Some(before.len()..inside.len()) } else { None }
}

/// In a script without spaces, nothing shows where an unquoted title ends.
fn is_in_bare_title(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c) || " -_".contains(c)
}

fn is_one_of(word: &str, words: &[impl AsRef<str>]) -> bool {
    words.iter().any(|known| known.as_ref().eq_ignore_ascii_case(word))
}

/// Where the one of `words` stands that a text ends with, in any letter case.
fn word_at_end(text: &str, words: &[impl AsRef<str>]) -> Option<Span> {
    for word in words.iter().map(AsRef::as_ref) {
        let Some((before, last)) = text.len().checked_sub(word.len()).and_then(|at| text.split_at_checked(at)) else {
            continue;
        };
        if last.eq_ignore_ascii_case(word) && !word.is_empty() && !(word.is_ascii() && before.ends_with(is_in_name)) {
            return Some(before.len()..text.len());
        }
    }
    None
}

fn without_space_at_end(text: &str) -> &str {
    let rest = text.trim_end_matches(SPACES);
    rest.trim_end_matches([' ', '>']).strip_suffix('\n').map_or(rest, |line| line.trim_end_matches(SPACES))
}
