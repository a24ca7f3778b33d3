//! Reads the lock versions 1 and 2. No other file knows them, and nothing writes them.
//!
//! [`read`] turns their tables into records that are good enough to find their sections. [`upgrade`] then adds what
//! those versions did not keep, from the files. Every answer stays, and so does every finding that was open.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use serde::Deserialize;

use super::format::place;
use super::record::{Answer, Base, Hash, KeptLabel, Kind, Order, PairRecords, Reader, Record, hash, without_repeat};
use super::seal::{Broken, Seal};
use crate::config::Mode;
use crate::error::Error;
use crate::limits::LOCK_PATH;
use crate::place::Place;
use crate::sides::{Side, Sides};
use crate::toml_text::parse_toml;
use crate::words::title::Title;
use crate::words::{Layout, Moves, Terms, lexer, numbers, words_of};

const ADOPTED: &str = "already so when `rubric-sync init --accept` ran; not reviewed";
const TEMPLATE: &str = "(template)";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LockTable {
    version: i64,
    #[serde(default)]
    pair: Vec<PairTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct PairTable {
    #[serde(deserialize_with = "place")]
    primary: Place,
    #[serde(deserialize_with = "place")]
    twin: Place,
    mode: Mode,
    #[serde(default)]
    order: Vec<String>,
    twin_order: Option<Vec<String>>,
    order_reason: Option<String>,
    #[serde(default)]
    follows: Vec<String>,
    #[serde(default)]
    section: Vec<Table<Facts>>,
    #[serde(default)]
    copy: Vec<Table<String>>,
    #[serde(default)]
    own: Vec<Table<()>>,
    #[serde(default)]
    except: Vec<Table<()>>,
}

/// The keys of all four kinds of record.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Table<T: Default> {
    #[serde(alias = "label")]
    title: String,
    twin_title: Option<String>,
    side: String,
    parent: Option<String>,
    reason: Option<String>,
    change_reason: Option<String>,
    same: bool,
    reader: Option<HashMap<String, String>>,
    primary: T,
    twin: T,
    primary_text: Vec<String>,
    twin_text: Vec<String>,
    text: Vec<String>,
    items: Vec<String>,
    seal: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Facts {
    text: Option<Vec<String>>,
    severities: Vec<String>,
    numbers: Vec<String>,
    force: Vec<String>,
    code: Vec<String>,
    checks: Vec<String>,
    items: usize,
    size: usize,
    words: String,
}

/// What [`upgrade`] needs of a pair's tables besides its records.
#[derive(Debug, Default)]
pub(crate) struct Earlier {
    /// By key, for the sections whose text was not kept.
    facts: HashMap<String, Sides<Facts>>,
    /// The sentences of a composer's twin outside its items, and those of them in items that name no section.
    template: Option<(Vec<String>, Vec<String>)>,
}

pub(super) fn read(text: &str, broken: &mut Broken) -> Result<Vec<PairRecords>, Error> {
    let lock: LockTable = parse_toml(text, LOCK_PATH)?;
    let mut verify = |title: &str, written: &Option<String>, seal: &Seal| {
        if lock.version > 1 {
            broken.verify(title, written.as_deref().unwrap_or_default(), seal);
        }
    };
    Ok(lock.pair.into_iter().map(|pair| pair.into_records(&mut verify)).collect())
}

impl PairTable {
    fn into_records(self, verify: &mut impl FnMut(&str, &Option<String>, &Seal)) -> PairRecords {
        let (mut pair, mut earlier) = (PairRecords::new(self.primary, self.twin, self.mode), Earlier::default());
        let keys = Sides { twin: self.twin_order.unwrap_or_else(|| self.order.clone()), primary: self.order };
        (pair.order, pair.follows) = (Order { keys, difference: self.order_reason.map(answer) }, self.follows);
        let mut records = Vec::new();
        for table in self.section {
            let (facts, mut seal) = (Sides { primary: &table.primary, twin: &table.twin }, Seal::default());
            let texts = facts.map(|facts| facts.text.as_ref().map(|lines| lines.join("\n")));
            table.seal_same(seal.add("reason", &table.reason)).add("text", texts.primary.iter().chain(&texts.twin));
            Side::BOTH.into_iter().for_each(|side| facts[side].add_to(&mut seal));
            verify(&table.title, &table.seal, &seal);
            if texts.primary.is_none() {
                earlier.facts.insert(table.title.clone(), facts.map(Facts::clone));
            }
            records.push(table.record(Sides::from_fn(|side| Some((None, texts[side].clone())))));
        }
        for table in self.copy {
            let mut seal = Seal::default();
            seal.add("reason", &table.reason).add("hashes", [&table.primary, &table.twin]);
            verify(
                &table.title,
                &table.seal,
                seal.add("primary-text", &table.primary_text).add("twin-text", &table.twin_text),
            );
            let base = |all: &String, lines: &[String]| {
                let text = (table.primary != table.twin && table.title != "(file)").then(|| lines.join("\n"));
                Some((Some(Hash { all: all.clone(), body: all.clone() }), text))
            };
            let bases =
                Sides { primary: base(&table.primary, &table.primary_text), twin: base(&table.twin, &table.twin_text) };
            records.push(table.record(bases));
        }
        for table in self.own {
            let (text, mut seal) = (table.text.join("\n"), Seal::default());
            seal.add("reason", &table.reason)
                .add("change-reason", &table.change_reason)
                .add("text", [&table.side, &text]);
            verify(&table.title, &table.seal, table.seal_same(&mut seal).add("items", &table.items));
            let mut record =
                table.record(Sides::from_fn(|side| (side.name() == table.side).then(|| (None, Some(text.clone())))));
            if table.title == TEMPLATE {
                (record.kind, earlier.template) = (Kind::Own, Some((table.text, table.items)));
            }
            records.push(record);
        }
        for table in self.except {
            let reason = table.reason.unwrap_or_default();
            verify(&table.title, &table.seal, Seal::default().add("kept", [&table.title, &reason]));
            pair.labels.push(KeptLabel { label: table.title, difference: answer(reason) });
        }
        PairRecords { records: records.into_iter().map(Arc::new).collect(), earlier: Some(Arc::new(earlier)), ..pair }
    }
}

impl<T: Default> Table<T> {
    fn reader(&self) -> Option<Reader> {
        let reader = self.reader.as_ref()?;
        Some(Reader { name: reader.get("name")?.clone(), why: reader.get("why")?.clone() })
    }

    fn seal_same<'s>(&self, seal: &'s mut Seal) -> &'s mut Seal {
        seal.add("same", self.same.then_some("true"))
            .add("reader", self.reader().into_iter().flat_map(|it| [it.name, it.why]))
    }

    fn record(&self, sides: Sides<Option<(Option<Hash>, Option<String>)>>) -> Record {
        let title = without_repeat(&self.title).0;
        let mut bases = sides.map(|side| {
            side.map(|(hash, text)| Base { title: title.to_owned(), parent: self.parent.clone(), hash, text })
        });
        if let Some((base, title)) = bases.twin.as_mut().zip(self.twin_title.clone()) {
            base.title = title;
        }
        let kind = match title {
            "(file)" => Kind::File,
            _ if title.starts_with("key:") && !title.contains(' ') => Kind::Key,
            _ => Kind::Section,
        };
        let change = self.change_reason.clone().map(answer).or(self.same.then(|| Answer::Same(self.reader())));
        Record { key: self.title.clone(), kind, bases, difference: self.reason.clone().map(answer), change }
    }
}

