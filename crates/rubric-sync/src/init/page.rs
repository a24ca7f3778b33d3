//! What `init` says. However large the repository, it fits on a page.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::process::ExitCode;

use rubric_core::{Finding, Format, Level, Report, Tree, rules, severity_weight};

use super::Args;
use super::engine::Start;
use super::entry::Entry;
use super::leftovers::Leftovers;
use crate::console::Console;

const MAX_ROWS: usize = 12;
const MAX_NAMED: usize = 3;
const MAX_FINDINGS: usize = 5;
const MAX_MESSAGE_CHARS: usize = 160;

pub(super) struct Page(pub(super) Console);

impl Page {
    pub(super) fn found(&self, entries: &[Entry]) {
        if entries.is_empty() {
            let advice = "the config shows how to name some by hand, or to `watch` one reviewer";
            return self.0.note(&format!("found no twins; {advice}"));
        }
        self.rows(entries, |entry| format!("found @{}: {} is", entry.name, entry.twin));
        self.0.note("the second file is the primary; to swap sides, swap `primary` and `twin` in the config and run `init` again");
    }

    pub(super) fn unlisted(&self, entries: &[Entry]) {
        self.rows(entries, |entry| format!("not in the config: {} looks like", entry.twin));
        if !entries.is_empty() {
            self.0.note("run `rubric-sync init --add` to add them");
        }
    }

    /// A row for each entry, the largest first.
    fn rows(&self, entries: &[Entry], opening: impl Fn(&Entry) -> String) {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| Reverse(entry.pairs));
        for entry in entries.iter().take(MAX_ROWS) {
            let pairs = if entry.pairs > 1 { format!(" ({} pairs)", entry.pairs) } else { String::new() };
            self.0.note(&format!("{} a {} of {}{pairs}", opening(entry), entry.mode, entry.primary));
        }
        if entries.len() > MAX_ROWS {
            self.0.note(&format!("and {} more", entries.len() - MAX_ROWS));
        }
    }

    pub(super) fn left_out(&self, leftovers: &Leftovers) {
        for (why, items) in leftovers.0.iter().filter(|(_, items)| !items.is_empty()) {
            let rest = items.len().saturating_sub(MAX_NAMED);
            let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            self.0.note(&format!("left out, {why}: {}{more}", items[..items.len() - rest].join(", ")));
        }
    }

    /// `differences` are the findings from before they were accepted.
    pub(super) fn accepted(&self, mut differences: Vec<Finding>, start: &Start, pins_off: BTreeSet<String>) {
        differences.retain(|finding| rules::is_about_twins(&finding.rule) && !start.findings.contains(finding));
        differences.sort_by_key(rank);
        for Finding { location, message, .. } in differences.iter().take(MAX_FINDINGS) {
            let end = message.char_indices().nth(MAX_MESSAGE_CHARS).map_or(message.len(), |(end, _)| end);
            let rest = if end < message.len() { "..." } else { "" };
            self.0.note(&format!("accepted {}:{}: {}{rest}", location.path, location.line, &message[..end]));
        }
        if differences.len() > MAX_FINDINGS {
            self.0.note(&format!("and {} more", differences.len() - MAX_FINDINGS));
        }
        if !pins_off.is_empty() {
            let ids = Vec::from_iter(pins_off).join(", ");
            self.0.note(&format!("switched off in `levels` the pins that do not hold yet: {ids}"));
        }
    }

    /// The next command, the most telling findings, and the verdict. A format for programs has all the findings.
    pub(super) fn end(&self, start: Start, args: &Args, tree: &Tree) -> ExitCode {
        let Start { mut findings, checked, .. } = start;
        let format = if self.0.format == Format::Pretty { Format::Line } else { self.0.format };
        findings.sort_by_key(rank);
        let shown = if format == Format::Line { MAX_FINDINGS } else { usize::MAX };
        let rest = findings.split_off(shown.min(findings.len()));
        let more_errors = rest.iter().filter(|finding| finding.level == Level::Error).count();
        let report = Report::new(crate::TOOL, findings).with_checked(checked).with_more_errors(more_errors);
        if args.diff {
            self.0.note("next: run this again without `--diff`");
        } else if report.errors() > 0 {
            let keep = if args.accept { "" } else { ", or keep it as a backlog with `rubric-sync init --accept`" };
            let all = if more_errors > 0 { "; `rubric-sync --check` lists all of it" } else { "" };
            self.0.note(&format!("next: fix the drift below{keep}{all}"));
        } else if checked.unreviewed > 0 {
            self.0.note(&format!(
                "next: commit, then go through the {} difference(s) with `rubric-sync review --backlog`",
                checked.unreviewed
            ));
        } else if checked.pairs > 0 {
            self.0.note("next: commit, and run `rubric-sync` after you edit a prompt");
        }
        report.print(format, tree)
    }
}

/// The lesser is the more telling: a check that cannot work, then errors between twins, by the severity that they quote.
fn rank(finding: &Finding) -> impl Ord + use<> {
    let severity = finding.message.split(|c: char| !c.is_alphabetic()).filter_map(severity_weight).max();
    let is_warning = finding.level != Level::Error;
    (finding.rule != rules::CHECK_SKIPPED, is_warning, !rules::is_about_twins(&finding.rule), Reverse(severity))
}
