//! One side of a pair as statements: each sentence, with the severity or duty that it has or is given.

use std::collections::HashMap;

use crate::bar::Reading;
use crate::document::{Part, PartKind};
use crate::offsets::{self, Span};
use crate::place::Passage;
use crate::words::{Words, lexer, topics_of, vocabulary};

/// Stands for any severity in a [`Statement::frame`].
const SEVERITY_SLOT: &str = "\u{1}";
/// Words that only say that a severity follows, as in "Severity: Major" and "Treat it as Major".
const LABEL_WORDS: &str = "severity priority level verdict finding findings issue issues problem problems these those \
    they them such treat rate flag report mark";
/// Words that may stand between a negation and the severity that it denies, as in "no longer counts as Major".
const LINKING_WORDS: &str = "longer ever even really to of be been as count counts considered treated rated graded";
/// Besides the negations, words that put a severity aside, as in "Minor rather than Major" and "used to be Major".
const DENYING_WORDS: &str = "non than instead opposed from was were used formerly previously";

/// A sentence, or a sentence with the "This is Major" that follows it.
#[derive(Debug, Clone, Default)]
pub(super) struct Statement {
    /// The index of its section.
    pub(super) section: usize,
    pub(super) text: String,
    /// Its bytes in the sentences of its section.
    pub(super) span: Span,
    /// Its folded words, with a slot for each severity.
    pub(super) frame: Vec<String>,
    /// What it is about, whatever it demands: sorted stems.
    pub(super) topics: Vec<String>,
    pub(super) stated: Force,
    /// From a heading such as "Critical", or from the line that leads into its list.
    pub(super) given: Force,
    /// Whether the bar is lower without it.
    pub(super) is_rule: bool,
    pub(super) is_heading: bool,
}

/// How firmly something is demanded.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Force {
    pub(super) severities: Vec<String>,
    /// `must` and `never`, however they are spelt.
    pub(super) duties: Vec<String>,
}

/// Where a sentence stands in the Markdown.
#[derive(Clone, Copy)]
struct Position {
    /// In the body of the document.
    offset: usize,
    /// The list items around it. A table row counts as one.
    depth: usize,
    opens_block: bool,
    is_heading: bool,
}

/// A line such as "These are Critical:", while its list lasts.
struct LeadIn {
    force: Force,
    depth: usize,
    /// The index of its statement.
    statement: usize,
}

/// Reads the sections of one side.
pub(super) struct Rulebook<'a> {
    own_severities: &'a [String],
    pub(super) statements: Vec<Statement>,
    lead_ins: Vec<LeadIn>,
    /// Each heading that was asked about, by its start.
    headings: HashMap<usize, Statement>,
    /// The index of each heading's statement, by the heading's start.
    heading_statements: HashMap<usize, usize>,
}

impl Force {
    pub(super) fn is_empty(&self) -> bool {
        self.severities.is_empty() && self.duties.is_empty()
    }

    /// A line that names two severities does not say which of them the items below have.
    fn is_one_grade(&self) -> bool {
        !self.is_empty() && self.severities.iter().all(|word| Some(word) == self.severities.first())
    }
}

impl Statement {
    fn read(text: &str, own_severities: &[String]) -> Self {
        let words = Words::of(text, own_severities);
        let severities = vocabulary::severities_at(text, &lexer::lex(text), own_severities);
        let graded: Vec<Span> = severities.iter().map(|(offset, word)| *offset..offset + word.len()).collect();
        let mut statement = Self { text: text.to_owned(), ..Self::default() };
        let mut subject = Vec::new();
        for word in &words.list {
            if offsets::covers(&graded, word.span.start) {
                statement.frame.push(SEVERITY_SLOT.to_owned());
                continue;
            }
            statement.frame.push(word.key.clone());
            if vocabulary::is_duty(&word.key) {
                statement.stated.duties.push(word.key.clone());
            } else {
                subject.push(word.key.as_str());
            }
        }
        let is_label = subject.iter().all(|key| !is_about_something(key));
        statement.topics = if is_label { Vec::new() } else { topics_of(&subject) };
        statement.stated.severities = severities.into_iter().map(|(_, word)| word.to_owned()).collect();
        statement.is_rule = !statement.stated.is_empty();
        statement
    }

