//! Models AI reviewer prompts as rubric sections with pinned tokens.
//!
//! A [`Tree`] holds files, a [`Config`] names twins and pins in them, and a [`Lock`] remembers how the twins last
//! agreed. [`check`] takes the three and gives [`Finding`]s and the next lock.
//!
//! ```
//! use rubric_core::{Config, Request, Tree, check};
//!
//! let config = Config::parse(
//!     r#"
//!     version = 1
//!     [[twins]]
//!     name = "review"
//!     mode = "paraphrase"
//!     primary = "claude.md"
//!     twin = "codex.md"
//!     "#,
//!     "rubric.toml",
//! )?;
//! let tree = Tree::from_files([
//!     ("claude.md", "## Secrets\n\nA leaked key is Critical.\n"),
//!     ("codex.md", "## Secrets\n\nCritical: any key in the diff.\n"),
//! ]);
//! let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;
//!
//! let softened = tree.with_file("codex.md", "## Secrets\n\nMinor: any key in the diff.\n");
//! let findings = check(&config, &softened, Some(&lock), &Request::default()).findings;
//! assert!(findings[0].message.contains("Critical -> Minor"));
//! # Ok::<(), rubric_core::Error>(())
//! ```
//!
//! Only [`Workspace`] touches the disk, so a git revision or a text damaged in memory is the same input as a checkout.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod align;
mod check;
mod compose;
mod config;
mod copy;
mod coverage;
pub mod diffs;
mod document;
mod error;
mod file;
mod finding;
mod fix;
mod fixer;
mod git;
mod inventory;
mod limits;
mod lock;
mod offsets;
mod outcome;
mod pair;
pub mod paths;
mod pins;
mod place;
mod references;
mod rename;
mod report;
mod request;
pub mod rules;
mod sides;
mod structure;
#[doc(hidden)]
pub mod texts;
mod toml_text;
mod tools;
mod tree;
mod verdict;
mod wording;
mod words;
mod workspace;
mod write;

pub use check::check;
pub use compose::compose;
pub use config::{CONFIG_PATH, Config, Mode, Pack, Pin, Twins};
pub use coverage::{Checked, Unguarded};
pub use document::{Document, Fence, Heading};
pub use error::Error;
pub use file::{File, ReadError};
pub use finding::{Finding, Level, Location, Related, TextChange};
pub use fix::Fix;
pub use fixer::{Fixed, Refusal, apply_fixes};
pub use git::{Git, GitError};
pub use inventory::{Inventory, NoTwin, Plugin, PromptFile, Scope, is_note, new_twin};
pub use limits::{BASELINE_PATH, MAX_FILE_BYTES, max_bytes_of};
pub use lock::{Answer, LOCK_PATH, Lock, Reader};
pub use offsets::Span;
pub use outcome::Outcome;
pub use pair::{Pair, Section, State};
pub use pins::{Occurrence, Proof, find, passages, prove};
pub use place::{Passage, Place, YamlPrompt};
pub use references::{
    Candidates, Citation, Directory, Holder, NameMention, Reference, ReferenceKind, References, SectionMention,
};
pub use rename::{Renaming, rename};
pub use report::{Format, Report, printable, printable_json};
pub use request::Request;
pub use rules::CORE_RULES;
pub use sides::Side;
pub use structure::StaleKey;
pub use toml_text::{Lines as TomlLines, parse_toml};
pub use tools::{
    Home, HookAnswer, HookProtocol, HookSign, Meaning, PluginLayout, PromptKind, Syntax, TOOLS, Takes, Tool, ToolKey,
};
pub use tree::{EntryKind, FileChange, Matches, Source, Tree};
pub use verdict::Verdict;
pub use wording::nearest;
pub use words::Terms;
#[doc(hidden)]
pub use words::{Delta, Diff, Hunk, Moves, WordSet, alike, severity_weight, words_of};
pub use workspace::{Exclusive, Workspace};
pub use write::{QuotedEdit, with_edits};

/// The readers that every rule shares, for plain text that need not be a [`Document`].
pub mod markup {
    pub use crate::document::{
        Fault, FaultKind, FenceLine, FencedBlock, Field, Frontmatter, Nesting, Prose, fence_lines, fenced_blocks,
        list_marker,
    };
    pub use crate::offsets::{covers, line_around};
    pub use crate::place::{CitableSections, SectionName};
}
