//! A prompt's Markdown body, whatever file holds it.

mod container;
mod fences;
mod fold;
mod frontmatter;
mod joined;
mod keys;
mod live;
mod markdown;
mod marks;
mod outline;
mod prose;
mod python;
mod string_literal;
mod writable;
mod yaml;
mod yaml_string;

use std::sync::Arc;

pub(crate) use container::Container;
pub use fences::{FenceLine, FencedBlock, Nesting, fence_lines, fenced_blocks};
pub(crate) use fold::{fold_loosely, fold_plainly, is_latin, is_unspaced, joins_word};
pub use frontmatter::{Fault, FaultKind, Field, Frontmatter};
pub(crate) use joined::Splicer;
pub(crate) use keys::{Key, key_of, keys_of, with_key};
pub(crate) use live::Live;
pub use markdown::Fence;
use markdown::TooDeep;
pub(crate) use markdown::{Block, BlockKind, Markdown, Part, PartKind, names_prose};
pub use marks::list_marker;
pub use prose::Prose;
pub(crate) use prose::code_spans;
pub(crate) use string_literal::Quoting;
pub(crate) use yaml::{StringId, Yaml, is_yaml};

use crate::file::{File, ReadError};
use crate::offsets::{self, Edit, OffsetMap, Span};
use crate::paths;

/// A prompt that begins so is the path of a file that holds the text.
const FILE_SCHEME: &str = "file://";

/// The prompt inside a file. In Markdown it follows the frontmatter; TOML has it under `developer_instructions`, and
/// JSON under `prompt`. A file of another kind is taken whole, and has no headings or items.
#[derive(Debug)]
pub struct Document {
    file: Arc<File>,
    container: Container,
    /// From the body to the file's text.
    map: OffsetMap,
    markdown: Arc<Markdown>,
    /// The name of the key whose value it is.
    key: Option<String>,
    sources: Sources,
}

/// What a prompt with its followed parts is made of. For any other document it is empty.
#[derive(Debug, Default)]
struct Sources {
    /// The prompt without those parts.
    host: Option<Arc<Document>>,
    /// In order. What lies between two pieces stands in no file: line ends, indentation and heading marks.
    pieces: Vec<Piece>,
    /// All that is not the host's, sorted and apart.
    followed: Vec<Span>,
    /// The words that only point to a followed part, sorted and apart.
    pointer_text: Vec<Span>,
}

/// A stretch of a joined body that is a copy of a stretch of a real one.
#[derive(Debug)]
struct Piece {
    span: Span,
    document: Arc<Document>,
    source_start: usize,
}

impl Document {
    pub(crate) fn new(file: Arc<File>) -> Result<Self, ReadError> {
        let (container, body, map) = container::open(&file)?;
        let mut document = Self::plain(file, container, body, map);
        if !matches!(document.container, Container::Plain | Container::NoPrompt(_)) {
            return document.parsed();
        }
        if let Some(markdown) = Arc::get_mut(&mut document.markdown) {
            markdown.dead = comments_of(&document.file);
        }
        Ok(document)
    }

    /// One string of a YAML file, read as Markdown.
    pub(crate) fn of_yaml(file: Arc<File>, yaml: &Yaml, id: StringId) -> Result<Self, ReadError> {
        let string = yaml.string(id).ok_or_else(|| ReadError::new(file.path(), "its prompt is gone"))?.clone();
        let (body, map) = (string.value.as_str().into(), string.map(file.text()));
        Self { key: Some(yaml.name_of(id)), ..Self::plain(file, Container::Yaml { id, string }, body, map) }.parsed()
    }

    fn plain(file: Arc<File>, container: Container, body: Arc<str>, map: OffsetMap) -> Self {
        Self { file, container, map, markdown: Arc::new(Markdown::plain(body)), key: None, sources: Sources::default() }
    }

    /// The same with its body read as Markdown.
    fn parsed(self) -> Result<Self, ReadError> {
        let markdown = Markdown::parse(self.markdown.body.clone(), self.markdown.span.clone());
        Ok(Self { markdown: Arc::new(markdown.map_err(|too_deep| self.refusal(too_deep))?), ..self })
    }

    pub(crate) fn refusal(&self, too_deep: TooDeep) -> ReadError {
        let at = self.locate(too_deep.offset..too_deep.offset);
        ReadError::new(&at.path, too_deep).at_line(at.line)
    }

    /// The same prompt in a new text of its file.
    pub(crate) fn reread(&self, saved: String) -> Result<Self, ReadError> {
        let file = Arc::new(File::new(self.file.path(), saved));
        match self.container() {
            Container::Yaml { id, .. } => Self::of_yaml(file.clone(), &Yaml::of(&file)?, *id),
            _ => Self::new(file),
        }
    }

