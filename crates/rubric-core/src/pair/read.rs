//! Reads a pair: its two places, the sections that it compares, and the own text around them.

use std::sync::Arc;

use super::matching::{self, Pairing};
use super::pattern::{Pattern, end_of_remarks, run_of_ids};
use super::section::{self, Section};
use super::{Copier, Files, Fitting, Half, Pair, best_fit, conflicts, items, loaded, split, whole};
use crate::config::{Config, Inlines, Keyed, Mode, NAME_SLOT, Twins};
use crate::file::ReadError;
use crate::finding::{Finding, Location};
use crate::lock::{Kind, PairRecords, Record};
use crate::offsets::{self, Span};
use crate::paths;
use crate::place::{Passage, Place};
use crate::references::Follower;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::tree::Tree;

/// The halves of each side, and the indexes of those that surely belong together.
type Halves = (Sides<Vec<Half>>, Vec<Sides<usize>>);

impl Pair {
    pub(crate) fn read(
        entry: &Arc<Twins>,
        files: &Files,
        config: &Config,
        follower: &Follower<'_>,
        records: Option<&PairRecords>,
    ) -> Result<Self, Vec<Finding>> {
        let (tree, recorded) = (follower.tree, &records.map(PairRecords::in_order).unwrap_or_default());
        if files.is_whole {
            return whole::read(entry, files, tree, recorded).map_err(|finding| vec![finding]);
        }
        let places = match Sides::from_fn(|side| open(files, side, follower)) {
            Sides { primary: Ok(primary), twin: Ok(twin) } => Sides { primary, twin },
            Sides { primary, twin } => return Err([primary.err(), twin.err()].into_iter().flatten().collect()),
        };
        let mut pair = Self::new(entry, files, places, tree);
        pair.is_linked = files.primary.steps == files.twin.steps
            && tree.same_file(files.path(Side::Primary), files.path(Side::Twin));
        pair.read_sections(config, follower, recorded).map_err(|finding| vec![finding])?;
        records.and_then(|records| conflicts::in_fences(&pair, records)).map_or(Ok(pair), |finding| Err(vec![finding]))
    }

    pub(super) fn new(entry: &Arc<Twins>, files: &Files, places: Sides<Passage>, tree: &Tree) -> Self {
        Self {
            pattern: entry.sections.as_ref().map(|sections| Pattern::new(&sections.key)),
            copier: Copier::for_files(entry, files, tree, places.as_ref()),
            entry: entry.clone(),
            files: files.clone(),
            places,
            sections: Vec::new(),
            lost: Vec::new(),
            inlining: None,
            listed_ids: Vec::new(),
            elsewhere: Sides::default(),
            is_linked: false,
            is_exposed: Sides::from_fn(|side| tree.would_leak(files.path(side.other()), files.path(side))),
            whole: None,
        }
    }

    fn read_sections(
        &mut self,
        config: &Config,
        follower: &Follower<'_>,
        records: &[Arc<Record>],
    ) -> Result<(), Finding> {
        self.inlining = self.inlining_lines()?;
        self.listed_ids = self.listed_ids();
        let (halves, given) = if self.mode() == Mode::Composer { self.composed()? } else { self.compared(records)? };
        let pairing = Pairing {
            given,
            is_open: self.mode() != Mode::Composer,
            is_lenient: self.mode() == Mode::Paraphrase,
            excepted: halves.as_ref().map(|halves| self.excepted(halves)),
            pattern: self.pattern.as_ref(),
        };
        let (mut sections, lost) = matching::sections(Kind::Section, halves, records, &pairing);
        // A heading outside the pattern is no section unless it is a counterpart.
        let is_stray = |half: &Half| {
            self.mode() == Mode::Paraphrase && self.pattern.as_ref().is_some_and(|it| it.opening(&half.title).is_none())
        };
        sections.retain(|it| {
            it.holder() != Some(Side::Twin) || it.record.is_some() || !it.half(Side::Twin).is_some_and(is_stray)
        });
        (self.sections, self.lost) = (sections, lost);
        if !self.is_linked {
            loaded::add_sections(self, follower, records)?;
            self.add_own_text(config, follower, records);
            self.add_deleted();
        }
        matching::note_moves(&mut self.sections);
        section::name_all(&self.files.name, &mut self.sections);
        let titles: Vec<_> = self.sections.iter().map(Section::title).collect();
        let loose = self.named_by(&self.entry.loose, &titles);
        for (index, section) in self.sections.iter_mut().enumerate() {
            section.is_loose = section.kind != Kind::Key && !self.entry.strict || loose.contains(&index);
        }
        Ok(())
    }

