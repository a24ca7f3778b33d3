//! Follows the steps of an address through a document.

use std::sync::Arc;

use super::parts::label_of;
use super::{Passage, Step, quote_step};
use crate::document::{Document, Part, StringId, Yaml, fold_loosely, fold_plainly, is_yaml, key_of, keys_of};
use crate::file::{File, ReadError};
use crate::finding::{Finding, Location};
use crate::offsets::{self, Span, starting_in};
use crate::rules;
use crate::tree::Tree;
use crate::wording::{clip, nearest};

/// How many labels or lines are searched for the nearest one.
const MAX_SUGGESTIONS: usize = 5000;

/// What a place that names only a YAML file means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BareYaml {
    /// Its prompt, if it has one.
    Prompt,
    /// All of the file. A pin may hold a workflow's permissions as well as its prompt.
    File,
}

/// A string of a YAML file that a reviewer gets.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct YamlPrompt {
    /// Its text. The address is a place that holds when the file gets another step.
    pub passage: Passage,
    /// The action that gets it, without its version, such as `openai/codex-action`.
    pub action: Option<String>,
}

impl YamlPrompt {
    /// The prompts of a GitHub workflow or of `.coderabbit.yaml`. Any other file has none.
    pub fn all_in(path: &str, tree: &Tree) -> Result<Vec<Self>, ReadError> {
        if !Yaml::may_hold_prompts(path) {
            return Ok(Vec::new());
        }
        let file = tree.file(path)?;
        let yaml = Yaml::of(&file)?;
        let read = |id| {
            let passage = Passage::whole(Arc::new(Document::of_yaml(file.clone(), &yaml, id)?));
            Ok(Self { passage, action: yaml.action_of(id) })
        };
        yaml.prompts(path).into_iter().map(read).collect()
    }
}

/// The text in which a place starts, and the steps that are left.
pub(super) fn start_of<'a>(
    tree: &Tree,
    path: &str,
    steps: &'a [Step],
    bare: BareYaml,
) -> Result<(Arc<Document>, &'a [Step]), Finding> {
    let file = || tree.file(path).map_err(|error| unopened(tree, path, &error));
    let wants_prompt = match steps {
        [Step::Key(name), rest @ ..] => return Ok((value_of(file()?, name)?, rest)),
        [Step::Line(_) | Step::From(_) | Step::To(_), ..] => false,
        [] => bare == BareYaml::Prompt,
        _ => true,
    };
    if wants_prompt && Yaml::may_hold_prompts(path) {
        let file = file()?;
        let yaml = Yaml::of(&file).map_err(|error| error.finding())?;
        if let Some(prompt) = one_string(file, &yaml, &yaml.prompts(path))? {
            return Ok((prompt, steps));
        }
    }
    Ok((open_prompt(tree, path)?, steps))
}

fn one_string(file: Arc<File>, yaml: &Yaml, fitting: &[StringId]) -> Result<Option<Arc<Document>>, Finding> {
    let open = |id| Document::of_yaml(file.clone(), yaml, id).map(Arc::new).map_err(|error| error.finding());
    let [first, second, ..] = *fitting else { return fitting.first().map(|&id| open(id)).transpose() };
    let (first, second) = (Passage::whole(open(first)?), Passage::whole(open(second)?));
    let help = if first.address == second.address {
        "give one of the two an `id` or a `name`, and add it to the address, as in `key:prompt of NAME`".to_owned()
    } else {
        format!("name one, as in `{}` or `{}`", first.address, second.address)
    };
    Err(Finding::new(rules::PLACE_AMBIGUOUS, second.location(), "the place fits more than one string of this file")
        .with_related(first.location(), "it fits this too")
        .with_help(help))
}

/// The prompt of a file, or of the file that holds the text for it.
pub(crate) fn open_prompt(tree: &Tree, path: &str) -> Result<Arc<Document>, Finding> {
    let document = open(tree, path)?;
    match document.prompt_path() {
        Some(holder) => open(tree, &holder),
        None => Ok(document),
    }
}

fn open(tree: &Tree, path: &str) -> Result<Arc<Document>, Finding> {
    tree.document(path).map_err(|error| unopened(tree, path, &error))
}