    /// No text, for a file that is missing or is not read as a prompt.
    pub(crate) fn blank(path: &str) -> Self {
        Self::plain(Arc::new(File::new(path, String::new())), Container::Plain, "".into(), OffsetMap::default())
    }

    /// The value of a key in place of the prompt. It is plain text.
    pub(crate) fn of_key(file: Arc<File>, key: &Key) -> Self {
        let (text, map) = key.trace(&file);
        Self { key: Some(key.name.clone()), ..Self::plain(file, Container::Value, text.into(), map) }
    }

    /// The name of the key whose value it is.
    pub(crate) fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// The file that holds the text, if the prompt is only its path, as in Kiro's `file://./review.md`.
    pub fn prompt_path(&self) -> Option<String> {
        let is_json =
            matches!(self.container, Container::Quoted { .. }) && paths::extension(self.file.path()) == "json";
        let path = self.body().trim().strip_prefix(FILE_SCHEME).filter(|_| is_json)?;
        paths::join(paths::parent(self.file.path()), path)
    }

    pub(crate) fn shared_file(&self) -> Arc<File> {
        self.file.clone()
    }

    /// The file that holds it.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// The prompt, decoded, with `\n` line ends.
    pub fn body(&self) -> &str {
        &self.markdown.body
    }

    /// The text between the frontmatter's two marker lines, as a span of [`File::text`].
    pub fn frontmatter(&self) -> Option<Span> {
        match self.container() {
            Container::Markdown { frontmatter } => frontmatter.clone(),
            _ => None,
        }
    }

    /// The live text of each heading, in order. What looks like one inside a fence, a quote or a comment is not.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.markdown.headings_in(&self.markdown.span).map(|heading| self.markdown.title(heading))
    }

    /// The fenced blocks, in order.
    pub fn fences(&self) -> &[Fence] {
        &self.markdown.fences
    }

    /// Whether an offset of the body is outside comments and struck text.
    pub fn is_live(&self, offset: usize) -> bool {
        !self.markdown.is_dead(offset)
    }

    pub(crate) fn markdown(&self) -> &Arc<Markdown> {
        &self.markdown
    }

    pub(crate) fn container(&self) -> &Container {
        &self.own().container
    }

    /// The prompt without its followed parts.
    fn own(&self) -> &Self {
        self.sources.host.as_deref().unwrap_or(self)
    }

    /// The whole file as it would be saved after edits of the body. The result is parsed again, and refused
    /// unless it holds exactly the edited body.
    pub(crate) fn rewrite(&self, mut edits: Vec<Edit>) -> Result<String, &'static str> {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        edits.dedup();
        let body = offsets::apply(self.body(), edits.clone()).ok_or("two different edits reach the same text")?;
        match (&self.container, &self.key) {
            // Its edits must first be routed to the real files.
            _ if self.sources.host.is_some() => return Err("it would get the text of the files that it follows"),
            (Container::Yaml { .. }, _)
                if yaml::is_workflow(self.file.path()) && adds_expression(self.body(), &body) =>
            {
                return Err("GitHub would run the new `${{ }}`; reword it, or make this change by hand");
            }
            (Container::Value, Some(name)) => return with_key(&self.file, name, &body),
            _ => {}
        }
        let encode = |edit: Edit| Edit::new(self.map.source_span(&edit.span), self.container.encode(&edit.text));
        let spliced = edits.into_iter().map(encode).collect();
        let ways = std::iter::once(spliced).chain(self.container.requotings(&self.file, &body));
        ways.filter_map(|edits| self.file.splice_all(edits))
            .find(|saved| self.container.reads_back(&self.file, &File::new(self.file.path(), saved.clone()), &body))
            .ok_or("the file would not read back as written")
    }
}

/// The comments of a file that is read as plain text.
fn comments_of(file: &File) -> Vec<Span> {
    match paths::extension(file.path()).as_str() {
        "py" => python::comments(file.text()),
        _ if is_yaml(file.path()) => Yaml::read(file.text()).comments(file.text()),
        _ => Vec::new(),
    }
}

/// Whether a new text has a `${{ }}` that the old one lacks, or has it more often.
fn adds_expression(old: &str, new: &str) -> bool {
    let expressions = |text: &'_ str| -> Vec<String> {
        text.split("${{").skip(1).filter_map(|rest| rest.split_inclusive("}}").next()).map(str::to_owned).collect()
    };
    let mut spare = expressions(old);
    expressions(new)
        .iter()
        .any(|new| spare.iter().position(|old| old == new).map(|old| spare.swap_remove(old)).is_none())
}
