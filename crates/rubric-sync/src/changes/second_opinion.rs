//! Has a reader check each `--same` of the range, since the agent that made an edit also answered for it.

use std::collections::HashMap;

use rubric_core::{Difference, Error, Outcome};

use crate::reader::Reader;
use crate::reader::answer::Verdict;
use crate::reader::question::Question;
use crate::sides::SIDES;

/// Adds each answer to its difference, which then fails if the answer is "drift". `outcome` is of the later revision.
pub(super) fn ask(reader: &Reader, outcome: &Outcome, differences: &mut [Difference]) -> Result<(), Error> {
    let mut sections = HashMap::new();
    for pair in &outcome.pairs {
        sections.extend(pair.sections().iter().map(|section| (section.address(), (pair, section))));
    }
    let (mut asked, mut questions) = (Vec::new(), Vec::new());
    for difference in differences.iter_mut().filter(|difference| difference.is_answered_same()) {
        let Some((pair, section)) = sections.get(difference.subject.as_str()) else { continue };
        let mut question = Question::about(pair, section);
        for side in SIDES {
            if let Some(change) = difference.answered_change(side) {
                question = question.with_change(side, &change.old, &change.new);
            }
        }
        questions.push(question);
        asked.push(difference);
    }
    for (difference, answer) in asked.into_iter().zip(reader.ask(&questions)) {
        let answer = answer.map_err(|cause| {
            Error::Usage(format!("the `--same` of `{}` is not checked: {} {cause}", difference.subject, reader.name()))
        })?;
        let is_drift = matches!(answer.verdict, Verdict::Drift);
        let opinion = if is_drift { "finds drift" } else { "agrees" };
        difference.description += &format!("; {} {opinion}: {}", reader.name(), answer.why);
        difference.is_lowering |= is_drift;
    }
    Ok(())
}