fn answer(reason: String) -> Answer {
    if reason == ADOPTED { Answer::Adopted } else { Answer::Reason(reason) }
}

impl Facts {
    fn add_to(&self, seal: &mut Seal) {
        seal.add("severities", &self.severities).add("numbers", &self.numbers).add("force", &self.force);
        seal.add("code", &self.code).add("checks", &self.checks);
        seal.add("counts", [self.items.to_string(), self.size.to_string()]).add("words", [&self.words]);
    }

    /// Whether version 1 would have let a text pass. It did not count much of a composer's primary.
    fn fit(&self, now: &Base, is_read_by_both: bool, severities: &[String]) -> bool {
        let (title, body) = split_title(now.text.as_deref().unwrap_or_default(), &now.title);
        let lexemes = body.lines().flat_map(|line| lexer::lex(Layout::read(line).1));
        let words: Vec<_> =
            lexemes.filter(|it| it.kind != lexer::Kind::Mark || it.text == "%").map(|it| it.text).collect();
        let spaced = words.iter().fold(" ".to_owned(), |all, word| all + word + " ").to_lowercase();
        let (in_title, terms) = (Terms::of(&now.title, severities).severities, Terms::of(body, severities));
        if [in_title.join(" "), String::new()].iter().any(|title| hash(format!("{title}{spaced}")) == self.words) {
            return true;
        }
        let values = |all: &[String]| {
            BTreeSet::from_iter(all.iter().map(|it| numbers::split(it).1.trim_start_matches('-').to_owned()))
        };
        let count = |word: &String| words.iter().filter(|other| other.eq_ignore_ascii_case(word)).count();
        let keeps_force =
            self.force.iter().all(|word| count(word) == self.force.iter().filter(|it| *it == word).count());
        let keeps_rest =
            keeps_force && values(&self.numbers) == values(&terms.thresholds) && words.len().abs_diff(self.size) < 3;
        let in_title = if title.is_some() { in_title } else { Vec::new() };
        self.severities == [in_title, terms.severities].concat() && (is_read_by_both || keeps_rest)
    }
}

