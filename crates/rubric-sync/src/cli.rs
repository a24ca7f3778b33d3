//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use rubric_core::{Format, Place, Side};

use crate::review::ReviewArgs;

const EXAMPLES: &str = "\
Examples:
  rubric-sync init --accept          Find the twins and guard them as they stand
  rubric-sync --check                Report drift, and write nothing
  rubric-sync                        Copy what is mechanical, and record the lock
  rubric-sync review                 Answer the findings that are left, one at a time
  rubric-sync show '@review > Step 2'
  rubric-sync accept '@review > Step 2' --same
  rubric-sync accept '@review > Step 2' --reason 'Codex cannot run tests'
  rubric-sync changes main...HEAD --check

It exits 0 with no error, 1 with errors, and 2 if it cannot give a verdict.";

const REVIEW_EXAMPLES: &str = "\
Examples:
  rubric-sync review                          Answer each finding with one key
  rubric-sync review --with claude            Let a model settle the rewordings
  rubric-sync review --with codex --write     Let it also edit the side that is out of date
  rubric-sync review --backlog                Go through what `init --accept` took unseen
  rubric-sync review --with 'claude --model opus' --all

A reader is sent both sides of each section that it is asked about.";

/// Keeps twin prompts at the same bar.
///
/// With no command it writes what is mechanical, records the lock, and reports what is left.
#[derive(Parser)]
#[command(name = crate::TOOL, version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    /// Check the twins and the pins on them, and write nothing
    #[arg(long, conflicts_with = "from")]
    pub(crate) check: bool,
    /// Print what would be written, and write nothing
    #[arg(long)]
    pub(crate) diff: bool,
    /// Settle a mirror's conflicts from one side: in all sections, or in those named
    #[arg(long, num_args = 1.., value_names = ["primary|twin", "SECTION"])]
    pub(crate) from: Vec<String>,
    /// The repository [default: the nearest folder upward with a config or .git]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) root: Option<PathBuf>,
    /// The config [default: .claude/rubric.toml]
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// How findings are written [default: pretty on a terminal, line elsewhere]
    #[arg(long, global = true, value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    pub(crate) format: Option<Format>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Start the lock; with no config, find the twins and write one
    #[command(after_help = "Example:\n  rubric-sync init --accept")]
    Init(crate::init::Args),
    /// Answer for sections that changed: they still ask for the same, or differ for a reason
    #[command(group = clap::ArgGroup::new("answer").required(true))]
    #[command(
        after_help = "Examples:\n  rubric-sync accept '@review > Step 2' --same\n  rubric-sync accept '@review > Step 2' --reason 'Codex cannot run tests'"
    )]
    Accept {
        /// Each as `@twins > title`, or as a place in either file
        #[arg(required = true, value_name = "SECTION")]
        sections: Vec<Place>,
        /// The words changed, but both sides still ask for the same
        #[arg(long, group = "answer")]
        same: bool,
        /// Why the sides differ; the lock keeps it
        #[arg(long, value_name = "TEXT", group = "answer")]
        reason: Option<String>,
    },
    /// Go through the open findings with both sides in view, or ask a model about them
    #[command(after_help = REVIEW_EXAMPLES)]
    Review(ReviewArgs),
    /// Retitle or renumber a section in every twin, with its references, the config and the lock
    #[command(after_help = "Example:\n  rubric-sync rename '@review > Step 2' 'Step 3: Locks' --diff")]
    Rename {
        /// The section, as `@twins > title` or as a place in a file
        place: Place,
        /// The new title; a number alone, such as `Step 3`, keeps the rest of the heading
        title: String,
        /// Print what would be written, and write nothing
        #[arg(long)]
        diff: bool,
    },
    /// List the sections with their state and pins, or show both sides of one
    #[command(after_help = "Examples:\n  rubric-sync show\n  rubric-sync show '@review > Step 2'")]
    Show {
        /// `@twins`, a file, or a section of either
        place: Option<Place>,
    },
    /// List what reviewers are told differently between two git revisions
    #[command(after_help = "Examples:\n  rubric-sync changes HEAD\n  rubric-sync changes origin/main...HEAD --check")]
    Changes(crate::changes::Args),
    /// Print all that one reviewer gets: its prompt, with what is inlined, followed or preloaded
    #[command(
        after_help = "Examples:\n  rubric-sync compose code-review > prompt.md\n  rubric-sync compose code-review --side primary"
    )]
    Compose {
        /// The `name` of the twins
        name: String,
        /// Whose prompt
        #[arg(long, default_value = "twin")]
        #[arg(value_parser = PossibleValuesParser::new(Side::BOTH.map(Side::name)).map(|name| if name == "twin" { Side::Twin } else { Side::Primary }))]
        side: Side,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}
