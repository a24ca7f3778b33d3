//! All that a file tells a reviewer, for a caller that compares two revisions of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::config::Config;
use crate::document::{Document, PartKind, keys_of};
use crate::file::ReadError;
use crate::finding::Location;
use crate::inventory::Inventory;
use crate::offsets::{self, Span};
use crate::pins::{Targets, matched_sentences};
use crate::place::{Passage, Place, YamlPrompt};
use crate::tree::Tree;
use crate::wording::squeeze;
use crate::words::title::Title;

/// Reads the texts of one tree. Each prompt is joined with its followed parts once.
pub struct Texts<'a>(Targets<'a>);

/// The texts of one file.
#[derive(Default)]
pub struct FileTexts {
    /// Its prompt, or the prompts of a YAML file, each with its followed parts.
    pub prompts: Vec<Passage>,
    /// Its other keys, by name. Those of a YAML file are one text.
    pub keys: Vec<(String, Passage)>,
}

impl<'a> Texts<'a> {
    /// It reads nothing yet.
    pub fn new(config: &'a Config, tree: &'a Tree) -> Self {
        Self(Targets::new(config, tree, None))
    }

    /// The texts of the file at `path`.
    pub fn of_file(&self, path: &str) -> Result<FileTexts, ReadError> {
        let Targets { tree, follower, .. } = &self.0;
        let joined = |document| Passage::whole(follower.document(document));
        let (document, strings) = (tree.document(path)?, YamlPrompt::all_in(path, tree)?);
        if !strings.is_empty() {
            let whole = Passage::whole(document);
            let in_file = |text: &Passage| text.document.locate(text.hull()).span();
            let holes: Vec<_> = strings.iter().filter_map(|string| in_file(&string.passage)).collect();
            let spans = offsets::without(whole.spans.iter().cloned(), holes);
            let prompts = strings.into_iter().map(|string| joined(string.passage.document)).collect();
            return Ok(FileTexts { prompts, keys: vec![("(others)".to_owned(), Passage { spans, ..whole })] });
        }
        if document.markdown().is_plain {
            return Ok(FileTexts { prompts: vec![Passage::whole(document)], keys: Vec::new() });
        }
        let (file, prompt_start) = (document.shared_file(), document.locate(0..0).span().unwrap_or_default().start);
        let others = keys_of(&file)?.into_iter().filter(|key| !key.literal.contains(&prompt_start));
        let keys = others.map(|key| (key.name.clone(), Passage::whole(Arc::new(Document::of_key(file.clone(), &key)))));
        Ok(FileTexts { keys: keys.collect(), prompts: vec![joined(document)] })
    }

    /// A hash of a file's bytes, for one that holds no text.
    pub fn digest(&self, path: &str) -> Option<u64> {
        self.0.tree.blob(path).ok().map(|blob| xxhash_rust::xxh3::xxh3_64(&blob.bytes))
    }

    /// The passages that a place leads to.
    pub fn at(&self, place: &Place) -> Vec<Passage> {
        self.0.of_place(place, None).into_iter().flatten().map(|target| target.passage).collect()
    }

    /// Each place of the pins that are on, with the sentences that the pin matches there.
    pub fn pinned(&self) -> Vec<(Passage, Vec<String>)> {
        self.0.config.pins_on().flat_map(|pin| matched_sentences(pin, &self.0)).collect()
    }

    /// The files whose text an agent may be given. A page at the root counts only if a tool loads it.
    pub fn prompt_paths(&self) -> BTreeSet<String> {
        let (tree, inventory) = (self.0.tree, Inventory::of(self.0.tree));
        let mut paths = inventory.prompt_texts(tree);
        paths.retain(|path| path.contains('/') || inventory.others.binary_search(path).is_err());
        let mut hosted = tree.glob(".github/workflows/*").files;
        hosted.extend(tree.glob(".*.{yml,yaml}").files);
        hosted.retain(|path| YamlPrompt::all_in(path, tree).is_ok_and(|prompts| !prompts.is_empty()));
        paths.extend(hosted);
        paths
    }
}

/// What is left of each part of a prompt's [`outline`](Passage::outline) without the `taken` passages, as the part
/// and its sentences. They begin with the words of its title.
pub fn rest_of(prompt: &Passage, taken: &[&Passage]) -> Vec<(Passage, String)> {
    let mut holes: Vec<_> = taken.iter().flat_map(|passage| passage.spans.clone()).collect();
    holes.retain(|span| !span.is_empty());
    offsets::merge(&mut holes);
    let mut rest = Vec::new();
    for part in prompt.outline() {
        let title = part.title().filter(|_| !offsets::covers(&holes, part.hull().start));
        let mut lines = Vec::from_iter(title.map(|title| format!("# {}", Title::read(title).rest)));
        let spans = offsets::outside(&part.below_heading(), &holes);
        if !spans.is_empty() {
            lines.push(Passage { spans, part: None, ..part.clone() }.sentences());
        }
        lines.retain(|line| !line.is_empty());
        if !lines.is_empty() {
            rest.push((part, lines.join("\n")));
        }
    }
    rest
}

/// The comments and struck text of a prompt, one on each line, and where the first is. Most tools send them too.
pub fn hidden_text(prompt: &Passage) -> Option<(Location, String)> {
    let spans = &prompt.markdown.dead;
    let first = spans.first().filter(|_| !prompt.markdown.is_plain)?;
    let line = |span: &Span| squeeze(&prompt.body()[span.clone()]);
    // Sorted, since a new order of sections is free.
    let mut lines: Vec<_> = spans.iter().map(line).collect();
    lines.sort();
    Some((prompt.document.locate(first.clone()), lines.join("\n")))
}

/// The words of the heading that a passage stands under.
pub fn heading_above(passage: &Passage) -> Option<&str> {
    let (markdown, start) = (&passage.markdown, passage.hull().start);
    let heading = markdown.parts_around(start).rfind(|part| part.kind == PartKind::Heading && part.span.start < start);
    heading.map(|heading| Title::read(markdown.title(heading)).rest)
}