    /// Whether it gives a grade, and does not say to what.
    fn is_label(&self) -> bool {
        self.topics.is_empty() && !self.stated.is_empty()
    }

    pub(super) fn has_word(&self, words: &[&str]) -> bool {
        self.frame.iter().any(|key| words.contains(&key.as_str()))
    }

    /// Each severity with the word before it that says what it is about, sorted.
    pub(super) fn graded_words(&self) -> Vec<(&str, &str)> {
        let mut severities = self.stated.severities.iter();
        let (mut graded, mut last_topic) = (Vec::new(), "");
        for key in &self.frame {
            if key == SEVERITY_SLOT {
                graded.extend(severities.next().map(|severity| (severity.as_str(), last_topic)));
            } else if is_about_something(key) {
                last_topic = key;
            }
        }
        graded.sort_unstable();
        graded
    }

    /// The severity that it states or is given, if that is one.
    pub(super) fn only_severity(&self) -> Option<&str> {
        let force = if self.stated.severities.is_empty() { &self.given } else { &self.stated };
        force.severities.first().filter(|_| force.is_one_grade()).map(String::as_str)
    }

    /// Its severities, without those that it denies, as "is never Major" and "None of these is Major" do.
    pub(super) fn asserted_severities(&self) -> Vec<&str> {
        let mut is_denied = self.frame.first().is_some_and(|key| matches!(&**key, "none" | "neither" | "nothing"));
        let mut follows_negation = false;
        let mut severities = self.stated.severities.iter();
        let mut asserted = Vec::new();
        for key in &self.frame {
            if key == SEVERITY_SLOT {
                asserted.extend(severities.next().filter(|_| !is_denied && !follows_negation).map(String::as_str));
                (is_denied, follows_negation) = (false, false);
            } else if !LINKING_WORDS.split_whitespace().any(|word| word == key) {
                follows_negation =
                    vocabulary::is_negation(key) || DENYING_WORDS.split_whitespace().any(|word| word == key);
            }
        }
        asserted
    }

    /// What it gives to the items below it. "No longer Critical:" gives no severity.
    fn force_for_items(&self) -> Force {
        let severities = self.asserted_severities().into_iter().map(str::to_owned).collect();
        Force { severities, duties: self.stated.duties.clone() }
    }

    fn append(&mut self, label: Self) {
        self.text = format!("{} {}", self.text, label.text);
        self.span.end = label.span.end;
        self.frame.extend(label.frame);
        self.topics.extend(label.topics);
        self.stated.severities.extend(label.stated.severities);
        self.stated.duties.extend(label.stated.duties);
        self.is_rule = true;
    }
}

fn is_about_something(key: &str) -> bool {
    crate::words::is_topical(key) && !LABEL_WORDS.split_whitespace().any(|word| word == key)
}

impl<'a> Rulebook<'a> {
    pub(super) fn new(own_severities: &'a [String]) -> Self {
        let (statements, lead_ins, headings, heading_statements) = Default::default();
        Self { own_severities, statements, lead_ins, headings, heading_statements }
    }

    pub(super) fn add_section(&mut self, section: usize, passage: &Passage, reading: &Reading) {
        let text = reading.sentences().as_str();
        let mut sentences = Vec::new();
        for span in offsets::lines(text, 0..text.len()) {
            let statement = Statement::read(&text[span.clone()], self.own_severities);
            let position = Position::of(passage, reading.excerpt.live_offset(span.start));
            if !statement.frame.is_empty() {
                sentences.push((Statement { section, span, is_heading: position.is_heading, ..statement }, position));
            }
        }
        self.lead_ins.clear();
        let mut sentences = sentences.into_iter().peekable();
        while let Some((mut statement, position)) = sentences.next() {
            // "**Major.** A slow query" is one statement.
            if statement.is_label()
                && position.opens_block
                && let Some((rest, _)) = sentences.next_if(|(_, next)| !next.opens_block && !next.is_heading)
            {
                statement.append(rest);
            }
            let opens_list = sentences.peek().is_some_and(|(_, next)| next.depth > position.depth);
            self.add(statement, position, opens_list, passage);
        }
    }