fn unopened(tree: &Tree, path: &str, error: &ReadError) -> Finding {
    if !error.is_missing() {
        return error.finding();
    }
    let folder = path.rsplit_once('/').map_or(String::new(), |(folder, _)| globset::escape(folder) + "/");
    let siblings = tree.glob(&format!("{folder}*")).files;
    let close = siblings.iter().find(|sibling| strsim::damerau_levenshtein(sibling, path) <= 2 && path.len() > 8);
    let hint = close.map(|sibling| format!(" (the nearest is `{sibling}`)")).unwrap_or_default();
    Finding::new(rules::PLACE_NOT_FOUND, Location::new(path, 1), format!("the file does not exist{hint}"))
        .with_help("restore it, or correct its path in the config")
}

fn value_of(file: Arc<File>, name: &str) -> Result<Arc<Document>, Finding> {
    let names: Vec<_> = if is_yaml(file.path()) {
        let yaml = Yaml::of(&file).map_err(|error| error.finding())?;
        if let Some(string) = one_string(file.clone(), &yaml, &yaml.named(name))? {
            return Ok(string);
        }
        yaml.prompts(file.path()).into_iter().map(|id| yaml.name_of(id)).collect()
    } else {
        if let Some(key) = key_of(&file, name).map_err(|error| error.finding())? {
            return Ok(Arc::new(Document::of_key(file, &key)));
        }
        keys_of(&file).unwrap_or_default().into_iter().map(|key| key.name).collect()
    };
    let closest = nearest(name, names.iter().map(String::as_str));
    let hint = closest.map(|name| format!(" (the nearest is `{name}`)")).unwrap_or_default();
    let path = quote_step(file.path());
    let message = format!("`{path}` has no key `{name}`{hint}");
    Err(Finding::new(rules::PLACE_NOT_FOUND, Location::new(file.path(), 1), message)
        .with_place(format!("{path} > {}", Step::Key(name.to_owned())))
        .with_help("restore it, or correct the address in the config"))
}

impl Passage {
    pub(crate) fn follow(&self, steps: &[Step]) -> Result<Self, Finding> {
        steps.iter().try_fold(self.clone(), |passage, step| match step {
            Step::Part(_) => passage.part_step(step),
            Step::Fence(_) => passage.fence_step(step),
            Step::Line(_) => Ok(passage.narrowed(passage.lines_beginning(step, 0)?, step)),
            Step::From(_) => passage.start_step(step),
            Step::To(_) => passage.end_step(step),
            Step::Key(name) => value_of(passage.document.shared_file(), name).map(Self::whole),
        })
    }

    pub(crate) fn of_part(&self, part: &Part, step: &dyn std::fmt::Display) -> Self {
        let span = part.span.start..part.span.end.min(self.hull().end);
        Self { part: Some(part.clone()), ..self.narrowed(vec![span], step) }
    }

    fn part_step(&self, step: &Step) -> Result<Self, Finding> {
        match self.best_parts(step.text())[..] {
            [part] => Ok(self.of_part(part, step)),
            [] => {
                let titles = self.parts().map(|part| clip(&label_of(&self.markdown, part, &part.title), 70));
                Err(self.not_found(step, "heading, lead paragraph or list item", titles))
            }
            [first, second, ..] => Err(self.ambiguous(step, &first.span, &second.span)),
        }
    }

    fn fence_step(&self, step: &Step) -> Result<Self, Finding> {
        let fences =
            self.spans.iter().flat_map(|span| starting_in(&self.markdown.fences, span, |fence| fence.span.start));
        let fences: Vec<_> = fences.filter(|fence| !self.markdown.is_dead(fence.span.start)).collect();
        let spellings = [fold_plainly(step.text()), fold_loosely(step.text())].map(|text| text.to_lowercase());
        let holds_text = |content: &Span| {
            let text = self.live().text_of(content).to_lowercase();
            spellings.iter().any(|spelling| !spelling.is_empty() && text.contains(spelling))
        };
        match fences.iter().filter(|fence| holds_text(&fence.content)).collect::<Vec<_>>()[..] {
            [fence] => self.narrowed(vec![fence.content.clone()], step).enter_fence(fence.content.start),
            [] => {
                Err(self.not_found(step, "fence", fences.iter().map(|it| clip(self.live().text_of(&it.content), 40))))
            }
            [first, second, ..] => Err(self.ambiguous(step, &first.span, &second.span)),
        }
    }

