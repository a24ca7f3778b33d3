//! `rubric-sync init`: writes a config if there is none, and starts the lock.
//!
//! `prompts` lists the candidates, `discovery` pairs them, `patterns` makes entries of the pairs, and `draft` writes
//! those into the config. Only `engine` runs the check, and only `page` speaks.

mod composer;
mod discovery;
mod draft;
mod engine;
mod entry;
mod follow;
mod leftovers;
mod names;
mod overlap;
mod page;
mod patterns;
mod places;
mod prompts;
mod spelling;

use std::collections::BTreeSet;
use std::process::ExitCode;

use rubric_core::{Config, Error, LOCK_PATH, Tree, Workspace, diffs};

use self::entry::Entry;
use self::leftovers::Leftovers;
use self::page::Page;
use self::prompts::Prompts;
use crate::FailingRules;
use crate::console::{Console, inert};
use crate::project::Project;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Keep the differences that are already there, as a backlog
    #[arg(long)]
    accept: bool,
    /// Add to the config the twins that it lacks
    #[arg(long)]
    add: bool,
    /// Print what would be written, and write nothing
    #[arg(long)]
    diff: bool,
}

/// What a tree holds that its config lacks.
struct Survey {
    entries: Vec<Entry>,
    follow: Vec<String>,
    leftovers: Leftovers,
}

pub(crate) fn run(
    workspace: &Workspace,
    args: &Args,
    failing_rules: FailingRules,
    console: Console,
) -> Result<ExitCode, Error> {
    let _exclusive = if args.diff { None } else { Some(workspace.exclusive()?) };
    let (path, lock, page) = (workspace.config_path(), workspace.lock()?, Page(console));
    let saved = crate::config::of_workspace(workspace)?;
    let is_first = saved.is_none();
    let mut project = Project { workspace, config: saved.unwrap_or_default(), lock };
    let mut tree = workspace.tree().clone();

    let Survey { entries, follow, leftovers } = Survey::of(&tree, &project.config);
    let mut config_text = None;
    if is_first {
        config_text = Some(draft::config(&entries, &follow, &tree));
        page.found(&entries);
        page.left_out(&leftovers);
    } else if args.add && !entries.is_empty() {
        config_text = Some(draft::with_entries(&*tree.file(&path)?, &entries));
        page.found(&entries);
    } else {
        page.unlisted(&entries);
    }
    if let Some(text) = &config_text {
        (tree, project.config) = with_config(&tree, &path, text)?;
    }
    let pins_off =
        if args.accept { engine::failing_pack_pins(&project, &tree, failing_rules) } else { BTreeSet::new() };
    if !pins_off.is_empty() {
        let text = config_text.insert(draft::with_pins_off(&*tree.file(&path)?, &pins_off)?);
        (tree, project.config) = with_config(&tree, &path, text)?;
    }

    let mut start = engine::start(&project, &tree, args.accept);
    if args.accept {
        page.accepted(engine::differences(&project, &tree, &start), &start, pins_off);
    }
    start.lock.require_complete()?;
    let files = [(&*path, config_text), (LOCK_PATH, project.lock_update(&start.lock))];
    save(workspace, &files, args.diff, console)?;
    start.findings.extend(crate::config::warning_if_ignored(workspace, &project.config));
    Ok(page.end(start, args, &tree))
}

fn with_config(tree: &Tree, path: &str, text: &str) -> Result<(Tree, Config), Error> {
    let tree = tree.with_file(path, text);
    let config = crate::config::in_tree(&tree, path)?.unwrap_or_default();
    Ok((tree, config))
}

/// Writes each file that has a new text. A preview shows how the config would change, and only names the lock.
fn save(workspace: &Workspace, files: &[(&str, Option<String>)], preview: bool, console: Console) -> Result<(), Error> {
    let files = files.iter().filter_map(|(path, text)| Some((*path, text.as_ref()?)));
    if !preview {
        let changes: Vec<_> = files.map(|(path, text)| workspace.tree().text_change(path, text)).collect();
        return workspace.write_all(&changes, |change| console.note(&format!("wrote {}", change.path())));
    }
    for (path, text) in files {
        console.note(&format!("would write {path}"));
        if path != LOCK_PATH {
            let old = workspace.tree().file(path).map(|file| file.saved().to_owned()).unwrap_or_default();
            console.text(&inert(&diffs::unified(path, &old, text).replace('\r', "")))?;
        }
    }
    Ok(())
}

impl Survey {
    fn of(tree: &Tree, config: &Config) -> Self {
        let prompts = Prompts::of(tree, config);
        let mut matches = discovery::matches(&prompts.all, tree);
        let follow = follow::propose(&matches, config, tree);
        let leftovers = Leftovers::of(&prompts, &matches, tree);
        let guarded = engine::guarded_files(config, tree);
        matches.retain(|pair| !guarded.contains(&pair.primary.path) || !guarded.contains(&pair.twin.path));
        let taken = config.twins().iter().map(|entry| entry.name().to_owned()).collect();
        Self { entries: patterns::entries(&matches, &prompts.all, taken, tree), follow, leftovers }
    }
}
