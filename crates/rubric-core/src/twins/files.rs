//! Finds the files of each pair of an entry.

use crate::config::{NAME_SLOT, Twins};
use crate::finding::Finding;
use crate::lock::Lock;
use crate::place::Place;
use crate::rules;
use crate::sides::Side;
use crate::tree::Tree;

/// A pair before its files are read.
#[derive(Debug, Clone)]
pub(crate) struct Files {
    /// `codex`, or `codex/planner` for a pair of a pattern.
    pub(crate) name: String,
    pub(crate) primary: Place,
    pub(crate) twin: Place,
}

impl Files {
    pub(crate) fn paths(&self) -> (&str, &str) {
        (self.primary.path().unwrap_or_default(), self.twin.path().unwrap_or_default())
    }

    pub(crate) fn place(&self, side: Side) -> &Place {
        match side {
            Side::Primary => &self.primary,
            Side::Twin => &self.twin,
        }
    }

    /// What `{name}` stands for.
    pub(crate) fn member(&self) -> Option<&str> {
        self.name.split_once('/').map(|(_, member)| member)
    }
}

/// One pair per twin file, and per recorded pair whose primary remains. With them, what keeps others from being found.
pub(crate) fn pairs_of(entry: &Twins, tree: &Tree, lock: Option<&Lock>) -> (Vec<Files>, Vec<Finding>) {
    let (primary, twin) = (entry.primary.path().unwrap_or_default(), entry.twin.path().unwrap_or_default());
    let Some((before, after)) = twin.split_once(NAME_SLOT) else {
        return (
            vec![Files { name: entry.name().to_owned(), primary: entry.primary.clone(), twin: entry.twin.clone() }],
            Vec::new(),
        );
    };
    let glob: Vec<_> = twin.split(NAME_SLOT).map(globset::escape).collect();
    let matches = tree.glob(&glob.join("*"));
    let member_of = |path: &str| {
        let slots = twin.matches(NAME_SLOT).count();
        let length = (path.len() + slots * NAME_SLOT.len()).checked_sub(twin.len())? / slots;
        let member = path.strip_prefix(before)?.get(..length)?;
        let fits = !member.is_empty()
            && !member.contains('/')
            && [before, member, &after.replace(NAME_SLOT, member)].concat() == path;
        fits.then(|| member.to_owned())
    };
    let recorded = lock.iter().flat_map(|lock| &lock.pairs).filter_map(|records| {
        let member = member_of(records.files().1)?;
        (records.files().0 == primary.replace(NAME_SLOT, &member) && tree.kind(records.files().0).is_some())
            .then_some(member)
    });
    let mut members: Vec<_> = matches.files.iter().filter_map(|path| member_of(path)).chain(recorded).collect();
    members.sort();
    members.dedup();
    members.retain(|member| !entry.skip.iter().any(|skip| skip.is_match(member)));
    let mut findings = matches.unreadable;
    if members.is_empty() && findings.is_empty() {
        let message = format!("no file matches `{twin}`, the twin of `{}`", entry.name());
        findings.push(
            Finding::new(rules::PLACE_NOT_FOUND, entry.origin.clone(), message)
                .with_help("restore the files, or correct the pattern"),
        );
    }
    let files = |member: String| Files {
        name: format!("{}/{member}", entry.name()),
        primary: entry.primary.in_file(primary.replace(NAME_SLOT, &member)),
        twin: entry.twin.in_file(twin.replace(NAME_SLOT, &member)),
    };
    (members.into_iter().map(files).collect(), findings)
}
