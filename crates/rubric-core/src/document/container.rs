//! Finds the prompt inside a Markdown, TOML or JSON file, and says how to spell it there.

use std::sync::Arc;

use super::frontmatter::split_frontmatter;
use super::keys::keys_of;
use super::string_literal::Quoting;
use super::yaml::{StringId, Yaml};
use super::yaml_string::YamlString;
use crate::file::{File, ReadError};
use crate::offsets::{Edit, FileSpan, OffsetMap};
use crate::paths;
use crate::tools;

const MARKDOWN_EXTENSIONS: [&str; 8] =
    ["md", "markdown", "mdc", "mdx", "txt", "cursorrules", "windsurfrules", "clinerules"];

#[derive(Debug)]
pub(crate) enum Container {
    Markdown {
        frontmatter: Option<FileSpan>,
    },
    /// A string of a TOML or JSON file; `literal` includes its quotes.
    Quoted {
        literal: FileSpan,
        quoting: Quoting,
    },
    /// A string of a YAML file.
    Yaml {
        id: StringId,
        string: YamlString,
    },
    /// TOML or JSON that lacks this key, such as a settings file. It is read as plain text.
    NoPrompt(&'static str),
    /// The value of one key, in place of the prompt. It is plain text.
    Value,
    Plain,
}

/// The container, the body, and the map from the body to the file's text.
pub(super) fn open(file: &File) -> Result<(Container, Arc<str>, OffsetMap), ReadError> {
    let text = file.text();
    let extension = paths::extension(file.path());
    if MARKDOWN_EXTENSIONS.contains(&&*extension) {
        let (frontmatter, start) = split_frontmatter(text).unzip();
        let (start, mut map) = (start.unwrap_or(0), OffsetMap::default());
        map.mark(0, start);
        return Ok((Container::Markdown { frontmatter }, text[start..].into(), map));
    }
    let keys = tools::prompt_keys(file.path(), &extension);
    let Some(&usual_key) = keys.first() else { return Ok((Container::Plain, text.into(), OffsetMap::default())) };
    let present = keys_of(file)?;
    let key = keys.iter().find_map(|name| present.iter().find(|key| key.name == *name));
    match key.and_then(|key| Some((key.literal.clone(), key.value.as_str()?))) {
        Some((literal, value)) => {
            let (quoting, content) = Quoting::of(text, &literal);
            let (body, map) = quoting.trace(text, content, value);
            Ok((Container::Quoted { literal, quoting }, body.into(), map))
        }
        None if file.path().split('/').any(|folder| folder == "agents") => Err(no_prompt(file.path(), usual_key)),
        None => Ok((Container::NoPrompt(usual_key), text.into(), OffsetMap::default())),
    }
}

fn no_prompt(path: &str, key: &str) -> ReadError {
    ReadError::new(path, format!("it has no `{key}` string to hold the prompt; add one"))
}

impl Container {
    /// An error for a file that should hold a prompt and does not.
    pub(crate) fn require_prompt(&self, path: &str) -> Result<(), ReadError> {
        if let Self::NoPrompt(key) = self { Err(no_prompt(path, key)) } else { Ok(()) }
    }

    /// A piece of the body as the file must spell it.
    pub(super) fn encode(&self, text: &str) -> String {
        match self {
            Self::Quoted { quoting, .. } => quoting.encode(text),
            Self::Yaml { string, .. } => string.quoting.encode(text),
            _ => text.to_owned(),
        }
    }

    /// The ways to write the whole string anew, for a body that its present quotes cannot hold.
    pub(super) fn requotings(&self, file: &File, body: &str) -> Vec<Vec<Edit>> {
        match self {
            Self::Quoted { literal, .. } if paths::extension(file.path()) == "toml" => {
                vec![vec![Edit::new(literal.clone(), format!("\"\"\"\n{}\"\"\"", Quoting::MultiLine.encode(body)))]]
            }
            Self::Yaml { string, .. } => {
                vec![
                    string.as_block(file.text(), body),
                    string.as_line(&format!("\"{}\"", Quoting::Basic.encode(body))),
                ]
            }
            _ => Vec::new(),
        }
    }

    /// Whether a new text of its file has this body, and all else as it was.
    pub(super) fn reads_back(&self, old: &File, new: &File, body: &str) -> bool {
        let Self::Yaml { id, .. } = self else {
            return open(new).is_ok_and(|(container, read, _)| {
                *read == *body && container.surroundings(new) == self.surroundings(old)
            });
        };
        let (Ok(old), Ok(new)) = (Yaml::of(old), Yaml::of(new)) else { return false };
        // The head of a block decides how many line ends it ends with.
        let has_body = |string: &YamlString| string.value.trim_end_matches('\n') == body.trim_end_matches('\n');
        new.string(*id).is_some_and(has_body) && new.equals_but_for(&old, *id)
    }

    /// The text of the file that is not the prompt.
    fn surroundings<'a>(&self, file: &'a File) -> (&'a str, &'a str) {
        let text = file.text();
        match self {
            Self::Markdown { frontmatter: Some(span) } => (&text[..span.end], ""),
            Self::Quoted { literal, .. } => (&text[..literal.start], &text[literal.end..]),
            _ => ("", ""),
        }
    }
}
