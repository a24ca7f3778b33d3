//! Plans the writes of a run, and guards them. Only [`Workspace`](crate::Workspace) touches the disk.

mod emptied;
mod guard;
mod layout;
mod mirror;
mod moved;
mod quoted;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use emptied::{emptied_obstacle, is_empty_or_pointer};
use guard::{Content, PlannedFile};
pub(crate) use mirror::{Obstacle, Wish, Wishes};
pub use quoted::{QuotedEdit, with_edits};

use crate::document::Document;
use crate::error::Error;
use crate::offsets::Edit;
use crate::pair::Section;
use crate::place::Passage;
use crate::sides::{Side, Sides};
use crate::tree::{FileChange, Tree};
use crate::wording::shell_word;

/// All that one round of a run would write.
#[derive(Debug, Clone, Default)]
pub(crate) struct Writes {
    prompts: BTreeMap<String, PlannedFile>,
    /// Files that are created, replaced or deleted whole, by the side that they are on.
    files: Sides<Vec<FileChange>>,
}

impl Writes {
    /// Adds an edit that replaces nothing but what it says, such as an id in a composer's list.
    pub(crate) fn add_edit(&mut self, passage: &Passage, edit: Edit) {
        let replaced = Content::of_words(&passage.body()[edit.span.clone()]);
        let (document, edit) = passage.document.route(edit);
        let planned = self.prompt(document);
        planned.edits.push(edit);
        planned.may_lose.add(replaced);
    }

    fn prompt(&mut self, document: Arc<Document>) -> &mut PlannedFile {
        let planned =
            self.prompts.entry(document.file().path().to_owned()).or_insert_with(|| PlannedFile::new(document.clone()));
        // Of two strings of one YAML file, the first waits for the next round.
        if planned.document.key() != document.key() {
            *planned = PlannedFile::new(document);
        }
        planned
    }

    /// Each change, or why the guard refuses it. A twin waits while its primary is being written.
    pub(crate) fn changes(&self, tree: &Tree) -> Vec<Result<FileChange, Error>> {
        let texts: BTreeMap<&str, _> =
            self.prompts.iter().map(|(path, planned)| (&**path, planned.new_text())).collect();
        let is_waiting =
            |path: &str| self.prompts[path].primaries.iter().any(|it| texts.get(&**it).is_some_and(Result::is_ok));
        // Files that follow each other in a circle cannot all wait.
        let may_wait = !texts.keys().all(|path| is_waiting(path));
        let mut changes = Vec::new();
        for (path, text) in texts.iter().filter(|(path, _)| !may_wait || !is_waiting(path)) {
            changes.push(match text {
                Ok(text) => Ok(tree.text_change(path, text)),
                Err(cause) => Err(Error::io(*path, format!("not written: {cause}"))),
            });
        }
        let of_primaries = self.agreed_files(Side::Primary);
        let files = if of_primaries.is_empty() { self.agreed_files(Side::Twin) } else { of_primaries };
        changes.into_iter().chain(files.into_iter().map(Ok)).collect()
    }

    /// A file that two pairs would change in different ways is left out.
    fn agreed_files(&self, side: Side) -> Vec<FileChange> {
        let mut by_path: BTreeMap<&str, Vec<&FileChange>> = BTreeMap::new();
        for change in &self.files[side] {
            by_path.entry(change.path()).or_default().push(change);
        }
        by_path
            .retain(|path, all| !self.prompts.contains_key(*path) && all.iter().all(|change| change.new == all[0].new));
        by_path.into_values().map(|all| all[0].clone()).collect()
    }
}

/// The command that gives a section the text of one side.
pub(crate) fn copy_command(section: &Section, source: Side) -> String {
    format!("`rubric-sync --from {} {}`", source.name(), shell_word(&section.address))
}
