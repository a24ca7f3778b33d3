//! Settles a section that both sides of a mirror have, or says what will.

use super::messages::{self, WayOut};
use super::standing::{Accepted, Both, Edited, Standing};
use super::{Mirror, normal, trivial};
use crate::bar::hash;
use crate::lock::CopyRecord;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::twins::request::Asked;
use crate::twins::{History, State};

const TITLE_REASON: &str = "only the file's own title or banner differs";

/// A section whose sides differ, and what is known of it.
struct Case<'a> {
    index: usize,
    texts: Sides<String>,
    standing: Standing,
    edited: Edited,
    accepted: Option<Accepted<'a>>,
    record: Option<&'a CopyRecord>,
}

impl<'a> Mirror<'a> {
    pub(super) fn judge_both(&mut self, index: usize) {
        let Sides { primary: Some(primary), twin: Some(twin) } = &self.copies[index] else { return };
        let copies = Sides { primary, twin };
        let section = &self.pair.sections[index];
        let is_equal = primary.normal == twin.normal;
        let is_named = self.request.side_to_copy(section).is_some_and(|asked| asked.is_named);
        let unchanged =
            self.rivals[index].iter().copied().find(|record| Edited::since(Some(record), copies) == Edited::Neither);
        if let Some(record) = unchanged.filter(|_| is_equal || !is_named) {
            return self.keep_unchanged(index, record);
        }
        if is_equal {
            return self.record(index, CopyRecord::equal(&section.key, &hash(&primary.normal)));
        }
        let severities = &self.pair.entry.severities;
        let both = Both { copies, texts: Sides::from_fn(|side| self.text(index, side)), severities };
        let (standing, record) = both.standing(&self.rivals[index]);
        let case = Case {
            index,
            standing,
            edited: Edited::since(record, copies),
            accepted: record.and_then(|record| Accepted::of(record, severities)),
            record,
            texts: both.texts,
        };
        match self.reason_to_record(&case, is_named) {
            Some(reason) => self.accept(&case, reason),
            None => self.report(&case),
        }
    }

    fn keep_unchanged(&mut self, index: usize, record: &CopyRecord) {
        let section = &self.pair.sections[index];
        if record.title != section.key {
            self.judgement.stale.push(section.address.clone());
        }
        self.judgement.states.insert(index, record.reason.clone().map_or(State::InStep, State::Accepted));
        self.keep(index, Some(record));
    }

    fn reason_to_record(&mut self, case: &Case<'_>, is_named: bool) -> Option<String> {
        let section = &self.pair.sections[case.index];
        let normals = self.normals(case.index);
        if is_named {
            return None;
        }
        if let Standing::Carried(reason) = &case.standing {
            return Some(reason.clone());
        }
        let is_new_pair = matches!(self.history, History::Starting | History::Joining);
        if is_new_pair && trivial::is_title_or_banner(&normals.primary, &normals.twin, &self.pair.entry.severities) {
            return Some(TITLE_REASON.to_owned());
        }
        let reason = self.request.reason_to_accept(section, case.record.is_none())?;
        self.judgement.accepted.push(messages::accepted(section, &normals));
        Some(reason.to_owned())
    }

    fn accept(&mut self, case: &Case<'_>, reason: String) {
        let hashes = Sides::from_fn(|side| self.copies[case.index][side].as_ref().map_or("", |copy| &copy.hash));
        let record = CopyRecord::accepted(&self.pair.sections[case.index].key, reason, hashes, &case.texts);
        self.record(case.index, record);
    }

    fn report(&mut self, case: &Case<'_>) {
        let section = &self.pair.sections[case.index];
        self.keep(case.index, case.record);
        self.judgement.states.insert(case.index, State::Drifted(rules::TWIN_DIFFERS));
        let way_out = self.plan_both(case);
        let normals = self.normals(case.index);
        // Across an accepted difference, the news is what changed, not what has always differed.
        let (old, new) = match (case.edited, &case.accepted) {
            (Edited::Primary, Some(accepted)) => (normal::of_text(&accepted.texts.primary), normals.primary),
            (Edited::Twin, Some(accepted)) => (normal::of_text(&accepted.texts.twin), normals.twin),
            (Edited::Twin, None) => (normals.primary, normals.twin),
            _ => (normals.twin, normals.primary),
        };
        let help = messages::help(self.pair, section, way_out, self.history);
        if let Some(finding) = messages::differs(section, case.edited, old, new) {
            self.add_finding(case.index, finding.with_help(help));
        }
    }

    /// Plans the write that is safe or asked for, if any, and says what settles the section.
    fn plan_both(&mut self, case: &Case<'_>) -> WayOut {
        let asked = self.request.side_to_copy(&self.pair.sections[case.index]);
        if let Some(Asked { side, is_named }) = asked
            && let Some(text) = self.text_asked_for(case, side, is_named)
        {
            return self.plan_text(case.index, side.other(), text, WayOut::Choose);
        }
        match &case.standing {
            Standing::TwinBehind(_) if self.judgement.once_excepted.contains(&case.index) => WayOut::Choose,
            Standing::TwinBehind(text) => self.plan_text(case.index, Side::Twin, text.clone(), WayOut::Sync("copy it")),
            Standing::Conflict => WayOut::MergeByHand,
            _ if asked.is_some() && case.accepted.is_some() => WayOut::MergeByHand,
            _ => WayOut::Choose,
        }
    }

    /// What `--from SOURCE` gives the other side. Accepted lines go only when the section is named.
    fn text_asked_for(&self, case: &Case<'_>, source: Side, is_named: bool) -> Option<String> {
        let now = Sides { primary: case.texts.primary.as_str(), twin: case.texts.twin.as_str() };
        let whole = case.texts[source].clone();
        if self.restores_primary(source) {
            return Some(whole);
        }
        if is_named {
            let keeps_primarys_lines = source == Side::Twin && case.edited == Edited::Twin;
            let accepted = case.accepted.as_ref().filter(|_| keeps_primarys_lines);
            return accepted.and_then(|accepted| accepted.carry_from(source, now)).or(Some(whole));
        }
        let is_primarys_doing = matches!(case.standing, Standing::TwinBehind(_) | Standing::Conflict);
        // Text that was one side's own goes only when its section is named, like accepted lines.
        if is_primarys_doing || self.judgement.once_excepted.contains(&case.index) {
            return None;
        }
        match (&case.accepted, source) {
            (None, _) => Some(whole),
            (Some(accepted), Side::Primary) => accepted.restored_twin(now.primary),
            (Some(accepted), Side::Twin) => accepted.carry_from(source, now),
        }
    }

    fn normals(&self, index: usize) -> Sides<String> {
        Sides::from_fn(|side| self.copies[index][side].as_ref().map(|copy| copy.normal.clone()).unwrap_or_default())
    }
}
