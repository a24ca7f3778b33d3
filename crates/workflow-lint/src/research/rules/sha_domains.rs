//! A SHA-256 value that several files pin must say, in each, what it is a digest of.

use std::collections::{BTreeMap, BTreeSet};

use regex::regex;
use rubric_core::{File, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, Rule};
use crate::syntax::text::{self, Line};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct ShaDomains {
    /// The words that give a domain as part of a name. The first that fits counts.
    domains: Vec<String>,
    /// The comment that gives a domain: `# NAME: WORD`.
    declaration: String,
    /// The comment that exempts a value: `# NAME: reason`.
    exemption: String,
    /// How many lines above a value its variable may be.
    name_lines: usize,
}

/// One place where a value is written.
struct Site {
    location: Location,
    domain: Domain,
}

enum Domain {
    Exempt,
    Named(String),
    Unknown,
}

impl Rule for ShaDomains {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let mut by_value: BTreeMap<String, Vec<Site>> = BTreeMap::new();
        for file in context.paths().iter().filter_map(|path| context.tree.file(path).ok()) {
            for (value, site) in self.sites_in(&file) {
                by_value.entry(value.to_owned()).or_default().push(site);
            }
        }
        for (value, sites) in &by_value {
            if sites.windows(2).any(|pair| pair[0].location.path != pair[1].location.path) {
                self.report(value, sites, out);
            }
        }
        Ok(())
    }
}

impl ShaDomains {
    fn report(&self, value: &str, sites: &[Site], out: &mut Findings) {
        let domains: BTreeSet<&str> = sites.iter().filter_map(Site::domain).collect();
        for site in sites {
            let message = match &site.domain {
                Domain::Unknown => format!(
                    "another file pins `{value:.12}...` too, and this one does not say what it is a digest of: add \
                     `# {}: WORD`, with a word such as {}, or `# {}: reason`",
                    self.declaration,
                    self.domains.join(", "),
                    self.exemption
                ),
                Domain::Named(own) if domains.len() > 1 => format!(
                    "`{value:.12}...` is a digest of {own} here, but of {} elsewhere: compute it again where it is wrong",
                    Vec::from_iter(domains.iter().copied().filter(|other| other != own)).join(" and ")
                ),
                Domain::Named(_) | Domain::Exempt => continue,
            };
            out.add(site.location.clone(), message);
        }
    }

    fn sites_in<'a>(&self, file: &'a File) -> Vec<(&'a str, Site)> {
        let mut lines: Vec<Line> = Vec::new();
        let mut sites = Vec::new();
        for found in regex!(r#""[0-9a-f]{64}"|'[0-9a-f]{64}'"#).find_iter(file.text()) {
            if lines.is_empty() {
                lines = text::lines(file.text()).collect();
            }
            let location = file.locate(found.range());
            let domain = self.domain_at(found.start(), &lines[..location.line]);
            sites.push((found.as_str().trim_matches(['"', '\'']), Site { location, domain }));
        }
        sites
    }

    /// `lines` end with the line of the value, which starts at `offset`.
    fn domain_at(&self, offset: usize, lines: &[Line]) -> Domain {
        let (name, name_line) = self.name_at(offset, lines).unwrap_or(("", lines.len()));
        let numbers = BTreeSet::from([name_line - 1, name_line, lines.len() - 1, lines.len()]);
        let near: Vec<&str> =
            numbers.iter().filter_map(|number| Some(lines.get(number.checked_sub(1)?)?.text)).collect();
        if near.iter().any(|line| comment_after(&self.exemption, line).is_some_and(|reason| !reason.is_empty())) {
            return Domain::Exempt;
        }
        for declared in near.iter().filter_map(|line| comment_after(&self.declaration, line)) {
            if let Some(word) = regex!(r"^[A-Z]+(?-u:\b)").find(declared) {
                return Domain::Named(word.as_str().to_owned());
            }
        }
        let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphabetic()).collect();
        let domain = self.domains.iter().find(|domain| words.iter().any(|word| word.eq_ignore_ascii_case(domain)));
        domain.cloned().map_or(Domain::Unknown, Domain::Named)
    }

    /// The key or variable that a value belongs to, and the number of its line.
    fn name_at<'a>(&self, offset: usize, lines: &[Line<'a>]) -> Option<(&'a str, usize)> {
        let own = lines.last()?;
        let keys: Vec<_> =
            regex!(r#"["']([[:word:].-]+)["']\s*:\s*["'][0-9a-f]{64}["']"#).captures_iter(own.text).collect();
        let own_key = keys.iter().find(|key| key.get_match().range().contains(&(offset - own.start)));
        if let Some(key) = own_key.or(keys.first()) {
            return Some((key.get(1)?.as_str(), own.number));
        }
        let assignment = regex!(r"^\s*([A-Za-z_][[:word:]]*)\s*(?::[^=]+)?=(?:[^=]|$)");
        let mut upward = lines.iter().rev().take(self.name_lines.saturating_add(1));
        upward.find_map(|line| Some((assignment.captures(line.text)?.get(1)?.as_str(), line.number)))
    }
}

impl Site {
    fn domain(&self) -> Option<&str> {
        match &self.domain {
            Domain::Named(domain) => Some(domain),
            Domain::Exempt | Domain::Unknown => None,
        }
    }
}

/// What follows `# NAME:` on a line.
fn comment_after<'a>(name: &str, line: &'a str) -> Option<&'a str> {
    let mut comments = line.match_indices('#').map(|(at, _)| line[at + 1..].trim_start());
    comments.find_map(|comment| Some(comment.strip_prefix(name)?.strip_prefix(':')?.trim()))
}
