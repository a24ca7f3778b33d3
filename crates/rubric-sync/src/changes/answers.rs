//! Which changes moved the sides apart, and how each was answered. The one judge says so: it checks the head against
//! records of the base, so a lock that was made anew hides nothing.

use std::collections::HashSet;

use rubric_core::{Answer, Outcome, Pair, Section, Side};

use super::change::{Change, Standing};
use crate::reader::question::Question;

/// The outcomes are the head's, by three locks: one that was started on the base's texts, the base's own, and the
/// head's own, which has the answers. The first two differ where drift was committed, and taking that back is free.
pub(super) fn add(changes: &mut [Change], since_texts: &Outcome, since_lock: &Outcome, now: &Outcome) {
    let [since_texts, since_lock, now] = [since_texts, since_lock, now].map(Outcome::by_address);
    let newcomers = changes.iter().filter(|change| change.standing == Standing::NewlyGuarded);
    let newcomers: HashSet<_> = newcomers.map(|change| change.subject.clone()).collect();
    for change in changes {
        for address in change.addresses() {
            // An answer for deleted text leaves no record, and no section.
            let (Some(&(pair, section)), Some((_, answered))) = (since_texts.get(&*address), now.get(&*address)) else {
                continue;
            };
            let is_new_pair = Side::BOTH.iter().any(|&side| newcomers.contains(pair.passage(side).path()));
            let is_as_locked = since_lock.get(&*address).is_some_and(|(_, it)| !it.verdict().is_open());
            if !section.verdict().is_open() || is_as_locked || is_new_pair {
                continue;
            }
            match answered.answer().filter(|_| !answered.verdict().is_open()) {
                Some(Answer::Same(_)) => {
                    change.remark("answered with `--same`".to_owned());
                    change.same_checks.push(question(pair, section));
                }
                Some(Answer::Reason(reason)) => change.remark(format!("the sides differ on purpose: {reason}")),
                Some(Answer::Adopted) | None => {
                    change.is_unanswered = true;
                    change.standing = change.standing.min(Standing::Unanswered);
                }
            }
        }
    }
}

/// Do the sides still ask for the same?
fn question(pair: &Pair, section: &Section) -> String {
    let mut question = Question::about(pair, section);
    for side in Side::BOTH {
        if let Some(change) = section.change(side) {
            question = question.with_change(side, &change.old, &change.new);
        }
    }
    question.text()
}
