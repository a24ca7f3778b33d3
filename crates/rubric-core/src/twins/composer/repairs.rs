//! What is mechanical in a composer: items for new sections, and quoted titles.

use super::Quote;
use crate::bar::words_of;
use crate::document::{PartKind, list_marker};
use crate::finding::Finding;
use crate::offsets::{self, Edit, Span};
use crate::rules;
use crate::twins::exceptions::key_for;
use crate::twins::sections::{Half, without_parenthesis};
use crate::twins::{Exceptions, Judgement, Pair, State};

/// Plans an item for each of these sections that the twin lacks. Gives `false` if it has no item to put them beside.
pub(crate) fn add_items(pair: &Pair, sections: &[usize], judgement: &mut Judgement) -> bool {
    let body = pair.twin.body();
    let own_item = |half: &Half| {
        let quote = half.quotes.first().map(|quote| half.passage.source_of(&quote.span).start);
        let quoting = half.passage.spans.iter().find(|item| quote.is_some_and(|quote| item.contains(&quote)));
        offsets::trim(body, quoting.cloned().unwrap_or_else(|| half.passage.spans[0].clone()))
    };
    let mut items: Vec<_> = pair
        .sections
        .iter()
        .filter(|section| !section.is_template())
        .filter_map(|section| section.twin.as_ref())
        .map(own_item)
        .collect();
    items.sort_by_key(|item| item.start);
    items.dedup();
    let Some(first) = items.first() else { return false };
    let is_loose = matches!(&items[..], [a, b, ..] if body.get(a.end..b.start).is_some_and(|gap| gap.trim().is_empty() && gap.matches('\n').count() > 1));
    let mut previous: Option<(Span, u64)> = None;
    for (index, section) in pair.sections.iter().enumerate() {
        if let Some([_, twin]) = section.halves() {
            previous = Some((own_item(twin), 0));
        }
        let Some(half) = section.primary.as_ref().filter(|_| sections.binary_search(&index).is_ok()) else { continue };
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
        judgement.edits.push((pair.twin.clone(), edit));
    }
    true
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
    source.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Reports, and plans to rewrite, each quoted title that no longer begins its heading.
pub(crate) fn check_quotes(pair: &Pair, exceptions: &mut Exceptions<'_>, judgement: &mut Judgement) {
    let text = &pair.twin.live().text;
    let mut stale: Vec<(usize, &Half, &Quote)> = Vec::new();
    for (index, [primary, twin]) in
        pair.sections.iter().enumerate().filter_map(|(index, section)| Some((index, section.halves()?)))
    {
        let (heading, name) =
            (words_of(&primary.title), primary.name.split(' ').map(str::to_owned).collect::<Vec<_>>());
        let is_stale = |quote: &&Quote| {
            let quoted = words_of(&text[quote.span.clone()]);
            let unnumbered = words_of(crate::place::without_number(&primary.title));
            ![&heading, &unnumbered, &name].iter().any(|title| title.starts_with(&quoted))
        };
        stale.extend(twin.quotes.iter().filter(is_stale).map(|quote| (index, primary, quote)));
    }
    let quoted: Vec<_> = stale.iter().map(|(_, _, quote)| &text[quote.span.clone()]).collect();
    let reasons = exceptions.excuse(pair, &quoted);
    for (((index, primary, quote), quoted), _) in
        stale.into_iter().zip(quoted).zip(reasons).filter(|(_, reason)| reason.is_none())
    {
        let heading = heading_source(primary);
        let title = if quoted.ends_with(')') { &heading } else { without_parenthesis(&heading) };
        // From one quote mark to the other, so that marks just inside them go too.
        let mark_before = text.floor_char_boundary(quote.span.start - 1)..quote.span.start;
        let mark_after = quote.span.end..text.ceil_char_boundary(quote.span.end + 1);
        let inside = pair.twin.source_of(&mark_before).end..pair.twin.source_of(&mark_after).start;
        judgement.edits.push((pair.twin.clone(), Edit::new(inside, title)));
        let help = if pair.entry.write { "run `rubric-sync` to retitle it" } else { "quote the heading as it is now" };
        let message = format!(
            "the twin quotes \"{quoted}\", but the heading in {} is \"{}\"",
            pair.primary.path(),
            primary.title
        );
        let finding = Finding::new(rules::TWIN_STALE_TITLE, pair.twin.locate_live(&quote.span), message)
            .with_place(&pair.sections[index].address)
            .with_related(primary.passage.location(), "the heading")
            .with_contrast(quoted, without_parenthesis(&primary.title))
            .with_help(help);
        judgement.findings.push(finding);
        judgement.excusable.push(key_for(pair, quoted));
        judgement.states.insert(index, State::Drifted(rules::TWIN_STALE_TITLE));
    }
}
