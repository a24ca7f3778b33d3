//! Python code with wildcards, such as `$CLIENT.messages.create($$$)`, matched as syntax.

use ast_grep_core::Pattern;

use super::matcher::{Allows, Attempt, kind_of};
use super::{Module, Node, Python};
use crate::syntax::text::{is_word_char, word_offsets};

pub(crate) struct Query {
    pattern: Pattern,
    /// Each word of the query, with the `.` or `(` that follows it.
    words: Vec<(String, Option<char>)>,
}

impl Query {
    pub(crate) fn new(code: &str) -> Result<Self, String> {
        let pattern = Pattern::try_new(code, Python::default())
            .ok()
            .filter(|pattern| !pattern.has_error())
            .ok_or_else(|| format!("`{code}` is not one Python expression or statement"))?;
        let mut words = Vec::new();
        let mut rest = code;
        while let Some(start) = rest.find(|c| is_word_char(c) || c == '$') {
            let from_word = &rest[start..];
            rest = from_word.trim_start_matches(|c| is_word_char(c) || c == '$');
            let word = &from_word[..from_word.len() - rest.len()];
            if !word.contains('$') {
                words.push((word.to_owned(), rest.chars().next().filter(|c| ".(".contains(*c))));
            }
        }
        Ok(Self { pattern, words })
    }

    /// False only if the text cannot match, so that it need not be parsed.
    pub(crate) fn may_match(&self, text: &str) -> bool {
        self.words.iter().all(|(word, mark)| {
            word_offsets(text, word).any(|at| {
                let after = text[at + word.len()..].trim_start();
                mark.is_none_or(|mark| after.starts_with([mark, ')', '#', '\\']))
            })
        })
    }

    pub(crate) fn has_wildcard(&self, name: &str) -> bool {
        self.pattern.defined_vars().contains(name)
    }

    pub(crate) fn nodes<'a>(&self, module: &'a Module, allows: Allows) -> Vec<Node<'a>> {
        let kind = kind_of(&self.pattern.node);
        let root = module.root();
        let alike = root.dfs().filter(|node| kind.is_none_or(|kind| kind == node.kind_id()));
        alike.filter(|node| self.matches(node, allows)).collect()
    }

    pub(crate) fn matches(&self, node: &Node, allows: Allows) -> bool {
        Attempt::new(allows).matches(&self.pattern.node, node)
    }
}
