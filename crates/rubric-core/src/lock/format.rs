//! The lock file, version 3. It is sorted and spaced, so that branches which edit different sections merge.

use std::fmt::{self, Formatter};
use std::sync::Arc;

use serde::{Deserialize, Deserializer};

use super::record::{Answer, Base, Hash, KeptLabel, Kind, Order, PairRecords, Reader, Record};
use super::seal::{Broken, Seal};
use crate::config::Mode;
use crate::document::Quoting;
use crate::place::Place;
use crate::sides::{Side, Sides};

pub(super) const VERSION: i64 = 3;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LockTable {
    pub(super) version: i64,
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
    order_difference: Option<AnswerTable>,
    #[serde(default)]
    follows: Vec<String>,
    #[serde(default)]
    section: Vec<SectionTable>,
    #[serde(default)]
    label: Vec<LabelTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SectionTable {
    title: String,
    #[serde(default)]
    kind: Kind,
    difference: Option<AnswerTable>,
    change: Option<AnswerTable>,
    both: Option<BaseTable>,
    primary: Option<BaseTable>,
    twin: Option<BaseTable>,
    seal: String,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct BaseTable {
    title: Option<String>,
    parent: Option<String>,
    hash: Option<String>,
    text: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabelTable {
    name: String,
    difference: AnswerTable,
    seal: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnswerTable {
    answer: AnswerName,
    reader: Option<String>,
    #[serde(default)]
    why: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum AnswerName {
    Same,
    Reason,
    Adopted,
}

impl LockTable {
    pub(super) fn into_pairs(self, broken: &mut Broken) -> Vec<PairRecords> {
        self.pair.into_iter().map(|pair| pair.into_records(broken)).collect()
    }
}

impl PairTable {
    fn into_records(self, broken: &mut Broken) -> PairRecords {
        let mut pair = PairRecords::new(self.primary, self.twin, self.mode);
        let keys = Sides { twin: self.twin_order.unwrap_or_else(|| self.order.clone()), primary: self.order };
        (pair.order, pair.follows) =
            (Order { keys, difference: self.order_difference.map(Answer::from) }, self.follows);
        for SectionTable { title, kind, difference, change, both, primary, twin, seal } in self.section {
            let bases = Sides { primary: primary.or(both.clone()), twin: twin.or(both) };
            let bases = bases.map(|base| Some(base?.into_base(&title)));
            let (difference, change) = (difference.map(Answer::from), change.map(Answer::from));
            let record = Record { key: title, kind, bases, difference, change };
            broken.verify(&record.key, &seal, &seal_of(&record));
            pair.records.push(Arc::new(record));
        }
        for LabelTable { name, difference, seal } in self.label {
            let label = KeptLabel { label: name, difference: difference.into() };
            broken.verify(&label.label, &seal, &seal_of_label(&label));
            pair.labels.push(label);
        }
        pair
    }
}

impl BaseTable {
    fn into_base(self, key: &str) -> Base {
        let hash = self.hash.map(|hash| {
            let (all, body) = hash.split_once(' ').unwrap_or((&hash, ""));
            Hash { all: all.to_owned(), body: body.to_owned() }
        });
        let text = self.text.map(|lines| lines.join("\n"));
        Base { title: self.title.unwrap_or_else(|| key.to_owned()), parent: self.parent, hash, text }
    }
}

impl From<AnswerTable> for Answer {
    fn from(AnswerTable { answer, reader, why }: AnswerTable) -> Self {
        match answer {
            AnswerName::Same => Self::Same(reader.map(|name| Reader { name, why })),
            AnswerName::Reason => Self::Reason(why),
            AnswerName::Adopted => Self::Adopted,
        }
    }
}

pub(super) fn place<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Place, D::Error> {
    Place::parse_literal(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// The keys of an answer, each with its value.
fn fields(answer: &Answer) -> Vec<(&'static str, &str)> {
    match answer {
        Answer::Same(None) => vec![("answer", "same")],
        Answer::Same(Some(Reader { name, why })) => vec![("answer", "same"), ("reader", name), ("why", why)],
        Answer::Reason(why) => vec![("answer", "reason"), ("why", why)],
        Answer::Adopted => vec![("answer", "adopted")],
    }
}

/// Titles are not sealed: they only say where a record belongs.
fn seal_of(record: &Record) -> Seal {
    let mut seal = Seal::default();
    for (name, answer) in [("difference", &record.difference), ("change", &record.change)] {
        seal.add(name, answer.iter().flat_map(fields).map(|(_, value)| value));
    }
    for side in Side::BOTH {
        let Some(base) = &record.bases[side] else { continue };
        seal.add("side", [side.name()]).add("hash", base.hash.as_ref().map(|hash| &hash.all)).add("text", &base.text);
    }
    seal
}

fn seal_of_label(label: &KeptLabel) -> Seal {
    let mut seal = Seal::default();
    seal.add("label", [&label.label]).add("difference", fields(&label.difference).into_iter().map(|(_, value)| value));
    seal
}

pub(super) fn write(out: &mut Formatter<'_>, pairs: &[PairRecords]) -> fmt::Result {
    writeln!(out, "# Written by rubric-sync. Commit it; on a merge conflict, run `rubric-sync`.")?;
    writeln!(out, "version = {VERSION}")?;
    let mut pairs: Vec<_> = pairs.iter().collect();
    pairs.sort_by_cached_key(|pair| (pair.files(), pair.primary.to_string(), pair.twin.to_string()));
    pairs.into_iter().try_for_each(|pair| Writer(out).pair(pair))
}

struct Writer<'a, 'b>(&'a mut Formatter<'b>);

impl Writer<'_, '_> {
    fn pair(&mut self, pair: &PairRecords) -> fmt::Result {
        writeln!(self.0, "\n[[pair]]")?;
        self.string("primary", &pair.primary.to_string())?;
        self.string("twin", &pair.twin.to_string())?;
        self.string("mode", &pair.mode.to_string())?;
        let order = &pair.order.keys;
        let twin_order = if order.twin == order.primary { &[][..] } else { &order.twin };
        for (key, list) in [("order", &order.primary[..]), ("twin-order", twin_order), ("follows", &pair.follows)] {
            if !list.is_empty() {
                self.column(key, list.iter().map(String::as_str))?;
            }
        }
        self.answer("order-difference", pair.order.difference.as_ref())?;
        let mut records: Vec<_> = pair.records.iter().collect();
        records.sort_by_key(|record| (record.kind, &record.key));
        records.into_iter().try_for_each(|record| self.section(record))?;
        for label in &pair.labels {
            writeln!(self.0, "\n[[pair.label]]")?;
            self.string("name", &label.label)?;
            self.answer("difference", Some(&label.difference))?;
            self.string("seal", &seal_of_label(label).finish())?;
        }
        Ok(())
    }

    fn section(&mut self, record: &Record) -> fmt::Result {
        writeln!(self.0, "\n[[pair.section]]")?;
        self.string("title", &record.key)?;
        if record.kind != Kind::Section {
            self.string("kind", &format!("{:?}", record.kind).to_lowercase())?;
        }
        self.answer("difference", record.difference.as_ref())?;
        self.answer("change", record.change.as_ref())?;
        let Sides { primary, twin } = &record.bases;
        let bases = if primary == twin { vec![("both", primary)] } else { vec![("primary", primary), ("twin", twin)] };
        for (side, base) in bases {
            base.iter().try_for_each(|base| self.base(side, base, &record.key))?;
        }
        self.string("seal", &seal_of(record).finish())
    }

    fn base(&mut self, side: &str, base: &Base, key: &str) -> fmt::Result {
        if base.title != key || base.hash.is_none() && base.text.is_none() {
            self.string(&format!("{side}.title"), &base.title)?;
        }
        if let Some(parent) = &base.parent {
            self.string(&format!("{side}.parent"), parent)?;
        }
        if let Some(Hash { all, body }) = &base.hash {
            self.string(&format!("{side}.hash"), format!("{all} {body}").trim_end())?;
        }
        let Some(text) = &base.text else { return Ok(()) };
        self.column(&format!("{side}.text"), text.split('\n').filter(|_| !text.is_empty()))
    }

    fn answer(&mut self, name: &str, answer: Option<&Answer>) -> fmt::Result {
        answer.into_iter().flat_map(fields).try_for_each(|(key, value)| self.string(&format!("{name}.{key}"), value))
    }

    /// Always one line in double quotes, whichever release of a TOML library is in use.
    fn string(&mut self, key: &str, value: &str) -> fmt::Result {
        writeln!(self.0, "{key} = \"{}\"", Quoting::Basic.encode(value))
    }

    /// A list with one entry on each line.
    fn column<'e>(&mut self, key: &str, mut entries: impl Iterator<Item = &'e str>) -> fmt::Result {
        writeln!(self.0, "{key} = [")?;
        entries.try_for_each(|entry| writeln!(self.0, "  \"{}\",", Quoting::Basic.encode(entry)))?;
        writeln!(self.0, "]")
    }
}
