//! Which packs a run uses: those of `extends`, of `--pack`, or the default one.

use std::path::Path;

use rubric_core::{Config, Error, Workspace};

use super::Wishes;
use crate::rule::keys::invalid;
use crate::rules::research::workflow;
use crate::rules::{AGENTS, PACKS, Pack, RESEARCH_WORKFLOW};

/// The config with every pack that is a file, and the built-in packs in use.
pub(super) fn config_and_packs(workspace: &Workspace, wishes: &Wishes) -> Result<(Config, Vec<&'static Pack>), Error> {
    let mut packs = Vec::new();
    let mut config = match workspace.config()? {
        Some(config) if config.extends().is_none() => {
            packs.push(&AGENTS);
            config
        }
        Some(config) => config,
        None => {
            let is_research = wishes.has_workflow_file || workspace.tree().kind(workflow::PATH).is_some();
            packs.push(if is_research { &RESEARCH_WORKFLOW } else { &AGENTS });
            Config::default()
        }
    };
    packs.extend(extended_packs(&config)?);
    for name in wishes.packs {
        if !name.contains('/') && !name.ends_with(".toml") {
            packs.push(find_pack(name).map_err(Error::Usage)?);
            continue;
        }
        let path = workspace.relative(Path::new(name));
        let pack = path.map(|path| Config::load(workspace.tree(), &path)).transpose()?.flatten();
        let pack = pack.ok_or_else(|| Error::Usage(format!("there is no pack `{name}` inside the root")))?;
        packs.extend(extended_packs(&pack)?);
        config.inherit(pack);
    }
    packs.sort_by_key(|pack| pack.name);
    packs.dedup_by_key(|pack| pack.name);
    Ok((config, packs))
}

fn extended_packs(config: &Config) -> Result<Vec<&'static Pack>, Error> {
    let names = config.extends().unwrap_or_default().iter();
    names.map(|(name, at)| find_pack(name).map_err(|message| invalid(at, message))).collect()
}

fn find_pack(name: &str) -> Result<&'static Pack, String> {
    PACKS.iter().find(|pack| pack.name == name).ok_or_else(|| {
        let names: Vec<_> = PACKS.iter().map(|pack| pack.name).collect();
        format!("there is no pack `{name}`; use `{}`, or a path that ends in .toml", names.join("`, `"))
    })
}
