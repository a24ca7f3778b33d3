//! Sets the followed parts into a prompt.
//!
//! A part stands once in each section that points to it, so a circle ends. What the prompt cites itself is not
//! repeated through a whole file or through another part: reference files mention each other all the time.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::pointers::{Finder, FollowedPart, Pointer, Pointers};
use crate::document::{Document, Splicer};
use crate::file::ReadError;
use crate::finding::Finding;
use crate::limits::{MAX_FILE_BYTES, MAX_POINTER_DEPTH};
use crate::offsets::{self, Span};

/// Longer than any fence that a followed part is likely to hold.
const FENCE: &str = "``````````";

/// A prompt with its followed parts.
pub(super) struct Joined {
    pub(super) document: Arc<Document>,
    pub(super) faults: Vec<Fault>,
    /// The followed files that it names, those that are gone too.
    pub(super) paths: BTreeSet<String>,
}

/// A pointer that could not be followed.
pub(super) struct Fault {
    /// Where, in the prompt's own body, the pointer is that leads to it. `None` if no text can be trusted.
    pub(super) offset: Option<usize>,
    pub(super) finding: Finding,
}

/// For each file by path, the start and end of spans of its body that are apart.
#[derive(Default)]
struct Stretches(HashMap<String, BTreeMap<usize, usize>>);

struct Joiner<'a> {
    finder: &'a Finder<'a>,
    host: &'a Arc<Document>,
    splicer: Splicer,
    /// The parts that the prompt cites.
    cited: Stretches,
    /// The files that the prompt sends its reader to, and does not only mention.
    sent_to: Stretches,
    read_in_section: Stretches,
    read_anywhere: Stretches,
    /// The prompt's own pointer that is being followed.
    origin: Option<&'a Pointer>,
    faults: Vec<Fault>,
    paths: BTreeSet<String>,
}

/// How a text is set in.
#[derive(Clone, Copy, Default)]
struct Layout {
    /// How many pointers led to it.
    depth: usize,
    indent: usize,
    /// What is added to the level of its headings.
    shift: isize,
}

/// Something that goes into a text at an offset.
enum Insertion<'a> {
    Part(&'a Pointer, &'a FollowedPart),
    /// It makes the marker of a fence longer, so that a fence in a part does not end it.
    Marker(String),
}

pub(super) fn join(finder: &Finder<'_>, host: &Arc<Document>) -> Joined {
    let pointers = finder.pointers_in(host);
    if pointers.all.is_empty() {
        return Joined { document: host.clone(), faults: Vec::new(), paths: BTreeSet::new() };
    }
    let mut joiner = Joiner::new(finder, host, &pointers);
    joiner.write_host(&pointers);
    let Joiner { splicer, mut faults, paths, .. } = joiner;
    let document = splicer.finish().map(Arc::new).unwrap_or_else(|error| {
        faults.push(Fault { offset: None, finding: error.finding() });
        host.clone()
    });
    Joined { document, faults, paths }
}

impl<'a> Joiner<'a> {
    fn new(finder: &'a Finder<'a>, host: &'a Arc<Document>, pointers: &Pointers) -> Self {
        let (mut cited, mut sent_to) = (Stretches::default(), Stretches::default());
        for pointer in &pointers.all {
            for part in pointer.parts.iter().flatten() {
                if !part.is_whole_file {
                    cited.add(&pointer.path, part.span.clone());
                } else if pointer.only_points {
                    sent_to.add(&pointer.path, part.span.clone());
                }
            }
        }
        let (read_in_section, read_anywhere, faults, paths) = Default::default();
        let splicer = Splicer::new(host.clone());
        Self { finder, host, splicer, cited, sent_to, read_in_section, read_anywhere, origin: None, faults, paths }
    }

    fn write_host(&mut self, pointers: &'a Pointers) {
        let (host, whole) = (self.host, self.host.markdown().span.clone());
        for pointer in &pointers.all {
            self.origin = Some(pointer);
            self.note(pointer);
        }
        self.origin = None;
        let mut done = whole.start;
        for (offset, insertion) in insertions(host, &pointers.all, &whole) {
            self.splicer.copy(host, done..offset, &pointers.pointer_text);
            done = offset;
            if let Insertion::Part(pointer, _) = insertion {
                if self.origin.is_none_or(|last| last.position.section_start() != pointer.position.section_start()) {
                    self.read_in_section = Stretches::default();
                }
                self.origin = Some(pointer);
            }
            self.insert(&insertion, Layout::default(), &host.body()[offset..]);
        }
        self.splicer.copy(host, done..whole.end, &pointers.pointer_text);
    }

