//! Which file a name or the holder of a citation means.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use super::index::References;
use super::names::is_in_name;
use super::sections::{Holder, SectionMention};
use crate::document::{Markdown, key_of};
use crate::inventory::{Inventory, PromptFile};
use crate::paths::{self, file_name};
use crate::tools::{PromptKind, Syntax, TOOLS};
use crate::tree::Tree;

/// How far before a citation, in bytes, another prompt's name may still say whose section it is.
const NAME_REACH: usize = 200;

/// The prompts of a tree by their names, and the files that may be cited by their file name alone.
pub struct Directory {
    tree: Tree,
    prompts: Vec<PromptFile>,
    /// Indexes into `prompts`. It is built when a name is first asked for, since that reads every prompt.
    by_name: OnceLock<HashMap<String, Vec<usize>>>,
    /// The paths of the prompts that a name may be short for: "the reviewer" for `code-reviewer`.
    by_ending: HashMap<String, Vec<String>>,
    by_file_name: HashMap<String, Vec<String>>,
}

/// The files that a reference can mean.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidates {
    /// The one that it most likely means, if that is clear.
    pub likely: Option<String>,
    /// The others that it could mean.
    pub others: Vec<String>,
}

impl Directory {
    /// `citable` has the paths of the files that a text may cite by their last parts.
    pub fn new(tree: &Tree, inventory: &Inventory, citable: impl IntoIterator<Item = String>) -> Self {
        let mut by_file_name: HashMap<String, Vec<String>> = HashMap::new();
        for path in BTreeSet::from_iter(citable) {
            by_file_name.entry(file_name(&path).to_owned()).or_default().push(path);
        }
        let mut prompts = inventory.prompts.clone();
        prompts.retain(|prompt| matches!(prompt.kind(), PromptKind::Agent | PromptKind::Skill | PromptKind::Command));
        let mut by_ending: HashMap<String, Vec<String>> = HashMap::new();
        for PromptFile { name, path, .. } in &prompts {
            // `codex-reviewer` is only the twin of `reviewer`.
            for (dash, _) in
                name.match_indices('-').filter(|(dash, _)| TOOLS.iter().all(|tool| tool.id != &name[..*dash]))
            {
                by_ending.entry(name[dash + 1..].to_owned()).or_default().push(path.clone());
            }
        }
        Self { tree: tree.clone(), prompts, by_name: OnceLock::new(), by_ending, by_file_name }
    }

    /// The agents, skills and commands that have a name, in their path or under `name`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &PromptFile> {
        self.by_name().get(name).into_iter().flatten().map(|&index| &self.prompts[index])
    }

    /// Every such name of one kind of prompt, sorted.
    pub fn names(&self, kind: PromptKind) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for (name, indexes) in self.by_name() {
            if indexes.iter().any(|&index| self.prompts[index].kind() == kind) {
                names.insert(name.as_str());
            }
        }
        names
    }

    /// The files whose section a citation can mean. One that does not say most likely means its own file, unless its
    /// sentence names others.
    pub fn holders(&self, mention: &SectionMention, citer: &References) -> Candidates {
        let own = citer.path().to_owned();
        match &mention.holder {
            Holder::File(written) => self.files(written, &own),
            Holder::Named(name) => self.prompts_named(name, &own),
            Holder::Here => Candidates { likely: Some(own), others: Vec::new() },
            Holder::Unstated => {
                let mut others = self.named_near(mention, citer);
                others.retain(|other| *other != own);
                if others.is_empty() {
                    return Candidates { likely: Some(own), others };
                }
                others.push(own);
                Candidates { likely: None, others }
            }
        }
    }

    /// The files that a path, as it is written in the file `citer`, can mean.
    pub fn files(&self, written: &str, citer: &str) -> Candidates {
        let near =
            paths::folders_above(citer).filter_map(|folder| paths::join(folder, written.trim_start_matches('/')));
        let mut others: Vec<_> = near.filter(|path| self.tree.kind(path).is_some()).collect();
        let is_near = !others.is_empty();
        for path in self.by_file_name.get(file_name(written)).into_iter().flatten() {
            if paths::without_ending(path, written).is_some() && !others.contains(path) {
                others.push(path.clone());
            }
        }
        let likely = if is_near || others.len() == 1 { Some(others.remove(0)) } else { None };
        Candidates { likely, others }
    }

    /// Of several with one name, the one whose path begins most like that of `citer` is the likely one.
    fn prompts_named(&self, name: &str, citer: &str) -> Candidates {
        let mut others: Vec<String> = self.named(name).map(|prompt| prompt.path.clone()).collect();
        others.sort_by_key(|path| std::cmp::Reverse(shared_folders(path, citer)));
        let likely = if others.is_empty() { None } else { Some(others.remove(0)) };
        others.extend(self.by_ending.get(name).into_iter().flatten().cloned());
        Candidates { likely, others }
    }

    /// The Markdown files and the prompts that the citation's sentence names before it.
    fn named_near(&self, mention: &SectionMention, citer: &References) -> Vec<String> {
        let (text, end) = (citer.text(), mention.span.start);
        let reach = text.ceil_char_boundary(end.saturating_sub(NAME_REACH));
        let start = reach + sentence_start(&text[reach..mention.span.end], end - reach).unwrap_or(0);
        let mut found = Vec::new();
        let first = citer.files.partition_point(|file| file.span.start < start);
        for file in citer.files[first..].iter().take_while(|file| file.span.end <= end) {
            if file.path.ends_with(".md") {
                found.push(self.files(&file.path, citer.path()).likely.unwrap_or_else(|| file.path.clone()));
            }
        }
        let sentence = &text[start..end];
        let last = sentence.trim_end().rsplit(|c| !is_in_name(c)).next();
        for word in sentence.split(|c| !is_in_name(c) && !"`/".contains(c)) {
            let name = word.trim_matches(['`', '/']);
            // Further off, a name that is also a plain word counts only if it is marked.
            if name.len() < word.len() || name.contains('-') || Some(name) == last {
                found.extend(self.named(name).map(|prompt| prompt.path.clone()));
            }
        }
        found
    }

    fn by_name(&self) -> &HashMap<String, Vec<usize>> {
        self.by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
            for (index, prompt) in self.prompts.iter().enumerate() {
                let own = own_name(prompt, &self.tree).filter(|own| *own != prompt.name);
                for name in own.into_iter().chain([prompt.name.clone()]) {
                    by_name.entry(name).or_default().push(index);
                }
            }
            by_name
        })
    }
}

/// Where the sentence starts that holds an offset.
fn sentence_start(text: &str, offset: usize) -> Option<usize> {
    let markdown = Markdown::of_text(text)?;
    let live = markdown.live();
    let start = live.source_of(&live.sentence_around(&live.span_of(&(offset..text.len()))), text).start;
    // The marks that open it are not live.
    Some(text[..start.min(offset)].trim_end_matches(['`', '*']).len())
}

fn own_name(prompt: &PromptFile, tree: &Tree) -> Option<String> {
    match prompt.home.syntax {
        Syntax::Markdown => tree.frontmatter(&prompt.path)?.text("name"),
        _ => Some(key_of(&*tree.file(&prompt.path).ok()?, "name").ok()??.text()),
    }
}

fn shared_folders(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}
