//! An agent's declared tools must cover the tools that its prompt tells it to use.

use std::collections::BTreeMap;
use std::ops::Range;

use regex::regex;
use rubric_core::Location;
use rubric_core::markup::Frontmatter;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::pattern::{Pattern, PatternError};
use crate::syntax::text::{Line, file_name, suggestion, word_offsets};

#[derive(Deserialize, JsonSchema)]
pub(super) struct AgentTools {
    /// The MCP servers that exist.
    servers: Vec<String>,
    /// Tools whose name, as a whole word, is a mention.
    tools: Vec<String>,
    /// Tools that a phrase mentions.
    phrases: BTreeMap<String, Pattern>,
    /// For each agent's file name, the tools that it may mention and not have.
    allow: BTreeMap<String, Vec<String>>,
}

/// The items of `tools:` or `disallowedTools:`, each with its line.
type Declared<'a> = Vec<(&'a str, Line<'a>)>;

impl Rule for AgentTools {
    fn check_file(&self, source: &LintedFile, _: &Context, out: &mut Findings) -> Checked {
        let top = Location::new(source.path(), 1);
        let Some(frontmatter) = source.closed_frontmatter() else {
            out.add(top, "no frontmatter: begin the file with `---`, a `tools:` line and `---`")
                .subject("no frontmatter");
            return Ok(());
        };
        let granted = declared(source, &frontmatter, "tools");
        let denied = declared(source, &frontmatter, "disallowedTools");
        if granted.is_none() && denied.is_none() {
            out.add(top, "the agent inherits every tool: declare `tools:` or `disallowedTools:`").subject("no tools");
            return Ok(());
        }
        for (tool, line) in granted.iter().chain(&denied).flatten() {
            if let Some((server, _)) = mcp_parts(tool)
                && !server.ends_with('*')
                && !self.servers.iter().any(|known| known == server)
            {
                let message = format!(
                    "`{tool}` names the unknown MCP server `{server}`{}: correct it, or add it to \
                     `extend-servers` under `[settings.{}]`",
                    suggestion(server, self.servers.iter().map(String::as_str)),
                    out.rule
                );
                out.add(source.at(line.span()), message).subject(format!("declares {tool}"));
            }
        }
        let body_start = frontmatter.block.end;
        let allowed = self.allow.get(file_name(source.path()));
        for (tool, span) in self.mentions(&source.text()[body_start..])? {
            let any = |list: &Declared, test: fn(&str, &str) -> bool| list.iter().any(|(entry, _)| test(entry, tool));
            let is_lacking = granted.as_ref().is_some_and(|list| !any(list, grants));
            let is_denied = denied.as_ref().is_some_and(|list| any(list, denies));
            let mut granting = granted.iter().flatten().filter(|(entry, _)| grants(entry, tool));
            let fault = match (is_lacking, is_denied) {
                _ if allowed.is_some_and(|tools| tools.iter().any(|name| name == tool)) => continue,
                (true, true) => "`tools:` lacks it and `disallowedTools:` denies it: move it to `tools:`",
                (true, false) => "`tools:` lacks it: add it there",
                (false, true) => "`disallowedTools:` denies it: allow it",
                _ if granted.is_some() && granting.all(|(_, line)| line.text.starts_with('-')) => {
                    "its item under `tools:` is not indented: indent the list"
                }
                _ => continue,
            };
            let message = format!("the prompt uses `{tool}`, but {fault}, or remove the mention");
            out.add(source.at(body_start + span.start..body_start + span.end), message)
                .subject(format!("mentions {tool}"));
        }
        Ok(())
    }
}

impl AgentTools {
    /// The first mention of each tool.
    fn mentions<'a>(&'a self, body: &'a str) -> Result<BTreeMap<&'a str, Range<usize>>, PatternError> {
        let mut all: Vec<(&str, Range<usize>)> = regex!(r"mcp__[A-Za-z0-9_-]+")
            .find_iter(body)
            // `mcp__ssh__*` is the server as a whole.
            .map(|found| (found.as_str().trim_end_matches("__"), found.range()))
            .collect();
        for tool in &self.tools {
            all.extend(word_offsets(body, tool).next().map(|at| (&**tool, at..at + tool.len())));
        }
        for (tool, phrase) in &self.phrases {
            all.extend(phrase.find(body)?.map(|span| (&**tool, span)));
        }
        all.sort_by_key(|(_, span)| std::cmp::Reverse(span.start));
        let mut first = BTreeMap::new();
        first.extend(all);
        Ok(first)
    }
}

/// The items are taken as written, since a finding names the line of each, and how it is indented.
fn declared<'a>(source: &'a LintedFile, frontmatter: &Frontmatter, key: &str) -> Option<Declared<'a>> {
    let start = frontmatter.field(key)?.span.start;
    let mut lines = source.lines().skip_while(|line| line.end() < start);
    let first = lines.next()?;
    let value = first.text.split_once(':')?.1.trim();
    if value.is_empty() {
        return Some(lines.map_while(|line| Some((line.text.trim().strip_prefix("- ")?.trim(), line))).collect());
    }
    Some(value.split(',').map(|tool| (tool.trim(), first)).collect())
}

/// The server and tool of `mcp__server` or `mcp__server__tool`.
fn mcp_parts(name: &str) -> Option<(&str, Option<&str>)> {
    let rest = name.strip_prefix("mcp__")?;
    Some(rest.split_once("__").map_or((rest, None), |(server, tool)| (server, Some(tool))))
}

fn names(entry: &str, tool: &str) -> bool {
    entry == tool
        || matches!((mcp_parts(entry), mcp_parts(tool)),
            (Some((server, None | Some("*"))), Some((used, _))) if server == used)
}

fn grants(entry: &str, tool: &str) -> bool {
    names(entry, tool)
        || matches!((mcp_parts(entry), mcp_parts(tool)),
            (Some((server, _)), Some((used, None))) if server == used)
}

fn denies(entry: &str, tool: &str) -> bool {
    names(entry, tool) || (entry == "mcp__*" && mcp_parts(tool).is_some())
}
