//! Reads the id of a section, such as `9`, `0.65`, `6d.4` or `9a-ter`.

/// Where an id stands, which decides what a `.` or a `-` after it means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum IdContext {
    /// In a title. `3-1` is one id, and in `2.Read` the name starts after the dot.
    Title,
    /// In a citation. `3-5` is a range, and `3.b` is one id.
    Citation,
}

/// The id that a text opens with, which may be empty. It runs over letters and digits, and some marks between them.
pub(crate) fn leading_id(text: &str, context: IdContext) -> &str {
    let bytes = text.as_bytes();
    let mut end = 0;
    while let Some(&byte) = bytes.get(end) {
        let is_joined = end > 0 && bytes.get(end + 1).is_some_and(|&next| joins(byte, next, context));
        if !byte.is_ascii_alphanumeric() && !is_joined {
            break;
        }
        end += 1;
    }
    &text[..end]
}

fn joins(mark: u8, next: u8, context: IdContext) -> bool {
    match (mark, context) {
        (b'.', IdContext::Title) => next.is_ascii_digit(),
        (b'.', IdContext::Citation) => next.is_ascii_alphanumeric(),
        // A capital after a dash opens the name: "Step 2—Read".
        (b'-', IdContext::Title) => next.is_ascii_lowercase() || next.is_ascii_digit(),
        (b'-', IdContext::Citation) => next.is_ascii_lowercase(),
        _ => false,
    }
}

/// `9a` and `9.1` are parts of `9`. `0.65` is no part of `0.6`.
pub(super) fn is_part_of(part: &str, whole: &str) -> bool {
    part.strip_prefix(whole).is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}

/// The digits that an id opens with.
pub(super) fn number_of(id: &str) -> &str {
    id.split(|c: char| !c.is_ascii_digit()).next().unwrap_or(id)
}

#[cfg(test)]
mod tests {
    use super::{IdContext, leading_id};

    #[test]
    fn an_id_ends_where_its_context_says() {
        for (text, in_title, in_citation) in
            [("0.65: A", "0.65", "0.65"), ("9a-ter.", "9a-ter", "9a-ter"), ("3-5", "3-5", "3"), ("3.b", "3", "3.b")]
        {
            assert_eq!(leading_id(text, IdContext::Title), in_title);
            assert_eq!(leading_id(text, IdContext::Citation), in_citation);
        }
    }
}
