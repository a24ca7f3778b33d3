//! Fills a composer's template with the sections that it lists.

use super::additions::additions;
use super::inlining_lines;
use crate::finding::{Finding, Level};
use crate::offsets::{self, Edit, Span};
use crate::place::Passage;
use crate::rules;
use crate::twins::Pair;
use crate::twins::lists::{List, lists_of};
use crate::wording::clip;

/// The twin's prompt, with each list replaced by the text of what it names, and the line of `inlines` by the whole
/// primary. That prompt is the fence which holds them. There is none if a finding is an error, as when the primary
/// lacks a listed section.
pub fn compose(pair: &Pair) -> (Option<String>, Vec<Finding>) {
    let lists = lists_of(pair).into_iter().collect::<Result<Vec<_>, _>>();
    let (lists, inlining) = match (lists, inlining_lines(&pair.entry, &pair.primary, &pair.twin)) {
        (Ok(lists), Ok(inlining)) => (lists, inlining.map(|lines| lines.spans).unwrap_or_default()),
        (Err(finding), _) | (_, Err(finding)) => return (None, vec![finding]),
    };
    let Some(template) = template_of(pair, &lists, &inlining) else {
        let message = format!("the twins `{}` have no list inside a fenced template", pair.name());
        let help = "put a line such as `{{INLINED RUBRIC Steps 1, 2}}` in a fence, and name it in `lists` or `inlines`";
        return (None, vec![Finding::new(rules::PLACE_NOT_FOUND, pair.twin.location(), message).with_help(help)]);
    };
    let mut fillings: Vec<_> = inlining.into_iter().map(|line| (line, pair.primary.inlined_source())).collect();
    let mut findings = Vec::new();
    for list in lists.iter().filter(|list| template.contains(&list.passage.hull().start)) {
        let texts: Vec<_> = named_in(pair, list, &mut findings).iter().map(Passage::inlined_source).collect();
        fillings.push((list.passage.hull(), texts.join("\n\n")));
    }
    if findings.iter().any(|finding| finding.level == Level::Error) {
        return (None, findings);
    }
    fillings.retain(|(line, _)| template.contains(&line.start));
    fillings.sort_by_key(|(line, _)| line.start);
    fillings.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    let start = template.start;
    let edits = fillings
        .into_iter()
        .map(|(line, text)| Edit::new(line.start - start..line.end.min(template.end) - start, text));
    (offsets::apply(&pair.twin.body()[template.clone()], edits), findings)
}

/// The content of the fence around a list or the line of `inlines`. Outside a fence, that line makes the twin's
/// whole place the prompt.
fn template_of(pair: &Pair, lists: &[List<'_>], inlining: &[Span]) -> Option<Span> {
    let mut starts = inlining.iter().map(|line| line.start).chain(lists.iter().map(|list| list.passage.hull().start));
    if let Some(fence) = starts.find_map(|start| pair.twin.document.markdown().fence_around(start)) {
        return Some(fence.content.clone());
    }
    let line = inlining.first()?;
    [pair.twin.hull(), pair.twin.whole_file().hull()].into_iter().find(|place| place.contains(&line.start))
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
