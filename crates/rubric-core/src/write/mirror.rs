//! Turns the texts that a mirror's sections should get into edits of its files. Where that would take a guess, or
//! lose text, the section is left as it is, and an [`Obstacle`] says why.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::guard::Content;
use super::layout::Plan;
use super::{Writes, emptied_obstacle, moved};
use crate::config::Mode;
use crate::document::{FaultKind, Frontmatter, key_of};
use crate::inventory::PromptFile;
use crate::lock::Kind;
use crate::pair::{Pair, Section};
use crate::place::Passage;
use crate::references::{Reference, ReferenceKind};
use crate::sides::Side;
use crate::tree::{Blob, FileChange, Tree};
use crate::verdict::Spellings;

/// What one side of a pair should get.
#[derive(Default)]
pub(crate) struct Wishes {
    /// By the index of the section.
    pub(crate) texts: BTreeMap<usize, Wish>,
    /// Sections that go to where the other side has them.
    pub(crate) moved: HashSet<usize>,
}

pub(crate) struct Wish {
    /// In the twin's spelling. An empty one removes the section.
    pub(crate) text: String,
    /// The command names the section, and so gives up what it has now.
    pub(crate) is_named: bool,
}

/// Why a section is not written, and what to do instead. It is the help of its finding.
pub(crate) type Obstacle = String;

const FOLLOWED: &str =
    "followed text is never copied: make the same change by hand, or let both sides point to one file";
const IRREVERSIBLE: &str = "`replace` cannot be reversed for this text, so edit the primary by hand";

impl Writes {
    /// Plans what it can of the wishes for one side, and gives the obstacle of each of the others.
    pub(crate) fn add_wishes(
        &mut self,
        pair: &Pair,
        target: Side,
        wishes: Wishes,
        spellings: &Spellings,
        tree: &Tree,
    ) -> HashMap<usize, Obstacle> {
        let all = || wishes.texts.keys().chain(&wishes.moved);
        if let Some(obstacle) = obstacle_to_all(pair, target) {
            return all().map(|&index| (index, obstacle.clone())).collect();
        }
        let (mut obstacles, mut texts) = (HashMap::new(), BTreeMap::new());
        for (&index, wish) in &wishes.texts {
            let section = &pair.sections[index];
            let planned = match section.kind {
                Kind::File => self.add_file(pair, target, tree),
                _ => require_own_spelling(pair, section, target, wish, spellings, tree)
                    .and_then(|()| text_for(pair, index, target, &wish.text))
                    .map(|text| drop(texts.insert(index, text))),
            };
            obstacles.extend(planned.err().map(|obstacle| (index, obstacle)));
        }
        moved::hold_back(pair, target, &wishes, &mut obstacles);
        texts.retain(|index, _| !obstacles.contains_key(index));
        if !texts.is_empty() || !wishes.moved.is_empty() {
            let is_named = wishes.texts.values().any(|wish| wish.is_named);
            self.add_plan(pair, target, &Plan { texts, moved: wishes.moved }, is_named);
        }
        obstacles
    }

    fn add_plan(&mut self, pair: &Pair, target: Side, plan: &Plan, is_named: bool) {
        let (place, source) = (pair.passage(target), pair.passage(target.other()).path());
        let own = |edit| place.document.route_to_own(edit);
        let planned = self.prompt(own(crate::offsets::Edit::new(0..0, "")).0);
        planned.edits.extend(plan.edits(pair, target).into_iter().map(|edit| own(edit).1));
        planned.places.push(pair.files.place(target).clone());
        // What is asked for by name counts only in the first round, so that cannot wait.
        if target == Side::Twin && !is_named && source != place.path() {
            planned.primaries.push(source.to_owned());
        }
        for (&index, text) in &plan.texts {
            let section = &pair.sections[index];
            match (section.key_name(), section.passage(target)) {
                (Some(name), _) => planned.values.push((name.to_owned(), text.clone())),
                (None, Some(old)) => planned.may_lose.add(Content::of(old).without(&Content::of_words(text))),
                (None, None) => {}
            }
        }
    }

    fn add_file(&mut self, pair: &Pair, target: Side, tree: &Tree) -> Result<(), Obstacle> {
        let Some(blobs) = &pair.whole else { return Ok(()) };
        let (path, old) = (pair.files.path(target).to_owned(), blobs[target].clone());
        let new = match &blobs[target.other()] {
            Some(source) => Some(pair.copy_of_file(source, target, tree)?),
            None if pair.entry.is_folder => None,
            None => return Err(format!("delete {path} by hand")),
        };
        let is_blank = |blob: &Blob| blob.bytes.trim_ascii().is_empty();
        if new.as_ref().is_some_and(is_blank) && old.as_ref().is_some_and(|old| !is_blank(old)) {
            return Err(emptied_obstacle(pair, target.other()));
        }
        self.files[target].push(FileChange { path, old, new });
        Ok(())
    }
}

