//! The finding for a section that has drifted.

use super::case::Case;
use crate::bar::{Disagreement, NotSame, Verdict};
use crate::finding::{Drift, Finding, Location, TextChange};
use crate::offsets::Span;
use crate::rules;
use crate::sides::{Side, Sides};
use crate::wording::{listed, shell_word};
use crate::words::{Diff, Hunk};

/// How many changes of one side are pointed to in the file.
const MAX_POINTERS: usize = 3;

impl Case<'_> {
    /// The finding is at the side that must answer, and points to the changed words.
    pub(super) fn finding(&self) -> Finding {
        let here = match self.comparison.verdict {
            Verdict::Alone(side) => side.other(),
            _ => Side::Twin,
        };
        let closest = self.closest_sentence(here);
        let mut message = self.message(here);
        if let Some((diff, sentence)) = closest {
            message.push_str(&format!("; the closest sentence here is {}", diff.new.quote_sentence(sentence)));
        }
        let refusal = self.why_not_same().map(|why| self.refusal(&why));
        let mut finding = Finding::new(rules::TWIN_BAR, self.halves[here].passage.location(), message)
            .with_place(&self.section().address)
            .with_help(self.help(here, refusal.is_none()));
        let pointers = Sides::from_fn(|side| self.changed_spots(side));
        if pointers[here.other()].is_empty() {
            finding = finding.with_related(self.halves[here.other()].passage.location(), "the other side");
        }
        for spot in pointers[here.other()].iter().chain(&pointers[here]) {
            finding = finding.with_related(spot.clone(), "changed here");
        }
        if let Some((diff, sentence)) = closest {
            finding =
                finding.with_related(self.locate(here, &diff.new.sentences[sentence].span), "the closest sentence");
        }
        finding.with_drift(Drift { changes: Sides::from_fn(|side| self.text_change(side)), needs_reason: refusal })
    }

    /// What is accepted with the section, in one line.
    pub(super) fn summary(&self) -> String {
        if self.record.is_none() {
            return self.message(Side::Twin);
        }
        let changed = Side::BOTH.into_iter().filter(|&side| self.is_named(side));
        let parts: Vec<_> = changed.map(|side| format!("in {}: {}", self.path(side), self.change_of(side))).collect();
        parts.join("; ")
    }

    fn message(&self, here: Side) -> String {
        let (title, there) = (self.halves.primary.short_title(), here.other());
        if self.record.is_none() {
            return format!("in \"{title}\", {}", only_stated_by(&self.stated_alone()));
        }
        let (path, change) = (self.path(there), self.change_of(there));
        if self.section().is_inlined() {
            return format!("\"{title}\", which this line stands for, changed in {path}: {change}");
        }
        if !self.is_named(here) {
            return format!("\"{title}\" changed in {path} but not here: {change}");
        }
        let how = match &self.comparison.verdict {
            Verdict::Disagree(disagreement) => describe(disagreement),
            _ => describe(&Disagreement::Words),
        };
        format!("\"{title}\" changed on both sides, {how}. In {path}: {change}. Here: {}", self.change_of(here))
    }

    /// Whether the message speaks of a change on this side.
    fn is_named(&self, side: Side) -> bool {
        match self.comparison.verdict {
            Verdict::Alone(changed) if changed != side => self.comparison.is_by_words && self.open(side).is_some(),
            _ => true,
        }
    }

    /// A side's diff with its unanswered hunks, if it has any.
    fn open(&self, side: Side) -> Option<(&Diff<'_>, &[Hunk])> {
        let hunks = &self.comparison.open[side];
        if hunks.is_empty() { None } else { Some((&self.comparison.diffs.as_ref()?[side], hunks)) }
    }

    /// The facts that moved on one side, and then its changed words.
    fn change_of(&self, side: Side) -> String {
        let Some((diff, hunks)) = self.open(side) else { return self.comparison.facts[side].to_string() };
        let facts = match self.comparison.is_by_words {
            true => diff.moves().describe(),
            false => Some(self.comparison.facts[side].to_string()),
        };
        match facts {
            Some(facts) => format!("{facts}, in {}", diff.quote(hunks)),
            None => diff.quote(hunks),
        }
    }

    /// The sentence of `side` that is most like the first one that changed on the other.
    fn closest_sentence(&self, side: Side) -> Option<(&Diff<'_>, usize)> {
        let (changed, hunks) = self.open(side.other())?;
        let hunk = changed.shown(hunks).into_iter().next()?;
        let old = changed.old.words_in(changed.old_sentences(&hunk)).unwrap_or_default();
        let new = changed.new.words_in(changed.new_sentences(&hunk)).unwrap_or_default();
        let own = &self.comparison.diffs.as_ref()?[side];
        let sentence = *own.new.most_like(&[changed.old.keys(old), changed.new.keys(new)].concat()).first()?;
        let mut own_hunks = self.comparison.open[side].iter();
        let is_quoted = self.is_named(side) && own_hunks.any(|hunk| own.new_sentences(hunk).contains(&sentence));
        if is_quoted { None } else { Some((own, sentence)) }
    }

    /// Where the first changes of one side are in its file.
    fn changed_spots(&self, side: Side) -> Vec<Location> {
        let Some((diff, hunks)) = self.open(side) else { return Vec::new() };
        let mut spots = Vec::new();
        for hunk in diff.shown(hunks).iter().take(MAX_POINTERS) {
            if !hunk.new.is_empty() {
                spots.push(self.locate(side, &diff.new_span(hunk)));
            } else if let Some(neighbour) = diff.new.list[..hunk.new.start].last().or(diff.new.list.first()) {
                spots.push(self.locate(side, &neighbour.span));
            }
        }
        spots
    }

    fn locate(&self, side: Side, span: &Span) -> Location {
        self.now[side].excerpt.locate(&self.halves[side].passage, span)
    }

    fn text_change(&self, side: Side) -> Option<TextChange> {
        let diff = &self.comparison.diffs.as_ref()?[side];
        if diff.is_empty() {
            return None;
        }
        let (old, new) = diff.changed_sentences(&diff.hunks);
        Some(TextChange { old, new, quoted: diff.quote(&diff.hunks), recorded: diff.old.text.to_owned() })
    }

    fn help(&self, here: Side, may_be_same: bool) -> String {
        let place = self.halves[here].passage.address();
        let accept = format!("rubric-sync accept {}", shell_word(&self.section().address));
        let fix = if self.record.is_none() {
            format!("make `{place}` agree and run `rubric-sync`")
        } else if self.section().is_inlined() {
            "both reviewers read this text, so undo the change unless it is meant".to_owned()
        } else if here == Side::Twin && self.halves.twin.is_shared {
            let title = self.halves.primary.short_title();
            format!(
                "its item names other sections too, so make the same change in a new item of `{place}` that begins with {title} and run `rubric-sync`, or undo it"
            )
        } else if self.is_named(here) {
            "make the two changes agree and run `rubric-sync`".to_owned()
        } else {
            format!("make the same change in `{place}` and run `rubric-sync`, or undo it")
        };
        if self.section().is_inlined() {
            format!("{fix}; if it is, run `{accept} --reason '...'`")
        } else if may_be_same {
            format!(
                "{fix}; if both sides ask for the same, run `{accept} --same`; if they should differ, use `--reason '...'`"
            )
        } else {
            format!("{fix}; if the sides should differ, run `{accept} --reason '...'`")
        }
    }

    /// Why `--same` is no answer.
    fn refusal(&self, why: &NotSame) -> String {
        let moved = why.moved.describe("").unwrap_or_default();
        let other = if why.other_changed { "does not state the same" } else { "did not change" };
        let (path, other_path) = (self.path(why.side), self.path(why.side.other()));
        format!("a severity or threshold moved in {path} ({moved}), and {other_path} {other}")
    }

    /// The file in which a side changed, which may be one that it follows.
    fn path(&self, side: Side) -> String {
        let changed = self.changed_spots(side).into_iter().next();
        changed.unwrap_or_else(|| self.halves[side].passage.location()).path
    }
}

fn describe(disagreement: &Disagreement) -> String {
    match disagreement {
        Disagreement::Lost(facts) => format!("and only one side lost {}", listed(facts)),
        Disagreement::Gained(facts) => format!("and only one side gained {}", listed(facts)),
        Disagreement::Order => "and only one side changed the order of its severities".to_owned(),
        Disagreement::Numbers(Sides { primary, twin }) => {
            format!("and the primary now states {} and the twin {}", listed(primary), listed(twin))
        }
        Disagreement::Force => "and only one side lost a word such as \"must\" or \"every\"".to_owned(),
        Disagreement::Negation => "and only one side gained or lost a word such as \"not\"".to_owned(),
        Disagreement::Size => "and only one side got longer or shorter".to_owned(),
        Disagreement::Words => "in different words".to_owned(),
    }
}

fn only_stated_by(alone: &Sides<Vec<String>>) -> String {
    let mut parts = Vec::new();
    for (side, facts) in [("twin", &alone.twin), ("primary", &alone.primary)] {
        if !facts.is_empty() {
            parts.push(format!("only the {side} states {}", listed(facts)));
        }
    }
    parts.join(", and ")
}
