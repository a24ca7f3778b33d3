//! A primary and its twin, split into sections, each with its record.

mod conflicts;
mod copier;
mod exclusion;
mod files;
mod fitting;
mod folders;
mod half;
mod items;
mod links;
mod loaded;
mod matching;
pub(crate) mod pattern;
mod read;
mod section;
mod split;
mod unit;
mod whole;

use std::collections::HashSet;
use std::sync::Arc;

use copier::Copier;
pub(crate) use files::{Files, pairs_of};
pub(crate) use fitting::{Fitting, best_fit};
pub(crate) use half::Half;
pub(crate) use items::with_wrapped_lines;
use pattern::Pattern;
pub use section::{Section, State};
pub(crate) use section::{Standing, TOP};

use crate::config::{Mode, Twins};
use crate::lock::{Kind, Record};
use crate::place::{Passage, Step, Wanted};
use crate::sides::{Side, Sides};
use crate::tree::Blob;
use crate::wording::{clip, nearest};
use crate::words::words_of;

/// A primary and its twin, split into sections.
#[derive(Debug, Clone)]
pub struct Pair {
    pub(crate) entry: Arc<Twins>,
    pub(crate) files: Files,
    pub(crate) places: Sides<Passage>,
    pub(crate) pattern: Option<Pattern>,
    pub(crate) copier: Copier,
    pub(crate) sections: Vec<Section>,
    /// The records that no section has taken.
    pub(crate) lost: Vec<Arc<Record>>,
    /// The lines of a composer's twin that stand for the whole primary.
    pub(crate) inlining: Option<Passage>,
    /// The live spans of the ids in the twin's lists. They are checked as a list, and are no words of any section.
    listed_ids: Vec<crate::offsets::LiveSpan>,
    /// What other entries compare of the same two files.
    pub(crate) elsewhere: Sides<Vec<Passage>>,
    /// The twin is a link to the primary, and so equal to it.
    pub(crate) is_linked: bool,
    /// For each side: git would stage it, and ignores the other.
    is_exposed: Sides<bool>,
    /// The bytes of each side, if its files are judged whole.
    pub(crate) whole: Option<Sides<Option<Blob>>>,
}

impl Pair {
    /// The entry's name, followed by `/` and the file's for a pattern.
    pub fn name(&self) -> &str {
        &self.files.name
    }

    /// How the twin relates to the primary.
    pub fn mode(&self) -> Mode {
        self.entry.mode
    }

    /// The place of one side.
    pub fn passage(&self, side: Side) -> &Passage {
        &self.places[side]
    }

    /// The primary's sections in order, then those that only the twin has, then keys, and then each side's own text.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// A team's own severity words, for this pair.
    pub fn severities(&self) -> &[String] {
        &self.entry.severities
    }

    /// Why a tool may not write one side, if it may not.
    pub fn why_read_only(&self, side: Side) -> Option<&'static str> {
        if side == Side::Twin && !self.entry.write {
            Some("something else generates it; change it at its source")
        } else if self.is_exposed[side] {
            Some("git ignores the other side and not this one; track or ignore both, or make this change by hand")
        } else {
            self.places[side].document.why_read_only().filter(|_| self.whole.is_none())
        }
    }

    /// The sections of the rubric itself, each with its index.
    pub(crate) fn rubric(&self) -> impl Iterator<Item = (usize, &Section)> {
        self.sections.iter().enumerate().filter(|(_, section)| section.kind == Kind::Section)
    }

    /// The halves of one side's rubric as they stand in its file, each with the index of its section.
    pub(crate) fn halves_in_order(&self, side: Side) -> Vec<(usize, &Half)> {
        let mut halves: Vec<_> =
            self.rubric().filter_map(|(index, section)| Some((index, section.half(side)?))).collect();
        // An empty `(top)` starts where the first heading does.
        halves.sort_by_key(|(_, half)| (half.start(), half.heading().is_some()));
        halves
    }

    /// The sections whose titles, on either side, fit a step best. The rubric's go before own text.
    pub(crate) fn sections_titled(&self, step: &str) -> Vec<usize> {
        let own_address = format!("@{} > {}", self.name(), Step::Part(step.to_owned()));
        if let Some(index) = self.sections.iter().position(|section| section.address == own_address) {
            return vec![index];
        }
        let wanted = Wanted::new(step);
        let fit = |section: &Section| {
            let titles = [section.title()].into_iter().chain(section.half(Side::Twin).map(|half| &*half.title));
            Some((titles.filter_map(|title| wanted.fit(title, title)).min()?, section.is_own_text()))
        };
        let fits: Vec<_> = self.sections.iter().map(fit).collect();
        let best = fits.iter().flatten().min();
        (0..fits.len()).filter(|&index| best.is_some() && fits[index].as_ref() == best).collect()
    }

    /// The section whose text on one side holds the start of a passage.
    pub(crate) fn section_around(&self, side: Side, passage: &Passage) -> Option<usize> {
        let start = passage.hull().start;
        let holds = |own: &Passage| {
            own.path() == passage.path()
                && own.document.key() == passage.document.key()
                && own.spans.iter().any(|span| span.contains(&start))
        };
        self.sections.iter().rposition(|section| section.passage(side).is_some_and(holds))
    }

    pub(crate) fn no_such_section(&self, step: &str) -> String {
        let closest = nearest(step, self.sections.iter().map(Section::title));
        let hint = closest.map(|title| format!("; the nearest is \"{}\"", clip(title, 70))).unwrap_or_default();
        format!("`@{}` has no section that fits `{step}`{hint}", self.name())
    }

    /// The title of a recorded section that a side still has, but inside a fence or a comment that was left open.
    pub(crate) fn hidden_title(&self, side: Side) -> Option<&str> {
        let gone = self.sections.iter().filter(|section| section.half(side).is_none()).filter_map(|it| it.base(side));
        let mut gone = gone.chain(self.lost.iter().filter_map(|record| record.bases[side].as_ref())).peekable();
        gone.peek()?;
        let (markdown, body) = (&self.places[side].markdown, self.places[side].body());
        let stretches = markdown.fences.iter().map(|fence| &fence.content).chain(markdown.open_comment());
        let lines = stretches.flat_map(|span| body[span.clone()].lines()).filter(|line| line.starts_with('#'));
        let hidden: HashSet<_> = lines.map(words_of).collect();
        gone.map(|base| &*base.title).find(|title| hidden.contains(&words_of(title)))
    }
}
