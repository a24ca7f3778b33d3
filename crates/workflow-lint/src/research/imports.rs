//! The imports of a Python file and the blocks around them, read without the parser.
//!
//! A rule that needs the imports of every file cannot afford a parse of each. This reader only follows strings,
//! comments, brackets and indentation.

use std::ops::Range;

use memchr::{memchr, memchr2};

use crate::syntax::text::{has_word, is_word_char};

/// The words that open a block with a colon.
const BLOCK_WORDS: [&str; 12] =
    ["if", "elif", "else", "try", "except", "finally", "def", "class", "with", "for", "while", "async"];

/// One module of an absolute import.
#[derive(Debug, PartialEq)]
pub(super) struct Imported<'a> {
    /// The first segment of its name.
    pub(super) package: &'a str,
    /// Of the statement.
    pub(super) span: Range<usize>,
    /// Whether it is in the body of `if TYPE_CHECKING`, or of a `try` that catches a failed import by name.
    pub(super) is_optional: bool,
}

/// A simple statement, or the head of a block up to its colon.
struct Statement<'a> {
    span: Range<usize>,
    first_word: &'a str,
    /// The head of the block that holds it.
    parent: Option<usize>,
    /// For a `try`, whether one of its handlers names a failed import.
    catches_import_error: bool,
}

/// A block that has not ended yet. Statements are known by their index.
struct OpenBlock {
    head: usize,
    indent: usize,
    /// For a handler its `try`, and for any other block its own head.
    first_of_chain: usize,
}

/// `None` if a string or a bracket is never closed, so that the file is not Python.
pub(super) fn imports(text: &str) -> Option<Vec<Imported<'_>>> {
    let statements = statements(text)?;
    let mut imports = Vec::new();
    for statement in statements.iter().filter(|statement| matches!(statement.first_word, "import" | "from")) {
        let is_optional = is_optional(statement, &statements, text);
        let code = text[statement.span.clone()].split('#').next().unwrap_or_default();
        let most = if statement.first_word == "from" { 1 } else { usize::MAX };
        for item in code[statement.first_word.len()..].split(',').take(most) {
            let package = first_word(item.trim_start_matches(|c: char| c.is_whitespace() || c == '\\'));
            // A relative import starts with a dot.
            if !package.is_empty() {
                imports.push(Imported { package, span: statement.span.clone(), is_optional });
            }
        }
    }
    Some(imports)
}

fn is_optional(import: &Statement, statements: &[Statement], text: &str) -> bool {
    let mut is_deferred = false;
    let mut parent = import.parent;
    while let Some(head) = parent.map(|index| &statements[index]) {
        let rest = text[head.span.start + head.first_word.len()..head.span.end].trim();
        match head.first_word {
            "if" | "elif" if matches!(rest.trim_matches(['(', ')']), "TYPE_CHECKING" | "typing.TYPE_CHECKING") => {
                return true;
            }
            "try" if head.catches_import_error && !is_deferred => return true,
            "def" => is_deferred = true,
            "async" if first_word(rest) == "def" => is_deferred = true,
            _ => {}
        }
        parent = head.parent;
    }
    false
}

/// The imports and the heads of blocks, in order.
fn statements(text: &str) -> Option<Vec<Statement<'_>>> {
    let bytes = text.as_bytes();
    let mut statements: Vec<Statement> = Vec::new();
    let mut open: Vec<OpenBlock> = Vec::new();
    let (mut at, mut line_start) = (0, Some(0));
    let mut indent = 0;
    while at < bytes.len() {
        match bytes[at] {
            b'\n' => {
                at += 1;
                line_start = Some(at);
                continue;
            }
            b' ' | b'\t' | b'\x0c' | b';' => {
                at += 1;
                continue;
            }
            b'#' => {
                at = line_end(bytes, at);
                continue;
            }
            _ => {}
        }
        let mut first_of_chain = statements.len();
        let first_word = first_word(&text[at..]);
        if let Some(start) = line_start.take() {
            indent = at - start;
            while let Some(ended) = open.pop_if(|block| block.indent >= indent) {
                if first_word == "except" {
                    first_of_chain = ended.first_of_chain;
                }
            }
        }
        let opens_block = BLOCK_WORDS.contains(&first_word);
        let span = at..statement_end(bytes, at, opens_block)?;
        at = span.end + usize::from(bytes.get(span.end) == Some(&b':'));
        if !opens_block && !matches!(first_word, "import" | "from") {
            continue;
        }
        let parent = open.last().map(|block| block.head);
        if opens_block {
            open.push(OpenBlock { head: statements.len(), indent, first_of_chain });
        }
        let names_import_error = first_word == "except" && names_import_error(&text[span.clone()]);
        statements.push(Statement { span, first_word, parent, catches_import_error: false });
        statements[first_of_chain].catches_import_error |= names_import_error;
    }
    Some(statements)
}

fn names_import_error(handler: &str) -> bool {
    let mut code = handler.lines().filter_map(|line| line.split('#').next());
    code.any(|line| has_word(line, "ImportError") || has_word(line, "ModuleNotFoundError"))
}

/// Where the statement that starts at `at` ends. That of a block's head ends at its colon.
fn statement_end(bytes: &[u8], mut at: usize, opens_block: bool) -> Option<usize> {
    let mut depth = 0_usize;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' | b';' | b'#' if depth == 0 => return Some(at),
            b':' if depth == 0 && opens_block && bytes.get(at + 1) != Some(&b'=') => return Some(at),
            b'#' => at = line_end(bytes, at),
            b'\\' => at += 1,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'"' | b'\'' => at = string_end(bytes, at)? - 1,
            _ => {}
        }
        at += 1;
    }
    (depth == 0).then_some(bytes.len())
}

fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let quote = bytes[start];
    let triple = [quote; 3];
    let closing = if bytes[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let mut at = start + closing.len();
    loop {
        at += memchr2(quote, b'\\', bytes.get(at..)?)?;
        if bytes[at..].starts_with(closing) {
            return Some(at + closing.len());
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
}

fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

fn first_word(text: &str) -> &str {
    &text[..text.find(|c: char| c.is_ascii() && !is_word_char(c)).unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_read(text in r#"(import |from |try|except|if |[éa#'"\\\n,;:= ()]){0,30}"#) {
            for import in super::imports(&text).unwrap_or_default() {
                prop_assert!(text[import.span].contains(import.package));
            }
        }
    }
}
