//! Reads the lock file. The tables here are its format, in both versions; `write` must keep to them.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer};

use super::seal::{BrokenSeal, Sealed};
use super::{BarRecord, CopyRecord, KeptLabel, LOCK_PATH, Lock, LockVersion, OwnRecord, PairRecords, Reader, Same};
use crate::bar::Bar;
use crate::config::Mode;
use crate::error::Error;
use crate::place::Place;
use crate::sides::{Side, Sides};
use crate::toml_text::{parse_toml, require_version};
use crate::words::Sentences;

/// A lock, and the seals in it that do not fit their records.
pub(super) struct Parsed {
    pub(super) lock: Lock,
    pub(super) broken_seals: BTreeSet<BrokenSeal>,
}

pub(super) fn file(text: &str) -> Result<Parsed, Error> {
    let text = text.trim_start_matches('\u{feff}');
    let table = match parse_toml::<LockTable>(text, LOCK_PATH) {
        Ok(table) if matches!(table.version, 1 | 2) => table,
        other => require_version(text, LOCK_PATH).and(other)?,
    };
    let version = if table.version == 1 { LockVersion::One } else { LockVersion::Two };
    let mut seals = Seals { version, broken: BTreeSet::new() };
    let pairs = table.pair.into_iter().map(|pair| pair.into_records(&mut seals)).collect();
    Ok(Parsed { lock: Lock { pairs, version }, broken_seals: seals.broken })
}

struct Seals {
    version: LockVersion,
    broken: BTreeSet<BrokenSeal>,
}

impl Seals {
    fn verify(&mut self, record: &impl Sealed, written: Option<String>) {
        let is_sound = match &written {
            Some(written) => *written == record.seal(),
            None => self.version == LockVersion::One && record.fits_version_1(),
        };
        if !is_sound {
            self.broken.insert(BrokenSeal { title: record.title().to_owned(), written });
        }
    }
}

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
    #[serde(default)]
    twin_order: Vec<String>,
    order_reason: Option<String>,
    #[serde(default)]
    follows: Vec<String>,
    #[serde(default)]
    section: Vec<SectionTable>,
    #[serde(default)]
    copy: Vec<CopyTable>,
    #[serde(default)]
    own: Vec<OwnTable>,
    #[serde(default)]
    except: Vec<ExceptTable>,
}

impl PairTable {
    fn into_records(self, seals: &mut Seals) -> PairRecords {
        PairRecords {
            primary: self.primary,
            twin: self.twin,
            mode: self.mode,
            order: self.order,
            twin_order: self.twin_order,
            order_reason: self.order_reason,
            follows: self.follows,
            bars: self.section.into_iter().map(|table| table.into_record(seals)).collect(),
            copies: self.copy.into_iter().map(|table| table.into_record(seals)).collect(),
            own: self.own.into_iter().map(|table| table.into_record(seals)).collect(),
            kept: self.except.into_iter().map(|table| table.into_record(seals)).collect(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct SectionTable {
    title: String,
    twin_title: Option<String>,
    reason: Option<String>,
    #[serde(default)]
    same: bool,
    reader: Option<ReaderTable>,
    primary: SideTable,
    twin: SideTable,
    seal: Option<String>,
}

impl SectionTable {
    fn into_record(self, seals: &mut Seals) -> BarRecord {
        let ((primary, primary_text), (twin, twin_text)) = (self.primary.split(), self.twin.split());
        let record = BarRecord {
            title: self.title,
            twin_title: self.twin_title,
            reason: self.reason,
            same: answer(self.same, self.reader),
            primary,
            twin,
            text: primary_text.zip(twin_text).map(|(primary, twin)| Sides { primary, twin }),
        };
        seals.verify(&record, self.seal);
        record
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReaderTable {
    name: String,
    why: String,
}

fn answer(same: bool, reader: Option<ReaderTable>) -> Option<Same> {
    let reader = reader.map(|ReaderTable { name, why }| Reader { name, why });
    if same { Some(Same { reader }) } else { None }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SideTable {
    text: Option<Vec<String>>,
    #[serde(default)]
    severities: Vec<String>,
    #[serde(default)]
    numbers: Vec<String>,
    #[serde(default)]
    force: Vec<String>,
    #[serde(default)]
    code: Vec<String>,
    #[serde(default)]
    checks: Vec<String>,
    #[serde(default)]
    items: usize,
    #[serde(default)]
    size: usize,
    words: String,
}

impl SideTable {
    fn split(self) -> (Bar, Option<Sentences>) {
        let Self { text, severities, numbers, force, code, checks, items, size, words } = self;
        let bar = Bar { words, severities, numbers, force, code, checks, items, size };
        (bar, text.as_deref().map(Sentences::from_lines))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct CopyTable {
    title: String,
    reason: Option<String>,
    primary: String,
    twin: String,
    #[serde(default)]
    primary_text: Vec<String>,
    #[serde(default)]
    twin_text: Vec<String>,
    seal: Option<String>,
}

impl CopyTable {
    fn into_record(self, seals: &mut Seals) -> CopyRecord {
        let Self { title, reason, primary, twin, primary_text, twin_text, seal } = self;
        let record = CopyRecord { title, reason, primary, twin, primary_text, twin_text };
        seals.verify(&record, seal);
        record
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct OwnTable {
    title: String,
    side: SideName,
    parent: Option<String>,
    reason: Option<String>,
    change_reason: Option<String>,
    #[serde(default)]
    same: bool,
    reader: Option<ReaderTable>,
    text: Vec<String>,
    #[serde(default)]
    items: Vec<String>,
    seal: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SideName {
    Primary,
    Twin,
}

impl OwnTable {
    fn into_record(self, seals: &mut Seals) -> OwnRecord {
        let Self { title, side, parent, reason, change_reason, same, reader, text, items, seal } = self;
        let side = match side {
            SideName::Primary => Side::Primary,
            SideName::Twin => Side::Twin,
        };
        let (text, items) = (Sentences::from_lines(&text), Sentences::from_lines(&items));
        let record = OwnRecord { side, title, parent, reason, change_reason, same: answer(same, reader), text, items };
        seals.verify(&record, seal);
        record
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExceptTable {
    label: String,
    reason: String,
    seal: Option<String>,
}

impl ExceptTable {
    fn into_record(self, seals: &mut Seals) -> KeptLabel {
        let record = KeptLabel { label: self.label, reason: self.reason };
        seals.verify(&record, self.seal);
        record
    }
}

fn place<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Place, D::Error> {
    Place::parse_literal(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}
