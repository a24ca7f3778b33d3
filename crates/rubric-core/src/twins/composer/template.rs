//! Fills a composer's template with the sections that it lists.

use super::additions::additions;
use crate::finding::{Finding, Level};
use crate::offsets::{self, Edit};
use crate::place::Passage;
use crate::rules;
use crate::twins::Pair;
use crate::twins::lists::{List, lists_of};
use crate::wording::clip;

/// The content of the fence that holds the twin's list, with each list there replaced by the source text of what it
/// names. There is none if a finding is an error, as when the primary lacks a listed section.
pub fn compose(pair: &Pair) -> (Option<String>, Vec<Finding>) {
    let markdown = pair.twin.document.markdown();
    let lists = match lists_of(pair).into_iter().collect::<Result<Vec<_>, _>>() {
        Ok(lists) => lists,
        Err(finding) => return (None, vec![finding]),
    };
    let Some(template) = lists.iter().find_map(|list| markdown.fence_around(list.passage.hull().start)) else {
        let message = format!("the twins `{}` have no list inside a fenced template", pair.name());
        let help = "put a line such as `{{INLINED RUBRIC Steps 1, 2}}` in a fence, and name it in `lists`";
        return (None, vec![Finding::new(rules::PLACE_NOT_FOUND, pair.twin.location(), message).with_help(help)]);
    };
    let (start, body) = (template.content.start, pair.twin.body());
    let (mut edits, mut findings) = (Vec::new(), Vec::new());
    for list in lists.iter().filter(|list| template.content.contains(&list.passage.hull().start)) {
        let line = list.passage.hull();
        let texts: Vec<_> = named_in(pair, list, &mut findings).iter().map(Passage::source).collect();
        edits.push(Edit::new(line.start - start..line.end.min(template.content.end) - start, texts.join("\n\n")));
    }
    edits.sort_by_key(|edit| edit.span.start);
    edits.dedup_by(|next, kept| next.span.start < kept.span.end);
    let is_whole = findings.iter().all(|finding| finding.level == Level::Warning);
    (offsets::apply(&body[template.content.clone()], edits).filter(|_| is_whole), findings)
}

/// The sections that a list names, then the parts of the primary's file that it adds, as in `+ Rule 12`.
fn named_in(pair: &Pair, list: &List<'_>, findings: &mut Vec<Finding>) -> Vec<Passage> {
    let finding = |message: String, help: &str| {
        Finding::new(rules::TWIN_LIST, list.passage.location(), message)
            .with_place(list.passage.address())
            .with_help(help)
    };
    let (word, path) = (pair.pattern.as_ref().map_or("", |pattern| &pattern.word), pair.primary.path());
    let mut faults: Vec<_> =
        list.unknown.iter().map(|(id, _)| format!("the list names {word} {id}, which {path} does not have")).collect();
    faults.extend((list.named.is_empty() && faults.is_empty()).then(|| "the list names no section".to_owned()));
    findings.extend(
        faults.into_iter().map(|fault| finding(fault, "restore the section, or run `rubric-sync` to correct the list")),
    );
    // Sections that share an id are all meant by it.
    let halves = || pair.sections.iter().filter_map(|section| section.primary.as_ref());
    let meant = list.named.iter().flat_map(|(named, _)| {
        halves().filter(|half| half.start() == named.start() || half.id.is_some() && half.id == named.id)
    });
    let mut passages: Vec<_> = meant.map(|half| half.passage.clone()).collect();
    let last_id = list.ids().last().map(|id| id.end);
    let end = list.passage.live().span_of(&list.passage.hull()).end;
    let tail = last_id.and_then(|last| list.passage.live().text.get(last..end)).unwrap_or_default();
    let file = pair.primary.whole_file();
    for addition in additions(tail) {
        match addition.find_in(&file) {
            Some(part) => passages.push(part),
            None => {
                let name = clip(&addition.name(), 60);
                let message = format!("the list names \"{name}\", which {path} does not have, so it was left out");
                findings.push(finding(message, "write its text into the template").with_level(Level::Warning));
            }
        }
    }
    passages
}
