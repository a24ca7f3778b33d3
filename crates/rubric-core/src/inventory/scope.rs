//! When a prompt applies, in one form for all tools.

use std::collections::BTreeSet;
use std::fmt;

use super::settings::Settings;
use crate::tools::{Meaning, PromptKind};

/// Claude Code expands no more than this from one rule.
const MAX_GLOBS: usize = 1000;

/// When a tool gives a prompt to its model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Scope {
    /// For all work.
    Always,
    /// For work on a file that matches. The globs start at the project's folder, and hold no braces.
    Files(BTreeSet<String>),
    /// When the model picks it by its description.
    OnRequest,
    /// When a user names it.
    Manual,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Always => f.write_str("always"),
            Self::Files(globs) => f.write_str(&Vec::from_iter(globs.iter().map(String::as_str)).join(", ")),
            Self::OnRequest => f.write_str("on request"),
            Self::Manual => f.write_str("only when named"),
        }
    }
}

impl Settings {
    pub(super) fn scope(&self) -> Scope {
        let globs: BTreeSet<_> = self.entries(Meaning::Files).iter().flat_map(|it| expand(it)).map(normal).collect();
        let is_described = self.text(Meaning::Description).is_some();
        match self.text(Meaning::Inclusion).as_deref() {
            Some("manual") => Scope::Manual,
            Some("auto") => Scope::OnRequest,
            None | Some("always") if self.home.key(Meaning::Inclusion).is_some() => Scope::Always,
            _ if self.is_on(Meaning::AlwaysApply) || globs.contains("**") => Scope::Always,
            _ if !globs.is_empty() => Scope::Files(globs),
            _ => match self.home.kind {
                PromptKind::Instructions | PromptKind::Review => Scope::Always,
                // A tool that has no other way to pick a rule loads them all.
                PromptKind::Rule if self.home.key(Meaning::Description).is_none() => Scope::Always,
                PromptKind::Rule if !is_described => Scope::Manual,
                PromptKind::Command => Scope::Manual,
                _ => Scope::OnRequest,
            },
        }
    }
}

/// A glob with no folder matches at any depth, and one that ends with `/` takes all below it.
fn normal(glob: String) -> String {
    let is_at_any_depth = !glob.trim_end_matches('/').contains('/');
    let below = if glob.ends_with('/') { "**" } else { "" };
    let rest = glob.trim_start_matches("./").trim_start_matches('/');
    let (not, rest) = rest.strip_prefix('!').map_or(("", rest), |rest| ("!", rest));
    match rest.strip_suffix("**/*") {
        _ if matches!(rest, "*" | "**") => format!("{not}**"),
        Some(folder) => format!("{not}{folder}**"),
        None if is_at_any_depth => format!("{not}**/{rest}{below}"),
        None if !rest.contains('/') => format!("{not}/{rest}"),
        None => format!("{not}{rest}{below}"),
    }
}

/// The globs that one with `{a,b}` stands for.
fn expand(glob: &str) -> Vec<String> {
    let (mut done, mut open) = (Vec::new(), vec![glob.to_owned()]);
    while let Some(glob) = open.pop() {
        let group = glob.split_once('}').and_then(|(start, after)| Some((start.rsplit_once('{')?, after)));
        match group {
            Some(((before, choices), after)) if done.len() + open.len() < MAX_GLOBS => {
                open.extend(choices.split(',').map(|choice| format!("{before}{choice}{after}")));
            }
            _ => done.push(glob),
        }
    }
    done
}
