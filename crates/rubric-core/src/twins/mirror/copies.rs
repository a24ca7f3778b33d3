//! Judges one section of a mirror by who changed it since the record.

use super::{Copy, Mirror, accepted_record, merge, normal};
use crate::finding::{Finding, Location};
use crate::lock::CopyRecord;
use crate::rules;
use crate::sides::Side;
use crate::twins::structure::one_sided;
use crate::twins::{History, Section, State};
use crate::wording::{clip, shell_word};

const IRREVERSIBLE: &str = "`replace` cannot be reversed for this text, so edit the primary by hand";

impl Mirror<'_> {
    pub(super) fn judge_both(&mut self, index: usize, [primary, twin]: [&Copy; 2], record: Option<&CopyRecord>) {
        let section = &self.pair.sections[index];
        let changed = record.map(|record| [record.primary != primary.hash, record.twin != twin.hash]);
        let accepted = record.filter(|record| record.primary != record.twin);
        let is_equal = primary.hash == twin.hash;
        let is_named = self.request.side_to_copy(section).is_some_and(|(_, is_named)| is_named);
        if let Some(record) = record.filter(|_| changed == Some([false, false]) && (is_equal || !is_named)) {
            self.records.push(record.clone());
            self.judgement.states.insert(index, record.reason.clone().map_or(State::InStep, State::Accepted));
            return;
        }
        if is_equal {
            let (primary_text, twin_text) = Default::default();
            let (title, hash) = (section.key.clone(), &primary.hash);
            let record =
                CopyRecord { title, reason: None, primary: hash.clone(), twin: hash.clone(), primary_text, twin_text };
            return self.record(index, record);
        }
        let texts = [Side::Primary, Side::Twin].map(|side| self.text(section, side));
        let difference = first_difference(&twin.normal, &primary.normal);
        let carried = accepted.filter(|record| !is_named && merge::is_merged(record, &texts[0], &twin.normal));
        let reason = match self.request.reason_to_accept(section, record.is_none()).filter(|_| carried.is_none()) {
            Some(reason) => {
                self.judgement
                    .accepted
                    .push(format!("{}: the twin has {} for {}", section.address, difference.0, difference.1));
                Some(reason.to_owned())
            }
            None => carried.map(|record| record.reason.clone().unwrap_or_default()),
        };
        if reason.is_some() {
            let record = accepted_record(&section.key, reason, &texts[0], &texts[1]);
            return self.record(index, CopyRecord { primary: primary.hash.clone(), twin: twin.hash.clone(), ..record });
        }
        self.records.extend(record.cloned());
        self.judgement.states.insert(index, State::Drifted(rules::TWIN_DIFFERS));
        let help = self.settle(index, changed, accepted, &texts);
        let twin_alone = changed == Some([false, true]);
        let [here, there] = if twin_alone { [Side::Primary, Side::Twin] } else { [Side::Twin, Side::Primary] };
        let (Some(here), Some(there)) = (section.passage(here), section.passage(there)) else { return };
        // Across an accepted difference, the news is what changed, not what has always differed.
        let news = accepted.filter(|_| changed != Some([true, true])).map(|record| {
            let (before, now) = if twin_alone { (&record.twin_text, twin) } else { (&record.primary_text, primary) };
            (normal::of_text(&before.join("\n")), now.normal.clone())
        });
        let sides = if twin_alone { (&primary.normal, &twin.normal) } else { (&twin.normal, &primary.normal) };
        let (found, wanted) = news.unwrap_or_else(|| (sides.0.clone(), sides.1.clone()));
        let (old, new) = first_difference(&found, &wanted);
        let (title, path) = (section.title(), there.path());
        let message = match changed {
            Some([true, false] | [false, true]) => {
                format!("\"{title}\" changed in {path} but not here: {old} -> {new}")
            }
            Some([true, true]) => format!("\"{title}\" changed on both sides: this has {old} where {path} has {new}"),
            _ => format!("\"{title}\" differs: this has {old} where {path} has {new}"),
        };
        let finding = Finding::new(rules::TWIN_DIFFERS, here.location(), message).with_place(&section.address);
        self.judgement.findings.push(
            finding.with_related(there.location(), "the other side").with_contrast(found, wanted).with_help(help),
        );
    }

    /// Plans the write that is safe or asked for, if any, and says what settles the section.
    fn settle(
        &mut self,
        index: usize,
        changed: Option<[bool; 2]>,
        accepted: Option<&CopyRecord>,
        [primary, twin]: &[String; 2],
    ) -> String {
        let section = &self.pair.sections[index];
        let primary_alone = changed == Some([true, false]);
        let followed = accepted
            .map_or(Some(primary.clone()), |record| merge::into_twin(record, primary, twin))
            .filter(|_| primary_alone);
        match (self.request.side_to_copy(section), followed) {
            (Some((Side::Primary, is_named)), followed)
                if self.pair.entry.write && (is_named || followed.is_none()) =>
            {
                let restored = accepted
                    .filter(|_| !is_named)
                    .and_then(|record| merge::into_twin(record, primary, &record.twin_text.join("\n")));
                self.plan(Side::Twin).texts.insert(index, restored.unwrap_or_else(|| primary.clone()));
            }
            (Some((Side::Twin, is_named)), _) if is_named || !primary_alone => {
                let merged = accepted
                    .filter(|_| changed == Some([false, true]))
                    .and_then(|record| merge::into_primary(record, primary, twin));
                let whole = (is_named || accepted.is_none()).then(|| twin.clone());
                if merged.or(whole).is_some_and(|text| !self.copy_to_primary(index, &text)) {
                    return IRREVERSIBLE.to_owned();
                }
            }
            (_, Some(text)) if self.pair.entry.write => {
                self.plan(Side::Twin).texts.insert(index, text);
                return self.run_sync("copy it");
            }
            _ if primary_alone && !self.pair.entry.write => {
                return format!("generate the twin anew, or run {}", section.accept_command());
            }
            _ if primary_alone => {
                return format!(
                    "it conflicts with the twin's own lines: merge it by hand and run {}",
                    section.accept_command()
                );
            }
            _ => {}
        }
        self.choices(section)
    }

    /// `renamed` is the twin's text for a section that the primary retitled.
    pub(super) fn judge_one_sided(
        &mut self,
        index: usize,
        twin: Option<&Copy>,
        record: Option<&CopyRecord>,
        anchor: &Location,
        renamed: Option<&String>,
    ) {
        let section = &self.pair.sections[index];
        self.records.extend(record.cloned());
        // The twin may follow unasked only where it has no text of its own to lose, and did not drop the section itself.
        let is_primarys_doing = match (twin, record) {
            (None, None) => true,
            (Some(twin), Some(record)) => twin.hash == record.twin && record.twin == record.primary,
            _ => false,
        } || renamed.is_some();
        let asked = self.request.side_to_copy(section);
        let address = shell_word(&section.address);
        let verb = if renamed.is_some() {
            "retitle it"
        } else if twin.is_some() {
            "remove it"
        } else {
            "copy it"
        };
        let mut way_out = match (self.pair.entry.write, is_primarys_doing, twin) {
            (false, true, _) => "generate the twin anew".to_owned(),
            (true, true, _) => self.run_sync(verb),
            (_, false, Some(_)) => {
                format!("copy it to the primary with `rubric-sync --from twin {address}`, remove it")
            }
            (_, false, None) => format!(
                "it was deleted here: restore it with `rubric-sync --from primary {address}`, delete it there too"
            ),
        };
        if asked.is_some_and(|(side, is_named)| side == Side::Twin && (is_named || !is_primarys_doing)) {
            if !self.copy_to_primary(index, &self.text(section, Side::Twin)) {
                way_out = IRREVERSIBLE.to_owned();
            }
        } else if is_primarys_doing || asked.is_some() {
            let text = renamed.cloned().unwrap_or_else(|| self.text(section, Side::Primary));
            self.plan(Side::Twin).texts.insert(index, text);
        }
        self.judgement.findings.push(one_sided(self.pair, section, anchor, &way_out));
    }

    /// Gives `false` if `replace` leaves more than one way to spell the text.
    fn copy_to_primary(&mut self, index: usize, text: &str) -> bool {
        let section: &Section = &self.pair.sections[index];
        let present = section.passage(Side::Primary).map(|passage| passage.source()).filter(|_| !text.is_empty());
        let Some(text) = self.spelling.reverse(text, &present.unwrap_or_default()) else { return false };
        let text = normal::shifted_text(&text, -self.shift);
        self.plan(Side::Primary).texts.insert(index, text);
        true
    }

    pub(super) fn record(&mut self, index: usize, record: CopyRecord) {
        self.judgement.stale.push(self.pair.sections[index].address.clone());
        self.judgement.states.insert(index, State::Unrecorded);
        self.records.push(record);
    }

    fn run_sync(&self, purpose: &str) -> String {
        let first = if matches!(self.history, History::Unstarted) { "`rubric-sync init`, then " } else { "" };
        format!("run {first}`rubric-sync` to {purpose}")
    }
}

/// What is left of two texts, quoted, without the words that they open and close with alike.
fn first_difference(first: &str, second: &str) -> (String, String) {
    let [first, second] = [first, second].map(|text| text.split_inclusive([' ', '\n']).collect::<Vec<_>>());
    let alike = |(a, b): &(&&str, &&str)| a == b || !a.trim().is_empty() && a.trim() == b.trim();
    let opening = first.iter().zip(&second).take_while(alike).count();
    let closing = first[opening..].iter().rev().zip(second[opening..].iter().rev()).take_while(alike).count();
    let quote = |words: &[&str]| match words[opening..words.len() - closing].concat() {
        rest if rest.is_empty() => "nothing".to_owned(),
        rest if rest.trim().is_empty() => "deeper indentation".to_owned(),
        rest => format!("\"{}\"", clip(&rest.split_whitespace().collect::<Vec<_>>().join(" "), 60)),
    };
    match (quote(&first), quote(&second)) {
        (first, second) if first == second => ("one layout".to_owned(), "another".to_owned()),
        quoted => quoted,
    }
}
