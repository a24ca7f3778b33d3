//! What to do about a finding: the one command or edit that settles it, and the other ways out.

use super::sections::History;
use crate::config::Mode;
use crate::finding::Finding;
use crate::lock::Kind;
use crate::pair::{Pair, Section};
use crate::sides::Side;
use crate::verdict::Verdict;
use crate::wording::shell_word;
use crate::write::{Obstacle, copy_command};

/// What settles a finding.
pub(super) enum Remedy {
    /// A plain run.
    Run,
    /// A choice, or an answer.
    Answer,
    /// Nothing has to: it is recorded as it stands.
    Recorded,
    Blocked(Obstacle),
}

pub(super) struct Advice<'a> {
    pub(super) pair: &'a Pair,
    pub(super) section: &'a Section,
    pub(super) verdict: Verdict,
    pub(super) may_be_same: bool,
}

/// The help, and the notes, which only the longer formats show.
type Ways = (String, Vec<String>);

impl Advice<'_> {
    pub(super) fn add_to(&self, mut finding: Finding, remedy: &Remedy, history: History<'_>) -> Finding {
        let keep = || vec![format!("to keep the difference, run {}", self.reason())];
        let (help, notes) = match remedy {
            Remedy::Run if matches!(history, History::Unstarted) => {
                ("run `rubric-sync init`, then `rubric-sync`".to_owned(), self.usual_notes())
            }
            Remedy::Run => (format!("run `rubric-sync` to {}", self.what_a_run_does()), keep()),
            Remedy::Answer => self.ways_to_answer(),
            Remedy::Recorded => {
                let help = "recorded as it stands; if it is drift, correct either side and run `rubric-sync`";
                (help.to_owned(), Vec::new())
            }
            Remedy::Blocked(obstacle) => (obstacle.clone(), keep()),
        };
        finding.notes = notes.into();
        finding.with_help(help)
    }

    fn what_a_run_does(&self) -> &'static str {
        match self.verdict {
            Verdict::Missing(Side::Primary) => "delete it",
            Verdict::Missing(_) if self.section.kind == Kind::File => "create it",
            Verdict::Missing(_) if self.pair.mode() == Mode::Composer => "add its item",
            _ => "copy it",
        }
    }

    fn ways_to_answer(&self) -> Ways {
        let (same, reason, mut notes) = (self.same(), self.reason(), self.usual_notes());
        let answer = if self.may_be_same {
            format!("or if both ask for the same, run {same}")
        } else {
            format!("or say why with {reason}")
        };
        let is_copied = self.pair.mode() == Mode::Mirror && self.pair.is_exact(self.section);
        let help = match (self.verdict, self.section.holder()) {
            (Verdict::Changed(_), Some(_)) => {
                let loose =
                    "if only severities, thresholds and words such as \"must\" matter in it, add its title to `loose`";
                notes.push(loose.to_owned());
                format!("tell the other side too, make it `loose`, or if no verdict changes, run {same}")
            }
            (_, Some(holder)) if is_copied && self.is_writable(holder.other()) => return self.copy_or_remove(holder),
            (_, Some(holder)) => format!("{}, or keep it on one side with {reason}", self.way_to_add(holder)),
            (Verdict::Changed(Side::Primary), None) if is_copied => {
                notes.push(format!("to drop the twin's own words, run {}", self.take(Side::Primary)));
                format!("it meets an accepted difference: make it here by hand, {answer}")
            }
            _ if is_copied => return self.take_a_side(),
            (Verdict::Changed(_), None) => format!("make the same change here, {answer}"),
            _ => format!("make the sides agree, {answer}"),
        };
        (help, notes)
    }

    fn copy_or_remove(&self, holder: Side) -> Ways {
        let remove = format!("to remove it, run {}", self.take(holder.other()));
        let keep = format!("to keep it on one side, run {}", self.reason());
        let help = format!("copy it with {}, or keep it on one side with `accept --reason`", self.take(holder));
        (help, vec![remove, keep])
    }

    fn take_a_side(&self) -> Ways {
        let changed = if self.verdict == Verdict::Changed(Side::Twin) { Side::Twin } else { Side::Primary };
        let source = if self.is_writable(changed.other()) { changed } else { changed.other() };
        let mut notes = Vec::new();
        if self.is_writable(source) {
            notes.push(format!("to take the {}'s text, run {}", source.other().name(), self.take(source.other())));
        }
        if self.may_be_same {
            notes.push(format!("if both ask for the same, run {}", self.same()));
        }
        notes.push(format!("if the sides should differ, run {}", self.reason()));
        (format!("take the {}'s text with {}, or keep both with `accept`", source.name(), self.take(source)), notes)
    }

    fn way_to_add(&self, holder: Side) -> String {
        let Self { pair, section, .. } = self;
        let is_left_out = section.half(Side::Primary).is_some_and(|half| half.is_left_out);
        match (section.kind, holder, pair.mode()) {
            (Kind::Skill, ..) => format!("name the skill in the {}, or copy its text there", holder.other().name()),
            (Kind::File, ..) => format!("write {}", pair.files.path(holder.other())),
            (_, Side::Twin, _) => "remove it, restore it in the primary".to_owned(),
            _ if is_left_out => "change the item that says to leave it out".to_owned(),
            (Kind::Section, _, Mode::Composer) => "add a list item that quotes its heading".to_owned(),
            (Kind::Section, _, Mode::Paraphrase) => "add it, name its counterpart under `pair`".to_owned(),
            _ => "add it".to_owned(),
        }
    }

    fn usual_notes(&self) -> Vec<String> {
        if self.may_be_same { vec![format!("if the sides should differ, run {}", self.reason())] } else { Vec::new() }
    }

    fn is_writable(&self, side: Side) -> bool {
        self.pair.why_read_only(side).is_none()
    }

    fn same(&self) -> String {
        format!("`rubric-sync accept {} --same`", shell_word(&self.section.address))
    }

    fn reason(&self) -> String {
        format!("`rubric-sync accept {} --reason '...'`", shell_word(&self.section.address))
    }

    fn take(&self, side: Side) -> String {
        copy_command(self.section, side)
    }
}
