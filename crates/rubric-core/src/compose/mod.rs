//! All that one reviewer gets: its prompt with what a composer fills in, and the skills that its tool preloads.

mod additions;

use additions::additions;

use crate::config::{Inlines, Mode};
use crate::finding::{Finding, Level};
use crate::lock::Kind;
use crate::offsets::{self, Edit, Span};
use crate::pair::Pair;
use crate::place::Passage;
use crate::rules;
use crate::sides::Side;
use crate::structure::lists::{List, listable, lists_of};
use crate::wording::clip;

/// The prompt of one side, with followed text in place of its pointers. There is none if a finding is an error, as
/// when the primary lacks a listed section.
pub fn compose(pair: &Pair, side: Side) -> (Option<String>, Vec<Finding>) {
    let mut findings = Vec::new();
    let prompt = match (side, pair.mode()) {
        (Side::Twin, Mode::Composer) => filled_template(pair, &mut findings),
        _ => pair.passage(side).whole_file().inlined_source() + "\n",
    };
    // A twin that only names a skill reads the primary's copy.
    let skills = pair.sections.iter().filter(|section| section.kind == Kind::Skill && section.half(side).is_some());
    let skills = skills.filter_map(|section| section.passage(if section.is_inlined() { Side::Primary } else { side }));
    let whole = skills.fold(prompt, |all, skill| format!("{all}\n{}\n", skill.inlined_source()));
    (findings.iter().all(|finding| finding.level != Level::Error).then_some(whole), findings)
}

/// The fence that holds a list or the line of `inlines`, with each replaced by the text that it stands for. A twin
/// with no such fence is the prompt itself.
fn filled_template(pair: &Pair, findings: &mut Vec<Finding>) -> String {
    let (twin, primary) = (pair.passage(Side::Twin), pair.passage(Side::Primary));
    let lists: Vec<_> =
        lists_of(pair).into_iter().filter_map(|list| list.map_err(|lost| findings.push(lost)).ok()).collect();
    let is_pointer = matches!(pair.entry.inlines, Some(Inlines::Pointer));
    let lines = pair.inlining.iter().filter(|_| !is_pointer).flat_map(|lines| lines.spans.clone());
    let mut slots: Vec<(Span, Option<&List<'_>>)> = lines.map(|line| (line, None)).collect();
    slots.extend(lists.iter().map(|list| (list.passage.hull(), Some(list))));
    let fence = slots.iter().find_map(|(line, _)| twin.document.markdown().fence_around(line.start));
    let template = fence.map_or(twin.whole_file().hull(), |fence| fence.content.clone());
    slots.retain(|(line, list)| template.contains(&line.start) && (fence.is_some() || list.is_none()));
    if slots.is_empty() {
        let named = pair.rubric().filter_map(|(_, section)| Some(section.both()?.primary.passage.inlined_source()));
        let rubric = if is_pointer { vec![primary.inlined_source()] } else { named.collect() };
        return format!("{}\n\n{}\n", twin.whole_file().inlined_source(), rubric.join("\n\n"));
    }
    slots.sort_by_key(|(line, _)| line.start);
    slots.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    let fill = |(line, list): (Span, Option<&List<'_>>)| {
        let parts = list.map_or_else(|| vec![primary.clone()], |list| named_in(pair, list, findings));
        let text = Vec::from_iter(parts.iter().map(Passage::inlined_source)).join("\n\n");
        Edit::new(line.start - template.start..line.end.min(template.end) - template.start, text)
    };
    offsets::apply(&twin.body()[template.clone()], slots.into_iter().map(fill)).unwrap_or_default()
}

/// The sections that a list names, then the parts of the primary's file that it adds, as in `+ Rule 12`.
fn named_in(pair: &Pair, list: &List<'_>, findings: &mut Vec<Finding>) -> Vec<Passage> {
    let finding = |message: String, help: &str| {
        Finding::new(rules::TWIN_LIST, list.passage.location(), message)
            .with_place(list.passage.address())
            .with_help(help)
    };
    let (word, path) = (pair.pattern.as_ref().map_or("", |pattern| &pattern.word), pair.places.primary.path());
    let mut faults: Vec<_> =
        list.unknown.iter().map(|(id, _)| format!("the list names {word} {id}, which {path} does not have")).collect();
    if list.named.is_empty() && faults.is_empty() {
        faults.push("the list names no section".to_owned());
    }
    let help = "restore the section, or run `rubric-sync` to correct the list";
    findings.extend(faults.into_iter().map(|fault| finding(fault, help)));
    // Sections that share an id are all meant by it.
    let halves = || listable(pair).map(|(_, half)| half);
    let meant = list.named.iter().flat_map(|(named, _)| {
        halves().filter(|half| half.start() == named.start() || half.id.is_some() && half.id == named.id)
    });
    let mut passages: Vec<_> = meant.map(|half| half.passage.clone()).collect();
    let last_id = list.ids().last().map(|id| id.end);
    let end = list.passage.live().span_of(&list.passage.hull()).end;
    let tail = last_id.and_then(|last| list.passage.live().text.get(last..end)).unwrap_or_default();
    let file = pair.places.primary.whole_file();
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
