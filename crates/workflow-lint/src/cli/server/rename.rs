//! What `rubric-sync rename` does, as edits for the editor to make.

use rubric_core::{Error, Location, Passage, printable};
use serde_json::{Value, json};

use super::project::Project;
use super::protocol;
use super::transport::send;

const MOST_MENTIONS_SHOWN: usize = 10;

/// The text that the editor offers for editing.
pub(super) fn prepare(project: &Project, path: &str, offset: usize) -> Result<Value, Error> {
    let source = section_at(project, path, offset)?.source();
    let title = source.lines().next().unwrap_or_default().trim_matches(['#', ' ']);
    let line = project.tree.file(path)?.locate(offset..offset).line;
    Ok(json!({ "range": project.range(&Location::new(path, line)), "placeholder": title }))
}

pub(super) fn run(project: &Project, path: &str, offset: usize, title: &str) -> Result<Value, Error> {
    let place = section_at(project, path, offset)?.address().parse()?;
    let renaming = rubric_core::rename(&project.config()?, &project.tree, project.lock()?.as_ref(), &place, title)?;
    let edit = project.edit(&renaming.fix)?.unwrap_or_default();
    if !renaming.unsure.is_empty() {
        send(protocol::warning(&remark_on(&renaming.unsure)));
    }
    Ok(edit)
}

fn section_at(project: &Project, path: &str, offset: usize) -> Result<Passage, Error> {
    let section = Passage::of_heading(path, offset, &project.tree);
    section.ok_or_else(|| Error::Usage("put the cursor on a heading to rename its section".to_owned()))
}

fn remark_on(unsure: &[Location]) -> String {
    let mut lines: Vec<_> =
        unsure.iter().take(MOST_MENTIONS_SHOWN).map(|at| format!("{}:{}", at.path, at.line)).collect();
    if unsure.len() > lines.len() {
        lines.push(format!("and {} more, which `rubric-sync rename --diff` lists", unsure.len() - lines.len()));
    }
    format!("These lines may also mean the section, and were left as they are: {}", printable(&lines.join(", ")))
}