fn obstacle_to_all(pair: &Pair, target: Side) -> Option<Obstacle> {
    if let Some(why) = pair.why_read_only(target) {
        return Some(format!("{} is not written, because {why}", pair.files.path(target)));
    }
    // Lines picked here and there have no one place to write to.
    if pair.whole.is_none() && (pair.mode() != Mode::Mirror || pair.passage(target).spans.len() > 1) {
        return Some(by_hand(pair, target));
    }
    if let Some(path) = Side::BOTH.map(|side| pair.passage(side)).into_iter().find_map(with_open_frontmatter) {
        return Some(format!("the frontmatter of {path} has no closing `---`: add that first"));
    }
    // All that an open comment swallows would pass for deleted.
    let source = pair.passage(target.other());
    if pair.whole.is_none() && source.markdown.open_comment().is_some() {
        return Some(format!("a comment in {} is still open: close it first", source.path()));
    }
    let (side, title) = Side::BOTH.into_iter().find_map(|side| Some((side, pair.hidden_title(side)?)))?;
    Some(format!("in {}, \"{title}\" is now inside a fence or a comment: close that first", pair.files.path(side)))
}

/// The path of a prompt whose keys would pass for its text.
fn with_open_frontmatter(place: &Passage) -> Option<&str> {
    let fault = Frontmatter::read(place.body())?.fault?;
    (fault.kind == FaultKind::NeverClosed && place.document.frontmatter().is_none()).then(|| place.path())
}

fn by_hand(pair: &Pair, target: Side) -> Obstacle {
    format!("make the same change in {} by hand", pair.files.path(target))
}

/// A write gives no side another tool's name for a thing, or an import that its tool does not expand.
fn require_own_spelling(
    pair: &Pair,
    section: &Section,
    target: Side,
    wish: &Wish,
    spellings: &Spellings,
    tree: &Tree,
) -> Result<(), Obstacle> {
    let (old, file, path) = (own_text(pair, section, target), pair.passage(target).body(), pair.files.path(target));
    if let Some(words) = spellings.misspelling(target, &old, &wish.text, file).filter(|_| !wish.is_named) {
        let (own, other, name) = (&words[target], &words[target.other()], pair.entry.name());
        let line = format!("`replace = {{ {:?} = {:?} }}`", words.primary, words.twin);
        return Err(format!(
            "{path} writes {own:?} for {other:?}: add {line} to the twins `{name}`, or make the change by hand"
        ));
    }
    let source = own_text(pair, section, target.other());
    let imports = Reference::all_in(&source).into_iter().filter(|reference| reference.kind == ReferenceKind::Import);
    let mut imports = imports.map(|import| &source[import.span]).filter(|import| !old.contains(import));
    let expands = |side| PromptFile::at(pair.files.path(side), tree).map(|prompt| prompt.home.expands_imports);
    let Some(import) = imports.next().map(|import| import.trim_start_matches('@')) else { return Ok(()) };
    if !wish.text.is_empty() && expands(target) == Some(false) && expands(target.other()) == Some(true) {
        return Err(format!(
            "the tool of {path} does not expand `@{import}`: keep the text there, and add the file to `follow`"
        ));
    }
    Ok(())
}

/// What `target` must write for a section to read as `text`.
fn text_for(pair: &Pair, index: usize, target: Side, text: &str) -> Result<String, Obstacle> {
    let section = &pair.sections[index];
    if section.kind == Kind::Key && (text.is_empty() || !holds_strings(section)) {
        return Err(by_hand(pair, target));
    }
    let text = without_followed_text(pair, index, target, text).ok_or(FOLLOWED)?;
    match target {
        Side::Twin => Ok(text),
        Side::Primary => Ok(pair.copier.for_primary(&text, section.passage(Side::Primary)).ok_or(IRREVERSIBLE)?),
    }
}

/// A list or a table would not survive being copied as text.
fn holds_strings(section: &Section) -> bool {
    section.passages().all(|value| {
        let key = section.key_name().and_then(|name| key_of(value.document.file(), name).ok()?);
        key.is_some_and(|key| key.is_string(value.document.file()))
    })
}

/// Sections are compared with their followed text, but only what a prompt's own file has is copied: the pointer.
fn without_followed_text(pair: &Pair, index: usize, target: Side, text: &str) -> Option<String> {
    let (section, source) = (&pair.sections[index], target.other());
    if !section.passages().any(|half| half.has_followed_text()) {
        return Some(text.to_owned());
    }
    let is_plain_copy = text == section.passage(source).map(|half| pair.copier.text(half, source)).unwrap_or_default();
    // The twin's text would replace the pointer, and leave the old rule behind in a file that nothing checks.
    let drops_pointer =
        target == Side::Primary && section.passage(Side::Twin).is_some_and(|twin| !twin.has_followed_text());
    if !is_plain_copy
        || drops_pointer
        || section.passages().any(|half| half.is_followed())
        || has_subsections_inline(pair, index, target)
    {
        return None;
    }
    let own = |side| own_text(pair, section, side);
    let compared = |text: &str| pair.copier.replace.normal_form(text);
    Some(own(source)).filter(|wanted| compared(wanted) != compared(&own(target)))
}

/// Whether the other side's pointer brings headings that `target` has itself. With the pointer it would have them twice.
fn has_subsections_inline(pair: &Pair, index: usize, target: Side) -> bool {
    let halves = pair.halves_in_order(target.other());
    let after = halves.iter().skip_while(|(section, _)| *section != index).skip(1);
    let mut brought = after.take_while(|(_, half)| half.passage.is_followed());
    brought.any(|(section, _)| pair.sections[*section].passage(target).is_some_and(|own| !own.is_followed()))
}

fn own_text(pair: &Pair, section: &Section, side: Side) -> String {
    section.passage(side).map(|passage| pair.copier.own_text(passage, side)).unwrap_or_default()
}
