//! Drops the findings that a waiver excuses, and reports the waivers that excuse nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use rubric_core::{File, Finding, Level, Tree};

use crate::config::{Catalog, Check, other_findings};
use crate::rule::findings::Hit;
use crate::rule::notices::UNUSED_WAIVER;
use crate::rule::waiver::{Comment, MOST_LINES_BELOW, general_comments};
use crate::run::engine::{Coverage, map_in_parallel};
use crate::syntax::text::{excerpt, fenced_spans, is_within, line_around, suggestion};

/// A waiver in a file, and the rule that it speaks to.
struct Claim {
    id: String,
    comment: Comment,
    is_general: bool,
}

pub(crate) fn apply<'c>(
    mut hits: Vec<Hit>,
    mut coverage: Coverage<'c>,
    checks: &'c [Check<'c>],
    catalog: &Catalog,
    tree: &Tree,
) -> (Vec<Hit>, Vec<Finding>) {
    let check_of = |hit: &Hit| checks.iter().find(|check| check.id() == hit.finding.rule);
    // A rule also reports in files beyond its `in`.
    for (hit, check) in hits.iter().filter_map(|hit| Some((hit, check_of(hit)?))) {
        let covering = coverage.entry(hit.path().to_owned()).or_default();
        if !covering.iter().any(|other| other.id() == check.id()) {
            covering.push(check);
        }
    }
    let files: Vec<_> = coverage.iter().collect();
    let claims = map_in_parallel(&files, |&(path, checks)| {
        tree.file(path).map(|file| claims_in(file.text(), checks)).unwrap_or_default()
    });
    let claims: BTreeMap<&str, Vec<Claim>> =
        files.iter().map(|(path, _)| path.as_str()).zip(claims).filter(|(_, c)| !c.is_empty()).collect();

    let mut used = BTreeSet::new();
    hits.retain(|hit| {
        let Some((&path, claims)) = claims.get_key_value(hit.path()) else { return true };
        if hit.is_notice || check_of(hit).is_some_and(|check| check.is_pinned) {
            return true;
        }
        let other_line = hit.other_line.map(|line| line..=line);
        let near = [&hit.lines].into_iter().chain(&other_line).flat_map(|lines| claims_near(claims, lines));
        let excusing: Vec<&Claim> = near.filter(|claim| claim.excuses(hit)).collect();
        used.extend(excusing.iter().map(|claim| (path, claim.comment.span.start)));
        excusing.is_empty()
    });
    for hit in &mut hits {
        let usage = check_of(hit).and_then(|check| check.waivers.first()?.usage());
        if let Some(usage) = usage.filter(|_| hit.finding.help.is_none() && !hit.is_notice) {
            hit.help(format!("if it is intended, waive it with {usage}"));
        }
    }

    // In a file that was skipped, no one can tell what a waiver would excuse.
    let skipped: BTreeSet<&str> = hits.iter().filter(|hit| check_of(hit).is_none()).map(Hit::path).collect();
    let not_run: BTreeSet<&str> = hits.iter().filter(|hit| hit.is_notice).map(|hit| &*hit.finding.rule).collect();
    let mut unused = Vec::new();
    for (&path, claims) in claims.iter().filter(|(path, _)| !skipped.contains(**path)) {
        let Ok(file) = tree.file(path) else { continue };
        let fences = if path.ends_with(".md") { fenced_spans(file.text()) } else { Vec::new() };
        for claim in claims.iter().filter(|claim| !used.contains(&(path, claim.comment.span.start))) {
            if !not_run.contains(&*claim.id) && !claim.is_only_quoted(&file, &fences) {
                unused.extend(claim.fault(checks, catalog).map(|fault| claim.warning(&fault, &file)));
            }
        }
    }
    (hits, unused)
}

/// By first line, after those that cover the whole file.
fn claims_in(text: &str, checks: &[&Check]) -> Vec<Claim> {
    let claim = |id: &str, comment, is_general| Claim { id: id.to_owned(), comment, is_general };
    let mut claims: Vec<Claim> =
        general_comments(text).into_iter().map(|(id, comment)| claim(id, comment, true)).collect();
    for check in checks {
        let comments = check.waivers.iter().flat_map(|waiver| waiver.comments(text));
        claims.extend(comments.map(|comment| claim(check.id(), comment, false)));
    }
    claims.sort_by_key(|claim| claim.comment.first_line());
    claims
}

/// All the claims that could cover one of these lines, and few others.
fn claims_near<'a>(claims: &'a [Claim], lines: &RangeInclusive<usize>) -> impl Iterator<Item = &'a Claim> + use<'a> {
    let before = |line: usize| claims.partition_point(|claim| claim.comment.first_line() < line);
    let first = lines.start().saturating_sub(MOST_LINES_BELOW).max(1);
    claims[..before(1)].iter().chain(&claims[before(first)..before(lines.end() + 1)])
}

impl Claim {
    fn excuses(&self, hit: &Hit) -> bool {
        self.id == hit.finding.rule
            && (self.comment.covers(&hit.lines)
                || hit.other_line.is_some_and(|line| self.comment.covers(&(line..=line))))
    }

    /// Why an unused waiver is worth a warning. One for a rule that did not run is not.
    fn fault(&self, checks: &[Check], catalog: &Catalog) -> Option<String> {
        let id = &*self.id;
        let check = checks.iter().find(|check| check.id() == id);
        let is_rule = catalog.rules.iter().any(|rule| rule.id() == id);
        if !is_rule && !catalog.pins.contains_key(id) && !other_findings::has_id(id) {
            let hint = suggestion(id, catalog.rules.iter().map(|rule| rule.id()));
            let is_spare = || Catalog::built_in().is_ok_and(|all| all.check_ids().contains(id));
            return (!is_spare()).then(|| format!("there is no rule `{id}`{hint}"));
        }
        match (check, self.comment.short_of) {
            (None, _) if is_rule => None,
            (Some(check), Some(1)) if !check.is_pinned => Some("it needs a reason".to_owned()),
            (Some(check), Some(length)) if !check.is_pinned => {
                Some(format!("it needs a reason of at least {length} characters"))
            }
            (Some(check), None) if !check.is_pinned => Some(format!("`{id}` finds nothing here, so remove it")),
            _ => Some(format!("`{id}` cannot be waived, so remove it")),
        }
    }

    /// Whether it is in a string, a code span or a fence, where it may just show the syntax.
    fn is_only_quoted(&self, file: &File, fences: &[Range<usize>]) -> bool {
        let (text, start) = (file.text(), self.comment.span.start);
        let before = &text[line_around(text, start).start..start];
        let is_markdown = file.path().ends_with(".md");
        let quotes: &[char] = if is_markdown { &['`'] } else { &['`', '"', '\''] };
        quotes.iter().any(|&quote| before.matches(quote).count() % 2 == 1)
            || before.ends_with('`')
            || (self.is_general && self.id.contains(['<', '{']))
            || is_within(fences, start)
    }

    fn warning(&self, fault: &str, file: &File) -> Finding {
        let span = self.comment.span.clone();
        let message = format!("the waiver `{}` excuses nothing: {fault}", excerpt(&file.text()[span.clone()], 60));
        Finding::new(UNUSED_WAIVER, file.locate(span), message).with_level(Level::Warning)
    }
}
