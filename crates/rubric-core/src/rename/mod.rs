//! Gives a section a new title or number, in every twin and wherever it is surely meant. It writes nothing.

mod anchors;
mod config;
mod files;
mod headings;
mod lock;
mod mentions;
mod search;
mod title;

use crate::check::check;
use crate::config::Config;
use crate::error::Error;
use crate::finding::Location;
use crate::fix::Fix;
use crate::fixer::apply_fixes;
use crate::lock::{LOCK_PATH, Lock};
use crate::place::Place;
use crate::request::Request;
use crate::tree::Tree;
use headings::Headings;

/// What [`rename`] gives.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Renaming {
    /// The edits of the prompts, the config and the lock.
    pub fix: Fix,
    /// The mentions that may mean the section, and that the fix leaves as they are. They are in order.
    pub unsure: Vec<Location>,
}

/// Retitles the heading at a place. A title that is only a number, such as `Step 3`, keeps the rest of the heading.
pub fn rename(
    config: &Config,
    tree: &Tree,
    lock: Option<&Lock>,
    place: &Place,
    title: &str,
) -> Result<Renaming, Error> {
    let before = check(config, tree, lock, &Request::default().only_pins([]));
    let headings = Headings::at(place, title, &before, tree)?;
    let mut plan = files::plan(&headings, config, tree)?;
    config::add_to(&mut plan, &headings, &before, config, tree);

    let fixed = apply_fixes(tree, |_| plan.fixes.clone());
    if let Some((path, refusal)) = fixed.refused.first_key_value() {
        return Err(Error::io(path, format!("nothing was renamed, because {refusal}")));
    }
    let config = config::reread(config, &fixed.tree)?;
    if let (Some(_), Ok(file)) = (lock, tree.file(LOCK_PATH)) {
        let next = lock::carried_over(&before, &config, &fixed.tree);
        plan.fixes.push(Fix::write(LOCK_PATH, file.splice(0..file.text().len(), &next.to_string())));
    }
    plan.unsure.sort();
    plan.unsure.dedup_by(|one, other| (&one.path, one.line) == (&other.path, other.line));
    let fix = plan.fixes.into_iter().reduce(Fix::and);
    let fix = fix.ok_or_else(|| Error::Usage(format!("`{place}` already has that title")))?;
    Ok(Renaming { fix, unsure: plan.unsure })
}