    /// Writes a span of a followed file, and the parts that it points to in turn.
    fn write_followed(&mut self, document: &Arc<Document>, span: Span, layout: Layout) {
        let pointers = self.finder.pointers_in(document);
        let inside = offsets::starting_in(&pointers.all, &span, |pointer| pointer.span.start);
        for pointer in inside {
            self.note(pointer);
        }
        let mut done = span.start;
        for (offset, insertion) in insertions(document, inside, &span) {
            self.copy_with_headings(document, done..offset, &pointers, layout);
            done = offset;
            self.insert(&insertion, layout, &document.body()[offset..span.end]);
        }
        self.copy_with_headings(document, done..span.end, &pointers, layout);
    }

    fn note(&mut self, pointer: &Pointer) {
        if pointer.path == self.host.file().path() {
            return;
        }
        self.paths.insert(pointer.path.clone());
        if let Err(finding) = &pointer.parts {
            self.fail(finding.clone());
        }
    }

    fn fail(&mut self, finding: Finding) {
        self.faults.push(Fault { offset: self.origin.map(|pointer| pointer.span.start), finding });
    }

    /// `rest` is the text that follows the insertion.
    fn insert(&mut self, insertion: &Insertion<'_>, outer: Layout, rest: &str) {
        let (pointer, part) = match insertion {
            Insertion::Marker(marks) => return self.splicer.glue(marks),
            Insertion::Part(pointer, part) => (*pointer, *part),
        };
        let stretches = self.take_unread(pointer, part, outer.depth);
        if stretches.is_empty() {
            return;
        }
        if let Some(cause) = self.refusal(part, &stretches, outer) {
            let at = part.document.locate(part.span.clone());
            return self.fail(ReadError::new(&at.path, cause).at_line(at.line).finding());
        }
        let layout = layout_of(pointer, part, &stretches, outer);
        let (document, gap) = (&part.document, format!("\n\n{}", " ".repeat(layout.indent)));
        if let Some(title) = &part.rule_in_title {
            self.splicer.glue(&gap);
            self.splicer.copy(document, title.clone(), &[]);
        }
        for stretch in stretches {
            self.splicer.glue(&gap);
            if document.markdown().is_plain {
                self.splicer.glue(&format!("{FENCE}code{}", &gap[1..]));
                self.copy_indented(document, stretch, &[], layout);
                self.splicer.glue(&format!("{}{FENCE}", &gap[1..]));
            } else {
                self.write_followed(document, stretch, layout);
            }
        }
        // The next line would else go on with the part's last paragraph.
        if rest.lines().nth(1).is_some_and(|next| !next.trim().is_empty()) && pointer.position.fence.is_none() {
            self.splicer.glue("\n");
        }
    }

    /// The stretches of a part that this pointer brings in. They count as read from now on.
    fn take_unread(&mut self, pointer: &Pointer, part: &FollowedPart, depth: usize) -> Vec<Span> {
        let path = &pointer.path;
        if path == self.host.file().path() {
            return Vec::new();
        }
        let is_indirect = depth > 0;
        let is_in_passing = part.is_whole_file && (is_indirect || !pointer.only_points);
        let mut holes = self.read_in_section.meeting(path, &part.text);
        if is_indirect || part.is_whole_file {
            holes.extend(self.cited.meeting(path, &part.text));
        }
        if is_indirect || is_in_passing {
            holes.extend(self.sent_to.meeting(path, &part.text));
        }
        if is_in_passing {
            holes.extend(self.read_anywhere.meeting(path, &part.text));
        }
        offsets::merge(&mut holes);
        self.read_in_section.add(path, part.span.clone());
        self.read_anywhere.add(path, part.span.clone());
        let body = part.document.body();
        let left =
            offsets::outside(&part.text, &holes).into_iter().filter(|span| !body[span.clone()].trim().is_empty());
        left.map(|span| without_empty_lines(body, span)).collect()
    }

    /// Why a part cannot be set in.
    fn refusal(&self, part: &FollowedPart, stretches: &[Span], outer: Layout) -> Option<String> {
        let (host, markdown) = (self.host.file().path(), part.document.markdown());
        if outer.depth >= MAX_POINTER_DEPTH {
            return Some(format!(
                "{host} reaches it through more pointers than the limit of {MAX_POINTER_DEPTH}; shorten the chain"
            ));
        }
        if (self.splicer.len() + part.text.len()) as u64 > MAX_FILE_BYTES {
            return Some(format!(
                "with this part, {host} is over the limit of {} MiB; follow less",
                MAX_FILE_BYTES >> 20
            ));
        }
        let end = stretches.last()?.end;
        let has_open_fence = markdown.fences.last().is_some_and(|fence| !fence.closed && fence.span.start < end);
        let has_open_comment = markdown.open_comment().is_some_and(|comment| comment.start < end);
        if has_open_fence || has_open_comment {
            return Some(format!("this part of {host} leaves a fence or a comment open; close it"));
        }
        None
    }

