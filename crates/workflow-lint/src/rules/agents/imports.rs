//! `@path` imports in instructions and rules, and in the files that those import.

use std::collections::{HashSet, VecDeque};

use rubric_core::markup::line_around;
use rubric_core::{PromptFile, PromptKind, ReferenceKind, References, Span, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingImport {
    /// How many imports deep Claude Code goes.
    max_hops: usize,
    /// Endings that tell a file from a user or a package, as in `@name` and `@scope/name`.
    extensions: Vec<String>,
}

impl Rule for MissingImport {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let expands = |path: &String| context.prompt_at(path).is_none_or(|prompt| prompt.home.expands_imports);
        let (importers, others): (Vec<_>, Vec<_>) = context.paths().into_iter().partition(expands);
        for prompt in others.iter().filter_map(|path| context.prompt_at(path)) {
            report_unexpanded(&prompt, context, out);
        }
        let mut seen: HashSet<String> = importers.iter().cloned().collect();
        let mut queue: VecDeque<_> =
            importers.into_iter().map(|path| (is_for_claude(&path, context), path, 0)).collect();
        while let Some((is_for_claude, importer, hops)) = queue.pop_front() {
            let prompts = context.references(&importer);
            let Some(file) = prompts.first() else { continue };
            let mut told = HashSet::new();
            for (span, written) in imports(file) {
                if !told.insert(written.clone()) {
                    continue;
                }
                let Some(path) = paths::join(paths::parent(&importer), &written) else { continue };
                if !context.exists(&path) {
                    if self.must_exist(&written, &path, context) {
                        out.add(file.locate(span), format!("`@{written}` imports nothing: {path} does not exist"))
                            .help(self.help(&written, &path, &importer, context))
                            .looked_for_at(&path)
                            .subject(path);
                    }
                    continue;
                }
                if let Some(mark) = file.text()[span.end..].chars().next().filter(|c| "。、，".contains(*c)) {
                    let message = format!("`@{written}` imports nothing: `{mark}` counts as a part of the path");
                    out.add(file.locate(span), message).help("put a space after the path").subject(path);
                    continue;
                }
                if !seen.insert(path.clone()) {
                    continue;
                }
                if hops >= self.max_hops && is_for_claude {
                    let message = format!("`@{written}` imports nothing: Claude Code stops after {hops} hops");
                    out.add(file.locate(span), message).help("import it from CLAUDE.md itself").subject(path);
                } else if path.ends_with(".md") {
                    queue.push_back((is_for_claude, path, hops + 1));
                }
            }
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["**/*.md".to_owned()]
    }
}

impl MissingImport {
    /// A personal or ignored file is not in every checkout.
    fn must_exist(&self, written: &str, path: &str, context: &Context) -> bool {
        self.names_a_file(written) && !path.contains(".local.") && !context.is_ignored(path)
    }

    fn help(&self, written: &str, path: &str, importer: &str, context: &Context) -> String {
        if let Some(from_root) = paths::join("", written)
            && context.exists(&from_root)
        {
            let up = "../".repeat(importer.matches('/').count());
            return format!("an import is relative to its own file: write `@{up}{from_root}`");
        }
        context.with_nearest(path, "correct the path, or put it in backticks if it is not an import")
    }

    fn names_a_file(&self, written: &str) -> bool {
        let extension = written.rsplit_once('.').map(|(_, extension)| extension);
        !written.contains(['*', '<', '{', '[', '$', '@'])
            && self.extensions.iter().any(|known| Some(&**known) == extension)
    }
}

/// An import alone on its line, for a tool that reads it as text. In a sentence it still tells the model what to read.
fn report_unexpanded(prompt: &PromptFile, context: &Context, out: &mut Findings) {
    // Other tools read AGENTS.md too, and some of them do import.
    let is_in_use = prompt.kind() == PromptKind::Review || context.tree.kind(prompt.tool.folder).is_some();
    let prompts = context.references(&prompt.path);
    let Some(file) = prompts.first().filter(|_| is_in_use) else { return };
    for (span, written) in imports(file) {
        let line = file.text()[line_around(file.text(), span.start)].trim().trim_start_matches(['-', '*', ' ']);
        let target = paths::join(paths::parent(&prompt.path), &written).filter(|it| context.exists(it));
        if let Some(path) = target.filter(|_| line == &file.text()[span.clone()]) {
            let message = format!("`@{written}` imports nothing: {} reads it as plain text here", prompt.tool.names[0]);
            out.add(file.locate(span), message)
                .help(format!("put the text here, or write \"Read {path}\""))
                .subject(path);
        }
    }
}

/// Gemini CLI goes deeper than Claude Code.
fn is_for_claude(path: &str, context: &Context) -> bool {
    context.prompt_at(path).is_none_or(|prompt| prompt.tool.id == "claude")
}

/// Each `@path` that could lie in the project, with its `@`.
fn imports(references: &References) -> Vec<(Span, String)> {
    let mut imports = Vec::new();
    for import in references.files.iter().filter(|file| file.kind == ReferenceKind::Import) {
        let at = import.span.start.saturating_sub(1);
        let Some(before) = references.text().get(..at) else { continue };
        // Bold text, a link's text and a table's cell begin a text of their own.
        let opens_a_word = before.chars().next_back().is_none_or(|c| c.is_whitespace() || "*[|".contains(c));
        if opens_a_word && references.is_prose(at) && !references.is_code(at) {
            imports.push((at..import.span.end, import.path.clone()));
        }
    }
    imports
}
