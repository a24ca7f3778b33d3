//! Drops the findings that a waiver excuses, and reports the waivers that excuse nothing.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use rubric_core::{File, Finding, Level, Tree};

use crate::config::{Catalog, Check, other_findings};
use crate::rule::findings::Hit;
use crate::rule::notices::UNUSED_WAIVER;
use crate::rule::threads::map_in_parallel;
use crate::rule::waiver::{Comment, MOST_LINES_BELOW, general_comments};
use crate::run::engine::Coverage;
use crate::syntax::text::{covers, excerpt, fenced_spans, line_around, suggestion};

/// A waiver in a file, and the rule that it speaks to.
struct Claim {
    id: String,
    comment: Comment,
    is_general: bool,
}

/// The waivers of each file that has any, by path.
type Claims = BTreeMap<String, Vec<Claim>>;

/// The path and offset of each waiver that excuses a finding.
type Used<'a> = BTreeSet<(&'a str, usize)>;

/// Gives the hits that no waiver excuses, and a warning for each waiver that excuses nothing.
pub(crate) fn apply<'c>(
    hits: Vec<Hit>,
    coverage: Coverage<'c>,
    checks: &'c [Check<'c>],
    catalog: &Catalog,
    tree: &Tree,
) -> (Vec<Hit>, Vec<Finding>) {
    let claims = read_claims(&hits, coverage, checks, tree);
    let mut used = Used::new();
    let mut left = Vec::new();
    for mut hit in hits {
        let check = check_of(&hit, checks);
        if hit.is_notice {
            left.push(hit);
            continue;
        }
        if !check.is_some_and(|check| check.is_pinned) && use_claims(&hit, &claims, &mut used) {
            continue;
        }
        if hit.finding.help.is_none()
            && let Some(usage) = check.and_then(|check| check.waivers.first()?.usage())
        {
            hit.help(format!("if it is intended, waive it with {usage}"));
        }
        left.push(hit);
    }
    let unused = unused_claims(&claims, &used, &left, checks, catalog, tree);
    (left, unused)
}

/// `None` for a hit that tells of a file which could not be checked.
fn check_of<'c>(hit: &Hit, checks: &'c [Check<'c>]) -> Option<&'c Check<'c>> {
    checks.iter().find(|check| check.id() == hit.finding.rule)
}

fn read_claims<'c>(hits: &[Hit], mut coverage: Coverage<'c>, checks: &'c [Check<'c>], tree: &Tree) -> Claims {
    // A rule also reports in files beyond its `in`.
    for hit in hits {
        let Some(check) = check_of(hit, checks) else { continue };
        let covering = coverage.entry(hit.path().to_owned()).or_default();
        if !covering.iter().any(|other| other.id() == check.id()) {
            covering.push(check);
        }
    }
    let files: Vec<_> = coverage.iter().collect();
    let claims = map_in_parallel(&files, |&(path, checks)| {
        tree.file(path).map(|file| claims_in(&file, checks)).unwrap_or_default()
    });
    coverage.into_keys().zip(claims).filter(|(_, claims)| !claims.is_empty()).collect()
}

/// Notes each waiver that excuses the hit, and tells whether there is one.
fn use_claims<'a>(hit: &Hit, claims: &'a Claims, used: &mut Used<'a>) -> bool {
    let Some((path, claims)) = claims.get_key_value(hit.path()) else { return false };
    let other_line = hit.other_line.map(|line| line..=line);
    let mut is_excused = false;
    for lines in [&hit.lines].into_iter().chain(&other_line) {
        for claim in claims_near(claims, lines).filter(|it| it.id == hit.finding.rule && it.comment.covers(lines)) {
            used.insert((path, claim.comment.span.start));
            is_excused = true;
        }
    }
    is_excused
}

fn unused_claims(
    claims: &Claims,
    used: &Used,
    hits: &[Hit],
    checks: &[Check],
    catalog: &Catalog,
    tree: &Tree,
) -> Vec<Finding> {
    // All built-in packs are parsed only if a waiver has an id that the catalog lacks.
    let built_in = LazyCell::new(Catalog::built_in);
    let ids = LazyCell::new(|| built_in.as_ref().map(Catalog::check_ids).unwrap_or_default());
    let is_built_in = |id: &str| ids.contains(id);
    // Where a file or a rule was skipped, no one can tell what a waiver would excuse.
    let skipped_files: BTreeSet<&str> =
        hits.iter().filter(|hit| check_of(hit, checks).is_none()).map(Hit::path).collect();
    let skipped_rules: BTreeSet<&str> = hits.iter().filter(|hit| hit.is_notice).map(|hit| &*hit.finding.rule).collect();
    let mut unused = Vec::new();
    for (path, claims) in claims {
        if skipped_files.contains(path.as_str()) {
            continue;
        }
        let Ok(file) = tree.file(path) else { continue };
        let fences = if path.ends_with(".md") { fenced_spans(file.text()) } else { Vec::new() };
        for claim in claims {
            let is_used = used.contains(&(path.as_str(), claim.comment.span.start));
            if is_used || skipped_rules.contains(claim.id.as_str()) || claim.is_only_quoted(&file, &fences) {
                continue;
            }
            if let Some(fault) = claim.fault(checks, catalog, is_built_in) {
                unused.push(claim.warning(&fault, &file));
            }
        }
    }
    unused
}

/// By first line, after those that cover the whole file.
fn claims_in(file: &File, checks: &[&Check]) -> Vec<Claim> {
    let claim = |id: &str, comment, is_general| Claim { id: id.to_owned(), comment, is_general };
    let mut claims: Vec<Claim> =
        general_comments(file).into_iter().map(|(id, comment)| claim(id, comment, true)).collect();
    for check in checks {
        let comments = check.waivers.iter().flat_map(|waiver| waiver.comments(file));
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
    /// Why an unused waiver is worth a warning. One for a rule that did not run is not.
    fn fault(&self, checks: &[Check], catalog: &Catalog, is_built_in: impl Fn(&str) -> bool) -> Option<String> {
        let id = self.id.as_str();
        let cannot_be_waived = format!("`{id}` cannot be waived, so remove it");
        if let Some(check) = checks.iter().find(|check| check.id() == id) {
            if check.is_pinned {
                return Some(cannot_be_waived);
            }
            return Some(match self.comment.short_of {
                Some(1) => "it needs a reason".to_owned(),
                Some(length) => format!("it needs a reason of at least {length} characters"),
                None => format!("`{id}` finds nothing here, so remove it"),
            });
        }
        let Catalog { rules, pins, .. } = catalog;
        if rules.iter().any(|rule| rule.id() == id) {
            return None;
        }
        if pins.contains_key(id) || other_findings::has_id(id) {
            return Some(cannot_be_waived);
        }
        if is_built_in(id) {
            return None;
        }
        Some(format!("there is no rule `{id}`{}", suggestion(id, rules.iter().map(|rule| rule.id()))))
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
            || covers(fences, start)
    }

    fn warning(&self, fault: &str, file: &File) -> Finding {
        let span = self.comment.span.clone();
        let message = format!("the waiver `{}` excuses nothing: {fault}", excerpt(&file.text()[span.clone()], 60));
        Finding::new(UNUSED_WAIVER, file.locate(span), message).with_level(Level::Warning)
    }
}
