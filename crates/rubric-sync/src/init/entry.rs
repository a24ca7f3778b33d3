//! A `[[twins]]` entry in the making. It is tried by running the real check on it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use rubric_core::{Config, Mode, Pair, Tree, check, rules};
use toml_edit::Value;

use crate::project::twins_request;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) name: String,
    /// What it guards, where two files have several entries. It goes into the name.
    pub(super) role: Option<&'static str>,
    pub(super) mode: Mode,
    pub(super) primary: String,
    pub(super) twin: String,
    pub(super) sections: Option<String>,
    pub(super) list: Option<String>,
    pub(super) inlines: Option<String>,
    pub(super) tags: Option<String>,
    pub(super) skip: Vec<String>,
    pub(super) keys: Vec<String>,
    pub(super) is_complete: bool,
    pub(super) severities: Vec<String>,
    pub(super) except: BTreeMap<String, String>,
    pub(super) pair: BTreeMap<String, String>,
    pub(super) replace: BTreeMap<String, String>,
    pub(super) is_generated: bool,
    /// The sides have too few words in common for each changed word to count.
    pub(super) is_far_apart: bool,
}

impl Entry {
    pub(super) fn new(mode: Mode, primary: &str, twin: &str) -> Self {
        Self {
            name: "trial".to_owned(),
            role: None,
            mode,
            primary: primary.to_owned(),
            twin: twin.to_owned(),
            sections: None,
            list: None,
            inlines: None,
            tags: None,
            skip: Vec::new(),
            keys: Vec::new(),
            is_complete: false,
            severities: Vec::new(),
            except: BTreeMap::new(),
            pair: BTreeMap::new(),
            replace: BTreeMap::new(),
            is_generated: false,
            is_far_apart: false,
        }
    }

    /// Its pair as the check reads it, unless one of its places leads nowhere.
    pub(super) fn trial(&self, tree: &Tree) -> Option<Pair> {
        let config = Config::parse(&format!("version = 2\nextends = []\n{self}"), "trial").ok()?;
        let mut outcome = check(&config, tree, None, &twins_request());
        let faults = [rules::PLACE_NOT_FOUND, rules::PLACE_AMBIGUOUS];
        if outcome.findings.iter().any(|finding| faults.contains(&&*finding.rule)) {
            return None;
        }
        outcome.pairs.pop()
    }
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "[[twins]]")?;
        write_string(out, "name", Some(&self.name))?;
        write_string(out, "mode", Some(&self.mode.to_string()))?;
        write_string(out, "primary", Some(&self.primary))?;
        write_string(out, "twin", Some(&self.twin))?;
        write_list(out, "skip", &self.skip)?;
        if self.is_complete {
            writeln!(out, "complete = true  # each primary needs a twin")?;
        }
        write_list(out, "keys", &self.keys)?;
        write_string(out, "sections", self.sections.as_ref())?;
        write_list(out, "lists", self.list.as_slice())?;
        write_string(out, "inlines", self.inlines.as_ref())?;
        write_string(out, "tags", self.tags.as_ref())?;
        write_list(out, "severities", &self.severities)?;
        write_table(out, "except", &self.except)?;
        write_table(out, "pair", &self.pair)?;
        write_table(out, "replace", &self.replace)?;
        if self.is_generated {
            writeln!(out, "write = false  # the twin says that it is generated")?;
        }
        if self.is_far_apart {
            writeln!(out, "strict = false  # the texts are far apart")?;
        }
        Ok(())
    }
}

fn write_string(out: &mut Formatter<'_>, key: &str, value: Option<&String>) -> fmt::Result {
    value.map_or(Ok(()), |value| writeln!(out, "{key} = {}", Value::from(value)))
}

fn write_list(out: &mut Formatter<'_>, key: &str, values: &[String]) -> fmt::Result {
    if values.is_empty() {
        return Ok(());
    }
    writeln!(out, "{key} = {}", values.iter().collect::<Value>())
}

fn write_table(out: &mut Formatter<'_>, key: &str, table: &BTreeMap<String, String>) -> fmt::Result {
    if table.is_empty() {
        return Ok(());
    }
    let entries = table.iter().map(|(key, value)| format!("{} = {}", Value::from(key), Value::from(value)));
    writeln!(out, "{key} = {{ {} }}", entries.collect::<Vec<_>>().join(", "))
}
