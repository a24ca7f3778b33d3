//! One end of the range: its guarded files, each split into parts.

use std::collections::{BTreeMap, HashMap, HashSet};

use rubric_core::texts::{FileTexts, Texts, heading_above, hidden_text, rest_of};
use rubric_core::{Config, Location, Outcome, Passage, Section, Side, Tree, words_of};

/// The title of the part that holds a prompt's comments and struck text.
const COMMENTS: &str = "(comments)";

pub(super) struct Revision<'a> {
    pub(super) config: &'a Config,
    pub(super) tree: &'a Tree,
    pub(super) texts: Texts<'a>,
    /// By path.
    pub(super) guards: BTreeMap<String, Guard<'a>>,
}

/// What guards one file.
#[derive(Default)]
pub(super) struct Guard<'a> {
    /// The first pair that it is a side of, as `@name`, or else `watch`. All of such a file counts.
    pub(super) owner: Option<String>,
    /// What it is to its pair, which outlasts a new path.
    pub(super) role: Option<String>,
    /// Without an owner, a file counts whole if it has sections, as a skill that is loaded with a prompt has.
    sections: Vec<(&'a Section, Side)>,
    /// The words of each sentence that a pin matches.
    pinned: HashSet<Vec<String>>,
}

/// A section as one file has it, a key, or what is left of a heading's text.
pub(super) struct Part {
    pub(super) address: String,
    pub(super) title: String,
    pub(super) parent: Option<String>,
    pub(super) location: Location,
    /// One on each line.
    pub(super) sentences: String,
    pub(super) sections: Vec<(String, Side)>,
    pub(super) is_loose: bool,
}

/// A file as the gate reads it.
#[derive(Default)]
pub(super) struct Content {
    pub(super) texts: FileTexts,
    /// Stands for a file that cannot be read as a prompt.
    raw: Option<String>,
    /// It is no text, so `raw` is only its hash.
    pub(super) is_data: bool,
}

impl<'a> Revision<'a> {
    pub(super) fn new(config: &'a Config, tree: &'a Tree, outcome: &'a Outcome) -> Self {
        let texts = Texts::new(config, tree);
        let mut guards: BTreeMap<String, Guard<'a>> = BTreeMap::new();
        for (pair, side) in outcome.pairs.iter().flat_map(|pair| Side::BOTH.map(|side| (pair, side))) {
            let guard = guards.entry(pair.passage(side).path().to_owned()).or_default();
            guard.owner.get_or_insert_with(|| format!("@{}", pair.name()));
            guard.role.get_or_insert_with(|| format!("{} {}", pair.name(), side.name()));
            for section in pair.sections() {
                let Some(passage) = section.passage(side) else { continue };
                guards.entry(passage.path().to_owned()).or_default().sections.push((section, side));
            }
        }
        for path in config.watch().flat_map(|glob| tree.glob(glob).files) {
            guards.entry(path).or_default().owner.get_or_insert_with(|| "watch".to_owned());
        }
        for (passage, sentences) in texts.pinned() {
            let guard = guards.entry(passage.path().to_owned()).or_default();
            guard.pinned.extend(sentences.iter().map(|sentence| words_of(sentence)));
        }
        guards.retain(|path, _| tree.kind(path).is_some() && !tree.is_ignored(path));
        Self { config, tree, texts, guards }
    }

    /// A file that is not there has no content.
    pub(super) fn content(&self, path: &str) -> Content {
        let Ok(mut texts) = self.texts.of_file(path) else {
            let text = self.tree.file(path).ok().map(|file| file.text().to_owned());
            let hash = text.is_none().then(|| self.texts.digest(path)).flatten();
            let raw = text.or(hash.map(|hash| format!("Data with the hash `{hash:016x}`.")));
            return Content { texts: FileTexts::default(), raw, is_data: hash.is_some() };
        };
        // A new name is free, as a new path is.
        texts.keys.retain(|(name, _)| name != "name");
        Content { texts, ..Content::default() }
    }
}

