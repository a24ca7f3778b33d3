//! Reads a text as the words that count. Spellings that cannot change the meaning become one, or are left out.

use std::cell::OnceCell;
use std::ops::Range;

use super::lexer::{self, Kind, Lexeme};
use super::sentences::Layout;
use super::{numbers, references, spelling, vocabulary};
use crate::offsets::{self, Span};

const MODALS: &str = "must mustn shall shan should shouldn may never";

/// The words of a text that has one sentence on each line.
#[derive(Debug)]
pub(crate) struct Words<'a> {
    pub(crate) text: &'a str,
    pub(crate) list: Vec<Word>,
    /// Only those that have a word.
    pub(crate) sentences: Vec<Sentence>,
    pub(super) own_severities: &'a [String],
    /// For each sentence, what it is compared by.
    pub(super) topics: OnceCell<Vec<Vec<String>>>,
}

/// A word, number or sign.
#[derive(Debug, Clone)]
pub(crate) struct Word {
    /// Its folded spelling. Two words with one key mean the same.
    pub(crate) key: String,
    /// Its bytes in the text. The two words of `isn't` share theirs.
    pub(crate) span: Span,
    /// The index of its sentence.
    pub(crate) sentence: usize,
    pub(crate) is_code: bool,
    pub(crate) is_severity: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Sentence {
    /// Its bytes in the text.
    pub(crate) span: Span,
    /// The indexes of its words.
    pub(crate) words: Range<usize>,
    pub(crate) layout: Layout,
}

impl<'a> Words<'a> {
    pub(crate) fn of(text: &'a str, own_severities: &'a [String]) -> Self {
        let (mut list, mut sentences) = (Vec::new(), Vec::new());
        for span in offsets::lines(text, 0..text.len()) {
            let (layout, sentence) = Layout::read(&text[span.clone()]);
            // A rule across the page, however a formatter draws it.
            if sentence.chars().all(|c| "-_* ".contains(c)) {
                continue;
            }
            let span = span.end - sentence.len()..span.end;
            let line = Line::read(sentence, own_severities);
            let first = list.len();
            for mut word in line.words() {
                word.span = span.start + word.span.start..span.start + word.span.end;
                word.sentence = sentences.len();
                list.push(word);
            }
            if list.len() > first {
                sentences.push(Sentence { span, words: first..list.len(), layout });
            }
        }
        Self { text, list, sentences, own_severities, topics: OnceCell::new() }
    }

    pub(crate) fn keys(&self, words: Range<usize>) -> Vec<&str> {
        self.list[words].iter().map(|word| word.key.as_str()).collect()
    }

    pub(crate) fn all_keys(&self) -> Vec<&str> {
        self.keys(0..self.list.len())
    }

    /// The first and the last word of a run, if it has any.
    pub(super) fn ends(&self, words: &Range<usize>) -> Option<(&Word, &Word)> {
        let run = &self.list[words.clone()];
        run.first().zip(run.last())
    }

    pub(crate) fn opens_with_title(&self) -> bool {
        self.sentences.first().is_some_and(|first| first.layout.is_heading)
    }

    /// How deep in its list a word stands.
    pub(crate) fn depth_of(&self, word: usize) -> usize {
        self.sentences[self.list[word].sentence].layout.depth
    }

    /// Whether two texts have the same words, each as deep in its list.
    pub(crate) fn has_same_words(&self, other: &Self) -> bool {
        self.all_keys() == other.all_keys()
            && (0..self.list.len()).all(|word| self.depth_of(word) == other.depth_of(word))
    }

    pub(crate) fn sentence_keys(&self, sentence: usize) -> Vec<&str> {
        self.keys(self.sentences[sentence].words.clone())
    }

    /// The words of a run of sentences, if it has any.
    pub(crate) fn words_in(&self, sentences: Range<usize>) -> Option<Range<usize>> {
        let sentences = &self.sentences[sentences];
        Some(sentences.first()?.words.start..sentences.last()?.words.end)
    }

    /// How many sentences have just these keys.
    pub(crate) fn count_sentences(&self, keys: &[&str]) -> usize {
        let all = self.sentences.iter().map(|sentence| &self.list[sentence.words.clone()]);
        all.filter(|words| words.iter().map(|word| &word.key).eq(keys)).count()
    }

    pub(crate) fn sentence_text(&self, sentence: usize) -> &'a str {
        &self.text[self.sentences[sentence].span.clone()]
    }

