//! Where the prompts hold a text.

use std::collections::BTreeSet;

use super::{Targets, Token, occurrences};
use crate::place::address_of;
use crate::wording::clip;
use crate::{Config, Finding, Location, Passage, Side, Span, Tree};

/// Where agents' prompts live, besides the files that the config names.
const PROMPTS: [&str; 10] = [
    "*.md",
    ".claude/**/*.md",
    ".claude/workflows/*.js",
    ".codex/agents/**/*.toml",
    ".codex/**/*.md",
    ".github/**/*.md",
    ".gemini/**/*.md",
    ".opencode/**/*.md",
    ".kiro/**/*.{md,json}",
    ".agents/**/*.md",
];

/// One place whose live text holds what was looked for.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Occurrence {
    /// The first match there.
    pub location: Location,
    /// The place, ready for a pin's `in`.
    pub address: String,
    /// The same place on both sides of a pair, such as `@code-review > Step 2`, if it is in a section.
    pub section: Option<String>,
    /// The sentence of the first match.
    pub excerpt: String,
    /// How many matches the place has.
    pub count: usize,
    /// The ids of the pins whose places take in a match.
    pub pins: Vec<String>,
}

/// Each place in the prompts where the live text holds `text` as a pin would find it, and the files that could not be read.
pub fn find(config: &Config, tree: &Tree, text: &str) -> (Vec<Occurrence>, Vec<Finding>) {
    let Some(token) = Token::new(&[text.to_owned()]) else { return Default::default() };
    let targets = Targets::new(config, tree, None);
    let pinned: Vec<_> = config
        .pins()
        .iter()
        .flat_map(|pin| targets.of_pin(pin).0.into_iter().map(move |target| (pin.id(), target.passage)))
        .collect();
    let entries = (0..config.twins().len()).map(|entry| targets.files(entry));
    let pairs: Vec<_> =
        entries.flat_map(|(entry, files, _)| files.iter().map(|files| targets.pair(entry, files))).collect();
    let pairs: Vec<_> = pairs.iter().filter_map(|pair| pair.as_ref().as_ref().ok()).collect();
    let sides = || pairs.iter().flat_map(|pair| [(*pair, Side::Primary), (*pair, Side::Twin)]);

    let mut paths: BTreeSet<_> = PROMPTS.iter().flat_map(|pattern| tree.glob(pattern).files).collect();
    paths.extend(
        pinned
            .iter()
            .map(|(_, passage)| passage)
            .chain(sides().map(|(pair, side)| pair.passage(side)))
            .map(|passage| passage.path().to_owned()),
    );
    let (mut found, mut unreadable) = (Vec::<Occurrence>::new(), Vec::new());
    for path in paths {
        let file = match tree.document(&path) {
            Ok(document) => Passage::whole(document),
            Err(error) => {
                unreadable.push(error.finding());
                continue;
            }
        };
        for span in occurrences(&token, &file) {
            let spot = file.narrowed(vec![file.source_of(&span)], &"");
            let address = address_of(&file, spot.hull().start).address;
            let section =
                sides().find_map(|(pair, side)| Some(pair.sections[pair.section_around(side, &spot)?].address.clone()));
            let pins = pinned.iter().filter(|(_, passage)| passage.overlaps(&spot)).map(|(id, _)| (*id).to_owned());
            if found.last().is_none_or(|last| (&last.address, &last.section) != (&address, &section)) {
                let (location, excerpt) = (file.locate_live(&span), excerpt(&file, &span));
                found.push(Occurrence { location, address, section, excerpt, count: 0, pins: Vec::new() });
            }
            if let Some(last) = found.last_mut() {
                last.count += 1;
                last.pins = pins.chain(last.pins.drain(..)).collect::<BTreeSet<_>>().into_iter().collect();
            }
        }
    }
    (found, unreadable)
}

fn excerpt(file: &Passage, span: &Span) -> String {
    const BEFORE: usize = 60;
    let (text, sentence) = (&file.live().text, file.live().sentence_around(span));
    let start = text.floor_char_boundary(span.start.saturating_sub(BEFORE));
    match text[start..span.start].find(' ').filter(|_| start > sentence.start) {
        Some(space) => format!("...{}", clip(&text[start + space + 1..sentence.end.max(span.end)], 160)),
        None => clip(&text[sentence], 160),
    }
}
