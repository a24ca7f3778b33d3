//! Fills a composer's template with the sections that it lists.

use crate::offsets::{self, Edit};
use crate::twins::lists::lists_of;
use crate::{Finding, Pair, rules};

/// The content of the fence that holds the twin's list, with each list there replaced by the source text of the
/// sections that it names. A listed section that the primary lacks is a finding.
pub fn compose(pair: &Pair) -> Result<String, Vec<Finding>> {
    let markdown = pair.twin.document.markdown();
    let lists = lists_of(pair).into_iter().collect::<Result<Vec<_>, _>>().map_err(|finding| vec![finding])?;
    let Some(template) = lists.iter().find_map(|list| markdown.fence_around(list.passage.hull().start)) else {
        let message = format!("the twins `{}` have no list inside a fenced template", pair.name());
        let finding = Finding::new(rules::PLACE_NOT_FOUND, pair.twin.location(), message);
        return Err(vec![
            finding.with_help("put a line such as `{{INLINED RUBRIC Steps 1, 2}}` in a fence, and name it in `lists`"),
        ]);
    };
    let (start, body) = (template.content.start, pair.twin.body());
    let (mut edits, mut findings) = (Vec::new(), Vec::new());
    for list in lists.iter().filter(|list| template.content.contains(&list.passage.hull().start)) {
        let refuse = |message: String| {
            let finding =
                Finding::new(rules::TWIN_LIST, list.passage.location(), message).with_place(list.passage.address());
            finding.with_help("restore the section, or run `rubric-sync` to correct the list")
        };
        let word = pair.pattern.as_ref().map_or("", |pattern| &pattern.word);
        let unknown = |(id, _): &(String, _)| {
            refuse(format!("the list names {word} {id}, which {} does not have", pair.primary.path()))
        };
        findings.extend(list.unknown.iter().map(unknown));
        findings.extend(
            (list.named.is_empty() && list.unknown.is_empty()).then(|| refuse("the list names no section".to_owned())),
        );
        // Sections that share an id are all meant by it.
        let halves = || pair.sections.iter().filter_map(|section| section.primary.as_ref());
        let meant = list.named.iter().flat_map(|(named, _)| {
            halves().filter(|half| half.start() == named.start() || half.id.is_some() && half.id == named.id)
        });
        let sections: Vec<_> = meant.map(|half| half.passage.source()).collect();
        let line = list.passage.hull();
        edits.push(Edit::new(line.start - start..line.end.min(template.content.end) - start, sections.join("\n\n")));
    }
    edits.sort_by_key(|edit| edit.span.start);
    edits.dedup_by(|next, kept| next.span.start < kept.span.end);
    let prompt = offsets::apply(&body[template.content.clone()], edits).filter(|_| findings.is_empty());
    prompt.ok_or(findings)
}
