//! What `rubric-sync rename` does, as edits for the editor to make.

use rubric_core::{Error, Location, Passage, printable};
use serde_json::{Value, json};

use super::project::Project;
use super::protocol::Position;

const MOST_MENTIONS_SHOWN: usize = 10;

pub(super) struct Renamed {
    pub(super) edit: Value,
    /// The mentions that were left as they are, if there are any.
    pub(super) remark: Option<String>,
}

/// The text that the editor offers for editing.
pub(super) fn prepare(project: &Project, path: &str, position: Position) -> Result<Value, Error> {
    let source = section_at(project, path, position)?.source();
    let title = source.lines().next().unwrap_or_default().trim_matches(['#', ' ']);
    Ok(json!({ "range": project.range(&Location::new(path, position.line + 1)), "placeholder": title }))
}

pub(super) fn run(project: &Project, path: &str, position: Position, title: &str) -> Result<Renamed, Error> {
    let place = section_at(project, path, position)?.address().parse()?;
    let renaming = rubric_core::rename(&project.config()?, &project.tree, project.lock()?.as_ref(), &place, title)?;
    Ok(Renamed { edit: project.edit(&renaming.fix)?.unwrap_or_default(), remark: remark_on(&renaming.unsure) })
}

fn section_at(project: &Project, path: &str, position: Position) -> Result<Passage, Error> {
    let section = Passage::of_heading(path, project.offset_of(path, position)?, &project.tree);
    section.ok_or_else(|| Error::Usage("put the cursor on a heading to rename its section".to_owned()))
}

fn remark_on(unsure: &[Location]) -> Option<String> {
    if unsure.is_empty() {
        return None;
    }
    let mut lines: Vec<_> =
        unsure.iter().take(MOST_MENTIONS_SHOWN).map(|at| format!("{}:{}", at.path, at.line)).collect();
    if unsure.len() > lines.len() {
        lines.push(format!("and {} more, which `rubric-sync rename --diff` lists", unsure.len() - lines.len()));
    }
    Some(format!("These lines may also mean the section, and were left as they are: {}", printable(&lines.join(", "))))
}