    /// The halves of a mirror or a paraphrase.
    fn compared(&self, records: &[Arc<Record>]) -> Result<Halves, Finding> {
        let pattern = self.pattern.as_ref();
        let mut halves = self.places.as_ref().map(|place| split::sections(place, pattern));
        self.require_sections(&halves.primary)?;
        match pattern {
            None => {
                let is_own =
                    |half: &Half| records.iter().any(|record| record.holder().is_some() && record.key == half.title);
                let is_kept_apart = |half: &Half| is_own(half) || !self.excepted(std::slice::from_ref(half)).is_empty();
                for side in Side::BOTH {
                    split::join_own_title(&mut halves, side, is_kept_apart);
                }
            }
            Some(pattern) if self.mode() == Mode::Paraphrase => {
                halves.twin.extend(split::other_headings(&self.places.twin, pattern))
            }
            Some(_) => {}
        }
        for side in Side::BOTH {
            self.label(&mut halves[side], side, &self.places[side]);
            for half in &mut halves[side] {
                half.hash = (self.mode() == Mode::Mirror).then(|| self.copier.hash(half, side));
            }
        }
        let hashes = halves.as_ref().map(|halves| Vec::from_iter(halves.iter().map(|half| &half.hash)));
        let given = if self.is_linked || self.mode() == Mode::Mirror && hashes.primary == hashes.twin {
            let count = halves.primary.len().min(halves.twin.len());
            (0..count).map(|index| Sides { primary: index, twin: index }).collect()
        } else {
            let fits = self.entry.pair.iter().map(|it| Sides {
                primary: best_fit(&it.key, &halves.primary),
                twin: best_fit(&it.value, &halves.twin),
            });
            fits.filter_map(Sides::both).collect()
        };
        Ok((halves, given))
    }