    /// Whether a sentence starts at this word. The end of the text counts as a start.
    pub(crate) fn starts_sentence(&self, word: usize) -> bool {
        self.list.get(word).is_none_or(|first| self.sentences[first.sentence].words.start == word)
    }

    /// The bytes of a run of words. A whole sentence has its articles and its stop with it.
    pub(crate) fn span_of(&self, words: &Range<usize>) -> Span {
        let Some((first, last)) = self.ends(words) else {
            let at = self.list[..words.start].last().map_or(0, |before| before.span.end);
            return at..at;
        };
        if self.starts_sentence(words.start) && self.starts_sentence(words.end) {
            return self.sentences[first.sentence].span.start..self.sentences[last.sentence].span.end;
        }
        first.span.start..last.span.end
    }
}

/// One sentence, split into lexemes.
pub(super) struct Line<'a> {
    text: &'a str,
    /// Without the backticks.
    pub(super) lexemes: Vec<Lexeme<'a>>,
    is_code: Vec<bool>,
    /// Each severity with its offset, in order.
    pub(super) severities: Vec<(usize, &'a str)>,
}

impl<'a> Line<'a> {
    pub(super) fn read(text: &'a str, own_severities: &'a [String]) -> Self {
        let (mut lexemes, mut is_code) = (Vec::new(), Vec::new());
        let (mut in_code, mut follows_space) = (false, false);
        for mut lexeme in lexer::lex(text) {
            follows_space |= lexeme.follows_space;
            if lexeme.text == "`" {
                in_code = !in_code;
                continue;
            }
            lexeme.follows_space = std::mem::take(&mut follows_space);
            lexemes.push(lexeme);
            is_code.push(in_code);
        }
        let severities = vocabulary::severities_at(text, &lexemes, own_severities);
        Self { text, lexemes, is_code, severities }
    }

    fn words(&self) -> Vec<Word> {
        let is_reference = references::find(&self.lexemes, &self.is_code);
        let mut words: Vec<Word> = Vec::new();
        let mut index = 0;
        while index < self.lexemes.len() {
            if is_reference[index] {
                index += 1;
                continue;
            }
            if !self.is_code[index]
                && let Some((keys, length)) = spelling::contraction(&self.lexemes[index..])
            {
                words.extend(keys.map(|key| self.word(key, index..index + length)));
                index += length;
            } else {
                words.extend(self.key(index).map(|key| self.word(key, index..index + 1)));
                index += 1;
            }
        }
        spelling::join_phrases(words, self.text)
    }

    fn word(&self, key: String, lexemes: Range<usize>) -> Word {
        let (first, last) = (&self.lexemes[lexemes.start], &self.lexemes[lexemes.end - 1]);
        let span = first.offset..last.offset + last.text.len();
        Word { key, span, sentence: 0, is_code: self.is_code[lexemes.start], is_severity: self.is_severity(first) }
    }

    fn is_severity(&self, lexeme: &Lexeme<'_>) -> bool {
        self.severities.binary_search_by_key(&lexeme.offset, |(offset, _)| *offset).is_ok()
    }

    /// The folded spelling of a lexeme, or `None` if it does not count.
    fn key(&self, index: usize) -> Option<String> {
        let lexeme = &self.lexemes[index];
        if self.is_code[index] {
            return Some(self.code_key(index));
        }
        match lexeme.kind {
            Kind::Number => numbers::value(*lexeme),
            Kind::Comparator => Some(lexeme.text.to_owned()),
            Kind::Mark if self.is_punctuation(index) => None,
            Kind::Mark => Some(spelling::sign(lexeme.text).to_owned()),
            Kind::Word => self.word_key(index),
        }
    }

    /// Code is exact. The spaces around a sign count too: `rm -r / tmp` is not `rm -r /tmp`.
    fn code_key(&self, index: usize) -> String {
        let lexeme = &self.lexemes[index];
        if lexeme.kind != Kind::Mark {
            return lexeme.text.to_owned();
        }
        let before = if self.has_space_in_code_before(index) { " " } else { "" };
        let after = if self.has_space_in_code_before(index + 1) { " " } else { "" };
        format!("{before}{}{after}", lexeme.text)
    }

