//! The one Python parser. Rules reach nodes from the words they look for, not by walking the tree.

mod matcher;
mod nodes;
mod query;
mod stand_in;

use std::sync::Arc;

use ast_grep_core::matcher::PatternBuilder;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc, TSLanguage};
use ast_grep_core::{AstGrep, Language, Pattern, PatternError};

pub(crate) use self::nodes::{Call, Import, NodeExt, final_value, parts, pieces};
pub(crate) use self::query::Query;
use crate::syntax::text;

const NESTING_LIMIT: usize = 2_000;

pub(crate) type Node<'a> = ast_grep_core::Node<'a, StrDoc<Python>>;

/// A Python file that parsed without an error.
pub(crate) struct Module {
    ast: AstGrep<StrDoc<Python>>,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("this is not valid Python, so the rules that read Python syntax skipped the file")]
    Syntax { offset: usize },
    #[error("the syntax nests past the limit of {NESTING_LIMIT} levels, so it was not checked")]
    TooDeep { offset: usize },
}

impl Module {
    pub(crate) fn parse(text: &str) -> Result<Self, ParseError> {
        let first = Self::parse_as(text, text, Python::default());
        let Err(ParseError::Syntax { offset }) = first else { return first };
        let stand_in = stand_in::of(text);
        let joins = text::offsets(text, "\n").filter(|&at| stand_in.as_bytes().get(at) == Some(&b' ')).collect();
        Self::parse_as(text, &stand_in, Python { joins }).map_err(|error| match error {
            // The first error may have been the grammar's.
            ParseError::Syntax { offset: second } => {
                ParseError::Syntax { offset: text.floor_char_boundary(offset.max(second)) }
            }
            too_deep => too_deep,
        })
    }

    /// The nodes have the shape of `stand_in`, and the words of `text`.
    fn parse_as(text: &str, stand_in: &str, python: Python) -> Result<Self, ParseError> {
        let mut document = StrDoc::try_new(stand_in, python).map_err(|_| ParseError::Syntax { offset: 0 })?;
        text.clone_into(&mut document.src);
        let ast = AstGrep::doc(document);
        let mut pending = vec![(ast.root().get_inner_node(), 0)];
        while let Some((node, depth)) = pending.pop() {
            let offset = node.start_byte();
            if node.is_error() || node.is_missing() {
                return Err(ParseError::Syntax { offset });
            }
            if depth > NESTING_LIMIT {
                return Err(ParseError::TooDeep { offset });
            }
            // A sound subtree with too few nodes to reach the limit needs no visit.
            if node.has_error() || depth + node.descendant_count() > NESTING_LIMIT {
                let first = pending.len();
                pending.extend(node.children(&mut node.walk()).map(|child| (child, depth + 1)));
                pending[first..].reverse();
            }
        }
        Ok(Self { ast })
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.ast.root()
    }

    /// Each identifier or keyword spelled `word`. Strings and comments hold none.
    pub(crate) fn names(&self, word: &str) -> Vec<Node<'_>> {
        let mut nodes = self.nodes_at(text::word_offsets(self.ast.source(), word), word.len());
        nodes.retain(|node| (node.is("identifier") || node.is(word)) && node.text() == word);
        nodes
    }

    /// Each call of a function or method called `name`.
    pub(crate) fn calls(&self, name: &str) -> Vec<Call<'_>> {
        self.names(name).iter().filter_map(Call::named_by).collect()
    }

    /// One entry for each imported name, at any depth.
    pub(crate) fn imports(&self) -> Vec<Import<'_>> {
        self.names("import").iter().filter_map(Node::parent).flat_map(Import::all_in).collect()
    }

    fn nodes_at(&self, offsets: impl Iterator<Item = usize>, length: usize) -> Vec<Node<'_>> {
        let root = self.root().get_inner_node();
        offsets
            .filter_map(|at| root.descendant_for_byte_range(at, at + length))
            .map(|node| self.ast.adopt(node))
            .collect()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Python {
    /// The offsets of the line ends that the parser saw as spaces.
    joins: Arc<[usize]>,
}

impl Language for Python {
    // `$` cannot be part of a Python name, so a query's wildcards are parsed with this letter.
    fn expando_char(&self) -> char {
        'µ'
    }

    fn pre_process_pattern<'q>(&self, query: &'q str) -> std::borrow::Cow<'q, str> {
        regex::regex!(r"\$\$\$|\$+[A-Z_]")
            .replace_all(query, |wildcard: &regex::Captures| wildcard[0].replace('$', "µ"))
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        self.get_ts_language().id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        self.get_ts_language().field_id_for_name(field).map(u16::from)
    }

    fn build_pattern(&self, builder: &PatternBuilder) -> Result<Pattern, PatternError> {
        builder.build(|source| StrDoc::try_new(source, self.clone()))
    }
}

impl LanguageExt for Python {
    fn get_ts_language(&self) -> TSLanguage {
        tree_sitter_python::LANGUAGE.into()
    }
}
