//! Which packs a run uses: those of `extends`, of `--pack`, or the default one.

use rubric_core::{Config, Error, Pack, Tree};

use super::Wishes;

/// A pack that the command line adds.
pub(crate) enum ExtraPack {
    BuiltIn(&'static Pack),
    File(Box<Config>),
}

/// The config with all of its packs.
pub(super) fn add_to(config: Option<Config>, tree: &Tree, wishes: &Wishes) -> Result<Config, Error> {
    let mut built_in = Vec::new();
    let mut config = match config {
        Some(config) => config,
        None => {
            built_in.push(wishes.default_pack.or_else(|| Pack::marked_in(tree)).unwrap_or(Pack::DEFAULT));
            Config::default()
        }
    };
    for extra in wishes.packs {
        match extra {
            ExtraPack::BuiltIn(pack) => built_in.push(pack),
            ExtraPack::File(pack) => {
                built_in.extend(pack.extended_packs()?);
                config.inherit(Config::clone(pack));
            }
        }
    }
    config.with_built_in_packs(&built_in)
}
