//! What is mechanical in a composer: items for new sections, and quoted titles.

use super::{Exceptions, Fault};
use crate::document::{PartKind, list_marker};
use crate::finding::Finding;
use crate::offsets::{self, Edit, Span};
use crate::pair::{Half, Pair};
use crate::rules;
use crate::sides::{Side, Sides};
use crate::wording::squeeze;
use crate::words::title::without_remark;
use crate::words::words_of;

/// An item for each of these sections, which the twin lacks. There is none if it has no item to put them beside, or
/// one that leaves the section out.
pub(crate) fn new_items(pair: &Pair, sections: &[usize]) -> Vec<(usize, Edit)> {
    let (body, mut edits) = (pair.places.twin.body(), Vec::new());
    let own_item = |half: &Half| {
        let quote = half.quotes.first().map(|quote| half.passage.source_of(quote).start);
        let quoting = half.passage.spans.iter().find(|item| quote.is_some_and(|quote| item.contains(&quote)));
        offsets::trim(body, quoting.cloned().unwrap_or_else(|| half.passage.spans[0].clone()))
    };
    let mut items: Vec<_> = pair.rubric().filter_map(|(_, section)| section.half(Side::Twin)).map(own_item).collect();
    items.sort_by_key(|item| item.start);
    items.dedup();
    let Some(first) = items.first().filter(|_| !sections.is_empty()) else { return edits };
    let is_loose = matches!(&items[..], [a, b, ..] if body.get(a.end..b.start).is_some_and(|gap| gap.trim().is_empty() && gap.matches('\n').count() > 1));
    let mut previous: Option<(Span, u64)> = None;
    for (index, section) in pair.rubric() {
        if let Some(Sides { twin, .. }) = section.both() {
            previous = Some((own_item(twin), 0));
        }
        let Some(half) =
            section.half(Side::Primary).filter(|half| !half.is_left_out && sections.binary_search(&index).is_ok())
        else {
            continue;
        };
        let (model, added) = previous.as_mut().map_or((first, 0), |(item, added)| {
            *added += 1;
            (&*item, *added)
        });
        let indent = &body[body[..model.start].rfind('\n').map_or(0, |feed| feed + 1)..model.start];
        let gap = format!("{}\n{indent}", if is_loose { "\n" } else { "" });
        let item = format!("{} \"{}\"", next_marker(&body[model.clone()], added), heading_source(half));
        let edit = match added {
            0 => Edit::new(model.start..model.start, item + &gap),
            _ => Edit::new(model.end..model.end, gap + &item),
        };
        edits.push((index, edit));
    }
    edits
}

/// The item's bullet, or its number plus `step`.
fn next_marker(item: &str, step: u64) -> String {
    let marker = list_marker(item).unwrap_or("-");
    let (digits, mark) = marker.split_at(marker.len() - 1);
    digits.parse::<u64>().map_or(marker.to_owned(), |number| format!("{}{mark}", number + step))
}

fn heading_source(half: &Half) -> String {
    let heading = half.heading().filter(|part| part.kind == PartKind::Heading);
    let source = heading.map_or(&*half.title, |heading| &half.passage.body()[heading.title.clone()]);
    squeeze(source)
}

/// Each quoted title that no longer begins its heading.
pub(super) fn stale_quotes(pair: &Pair, exceptions: &mut Exceptions<'_>) -> Vec<Fault> {
    let (place, text) = (&pair.places.twin, &pair.places.twin.live().text);
    let mut stale = Vec::new();
    for (index, Sides { primary, twin }) in pair.rubric().filter_map(|(index, section)| Some((index, section.both()?)))
    {
        let is_stale = |quote: &&Span| {
            let quoted = words_of(&text[(*quote).clone()]);
            let titles = [&primary.title, crate::place::without_number(&primary.title), &primary.name()];
            !titles.iter().any(|title| words_of(title).starts_with(&quoted))
        };
        stale.extend(twin.quotes.iter().filter(is_stale).map(|quote| (&text[quote.clone()], (index, primary, quote))));
    }
    let mut faults = Vec::new();
    for (quoted, (index, primary, quote)) in exceptions.unexcused(pair, stale) {
        let heading = heading_source(primary);
        let title = if quoted.ends_with(')') { &heading } else { without_remark(&heading) };
        // From one quote mark to the other, so that marks just inside them go too.
        let mark_before = text.floor_char_boundary(quote.start - 1)..quote.start;
        let mark_after = quote.end..text.ceil_char_boundary(quote.end + 1);
        let edit = Edit::new(place.source_of(&mark_before).end..place.source_of(&mark_after).start, title);
        let is_written = pair.why_read_only(Side::Twin).is_none();
        let message = format!(
            "the twin quotes \"{quoted}\", but the heading in {} is \"{}\"",
            pair.places.primary.path(),
            primary.title
        );
        let finding = Finding::new(rules::TWIN_STALE_TITLE, place.locate_live(quote), message)
            .with_place(&pair.sections[index].address)
            .with_related(primary.passage.location(), "the heading")
            .with_help(if is_written { "run `rubric-sync` to retitle it" } else { "quote the heading as it is now" });
        faults.push(Fault { finding, section: Some(index), edits: vec![(place.clone(), edit)] });
    }
    faults
}
