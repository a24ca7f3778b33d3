//! `@path` imports in CLAUDE.md and in the files that it imports.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use rubric_core::markup::Prose;
use rubric_core::{Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::dead_paths::DeadPaths;
use super::lookup;
use crate::rule::findings::Findings;
use crate::rule::{Checked, Context, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct MissingImport {
    /// How many imports deep Claude Code goes.
    max_hops: usize,
    /// Endings that tell a file from a user or a package, as in `@name` and `@scope/name`.
    extensions: Vec<String>,
    #[serde(skip)]
    dead_paths: DeadPaths,
}

impl Rule for MissingImport {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let tree = context.tree;
        let mut seen: HashSet<String> = context.paths().into_iter().collect();
        let mut queue: VecDeque<_> = context.paths().into_iter().map(|path| (path, 0)).collect();
        while let Some((importer, hops)) = queue.pop_front() {
            let Ok(file) = tree.file(&importer) else { continue };
            let mut told = HashSet::new();
            for (span, written) in imports(file.text()) {
                if !told.insert(written.clone()) {
                    continue;
                }
                let Some(path) = paths::join(paths::parent(&importer), &written) else { continue };
                if !lookup::exists(tree, &path) {
                    if self.must_exist(&written, &path, tree) {
                        out.add(file.locate(span), format!("`@{written}` imports nothing: {path} does not exist"))
                            .help(self.help(&written, &path, &importer, tree))
                            .looked_for_at(&path)
                            .subject(path);
                    }
                    continue;
                }
                if !seen.insert(path.clone()) {
                    continue;
                }
                if hops >= self.max_hops {
                    let message = format!("`@{written}` imports nothing: Claude Code stops after {hops} hops");
                    out.add(file.locate(span), message).help("import it from CLAUDE.md itself").subject(path);
                } else if path.ends_with(".md") {
                    queue.push_back((path, hops + 1));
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
    fn must_exist(&self, written: &str, path: &str, tree: &Tree) -> bool {
        self.names_a_file(written) && !path.contains(".local.") && !self.dead_paths.is_ignored(tree, path)
    }

    fn help(&self, written: &str, path: &str, importer: &str, tree: &Tree) -> String {
        if let Some(from_root) = paths::join("", written)
            && lookup::exists(tree, &from_root)
        {
            let up = "../".repeat(importer.matches('/').count());
            return format!("an import is relative to its own file: write `@{up}{from_root}`");
        }
        self.dead_paths.help(tree, path, "correct the path, or put it in backticks if it is not an import")
    }

    fn names_a_file(&self, written: &str) -> bool {
        let extension = written.rsplit_once('.').map(|(_, extension)| extension);
        !written.contains(['*', '<', '{', '[', '$', '@'])
            && self.extensions.iter().any(|known| Some(&**known) == extension)
    }
}

/// Each `@path` that could lie in the project.
fn imports(text: &str) -> Vec<(Range<usize>, String)> {
    let prose = Prose::new(text);
    let opens_a_word = |at: usize| text[..at].chars().next_back().is_none_or(char::is_whitespace);
    memchr::memchr_iter(b'@', text.as_bytes())
        .filter(|&at| opens_a_word(at) && prose.holds(at) && !prose.in_code_span(at))
        .filter_map(|at| {
            let rest = &text[at + 1..];
            let ends_path = |&(end, c): &(usize, char)| c == '#' || c.is_whitespace() && !rest[..end].ends_with('\\');
            let end = rest.char_indices().find(ends_path).map_or(rest.len(), |(end, _)| end);
            let path = rest[..end].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '。', '、']);
            let is_ours = !path.is_empty() && !path.starts_with(['~', '/']);
            is_ours.then(|| (at..at + 1 + path.len(), path.replace("\\ ", " ")))
        })
        .collect()
}