/// A section of a pair, as [`upgrade`] needs it.
pub(crate) struct Present {
    /// The record that it would get now.
    pub(crate) now: Record,
    pub(crate) found: Option<Arc<Record>>,
    /// No earlier version looked at such text.
    pub(crate) is_new_kind: bool,
    /// It lies in the twin's place.
    pub(crate) is_in_twin: bool,
    pub(crate) has_followed_text: bool,
    /// The heading of each side's place.
    pub(crate) place_titles: Sides<String>,
}

/// The records in today's form, and whether they hold text that they did not before. `twin` is the twin's place.
pub(crate) fn upgrade(
    old: &PairRecords,
    sections: Vec<Present>,
    twin: &str,
    severities: &[String],
) -> (PairRecords, bool) {
    let earlier = old.earlier.clone().unwrap_or_default();
    let taken: HashSet<_> = sections.iter().filter_map(|it| Some(Arc::as_ptr(it.found.as_ref()?))).collect();
    let mut records: Vec<_> =
        old.records.iter().filter(|it| !taken.contains(&Arc::as_ptr(it)) && it.kind != Kind::Own).cloned().collect();
    let template = old.records.iter().find(|record| record.kind == Kind::Own);
    let mut open =
        earlier.template.as_ref().and_then(|(lines, items)| open_change(lines, items, twin, &sections, severities));
    let mut has_gained = !earlier.facts.is_empty();
    for Present { mut now, found, is_new_kind, is_in_twin, has_followed_text, place_titles } in sections {
        let Some(found) = found.filter(|_| now.kind != Kind::Own) else {
            if let (Some(base), true) = (&mut now.bases.twin, is_in_twin && now.kind == Kind::Own) {
                now.change = template.and_then(|template| template.change.clone());
                if let (Some((gone, come)), Some(text)) = (&mut open, &mut base.text) {
                    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
                    // What was replaced goes back to its place, so that undoing the change settles it.
                    let place = lines.iter().position(|line| come.contains(line)).unwrap_or(lines.len());
                    lines.retain(|line| !come.contains(line));
                    lines.splice(place..place, gone.drain(..));
                    *text = lines.join("\n");
                }
            }
            let hashes = now.bases.as_ref().map(|base| base.as_ref().map(|base| &base.hash));
            now.difference = (now.kind != Kind::Own && hashes.primary != hashes.twin).then_some(Answer::Adopted);
            has_gained |= is_new_kind;
            records.extend(is_new_kind.then(|| Arc::new(now)));
            continue;
        };
        let mut record = Record { key: now.key, ..Record::clone(&found) };
        for side in Side::BOTH {
            let (Some(base), Some(now)) = (&mut record.bases[side], &now.bases[side]) else { continue };
            base.parent.clone_from(&now.parent);
            if let Some(facts) = earlier.facts.get(&found.key) {
                let is_read_by_both = old.mode == Mode::Composer && side == Side::Primary;
                base.text = now.text.clone().filter(|_| facts[side].fit(now, is_read_by_both, severities));
            } else if let (None, Some(text), Some(present)) = (&base.hash, &base.text, &now.text) {
                let text =
                    with_layout(text, [&base.title, &place_titles[side]], present, &now.title, has_followed_text);
                // Of text on one side, only the terms were judged.
                let has_passed = found.holder().is_some() && Moves::of(&text, present, severities).is_empty();
                *base = if has_passed { now.clone() } else { Base { text: Some(text), ..base.clone() } };
            } else if base.hash.as_ref().map(|hash| &hash.all) == now.hash.as_ref().map(|hash| &hash.all) {
                base.hash.clone_from(&now.hash);
            }
        }
        records.push(Arc::new(record));
    }
    (PairRecords { records, earlier: None, ..old.clone() }, has_gained)
}