impl Guard<'_> {
    pub(super) fn is_whole(&self) -> bool {
        self.owner.is_some() || !self.sections.is_empty()
    }

    pub(super) fn pins(&self, sentence: &str) -> bool {
        self.pinned.contains(&words_of(sentence))
    }
}

impl Content {
    /// All of it as it is written. Where that is equal, no word can have changed.
    pub(super) fn source(&self) -> String {
        let keys = self.texts.keys.iter().map(|(name, value)| format!("{name}: {}", value.source()));
        let prompts = self.texts.prompts.iter().map(Passage::source);
        keys.chain(prompts).chain(self.raw.clone()).collect::<Vec<_>>().join("\n")
    }

    /// Splits it as the pairs of `guard` do, and the rest at its headings.
    pub(super) fn parts(&self, path: &str, guard: &Guard<'_>) -> Vec<Part> {
        let mut parts = Vec::from_iter(self.raw.iter().map(|raw| Part::new(path, path, Location::new(path, 1), raw)));
        for (name, value) in &self.texts.keys {
            let (title, sentences) = (format!("key:{name}"), format!("`{name}`: {}", value.sentences()));
            let mut part = Part::new(value.address(), &title, value.location(), &sentences);
            for (section, side, _) in sections_in(value, guard) {
                part.add_section(section, side);
            }
            parts.push(part);
        }
        for prompt in &self.texts.prompts {
            // A text may be in several pairs, and a composer's item in several sections.
            let (mut taken, mut known) = (Vec::new(), HashMap::new());
            for (section, side, passage) in sections_in(prompt, guard) {
                let sentences = section.sentences(side).unwrap_or_default();
                let index = *known.entry((passage.location(), sentences.clone())).or_insert_with(|| {
                    parts.push(Part::at(passage, section.title(), &sentences));
                    parts.len() - 1
                });
                parts[index].add_section(section, side);
                taken.push(passage);
            }
            for (passage, sentences) in rest_of(prompt, &taken) {
                parts.push(Part::at(&passage, passage.title().unwrap_or("(top)"), &sentences));
            }
            if let Some((location, text)) = hidden_text(prompt) {
                parts.push(Part::new(&format!("{} > {COMMENTS}", prompt.address()), COMMENTS, location, &text));
            }
        }
        parts
    }
}

fn sections_in<'a>(text: &'a Passage, guard: &'a Guard<'_>) -> impl Iterator<Item = (&'a Section, Side, &'a Passage)> {
    let sections = guard.sections.iter().filter_map(|&(section, side)| Some((section, side, section.passage(side)?)));
    sections.filter(|(_, _, passage)| text.contains(passage))
}

impl Part {
    fn new(address: &str, title: &str, location: Location, sentences: &str) -> Self {
        let [address, title, sentences] = [address, title, sentences].map(str::to_owned);
        Self { address, title, parent: None, location, sentences, sections: Vec::new(), is_loose: false }
    }

    fn at(passage: &Passage, title: &str, sentences: &str) -> Self {
        let parent = heading_above(passage).map(str::to_owned);
        Self { parent, ..Self::new(passage.address(), title, passage.location(), sentences) }
    }

    /// All the parts of a file that came or went, as one.
    pub(super) fn whole(path: &str, parts: Vec<Self>) -> Self {
        let sentences: Vec<_> = parts.iter().map(|part| &*part.sentences).filter(|text| !text.is_empty()).collect();
        let whole = Self::new(path, path, Location::new(path, 1), &sentences.join("\n"));
        Self { sections: parts.into_iter().flat_map(|part| part.sections).collect(), ..whole }
    }

    fn add_section(&mut self, section: &Section, side: Side) {
        self.is_loose = section.is_loose() && (self.is_loose || self.sections.is_empty());
        if self.sections.is_empty() {
            section.address().clone_into(&mut self.address);
        }
        self.sections.push((section.address().to_owned(), side));
    }
}
