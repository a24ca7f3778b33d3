//! `review --with READER --all`: looks for contradictions that are older than the lock.

use rubric_core::{Error, Finding, Mode, Side, State, rules};

use super::Review;
use super::open::chosen;
use crate::project::{Project, twins_request};
use crate::reader::Reader;
use crate::reader::answer::{Answer, Verdict};
use crate::reader::question::Question;

/// A finding for each section that the reader found drift in, or gave no answer for.
pub(super) fn ask(review: &Review<'_>, project: &Project<'_>, reader: &Reader) -> Result<Vec<Finding>, Error> {
    let outcome = project.check(&twins_request());
    let is_chosen = chosen(review.places, &outcome, project.tree())?;
    let (mut asked, mut questions) = (Vec::new(), Vec::new());
    // A mirror that is in step is an exact copy.
    for pair in outcome.pairs.iter().filter(|pair| pair.mode() != Mode::Mirror) {
        for section in pair.sections().iter().filter(&is_chosen) {
            let (Some(primary), Some(twin)) = (section.passage(Side::Primary), section.passage(Side::Twin)) else {
                continue;
            };
            let is_copy = section.is_inlined() || primary.live_text() == twin.live_text();
            if matches!(section.state(), State::InStep | State::Unrecorded) && !is_copy {
                asked.push((section.address(), primary, twin));
                questions.push(Question::about(pair, section));
            }
        }
    }
    let (name, mut findings) = (reader.name(), Vec::new());
    for (&(address, primary, twin), result) in asked.iter().zip(reader.ask(&questions)) {
        let finding = |what: String| {
            let mut finding = Finding::new(rules::TWIN_BAR, twin.location(), format!("in `{address}`, {what}"));
            finding.place = Some(address.to_owned());
            finding.with_related(primary.location(), "the other side")
        };
        match result {
            Ok(Answer { verdict: Verdict::Same, .. }) => {}
            Ok(Answer { why, .. }) => {
                let finding = finding(format!("{name} finds that the sides differ: {why}"));
                findings.push(finding.with_help("if that is so, correct one side and run `rubric-sync review`"));
            }
            Err(cause) => findings.push(finding(format!("the sides were not compared: {name} {cause}"))),
        }
    }
    review.console.note(&format!("asked {name} about {} section(s)", asked.len()));
    Ok(findings)
}