    fn start_step(&self, step: &Step) -> Result<Self, Finding> {
        match &self.lines_beginning(step, 0)?[..] {
            [first, second, ..] => Err(self.ambiguous(step, first, second)),
            lines => {
                let start = lines.first().map_or(0, |line| line.start);
                self.narrowed(std::iter::once(start..self.hull().end).collect(), step).enter_fence(start)
            }
        }
    }

    fn end_step(&self, step: &Step) -> Result<Self, Finding> {
        let start = self.hull().start;
        let end = self.lines_beginning(step, start + 1)?.first().map_or(start, |line| line.start);
        Ok(Self { part: self.part.clone(), ..self.narrowed(std::iter::once(start..end).collect(), step) })
    }

    /// A passage that starts inside a fence ends with it, and is read as Markdown.
    fn enter_fence(self, start: usize) -> Result<Self, Finding> {
        let Some(fence) = self.markdown.fence_around(start) else { return Ok(self) };
        let markdown = self.markdown.inside(fence).map_err(|too_deep| self.document.refusal(too_deep).finding())?;
        let span = start..self.hull().end.min(fence.content.end);
        Ok(Self { markdown, spans: vec![span], ..self })
    }

    /// The live lines from `first` on that begin with the step: as written or, failing that, without their marks.
    fn lines_beginning(&self, step: &Step, first: usize) -> Result<Vec<Span>, Finding> {
        // A comment has no live text of its own, but it may mark where a stretch starts or ends.
        let is_marker = matches!(step, Step::From(_) | Step::To(_)) && step.text().starts_with(['<', '[', '#']);
        let lines = || {
            let all = self.spans.iter().flat_map(|span| offsets::lines(self.body(), span.clone()));
            all.filter(|line| {
                let start = offsets::trim(self.body(), line.clone()).start;
                let opens_comment = || self.markdown.dead.binary_search_by_key(&start, |dead| dead.start).is_ok();
                line.start >= first && (!self.markdown.is_dead(start) || is_marker && opens_comment())
            })
        };
        let as_written = |line: &Span| self.body()[line.clone()].trim_start().starts_with(step.text());
        let mut found: Vec<_> = lines().filter(as_written).collect();
        let bare = fold_loosely(step.text());
        if found.is_empty() && !bare.is_empty() {
            let unmarked = |line: &Span| self.live().text_of(line).trim_start_matches(['#', ' ']).starts_with(&bare);
            found.extend(lines().filter(unmarked));
        }
        if found.is_empty() {
            let width = step.text().chars().count() + 10;
            return Err(self.not_found(step, "line", lines().map(|line| clip(self.body()[line].trim(), width))));
        }
        Ok(found)
    }

    fn not_found(&self, step: &Step, sought: &str, candidates: impl Iterator<Item = String>) -> Finding {
        let candidates: Vec<_> = candidates.filter(|text| !text.is_empty()).take(MAX_SUGGESTIONS).collect();
        let closest = nearest(step.text(), candidates.iter().map(String::as_str));
        let hint = closest.map(|label| format!(" (the nearest is \"{label}\")")).unwrap_or_default();
        let message = format!("`{}` has no {sought} that fits `{step}`{hint}", self.address);
        Finding::new(rules::PLACE_NOT_FOUND, self.location(), message)
            .with_place(format!("{} > {step}", self.address))
            .with_help("restore it, or correct the address in the config")
    }

    fn ambiguous(&self, step: &Step, first: &Span, second: &Span) -> Finding {
        let opening = |span: &Span| clip(self.body()[span.clone()].trim().lines().next().unwrap_or_default(), 50);
        let address = format!("{} > {step}", self.address);
        let message = format!("`{address}` fits both \"{}\" and \"{}\"", opening(first), opening(second));
        Finding::new(rules::PLACE_AMBIGUOUS, self.document.locate(second.clone()), message)
            .with_place(address)
            .with_related(self.document.locate(first.clone()), "it fits this too")
            .with_help("remove the old copy, or make the address longer")
    }
}