    /// The halves of a composer, each of the primary's with the items that name it or the line that inlines it.
    fn composed(&self) -> Result<Halves, Finding> {
        let (place, pattern) = (&self.places.primary, self.pattern.as_ref());
        let mut primary = split::sections(place, pattern);
        // No item can name the text before the first heading.
        primary.retain(|half| half.heading().is_some());
        let (mut twin, mut partners) = items::counterparts(&mut primary, &self.places.twin, pattern);
        if let Some(line) = &self.inlining {
            primary.extend(split::rest(place, primary.iter().flat_map(|half| half.passage.spans.clone()).collect()));
            partners.resize(primary.len(), None);
            for (half, partner) in primary.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
                *partner = Some(twin.len());
                twin.push(Half::inlined(&half.title, pattern, line));
            }
        }
        self.require_sections(&primary)?;
        self.label(&mut primary, Side::Primary, place);
        let given = partners.into_iter().enumerate().filter_map(|(primary, twin)| Some(Sides { primary, twin: twin? }));
        Ok((Sides { primary, twin }, given.collect()))
    }

    fn label(&self, halves: &mut [Half], side: Side, place: &Passage) {
        for half in halves {
            half.label = self.copier.title(&half.title, side);
            half.parent = split::parent_of(half, place).map(|parent| self.copier.title(parent, side));
            if side == Side::Twin {
                half.aside.extend_from_slice(&self.listed_ids);
            }
        }
    }

    fn excepted(&self, halves: &[Half]) -> Vec<usize> {
        let titles: Vec<_> = halves.iter().map(|half| half.title.as_str()).collect();
        self.named_by(&self.entry.except, &titles)
    }

    /// The indexes of the titles that some keys name.
    fn named_by<T>(&self, keys: &[Keyed<T>], titles: &[&str]) -> Vec<usize> {
        keys.iter().filter_map(|key| Fitting::of(key, &self.files, titles)).flat_map(|fitting| fitting.labels).collect()
    }

    /// A composer covers both files whole, and any other pair its places. What no entry compares of that is own text.
    fn add_own_text(&mut self, config: &Config, follower: &Follower<'_>, records: &[Arc<Record>]) {
        let mut covered = self.places.clone();
        if self.mode() == Mode::Composer {
            let others = self.other_entries(config);
            // Of two composers on the same files, the first has all that neither names.
            let mut earlier = others.iter().take_while(|(entry, _)| entry.name() != self.entry.name());
            if earlier.all(|(entry, _)| entry.mode != Mode::Composer) {
                let places =
                    others.iter().filter(|(entry, _)| entry.name() != self.entry.name()).map(|(_, places)| places);
                self.elsewhere =
                    Sides::from_fn(|side| places.clone().filter_map(|it| follower.resolve(&it[side]).ok()).collect());
                covered = covered.map(|place| place.whole_file());
            }
        }
        let halves = Sides::from_fn(|side| {
            if self.mode() != Mode::Composer && self.pattern.is_none() && covered[side].title().is_none() {
                return Vec::new();
            }
            let compared = self.rubric().filter_map(|(_, section)| section.passage(side)).chain(&self.elsewhere[side]);
            let mut taken: Vec<Span> = compared.flat_map(|passage| passage.spans.clone()).collect();
            // Two places in one file.
            if Arc::ptr_eq(&covered.primary.document, &covered.twin.document) {
                taken.extend(if side == Side::Primary {
                    self.places.twin.spans.clone()
                } else {
                    offsets::outside(&covered.twin.hull(), &self.places.twin.spans)
                });
            }
            let mut halves = split::rest(&covered[side], taken);
            self.label(&mut halves, side, &covered[side]);
            halves
        });
        let (sections, lost) = matching::sections(Kind::Own, halves, records, &Pairing::default());
        self.sections.extend(sections);
        self.lost.extend(lost);
    }

    /// Each entry that has a pair of this one's two files, with its places in them.
    fn other_entries<'c>(&self, config: &'c Config) -> Vec<(&'c Twins, Sides<Place>)> {
        let paths = Sides::from_fn(|side| self.files.path(side));
        let mut found = Vec::new();
        for entry in config.twins() {
            let path = |place: &Place| {
                place.path().unwrap_or_default().replace(NAME_SLOT, self.files.member().unwrap_or(NAME_SLOT))
            };
            let places = Sides { primary: &entry.primary, twin: &entry.twin }.map(|place| place.in_file(path(place)));
            let swapped = Sides { primary: places.twin.clone(), twin: places.primary.clone() };
            let fits = |places: &Sides<Place>| places.as_ref().map(Place::path) == paths.map(Some);
            found.extend([places, swapped].into_iter().find(fits).map(|places| (entry, places)));
        }
        found
    }

    /// To delete what only one side had is a change like any other, unless it leaves a mirror no section that could
    /// have been its counterpart.
    fn add_deleted(&mut self) {
        let has_own = Sides::from_fn(|side| self.rubric().any(|(_, section)| section.holder() == Some(side)));
        let is_mirror = self.mode() == Mode::Mirror;
        // What an open fence has swallowed is not deleted.
        let is_read = Sides::from_fn(|side| self.hidden_title(side).is_none());
        let counts = |record: &mut Arc<Record>| match (record.kind, record.holder()) {
            (Kind::Section, Some(side)) => !is_mirror || has_own[side.other()] && is_read[side],
            (kind, _) => kind == Kind::Own,
        };
        let deleted =
            self.lost.extract_if(.., counts).map(|record| Section::new(record.kind, Sides::default(), Some(record)));
        self.sections.extend(deleted);
    }

    fn listed_ids(&self) -> Vec<Span> {
        let Some(pattern) = &self.pattern else { return Vec::new() };
        let lists = self.entry.lists.iter().flat_map(|steps| self.places.twin.whole_file().follow(steps));
        let mut spans = Vec::new();
        for list in lists.map(items::with_wrapped_lines) {
            for line in list.live_spans() {
                let (text, mut end) = (&list.live().text[line.clone()], None);
                for id in run_of_ids(text, pattern, |_| false) {
                    spans.push(line.start + end.unwrap_or(id.start)..line.start + id.end);
                    end = Some(end_of_remarks(text, id.end));
                }
            }
        }
        spans
    }

    fn inlining_lines(&self) -> Result<Option<Passage>, Finding> {
        let (primary, twin) = (&self.places.primary, &self.places.twin);
        let lines = match &self.entry.inlines {
            None => return Ok(None),
            Some(Inlines::Line(steps)) => twin.whole_file().follow(steps).map(items::with_wrapped_lines),
            Some(Inlines::Pointer) => {
                let name = paths::file_name(primary.path());
                let mut lines = offsets::lines(twin.body(), twin.hull());
                let pointer = lines.find(|line| twin.live().text_of(line).contains(name));
                let message = format!("the twin no longer points to {}", primary.path());
                pointer
                    .map(|line| twin.narrowed(vec![line], &name))
                    .ok_or_else(|| Finding::new(rules::PLACE_NOT_FOUND, twin.location(), message))
            }
        };
        let help = format!(
            "without it the twin does not get the rubric: restore it, or correct `inlines` of the twins `{}`",
            self.entry.name()
        );
        lines
            .map(Some)
            .map_err(|finding| finding.with_related(primary.location(), "the text that it stands for").with_help(help))
    }

    fn require_sections(&self, halves: &[Half]) -> Result<(), Finding> {
        let (entry, Sides { primary, twin }) = (&self.entry, &self.places);
        if entry.mode == Mode::Mirror && twin.markdown.is_plain && halves.len() > 1 {
            let cause = "it is read as plain text, which has no headings to compare; name a Markdown, TOML, JSON or YAML prompt";
            return Err(ReadError::new(twin.path(), cause).finding());
        }
        if !halves.is_empty() {
            return Ok(());
        }
        let wanted =
            entry.sections.as_ref().map(|sections| format!(" that fits `{}`", sections.key)).unwrap_or_default();
        let message = format!("`{}` has no heading{wanted}", primary.address());
        Err(Finding::new(rules::PLACE_NOT_FOUND, primary.location(), message)
            .with_related(entry.sections.as_ref().map_or(&entry.origin, |it| &it.origin).clone(), "asked for here")
            .with_help(format!("restore the sections, or correct `sections` of the twins `{}`", entry.name())))
    }
}

