//! Turns a section into what the judge takes, and into its next record.

use std::collections::HashSet;

use super::{Half, Pair, Section, TOP};
use crate::config::Mode;
use crate::lock::{Base, Kind, Record};
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::tools::Tool;
use crate::tree::Tree;
use crate::verdict::{Context, Lazy, OwnChanges, Policy, Spellings, Text, Unit};
use crate::words::{Diff, Layout, words_of};

impl Pair {
    pub(crate) fn context<'a>(&'a self, tree: &'a Tree) -> Context<'a> {
        Context {
            severities: self.severities(),
            replace: &self.copier.replace,
            spellings: Lazy::new(move || self.spellings(tree)),
            own_changes: Lazy::new(|| Sides::from_fn(|side| self.own_changes(side))),
            compared: Lazy::new(|| Sides::from_fn(|side| self.compared_sentences(side))),
        }
    }

    /// `is_own` says that the section may be on one side only. `is_recorded` is false for a pair that is new.
    pub(crate) fn unit<'a>(
        &'a self,
        section: &'a Section,
        record: Option<&'a Record>,
        is_own: bool,
        is_recorded: bool,
        context: &'a Context<'a>,
    ) -> Unit<'a> {
        let policy = match section.holder().filter(|_| is_own) {
            Some(side) => Policy::Own(side),
            None if self.is_exact(section) => Policy::Exact,
            None if section.is_inlined() => Policy::Repeated { has_checks: false },
            None if section.kind == Kind::Section && (self.inlining.is_some() || self.mode() == Mode::Composer) => {
                Policy::Repeated { has_checks: self.inlining.is_none() }
            }
            None => Policy::Words,
        };
        let hashes = section.halves.as_ref().map(|half| half.as_ref().and_then(|half| half.hash.as_ref()));
        let now = Sides::from_fn(|side| {
            let half = section.half(side)?;
            Some(match (policy, &section.moves[side]) {
                (Policy::Exact, _) => {
                    let text = (hashes.primary != hashes.twin).then(|| self.source(section, half, side).into());
                    Text { text, hash: hashes[side].map(|hash| &*hash.all) }
                }
                (_, Some(moved)) => Text::of(format!("{}\n{moved}", half.sentences())),
                (_, None) => Text::of(half.sentences()),
            })
        });
        let base = Sides::from_fn(|side| match record.and_then(|record| record.bases[side].as_ref()) {
            // What was a copy has no sentences to be judged by.
            Some(base) if is_own && (base.text.is_none() || base.hash.is_some() && record?.holder().is_none()) => None,
            Some(base) => Some(Text {
                text: base.text.as_deref().map(Into::into),
                hash: base.hash.as_ref().map(|hash| &*hash.all),
            }),
            None => (section.is_own_text() && is_recorded).then(|| Text::of("")),
        });
        let is_top = section.title() == TOP
            || section.both().is_some_and(|both| both.primary.is_title() && both.twin.is_title());
        Unit { policy, is_loose: section.is_loose, is_top, now, base, context }
    }

    pub(crate) fn is_exact(&self, section: &Section) -> bool {
        matches!(section.kind, Kind::Key | Kind::File) || section.kind == Kind::Section && self.mode() == Mode::Mirror
    }

    /// A section as it is now, with no answer.
    pub(crate) fn record_of(&self, section: &Section) -> Record {
        let copies = section.both().filter(|_| self.is_exact(section));
        let bases = Sides::from_fn(|side| {
            let half = section.half(side)?;
            let text = match copies {
                Some(copies) if copies.primary.hash == copies.twin.hash || section.kind == Kind::File => None,
                Some(_) => Some(self.source(section, half, side)),
                None => Some(half.sentences().to_owned()),
            };
            Some(Base { title: half.label.clone(), parent: half.parent.clone(), hash: half.hash.clone(), text })
        });
        Record { key: section.key.clone(), kind: section.kind, bases, difference: None, change: None }
    }

    /// One side in the twin's spelling. A file that is judged by its bytes goes by its hash.
    pub(crate) fn source(&self, section: &Section, half: &Half, side: Side) -> String {
        match (&half.value, &half.hash) {
            (Some(value), _) => value.clone(),
            (_, Some(hash)) if section.kind == Kind::File => hash.all.clone(),
            _ => self.copier.text(&half.passage, side),
        }
    }

    fn spellings(&self, tree: &Tree) -> Spellings {
        let records = self.sections.iter().filter(|section| self.is_exact(section)).filter_map(|it| it.record.as_ref());
        let accepted =
            records.filter_map(|record| record.bases.as_ref().map(|base| base.as_ref()?.text.as_deref()).both());
        Spellings::new(Sides::from_fn(|side| Tool::of_path(self.files.path(side), tree)), accepted, self.severities())
    }

    fn own_changes(&self, side: Side) -> OwnChanges {
        let mut changes = OwnChanges::default();
        for section in self.sections.iter().filter(|section| section.holder() == Some(side)) {
            let old = section.recorded_text(side).or(section.is_own_text().then_some(""));
            let new = section.half(side).map_or("", Half::sentences);
            if let Some(old) = old.filter(|old| *old != new) {
                changes.add(&Diff::between(old, new, self.severities()));
            }
        }
        changes
    }

    fn compared_sentences(&self, side: Side) -> HashSet<Vec<String>> {
        let halves = self.sections.iter().filter_map(Section::both).map(|both| both[side].sentences().to_owned());
        let texts: Vec<_> = halves.chain(self.elsewhere[side].iter().map(Passage::sentences)).collect();
        texts.iter().flat_map(|text| text.lines()).map(|line| words_of(Layout::read(line).1)).collect()
    }
}
