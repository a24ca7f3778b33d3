//! `.claude/rubric.baseline`: old findings that a team has accepted for now.
//!
//! An entry holds no line number, so it follows its finding, and it excuses exactly one.

use std::collections::{HashMap, HashSet};

use rubric_core::{Error, Finding, Level, Location, Tree, parse_toml};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::recordable::Recordable;
use crate::rule::findings::Hit;
use crate::rule::notices::STALE_BASELINE;
use crate::syntax::text::{self, Line, digest, excerpt, squeeze};

pub(crate) const PATH: &str = rubric_core::BASELINE_PATH;
const VERSION: i64 = 1;
/// Longer text is cut, and followed by a digest of the whole.
const TEXT_WIDTH: usize = 120;

#[derive(Default)]
pub(crate) struct Baseline {
    entries: Vec<Spanned<OldFinding>>,
}

/// The entries that have excused nothing yet, by path, rule and text.
type Spare<'a> = HashMap<(&'a str, &'a str, &'a str), Vec<&'a Spanned<OldFinding>>>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct OldFinding {
    path: String,
    rule: String,
    /// The lines at fault, or else what the finding is about.
    text: String,
    /// A digest of the line above, which tells equal lines apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    above: Option<String>,
    /// The size that was too large. A larger one is a new finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<usize>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct BaselineFile<E> {
    version: i64,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    finding: Vec<E>,
}

impl Baseline {
    pub(crate) fn load(tree: &Tree) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Spanned<i64>,
        }
        let file = match tree.file(PATH) {
            Err(error) if error.is_missing() => return Ok(Self::default()),
            file => file?,
        };
        let Versioned { version } = parse_toml(file.text(), PATH)?;
        if *version.get_ref() != VERSION {
            let message = format!(
                "it has version {}, but this release reads version {VERSION}; upgrade rubric-tools",
                version.get_ref()
            );
            return Err(Error::invalid(PATH, file.locate(version.span()).line, message));
        }
        Ok(Self { entries: parse_toml::<BaselineFile<_>>(file.text(), PATH)?.finding })
    }

    /// Gives the hits that no entry excuses, and a warning for each entry that excuses nothing
    /// although its rule has checked its file.
    pub(super) fn apply(&self, hits: Vec<Hit>, recordable: &Recordable, tree: &Tree) -> (Vec<Hit>, Vec<Finding>) {
        if self.entries.is_empty() {
            return (hits, Vec::new());
        }
        let mut spare = Spare::new();
        for saved in &self.entries {
            spare.entry(saved.get_ref().key()).or_default().push(saved);
        }
        let found = entries_of(&hits, tree);
        let mut left: Vec<_> = hits.into_iter().zip(&found).collect();
        // Of equal lines, the ones that still have their old neighbours are the old ones.
        left.retain(|(_, found)| !use_entry(&mut spare, found, |old| old.above == found.above));
        left.retain(|(_, found)| !use_entry(&mut spare, found, |_| true));
        // A file that has outgrown its entry is one finding, and not a stale entry too.
        for (_, found) in &left {
            spare.remove(&found.key());
        }
        let unused =
            spare.into_values().flatten().filter(|it| recordable.has_checked(&it.get_ref().rule, &it.get_ref().path));
        let stale =
            unused.filter_map(|it| Some(it.get_ref().stale(tree.file(PATH).ok()?.locate(it.span()).line))).collect();
        (left.into_iter().map(|(hit, _)| hit).collect(), stale)
    }

    /// The file's new text and its number of entries: these hits, and the entries of what did not run.
    pub(super) fn updated(
        &self,
        mut hits: Vec<Hit>,
        recordable: &Recordable,
        tree: &Tree,
    ) -> Result<(String, usize), Error> {
        hits.retain(|hit| recordable.is_in_focus(hit.path()));
        let found = entries_of(&hits, tree);
        // A file that one rule skipped may still have been checked by another.
        let renewed: HashSet<_> = found.iter().map(OldFinding::key).collect();
        let old = self.entries.iter().map(Spanned::get_ref);
        let kept =
            old.filter(|entry| !recordable.has_checked(&entry.rule, &entry.path) && !renewed.contains(&entry.key()));
        let mut finding: Vec<OldFinding> = kept.chain(&found).cloned().collect();
        finding.sort();
        let count = finding.len();
        let body = toml::to_string(&BaselineFile { version: VERSION, finding })
            .map_err(|error| Error::invalid(PATH, 1, error.to_string()))?;
        Ok((format!("# Old findings, written by `workflow-lint --update-baseline`.\n{body}"), count))
    }
}

/// Takes the first entry that excuses `found` and `fits`, and tells whether there was one.
fn use_entry<'a>(spare: &mut Spare<'a>, found: &'a OldFinding, fits: impl Fn(&OldFinding) -> bool) -> bool {
    let Some(entries) = spare.get_mut(&found.key()) else { return false };
    let index = entries.iter().position(|saved| found.size <= saved.get_ref().size && fits(saved.get_ref()));
    index.map(|index| entries.remove(index)).is_some()
}

/// The hits are in order of their paths.
fn entries_of(hits: &[Hit], tree: &Tree) -> Vec<OldFinding> {
    let mut entries = Vec::new();
    for hits in hits.chunk_by(|a, b| a.path() == b.path()) {
        let file = tree.file(hits[0].path()).ok();
        let lines: Vec<Line> = file.iter().flat_map(|file| text::lines(file.text())).collect();
        entries.extend(hits.iter().map(|hit| OldFinding::of(hit, &lines)));
    }
    entries
}

impl OldFinding {
    fn of(hit: &Hit, lines: &[Line]) -> Self {
        let first = hit.lines.start() - 1;
        let at_fault = lines.get(first..*hit.lines.end()).filter(|_| hit.finding.location.end_column.is_some());
        let (text, above) = match (&hit.subject, at_fault) {
            (Some(subject), _) => (squeeze(subject), None),
            (None, None) => (squeeze(&hit.finding.message), None),
            (None, Some(at_fault)) => {
                let above = lines[..first].iter().rfind(|line| !line.is_blank());
                let text: Vec<&str> = at_fault.iter().map(|line| line.text).collect();
                (squeeze(&text.join(" ")), above.map(|line| digest(&squeeze(line.text))))
            }
        };
        let shown = excerpt(&text, TEXT_WIDTH);
        Self {
            path: hit.path().to_owned(),
            rule: hit.finding.rule.clone(),
            text: if shown == text { text } else { format!("{shown} {}", digest(&text)) },
            above,
            size: hit.amount,
        }
    }

    fn key(&self) -> (&str, &str, &str) {
        (&self.path, &self.rule, &self.text)
    }

    fn stale(&self, line: usize) -> Finding {
        let Self { path, rule, text, .. } = self;
        let message = format!("`{rule}` no longer finds `{}` in {path}", excerpt(text, 60));
        Finding::new(STALE_BASELINE, Location::new(PATH, line), message)
            .with_level(Level::Warning)
            .with_related(Location::new(path, 1), "the file of this entry")
            .with_help("remove the entry, or run `workflow-lint --update-baseline`")
    }
}
