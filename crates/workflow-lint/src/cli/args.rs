//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use rubric_core::Format;

use super::hook::host::Host;
use crate::research;

const EXAMPLES: &str = "\
Examples:
  workflow-lint                          check twins, pins and all default rules
  workflow-lint --check-script-refs      run one pin, rule or bundle
  workflow-lint --files CLAUDE.md        show only findings in or about a file
  workflow-lint --fix --diff             preview the safe fixes
  workflow-lint --update-baseline        accept today's rule findings, but no new ones
  workflow-lint find 'work-conserving'   see where the prompts say it, and what pins it
  workflow-lint explain missing-path     read a check's reason, settings and examples

It exits 0 with no error, 1 with errors, and 2 if it cannot give a verdict.";

/// Checks AI agent prompts and their scripts: twins, pins and workflow rules.
#[derive(Parser, Default)]
#[command(name = super::TOOL, bin_name = super::TOOL, version, after_help = EXAMPLES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) lint: LintArgs,
    #[command(flatten)]
    pub(super) shared: Shared,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// List the pins, rules and bundles
    Rules,
    /// Show a check's reason and settings, with a failing and a passing example
    Explain {
        /// The id of a pin, rule, bundle or finding
        #[arg(required_unless_present = "all")]
        id: Option<String>,
        /// Explain every built-in check, as one Markdown page
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
    /// Show each place whose live text holds TEXT, as an address for a pin's `in`
    Find {
        /// Matched as a pin's token is: whole words, through line wraps and emphasis
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Damage each pinned token in memory, and report the pins that still pass
    Prove {
        /// The pins to prove [default: all]
        ids: Vec<String>,
    },
    /// Run as an agent's hook, after an edit and at the end of a turn, reading the event from stdin
    #[command(
        after_help = "Claude Code gets findings on stderr with exit 2, and the other tools as JSON with exit 0. \
        It exits 1 if it could not run."
    )]
    Hook {
        /// The tool to answer [default: the one that the event is from]
        #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Host::ids()))]
        host: Option<String>,
    },
    /// Run as a language server, on stdin and stdout
    Server {
        /// Some editors pass this. It changes nothing
        #[arg(long)]
        stdio: bool,
    },
    /// Print the JSON Schema of the config, for editors
    Schema,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Default, PartialEq)]
pub(super) struct LintArgs {
    /// Run only this pin, rule or bundle, or `twins`; also written --check-ID
    #[arg(long = "check", value_name = "ID")]
    pub(super) checks: Vec<String>,
    /// Show only findings in or about these files or folders, from the current folder or else from the root
    #[arg(long, value_name = "PATH", num_args = 1.., value_parser = OsStringValueParser::new().map(PathBuf::from))]
    pub(super) files: Vec<PathBuf>,
    /// Make the fixes that cannot change what a prompt asks for, and report what is left
    #[arg(long, conflicts_with = "update_baseline")]
    pub(super) fix: bool,
    /// With --fix: show the changes, and write nothing
    #[arg(long, requires = "fix")]
    pub(super) diff: bool,
    /// Count each warning as an error
    #[arg(long)]
    pub(super) deny_warnings: bool,
    /// Record today's rule findings in .claude/rubric.baseline, even of rules that need a --check flag
    #[arg(long)]
    pub(super) update_baseline: bool,
    #[command(flatten)]
    pub(super) research: research::Flags,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct Shared {
    /// The tree to check [default: the nearest folder upward with a config, a workflow.yaml or .git]
    #[arg(long, global = true, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    /// The config [default: .claude/rubric.toml]
    #[arg(long, global = true, value_name = "FILE")]
    pub(super) config: Option<PathBuf>,
    /// Add a pack: agents, research-workflow, research-workflow-2026-08, or the path of a .toml file
    #[arg(long = "pack", global = true, value_name = "NAME")]
    pub(super) packs: Vec<String>,
    /// How findings are written [default: pretty on a terminal, else line]
    #[arg(long, global = true, value_parser = PossibleValuesParser::new(Format::NAMES).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
}

impl Cli {
    /// A config adds ids of its own, so `--check-ID` cannot be a fixed flag. It is read as `--check=ID`.
    pub(super) fn read(arguments: &[OsString]) -> Result<Self, clap::Error> {
        // The usual call has no flags, and to set up the parser takes a twentieth of a short run.
        if arguments.len() == 1 {
            return Ok(Self::default());
        }
        let flags = arguments.iter().position(|word| word == "--" || word == "find").unwrap_or(arguments.len());
        let respelt = |word: &OsString| match word.to_str().and_then(|word| word.strip_prefix("--check-")) {
            Some(id) => format!("--check={id}").into(),
            None => word.clone(),
        };
        Self::try_parse_from(arguments[..flags].iter().map(respelt).chain(arguments[flags..].iter().cloned()))
    }
}

impl Shared {
    pub(super) fn format(&self) -> Format {
        self.format.unwrap_or_else(Format::for_stderr)
    }
}