/// The sentences that a template lost and gained, if version 2 asked about that.
fn open_change(
    lines: &[String],
    items: &[String],
    twin: &str,
    sections: &[Present],
    severities: &[String],
) -> Option<(Vec<String>, HashSet<String>)> {
    let words = |text: &str| words_of(text).join(" ");
    let (before, after) = (words(&lines.join("\n")), words(twin));
    let gone: Vec<_> = lines.iter().filter(|line| !after.contains(&words(line))).cloned().collect();
    let own = sections
        .iter()
        .filter(|it| it.is_in_twin && it.now.kind == Kind::Own)
        .filter_map(|it| it.now.bases.twin.as_ref());
    let own = own.flat_map(|base| split_title(base.text.as_deref().unwrap_or_default(), &base.title).1.lines());
    let come: Vec<_> =
        own.filter(|line| !before.contains(&words(line)) && after.contains(&words(line))).map(str::to_owned).collect();
    let has_passed = Moves::of(&gone.join("\n"), &come.join("\n"), severities).is_empty();
    (!has_passed || gone.iter().any(|line| items.contains(line))).then(|| (gone, come.into_iter().collect()))
}

/// Version 2's sentences with a title and the layout that they have now. It kept only the telling part of a title,
/// and left out more of the words that point to a followed file.
fn with_layout(
    old: &str,
    [old_title, place_title]: [&str; 2],
    present: &str,
    title: &str,
    has_followed_text: bool,
) -> String {
    let (heading, body) = split_title(present, title);
    let laid_out: HashMap<_, _> = body.lines().map(|line| (Layout::read(line).1, line)).collect();
    let title_words: HashSet<_> =
        words_of(old_title).into_iter().chain(words_of(if old_title == "(top)" { place_title } else { "" })).collect();
    let mut lines: Vec<_> = old.lines().map(|line| Layout::read(line).1).collect();
    let is_of_title =
        |line: &&str| !laid_out.contains_key(line) && words_of(line).iter().all(|word| title_words.contains(word));
    lines.drain(..lines.iter().take_while(|line| is_of_title(line)).count());
    lines.pop_if(|line| heading.is_none() && is_of_title(&&**line));
    let now: Vec<_> = body.lines().map(|line| Layout::read(line).1).collect();
    let mut text =
        Vec::from_iter(heading.map(|it| {
            if old_title == title { it.to_owned() } else { format!("# {}", Title::read(old_title).words()) }
        }));
    let with_marks: Vec<_> = body.lines().collect();
    for step in crate::diffs::steps(&lines, &now) {
        let only_points =
            has_followed_text && step.old.is_empty() && now[step.new.clone()].iter().all(|line| line.contains(".md"));
        if step.is_equal || only_points {
            text.extend(with_marks[step.new].iter().map(|line| (*line).to_owned()));
        } else {
            let depth = with_marks[step.new].first().map_or(0, |line| Layout::read(line).0.depth);
            text.extend(lines[step.old].iter().map(|line| "  ".repeat(depth) + line));
        }
    }
    text.join("\n")
}

/// The first line, if it is the title, and the rest.
fn split_title<'a>(text: &'a str, title: &str) -> (Option<&'a str>, &'a str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let in_title = words_of(title);
    let is_title = first.starts_with("# ")
        && !title.starts_with('(')
        && words_of(first).iter().all(|word| in_title.contains(word));
    if is_title { (Some(first), rest) } else { (None, text) }
}