    fn has_space_in_code_before(&self, index: usize) -> bool {
        let is_inside = index > 0 && self.is_code[index - 1] && self.is_code.get(index) == Some(&true);
        is_inside && self.lexemes[index].follows_space
    }

    fn word_key(&self, index: usize) -> Option<String> {
        let lexeme = &self.lexemes[index];
        if self.is_severity(lexeme) {
            return Some(lexeme.text.to_uppercase());
        }
        if self.is_part_of_name(index) {
            return Some(lexeme.text.to_owned());
        }
        if self.before(index).is_some_and(|before| numbers::value(*before).is_some())
            && let Some(unit) = numbers::unit(lexeme)
        {
            return Some(unit.to_owned());
        }
        if lexeme.text == "to" && self.is_between_numbers(index) {
            return Some("-".to_owned());
        }
        // "You must not" is "never".
        let next = self.lexemes.get(index + 1);
        let is_addressee = lexeme.is_among("you") && next.is_some_and(|verb| verb.is_among(MODALS));
        if is_addressee || self.is_article(index) {
            return None;
        }
        numbers::value(*lexeme).or_else(|| Some(spelling::plain(lexeme.text)))
    }

    /// A flag, variable or identifier that was written without backticks keeps its letter case.
    fn is_part_of_name(&self, index: usize) -> bool {
        let lexeme = &self.lexemes[index];
        let follows_sign = !lexeme.follows_space
            && self.before(index).is_some_and(|sign| sign.is_among("- $ _ . = \\") && !self.is_punctuation(index - 1));
        let has_inner_capital = lexeme.text.starts_with(char::is_lowercase) && lexeme.text.contains(char::is_uppercase);
        follows_sign || has_inner_capital || self.glued_after(index).is_some_and(|sign| sign.is_among("_ ="))
    }

    fn is_article(&self, index: usize) -> bool {
        let lexeme = &self.lexemes[index];
        let Some(next) = self.lexemes.get(index + 1).filter(|next| next.follows_space) else { return false };
        if lexeme.is_among("the an") {
            return true;
        }
        // `a` can also name a thing, as in "plan A" and "a or b", and "a few" is not "few".
        let opens_clause = self.before(index).is_none_or(|before| before.is_among(": ; ( \" -"));
        let is_spelt_as_one = lexeme.text == "a" || lexeme.text == "A" && opens_clause;
        is_spelt_as_one && next.kind != Kind::Comparator && !next.is_among("or and vs is to if = | few little")
    }

    /// Whether a mark only parts words. One that is a sign, as in `-5`, `!ok` and `.env`, does more.
    fn is_punctuation(&self, index: usize) -> bool {
        let mark = &self.lexemes[index];
        let (before, is_between_numbers) = (self.before(index), self.is_between_numbers(index));
        let opens_word = self.glued_after(index).is_some_and(|next| next.kind != Kind::Mark && next.text.is_ascii());
        match mark.text {
            "," | ";" | "(" | ")" | "\"" | "'" | "、" | "。" | "「" | "」" => true,
            // A formatter's escape, as in `snake\_case`.
            "\\" => self.glued_after(index).is_some_and(|next| next.is_among("_ * [ ] < > #")),
            ":" => !is_between_numbers,
            "." | "!" => !opens_word,
            "-" => {
                let joins_words = !mark.follows_space
                    && before.is_some_and(|before| before.kind != Kind::Mark || before.is_among(") \" ' %"));
                !is_between_numbers && (joins_words || !self.opens_flag(index))
            }
            _ => false,
        }
    }

    fn is_between_numbers(&self, index: usize) -> bool {
        let neighbours = [self.before(index), self.lexemes.get(index + 1)];
        neighbours.iter().all(|neighbour| neighbour.is_some_and(|neighbour| neighbour.kind == Kind::Number))
    }

    /// Whether the dash at an index opens `-5`, `-e` or `--force`.
    fn opens_flag(&self, index: usize) -> bool {
        match self.glued_after(index) {
            Some(next) if next.text == "-" => self.glued_after(index + 1).is_some_and(|name| name.kind == Kind::Word),
            Some(next) => next.kind != Kind::Mark,
            None => false,
        }
    }

    fn before(&self, index: usize) -> Option<&Lexeme<'a>> {
        self.lexemes[..index].last()
    }

    fn glued_after(&self, index: usize) -> Option<&Lexeme<'a>> {
        self.lexemes.get(index + 1).filter(|next| !next.follows_space)
    }
}