    fn copy_with_headings(&mut self, document: &Arc<Document>, span: Span, pointers: &Pointers, layout: Layout) {
        let markdown = document.markdown();
        let mut done = span.start;
        for heading in markdown.headings_in(&span) {
            self.copy_indented(document, done..heading.span.start, &pointers.pointer_text, layout);
            self.splicer.glue(&format!("{} ", "#".repeat(shifted(heading.depth, layout.shift))));
            self.splicer.copy(document, heading.title.clone(), &[]);
            done = markdown.heading_end(heading).min(span.end);
        }
        self.copy_indented(document, done..span.end, &pointers.pointer_text, layout);
    }

    fn copy_indented(&mut self, document: &Arc<Document>, span: Span, pointer_text: &[Span], layout: Layout) {
        let mut done = span.start;
        if layout.indent > 0 {
            for feed in memchr::memchr_iter(b'\n', document.body()[span.clone()].as_bytes()) {
                let next_line = span.start + feed + 1;
                self.splicer.copy(document, done..next_line, pointer_text);
                done = next_line;
                if !document.body()[next_line..].starts_with('\n') {
                    self.splicer.glue(&" ".repeat(layout.indent));
                }
            }
        }
        self.splicer.copy(document, done..span.end, pointer_text);
    }
}

/// What the pointers bring into a span of their document, in order.
fn insertions<'p>(document: &Document, pointers: &'p [Pointer], span: &Span) -> Vec<(usize, Insertion<'p>)> {
    let mut insertions = Vec::new();
    let mut widened = BTreeSet::new();
    for pointer in pointers {
        for part in pointer.parts.iter().flatten() {
            let markdown = part.document.markdown();
            let has_headings = markdown.headings_in(&part.text).next().is_some();
            let offset = if has_headings { pointer.position.end_of_section() } else { pointer.position.end_of_block() };
            insertions.push((offset.min(span.end), has_headings, Insertion::Part(pointer, part)));
            let has_fences = markdown.is_plain
                || !offsets::starting_in(&markdown.fences, &part.text, |fence| fence.span.start).is_empty();
            if let Some(fence) = &pointer.position.fence
                && has_fences
                && widened.insert(fence.start)
            {
                let markers = offsets::trim(document.body(), fence.clone());
                let marks = document.body()[markers.start..].chars().take(1).collect::<String>().repeat(FENCE.len());
                for offset in [markers.start, markers.end] {
                    insertions.push((offset.clamp(span.start, span.end), false, Insertion::Marker(marks.clone())));
                }
            }
        }
    }
    insertions.sort_by_key(|(offset, has_headings, _)| (*offset, *has_headings));
    insertions.into_iter().map(|(offset, _, insertion)| (offset, insertion)).collect()
}

/// A part's highest headings come one level below the heading of the pointer.
fn layout_of(pointer: &Pointer, part: &FollowedPart, stretches: &[Span], outer: Layout) -> Layout {
    let headings = stretches.iter().flat_map(|stretch| part.document.markdown().headings_in(stretch));
    let highest = headings.map(|heading| heading.depth).min();
    let shift = match (pointer.position.heading(), highest) {
        (Some(own), Some(highest)) => shifted(own.depth, outer.shift) as isize + 1 - highest as isize,
        _ => outer.shift,
    };
    Layout { depth: outer.depth + 1, indent: outer.indent + pointer.position.indent(), shift }
}

fn shifted(level: usize, shift: isize) -> usize {
    level.saturating_add_signed(shift).clamp(1, 6)
}

/// The first line keeps its indentation.
fn without_empty_lines(body: &str, span: Span) -> Span {
    let text = offsets::trim(body, span.clone());
    offsets::line_around(body, text.start).start.max(span.start)..text.end
}

impl Stretches {
    fn add(&mut self, path: &str, mut span: Span) {
        let met = self.meeting(path, &span);
        let spans = self.0.entry(path.to_owned()).or_default();
        for other in met {
            spans.remove(&other.start);
            span = span.start.min(other.start)..span.end.max(other.end);
        }
        spans.insert(span.start, span.end);
    }

    /// Those that have text in common with a span.
    fn meeting(&self, path: &str, span: &Span) -> Vec<Span> {
        let earlier = self.0.get(path).into_iter().flat_map(|spans| spans.range(..span.end).rev());
        earlier.map(|(&start, &end)| start..end).take_while(|other| other.end > span.start).collect()
    }
}
