//! A `$1` that is meant for a shell, for awk or as a price, where Claude Code puts an argument.

use rubric_core::Span;
use rubric_core::markup::line_around;

use crate::rule::{Context, Findings, LintedFile};
use crate::syntax::text::has_word;

pub(super) fn argument_replaced(source: &LintedFile, context: &Context, out: &mut Findings) {
    let (text, frontmatter) = (source.text(), context.tree.frontmatter(source.path()));
    let slots = slots_in(text, frontmatter.as_ref().map_or(0, |read| read.block.end));
    let has_hint = frontmatter.is_some_and(|read| read.text("argument-hint").or(read.text("arguments")).is_some());
    if slots.is_empty() || !has_hint && !text.contains("$ARGUMENTS") {
        return;
    }
    // Nobody takes a fifth argument and no fourth.
    let is_alone = |number: usize| number > 1 && slots.iter().all(|(_, other)| other + 1 != number);
    let mut mistaken = slots.iter().filter(|(span, number)| is_for_a_program(text, span) || is_alone(*number));
    if let Some((span, _)) = mistaken.next() {
        let slot = &text[span.clone()];
        out.add(
            source.locate(span.clone()),
            format!("Claude Code puts an argument in the place of `{slot}`, also in code"),
        )
        .help(format!("write `\\{slot}` wherever no argument is meant"));
    }
}

/// Each `$0` to `$9` that Claude Code replaces, with its number. It leaves `\$1`, `$1st` and `$1.50`.
fn slots_in(text: &str, from: usize) -> Vec<(Span, usize)> {
    let bytes = text.as_bytes();
    let slots = memchr::memchr_iter(b'$', bytes).filter(|&at| at >= from && !text[..at].ends_with('\\'));
    let slots = slots.filter_map(|at| match &bytes[at + 1..] {
        [_, next, ..] if next.is_ascii_alphanumeric() || *next == b'_' => None,
        [_, b'.' | b',', next, ..] if next.is_ascii_digit() => None,
        [digit @ b'0'..=b'9', ..] => Some((at..at + 2, usize::from(digit - b'0'))),
        _ => None,
    });
    slots.collect()
}

/// Whether it stands in awk's quotes, or takes the argument of a shell function.
fn is_for_a_program(text: &str, slot: &Span) -> bool {
    let before = &text
        [line_around(text, slot.start).start.max(text.floor_char_boundary(slot.start.saturating_sub(200)))..slot.start];
    let in_awk = before.rsplit_once("awk ").is_some_and(|(_, program)| program.matches('\'').count() % 2 == 1);
    in_awk || before.contains("() {") || has_word(before, "local") && before.trim_end_matches('"').ends_with('=')
}
