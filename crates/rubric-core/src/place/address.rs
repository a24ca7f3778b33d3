//! Says where an offset is, as an address that leads back to it.

use super::parts::label_of;
use super::{Passage, quote_step};
use crate::document::{Part, PartKind};
use crate::offsets::line_around;
use crate::tree::Tree;

const MAX_STEP_WORDS: usize = 8;

impl Passage {
    /// The section whose heading is at an offset of a file's [`text`](crate::File::text).
    #[doc(hidden)]
    pub fn of_heading(path: &str, offset: usize, tree: &Tree) -> Option<Self> {
        let file = Self::whole(tree.document(path).ok()?);
        let heading = file.markdown.headings_in(&file.markdown.span).find(|heading| {
            let line = line_around(file.body(), heading.span.start);
            file.narrowed(vec![line], &"").holds(path, offset)
        })?;
        let section = address_of(&file, heading.title.start);
        // A heading that no address leads to gives the part around it.
        if section.part.as_ref()?.is(heading) { Some(section) } else { None }
    }
}

/// The innermost heading, lead paragraph or numbered item around an offset of the body that has an address of its own.
pub(crate) fn address_of(file: &Passage, offset: usize) -> Passage {
    let around =
        file.markdown.parts_around(offset).filter(|part| part.kind != PartKind::Item || part.ordinal.is_some());
    // Each reachable part so far, outermost first.
    let mut reached = vec![file.clone()];
    for part in around {
        // A heading is looked for from the top, to keep the address short; the rest only under their heading.
        let first = if part.kind == PartKind::Heading { 0 } else { reached.len() - 1 };
        let from_parents = reached[first..first + 1].iter().chain(reached[first + 1..].iter().rev());
        let found = from_parents.filter_map(|parent| step_to(parent, part)).next();
        reached.extend(found);
    }
    reached.pop().unwrap_or_else(|| file.clone())
}

fn step_to(parent: &Passage, part: &Part) -> Option<Passage> {
    let title = label_of(&parent.markdown, part, &part.title);
    let title = title.trim_end_matches(['.', ':']);
    let numbered = title.split_once(": ").map(|(id, _)| id).filter(|id| id.contains(|c: char| c.is_ascii_digit()));
    let opening: Vec<_> = title.split(" (").next().unwrap_or(title).split(' ').take(MAX_STEP_WORDS).collect();
    let short = part.ordinal.map(|ordinal| format!("item {ordinal}")).or(numbered.map(str::to_owned));
    let mut steps = short.into_iter().chain([opening.join(" "), title.to_owned()]);
    let step = steps.find(|step| parent.step_leads_to(step, part))?;
    Some(parent.of_part(part, &quote_step(&step)))
}
