//! The `inlines` key: one line of the twin stands for the whole primary.

use crate::config::Twins;
use crate::finding::Finding;
use crate::place::Passage;
use crate::twins::lists::with_wrapped_lines;
use crate::twins::pattern::Pattern;
use crate::twins::sections::Half;

/// The lines at the entry's `inlines`, if it has that key.
pub(crate) fn inlining_lines(entry: &Twins, primary: &Passage, twin: &Passage) -> Result<Option<Passage>, Finding> {
    let Some(steps) = &entry.inlines else { return Ok(None) };
    match twin.whole_file().follow(steps) {
        Ok(lines) => Ok(Some(with_wrapped_lines(lines))),
        Err(finding) => {
            Err(finding.with_related(primary.location(), "the text that it stands for").with_help(format!(
                "without it the twin does not get the rubric: restore it, or correct `inlines` of the twins `{}`",
                entry.name()
            )))
        }
    }
}

/// Gives each section that has no item a counterpart at the line. That has no text: the line is part of the template.
pub(crate) fn inline_the_rest(
    primary: &[Half],
    line: &Passage,
    pattern: Option<&Pattern>,
    twin: &mut Vec<Half>,
    partners: &mut [Option<usize>],
) {
    let start = line.hull().start;
    let spot = Passage { spans: std::iter::once(start..start).collect(), part: None, ..line.clone() };
    for (half, partner) in primary.iter().zip(partners).filter(|(_, partner)| partner.is_none()) {
        *partner = Some(twin.len());
        twin.push(Half { is_inlined: true, ..Half::new(&half.title, pattern, spot.clone()) });
    }
}
