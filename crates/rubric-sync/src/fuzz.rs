//! Entry points for fuzzing. Each runs one reader on any text, and must not panic.

use crate::reader::answer::Answer;

/// The reader of a model's answer. Its reason goes into the lock, and must be one line.
pub fn answer(printed: &str) {
    if let Ok(answer) = <Answer>::parse(printed) {
        assert!(!answer.why.is_empty() && !answer.why.contains('\n'));
    }
}
