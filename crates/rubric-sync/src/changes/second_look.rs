//! Has a reader say of each change whether it lowers the bar.

use super::change::{Change, Standing};
use crate::reader::Reader;
use crate::reader::answer::Direction;
use crate::reader::before_after::{self, Text};

/// So many other changes are shown beside the one that is asked about.
const MAX_OTHERS: usize = 12;

/// Clears the changes that keep or raise the bar. One that gets no answer stays as it is.
pub(super) fn ask(reader: &Reader, changes: &mut [Change]) {
    let asked: Vec<_> = (0..changes.len()).filter(|&index| changes[index].standing == Standing::Changed).collect();
    let questions: Vec<_> = asked.iter().map(|&index| question(changes, index)).collect();
    for (index, answer) in asked.into_iter().zip(reader.ask_texts::<Direction>(&questions)) {
        let (change, name) = (&mut changes[index], reader.name());
        let (standing, remark) = match answer {
            Ok(answer) => match answer.verdict {
                Direction::Same => (Standing::Cleared, format!("{name} finds it the same: {}", answer.why)),
                Direction::Stricter => (Standing::Cleared, format!("{name} finds it stricter: {}", answer.why)),
                Direction::Drift => (Standing::Lowered, format!("{name} finds it lower: {}", answer.why)),
            },
            Err(cause) => (Standing::Changed, format!("{name} {cause}")),
        };
        change.standing = standing;
        change.remark(remark);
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
