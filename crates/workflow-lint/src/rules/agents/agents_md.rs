//! The chain of AGENTS.md files that Codex reads, and where it is cut.

use std::collections::{BTreeMap, BTreeSet};

use rubric_core::{Location, Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::dropped::CODEX_CONFIG;
use crate::rule::{Checked, Context, Findings, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct AgentsMdCut {
    /// The bytes that Codex reads of a chain, unless `.codex/config.toml` sets `project_doc_max_bytes`.
    max_bytes: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodexConfig {
    project_doc_max_bytes: Option<usize>,
    project_doc_fallback_filenames: Vec<String>,
}

impl Rule for AgentsMdCut {
    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let tree = context.tree;
        let config = tree.file(CODEX_CONFIG).ok().and_then(|file| toml::from_str::<CodexConfig>(file.text()).ok());
        let CodexConfig { project_doc_max_bytes, project_doc_fallback_filenames: fallbacks } =
            config.unwrap_or_default();
        let limit = project_doc_max_bytes.unwrap_or(self.max_bytes);

        let mut paths = context.paths();
        paths.extend(fallbacks.iter().flat_map(|name| tree.glob(&format!("**/{}", globset::escape(name))).files));
        let folders: BTreeSet<_> = paths.iter().map(|path| paths::parent(path)).collect();
        let chosen: BTreeMap<_, _> =
            folders.into_iter().filter_map(|folder| Some((folder, chosen_in(folder, &fallbacks, tree)?))).collect();

        for (folder, (path, saved)) in &chosen {
            if saved.trim().is_empty() {
                report_hidden(path, folder, tree, out);
            }
            let above: Vec<_> = paths::folders_above(path).skip(1).filter_map(|folder| chosen.get(folder)).collect();
            let used: usize = above.iter().map(|(_, saved)| saved.len()).sum();
            // Past the limit, the cut is in a file further up and is reported there.
            let Some(room) = limit.checked_sub(used).filter(|&room| room < saved.trim_end().len()) else { continue };
            let line = memchr::memchr_iter(b'\n', &saved.as_bytes()[..room]).count() + 1;
            let chain =
                if used > 0 { format!(", of which the files above this one take {used}") } else { String::new() };
            let message = format!(
                "Codex stops reading here and loses the last {} bytes: it reads {limit} bytes of AGENTS.md files{chain}",
                saved.len() - room
            );
            let finding = out.add(Location::new(path, line), message).subject("cut").help(format!(
                "shorten it, move text to files that it names, or raise `project_doc_max_bytes` in {CODEX_CONFIG}"
            ));
            above.iter().fold(finding, |finding, (path, _)| finding.related(Location::new(path, 1), "read before it"));
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec![CODEX_CONFIG.to_owned()]
    }
}

/// Codex takes an empty file too, and then none of the others in its folder.
fn report_hidden(empty: &str, folder: &str, tree: &Tree, out: &mut Findings) {
    let Some(usual) = paths::join(folder, "AGENTS.md") else { return };
    if usual != empty && tree.file(&usual).is_ok_and(|file| !file.text().trim().is_empty()) {
        out.add(Location::new(empty, 1), format!("this empty file hides {usual} from Codex"))
            .help("delete it")
            .related(Location::new(usual, 1), "not read")
            .subject("hides");
    }
}

/// The one file that Codex takes from `folder`, with its line ends as they are saved.
fn chosen_in(folder: &str, fallbacks: &[String], tree: &Tree) -> Option<(String, String)> {
    let names = ["AGENTS.override.md", "AGENTS.md"].into_iter().chain(fallbacks.iter().map(String::as_str));
    let file = names.filter_map(|name| paths::join(folder, name)).find_map(|path| tree.file(&path).ok())?;
    Some((file.path().to_owned(), file.saved().to_owned()))
}
