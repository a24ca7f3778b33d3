//! Has a reader say of each change whether it lowers the bar.

use super::change::{Change, Standing};
use crate::reader::Reader;
use crate::reader::answer::{Answer, Direction};
use crate::reader::before_after::{self, Text};

/// So many other changes are shown beside the one that is asked about.
const MAX_OTHERS: usize = 12;

/// What a question asks.
enum About {
    /// Is the bar lower than it was?
    Direction,
    /// Was `--same` true?
    Same,
}

/// Clears the changes that keep or raise the bar. One that gets no answer stays as it is.
pub(super) fn ask(reader: &Reader, changes: &mut [Change]) {
    let (mut asked, mut questions) = (Vec::new(), Vec::new());
    let may_be_cleared = |change: &Change| change.standing == Standing::Changed && !change.needs_person;
    for (index, change) in changes.iter().enumerate().filter(|(_, change)| may_be_cleared(change)) {
        asked.push((index, About::Direction));
        questions.push(question(changes, index));
        // The agent that made an edit also answered for it.
        asked.extend(change.same_checks.iter().map(|_| (index, About::Same)));
        questions.extend(change.same_checks.iter().cloned());
    }
    for &(index, _) in &asked {
        changes[index].standing = Standing::Cleared;
    }
    for ((index, about), answer) in asked.into_iter().zip(reader.ask_texts::<Direction>(&questions)) {
        let (standing, said) = match answer {
            Ok(Answer { verdict, why, .. }) => match (about, verdict) {
                (About::Direction, Direction::Same) => (Standing::Cleared, format!("finds it the same: {why}")),
                (About::Direction, Direction::Stricter) => (Standing::Cleared, format!("finds it stricter: {why}")),
                (About::Direction, Direction::Drift) => (Standing::Lowered, format!("finds it lower: {why}")),
                (About::Same, Direction::Drift) => (Standing::Lowered, format!("finds that the sides differ: {why}")),
                (About::Same, _) => continue,
            },
            Err(cause) => (Standing::Changed, cause.to_string()),
        };
        let change = &mut changes[index];
        change.standing = change.standing.min(standing);
        change.remark(format!("{} {said}", reader.name()));
    }
}

fn question(changes: &[Change], index: usize) -> String {
    let change = &changes[index];
    let mut texts: Vec<Text<'_>> = Vec::new();
    for edit in &change.edits {
        if texts.iter().all(|text| (text.before, text.after) != (&edit.before, &edit.after)) {
            texts.push(Text { path: &edit.path, before: &edit.before, after: &edit.after, changed: &edit.sentences });
        }
    }
    // Text that left this section may have gone to another.
    let others = changes.iter().enumerate().filter(|(other, _)| *other != index).filter_map(|(_, other)| {
        let edit = other.edits.iter().find(|edit| texts.iter().any(|text| text.path == edit.path))?;
        Some(format!("{}: {}", other.subject, edit.quote))
    });
    before_after::question(&change.subject, &texts, &others.take(MAX_OTHERS).collect::<Vec<_>>())
}
