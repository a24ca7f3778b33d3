//! A prompt's Markdown body, whatever file holds it.

mod body;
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

use std::borrow::Cow;
use std::sync::Arc;

use body::Body;
pub(crate) use container::Container;
pub use fences::{FenceLine, FencedBlock, Nesting, fence_lines, fenced_blocks};
pub(crate) use fold::{fold_loosely, fold_plainly, is_latin, is_unspaced, joins_word};
pub use frontmatter::{Fault, FaultKind, Field, Frontmatter};
use joined::Sources;
pub(crate) use joined::Splicer;
pub(crate) use keys::{Key, key_of, keys_of, with_key};
pub(crate) use live::Live;
pub use markdown::Fence;
pub(crate) use markdown::{Block, BlockKind, Markdown, Part, PartKind, names_prose};
pub use marks::list_marker;
pub use prose::Prose;
pub(crate) use prose::code_spans;
pub(crate) use string_literal::Quoting;
pub(crate) use yaml::{StringId, Yaml, is_yaml};

use crate::file::{File, ReadError};
use crate::finding::Location;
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
    kind: Kind,
}

/// What the body is.
#[derive(Debug)]
enum Kind {
    Prompt,
    /// The value of the key with this name.
    Value(String),
    /// The string of a YAML file with this name.
    YamlString(String),
    /// The prompt with its followed parts.
    Joined(Sources),
}

/// A heading of a [`Document`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// 1 to 6.
    pub level: usize,
    /// Its live text.
    pub title: String,
    /// From the heading to the next one of its level or above, in the body.
    pub span: Span,
}

impl Document {
    pub(crate) fn new(file: Arc<File>) -> Result<Self, ReadError> {
        let (container, body, map) = container::open(&file)?;
        let whole = 0..body.len();
        let body = match body {
            Cow::Borrowed(_) => Body::InFile(file.clone(), map.source_span(&whole)),
            Cow::Owned(decoded) => decoded.into(),
        };
        let markdown = match container {
            Container::Plain | Container::NoPrompt(_) => {
                let mut markdown = Markdown::plain(body);
                markdown.dead = comments_of(&file);
                markdown
            }
            _ => parse(body, &file, &map)?,
        };
        Ok(Self { file, container, map, markdown: Arc::new(markdown), kind: Kind::Prompt })
    }

    /// One string of a YAML file, read as Markdown.
    pub(crate) fn of_yaml(file: Arc<File>, yaml: &Yaml, id: StringId) -> Result<Self, ReadError> {
        let string = yaml.string(id).ok_or_else(|| ReadError::new(file.path(), "its prompt is gone"))?.clone();
        let map = string.map(file.text());
        let markdown = Arc::new(parse(string.value.as_str().into(), &file, &map)?);
        Ok(Self {
            file,
            container: Container::Yaml { id, string },
            map,
            markdown,
            kind: Kind::YamlString(yaml.name_of(id)),
        })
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
        let (file, markdown) = (Arc::new(File::new(path, String::new())), Arc::new(Markdown::plain("".into())));
        Self { file, container: Container::Plain, map: OffsetMap::default(), markdown, kind: Kind::Prompt }
    }

    /// The value of a key in place of the prompt. It is plain text.
    pub(crate) fn of_key(file: Arc<File>, key: &Key) -> Self {
        let (text, map) = key.trace(&file);
        let markdown = Arc::new(Markdown::plain(text.into()));
        Self { file, container: Container::Plain, map, markdown, kind: Kind::Value(key.name.clone()) }
    }

    /// The name of the key whose value it is.
    pub(crate) fn key(&self) -> Option<&str> {
        match &self.kind {
            Kind::Prompt => None,
            Kind::Value(name) | Kind::YamlString(name) => Some(name),
            Kind::Joined(sources) => sources.host().key(),
        }
    }

    /// The file that holds the text, if the prompt is only its path, as in Kiro's `file://./review.md`.
    pub fn prompt_path(&self) -> Option<String> {
        let Container::Quoted { quoting: Quoting::Json, .. } = self.container else { return None };
        paths::join(paths::parent(self.file.path()), self.body().trim().strip_prefix(FILE_SCHEME)?)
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

    /// Where a span of the body is in the real file.
    pub fn locate(&self, span: Span) -> Location {
        match &self.kind {
            Kind::Joined(sources) => sources.locate(&span),
            _ => self.file.locate(self.map.source_span(&span)),
        }
    }

    /// The headings, in order. What looks like one inside a fence, a quote or a comment is not.
    pub fn headings(&self) -> Vec<Heading> {
        let heading = |part: &Part| Heading {
            level: part.depth,
            title: self.markdown.title(part).to_owned(),
            span: part.span.clone(),
        };
        self.markdown.parts.iter().filter(|part| part.kind == PartKind::Heading).map(heading).collect()
    }

    /// The fenced blocks, in order.
    pub fn fences(&self) -> &[Fence] {
        &self.markdown.fences
    }

    /// Whether an offset of the body is outside comments and struck text.
    pub fn is_live(&self, offset: usize) -> bool {
        !offsets::covers(&self.markdown.dead, offset)
    }

    pub(crate) fn markdown(&self) -> &Arc<Markdown> {
        &self.markdown
    }

    pub(crate) fn container(&self) -> &Container {
        if let Kind::Joined(sources) = &self.kind { sources.host().container() } else { &self.container }
    }

    /// The whole file as it would be saved after edits of the body. The result is parsed again, and refused
    /// unless it holds exactly the edited body.
    pub(crate) fn rewrite(&self, mut edits: Vec<Edit>) -> Result<String, &'static str> {
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        edits.dedup();
        let body = offsets::apply(self.body(), edits.clone()).ok_or("two different edits reach the same text")?;
        match &self.kind {
            Kind::YamlString(_) if yaml::is_workflow(self.file.path()) && adds_expression(self.body(), &body) => {
                return Err("GitHub would run the new `${{ }}`; reword it, or make this change by hand");
            }
            Kind::Prompt | Kind::YamlString(_) => {}
            Kind::Value(name) => return with_key(&self.file, name, &body),
            // Its edits must first be routed to the real files.
            Kind::Joined(_) => return Err("it would get the text of the files that it follows"),
        }
        let encode = |edit: Edit| Edit::new(self.map.source_span(&edit.span), self.container.encode(&edit.text));
        let spliced = edits.into_iter().map(encode).collect();
        let ways = std::iter::once(spliced).chain(self.container.requotings(&self.file, &body));
        ways.filter_map(|edits| self.file.splice_all(edits))
            .find(|saved| self.container.reads_back(&self.file, &File::new(self.file.path(), saved.clone()), &body))
            .ok_or("the file would not read back as written")
    }
}

fn parse(body: Body, file: &File, map: &OffsetMap) -> Result<Markdown, ReadError> {
    let whole = 0..body.len();
    Markdown::parse(body, whole).map_err(|too_deep| {
        let offset = map.source_of(too_deep.offset);
        ReadError::new(file.path(), too_deep).at_line(file.locate(offset..offset).line)
    })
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