    fn add(&mut self, mut statement: Statement, position: Position, opens_list: bool, passage: &Passage) {
        self.lead_ins.retain(|lead_in| lead_in.depth < position.depth);
        if position.is_heading {
            if let Some(heading) = headings_around(passage, position.offset).next() {
                self.heading_statements.insert(heading.span.start, self.statements.len());
            }
            self.statements.push(statement);
            return;
        }
        let is_lead_in =
            opens_list && statement.stated.is_one_grade() && (statement.is_label() || statement.text.ends_with(':'));
        if statement.is_label()
            && !is_lead_in
            && let Some(last) = self.statements.last_mut()
            && last.section == statement.section
            && last.stated.is_empty()
            && !last.is_heading
        {
            last.append(statement);
            return;
        }
        self.give_force(&mut statement, position, passage);
        if is_lead_in {
            let (force, depth) = (statement.force_for_items(), position.depth);
            self.lead_ins.push(LeadIn { force, depth, statement: self.statements.len() });
        }
        self.statements.push(statement);
    }

    /// Gives a statement the force of the nearest line or heading above that has one. The rule is then the statement,
    /// and no longer that line, so a list may become sentences that each name their severity.
    fn give_force(&mut self, statement: &mut Statement, position: Position, passage: &Passage) {
        let opens_item = position.opens_block && position.depth > 0;
        let (force, giver, makes_rule) = match self.lead_ins.last() {
            Some(lead_in) => (lead_in.force.clone(), Some(lead_in.statement), opens_item),
            None => {
                let Some((start, heading)) = self.graded_heading(passage, position.offset) else { return };
                // Under "Secrets (Critical)" a paragraph may only explain. Under "Critical" it names what is.
                let makes_rule = opens_item || position.opens_block && heading.is_label();
                (heading.force_for_items(), self.heading_statements.get(&start).copied(), makes_rule)
            }
        };
        statement.given = force;
        if makes_rule {
            statement.is_rule = true;
            if let Some(giver) = giver {
                self.statements[giver].is_rule = false;
            }
        }
    }

    /// The nearest heading above an offset that has one grade, with its start.
    fn graded_heading(&mut self, passage: &Passage, offset: usize) -> Option<(usize, &Statement)> {
        let mut found = None;
        for part in headings_around(passage, offset) {
            let heading = self
                .headings
                .entry(part.span.start)
                .or_insert_with(|| Statement::read(passage.markdown.title(part), self.own_severities));
            // A file's own title, such as "Critical Reviewer", grades nothing.
            if heading.stated.is_one_grade() && (part.depth > 1 || heading.is_label()) {
                found = Some(part.span.start);
                break;
            }
        }
        Some((found?, self.headings.get(&found?)?))
    }
}

impl Position {
    fn of(passage: &Passage, live_offset: usize) -> Self {
        let live = passage.live();
        let start = live.text.floor_char_boundary(live_offset);
        let first_character = start..live.text.ceil_char_boundary(start + 1);
        let offset = passage.source_of(&first_character).start;
        let block = live.block_around(&first_character);
        let items = passage.markdown.parts_around(offset).filter(|part| part.kind == PartKind::Item).count();
        // Rows, and the items in a fence, are no parts.
        let is_item = live.item_starts().binary_search(&block.start).is_ok();
        let is_heading = headings_around(passage, offset).next().is_some_and(|heading| offset < heading.title.end);
        Self { offset, depth: items.max(usize::from(is_item)), opens_block: block.start == start, is_heading }
    }
}

/// The nearest first.
fn headings_around(passage: &Passage, offset: usize) -> impl Iterator<Item = &Part> {
    passage.markdown.parts_around(offset).rev().filter(|part| part.kind == PartKind::Heading)
}
