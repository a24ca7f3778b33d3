//! Every reference of one file, read without a parse of its Markdown.

use std::sync::{Arc, OnceLock};

use super::names::{NameMention, names_in};
use super::sections::{SectionMention, sections_in};
use super::{Reference, ReferenceKind};
use crate::document::{Document, Prose, code_spans};
use crate::file::{File, ReadError};
use crate::finding::Location;
use crate::fix::Fix;
use crate::offsets::{self, Edit, Span};
use crate::place::YamlPrompt;
use crate::tree::Tree;

/// What one file says of other files, of sections, and of agents and skills. Every span is of [`text`](Self::text).
/// It also holds what stands in fences and comments: see [`is_prose`](Self::is_prose).
#[non_exhaustive]
pub struct References {
    /// The paths, links and imports, in order.
    pub files: Vec<Reference>,
    text: Text,
    prose: Prose,
    code: OnceLock<Vec<Span>>,
}

enum Text {
    /// With its frontmatter, since a description cites files too.
    Whole(Arc<File>),
    /// The prompt in a TOML, JSON or YAML file.
    Contained(Arc<Document>),
}

impl References {
    /// Reads the file at a path.
    pub fn of(path: &str, tree: &Tree) -> Result<Self, ReadError> {
        let is_container = path.ends_with(".toml") || path.ends_with(".json");
        let text = if is_container { Text::Contained(tree.document(path)?) } else { Text::Whole(tree.file(path)?) };
        Ok(Self::read(text))
    }

    /// Reads one string of a YAML file.
    pub fn of_yaml(prompt: &YamlPrompt) -> Self {
        Self::of_document(prompt.passage.document.clone())
    }

    pub(crate) fn of_document(document: Arc<Document>) -> Self {
        Self::read(Text::Contained(document))
    }

    fn read(text: Text) -> Self {
        Self { files: Reference::all_in(text.as_str()), prose: Prose::new(text.as_str()), text, code: OnceLock::new() }
    }

    /// The path of the file.
    pub fn path(&self) -> &str {
        match &self.text {
            Text::Whole(file) => file.path(),
            Text::Contained(document) => document.file().path(),
        }
    }

    /// The text that was read.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// Where a span is in the real file.
    pub fn locate(&self, span: Span) -> Location {
        match &self.text {
            Text::Whole(file) => file.locate(span),
            Text::Contained(document) => document.locate(span),
        }
    }

    /// Whether an offset is outside every fence and comment.
    pub fn is_prose(&self, offset: usize) -> bool {
        self.prose.holds(offset)
    }

    /// Whether an offset is in a code span that opens on its line.
    pub fn is_code(&self, offset: usize) -> bool {
        let read = || code_spans(self.text(), memchr::memchr_iter(b'`', self.text().as_bytes()));
        offsets::covers(self.code.get_or_init(read), offset)
    }

    /// The cited sections, in order. `words` are those that stand before a section's number, such as `Step`.
    pub fn sections(&self, words: &[impl AsRef<str>]) -> Vec<SectionMention> {
        sections_in(self.text(), &self.files, words)
    }

    /// The agents and skills that it calls by name.
    pub fn names(&self) -> Vec<NameMention> {
        names_in(self.text())
    }

    /// Each link to a heading: the anchor without its `#`, and the link if it leads to another file.
    pub fn anchors(&self) -> Vec<(Span, Option<&Reference>)> {
        let text = self.text();
        let mut anchors = Vec::new();
        for start in memchr::memmem::find_iter(text.as_bytes(), "](#").map(|at| at + "](#".len()) {
            let rest = text[start..].trim_start_matches(|c: char| c.is_alphanumeric() || "-_%".contains(c));
            if rest.starts_with([')', ' ']) && text.len() - rest.len() > start {
                anchors.push((start..text.len() - rest.len(), None));
            }
        }
        for reference in self.files.iter().filter(|reference| reference.kind != ReferenceKind::Import) {
            if let Some(super::Citation::Anchor(span)) = reference.citations.first() {
                anchors.push((span.clone(), Some(reference)));
            }
        }
        anchors
    }

    /// The prompt that was read, unless the text is that of the whole file.
    pub(crate) fn document(&self) -> Option<&Arc<Document>> {
        if let Text::Contained(document) = &self.text { Some(document) } else { None }
    }

    /// The fix that makes edits of the text.
    pub(crate) fn fix(&self, mut edits: Vec<Edit>) -> Result<Fix, &'static str> {
        edits.sort_by_key(|edit| edit.span.start);
        let saved = match &self.text {
            Text::Whole(file) => file.splice_all(edits).ok_or("two different edits reach the same text")?,
            // Another string of the same file may have a fix too.
            Text::Contained(document) if document.key().is_some() => {
                let new = File::new(self.path(), document.rewrite(edits)?);
                let edit = Edit::between(document.file().text(), new.text());
                return Ok(Fix::replace(self.path(), edit.span, edit.text));
            }
            Text::Contained(document) => document.rewrite(edits)?,
        };
        Ok(Fix::write(self.path(), saved))
    }
}

impl Text {
    fn as_str(&self) -> &str {
        match self {
            Self::Whole(file) => file.text(),
            Self::Contained(document) => document.body(),
        }
    }
}