fn open(files: &Files, side: Side, follower: &Follower<'_>) -> Result<Passage, Finding> {
    let (path, tree) = (files.path(side), follower.tree);
    let passage = follower.resolve(files.place(side)).map_err(|finding| explain_missing(finding, files, side, tree))?;
    if files.member().is_none() && tree.is_ignored(path) {
        let cause = "git ignores it, so its text may be neither recorded nor copied; track it, or take its entry out of the config";
        return Err(ReadError::new(path, cause).finding());
    }
    passage.document.container().require_prompt(passage.path()).map_err(|error| error.finding())?;
    conflicts::outside_fences(&passage).map_or(Ok(passage), Err)
}

/// A missing file of a pair concerns the other file too, and in a pattern has one more way out.
fn explain_missing(finding: Finding, files: &Files, side: Side, tree: &Tree) -> Finding {
    if tree.kind(&finding.location.path).is_some() {
        return finding;
    }
    let (name, other) = (&files.name, files.path(side.other()));
    let help = match files.member() {
        Some(member) => {
            format!("it is one side of `@{name}`: restore it, delete `{other}` too, or add \"{member}\" to `skip`")
        }
        None => format!("it is one side of `@{name}`: restore it, or correct its path in the config"),
    };
    finding.with_help(help).with_related(Location::new(other, 1), "the other side")
}
