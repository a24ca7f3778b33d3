//! Valid Python that the grammar refuses, respelt so that it parses and each byte keeps its offset.
//!
//! The grammar reads indentation inside brackets, takes the `:=` of `f"{a:=^9}"` for an operator,
//! and has no defaults for type parameters. Spaces take the place of each of these.

use regex::bytes::regex;

enum Scope {
    Brackets,
    /// With the offset of the `=` of the default that is being read.
    TypeParameters(Option<usize>),
    Text {
        quotes: &'static [u8],
        has_fields: bool,
    },
    /// The expression of an f-string's field.
    Field,
    /// What follows the `:` of a field.
    Format,
}

struct Scanner<'a> {
    text: &'a str,
    stand_in: Vec<u8>,
    scopes: Vec<Scope>,
}

pub(super) fn of(text: &str) -> String {
    let mut scanner = Scanner { text, stand_in: text.into(), scopes: Vec::new() };
    let mut at = 0;
    while at < text.len() {
        at += match scanner.scopes.last() {
            Some(&Scope::Text { quotes, has_fields }) => scanner.read_text(at, quotes, has_fields),
            Some(Scope::Format) => scanner.read_format(at),
            _ => scanner.read_code(at),
        };
    }
    String::from_utf8_lossy(&scanner.stand_in).into_owned()
}

/// Each `read_` gives the number of bytes that it has dealt with.
impl Scanner<'_> {
    fn read_code(&mut self, at: usize) -> usize {
        let (before, rest) = self.text.as_bytes().split_at(at);
        match (rest[0], self.scopes.last_mut()) {
            (b'\\', _) => return 2,
            (b'#', scope) => {
                let end = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                if scope.is_some() {
                    self.stand_in[at..at + end].fill(b' ');
                }
                return end;
            }
            (b'\n', Some(_)) => self.stand_in[at] = b' ',
            (b'"' | b'\'', _) => {
                let kinds: [&[u8]; 4] = [b"\"\"\"", b"'''", b"\"", b"'"];
                let quotes = kinds.into_iter().find(|quotes| rest.starts_with(quotes)).unwrap_or(b"'");
                let has_fields = regex!(r"(?i-u)\b(?:r?[ft]|[ft]r)$").is_match(&before[at.saturating_sub(3)..]);
                self.scopes.push(Scope::Text { quotes, has_fields });
                return quotes.len();
            }
            (b'[', None) if opens_type_parameters(self.text, at) => self.scopes.push(Scope::TypeParameters(None)),
            (b'(' | b'[' | b'{', _) => self.scopes.push(Scope::Brackets),
            (b'=', Some(Scope::TypeParameters(default @ None))) => *default = Some(at),
            (end @ (b',' | b']'), Some(Scope::TypeParameters(default))) => {
                self.stand_in[default.take().unwrap_or(at)..at].fill(b' ');
                self.scopes.pop_if(|_| end == b']');
            }
            (b')' | b']' | b'}', _) => drop(self.scopes.pop()),
            (b':', Some(scope @ Scope::Field)) => {
                *scope = Scope::Format;
                if rest.starts_with(b":=") {
                    self.stand_in[at + 1] = b' ';
                }
            }
            _ => {}
        }
        1
    }

    fn read_text(&mut self, at: usize, quotes: &[u8], has_fields: bool) -> usize {
        match &self.text.as_bytes()[at..] {
            [b'\\', b'{', ..] => 1,
            [b'\\', ..] | [b'{', b'{', ..] => 2,
            [b'{', ..] if has_fields => {
                self.scopes.push(Scope::Field);
                1
            }
            rest if rest.starts_with(quotes) => {
                self.scopes.pop();
                quotes.len()
            }
            _ => 1,
        }
    }

    fn read_format(&mut self, at: usize) -> usize {
        match self.text.as_bytes()[at] {
            b'{' => self.scopes.push(Scope::Field),
            b'}' => drop(self.scopes.pop()),
            _ => {}
        }
        1
    }
}

fn opens_type_parameters(text: &str, bracket: usize) -> bool {
    let before = text[..bracket].trim_end_matches(' ').trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    before.ends_with(' ') && ["def", "class", "type"].iter().any(|word| before.trim_end_matches(' ').ends_with(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn only_spaces_are_put_in(text in r#"(def f\[|f"|:=|[é#'"\\\n,=(){}\[\]]){0,40}"#) {
            let stand_in = super::of(&text);
            prop_assert_eq!(stand_in.len(), text.len());
            prop_assert!(stand_in.bytes().zip(text.bytes()).all(|(new, old)| new == old || new == b' '));
        }
    }
}
