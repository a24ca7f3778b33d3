//! Models AI reviewer prompts as rubric sections with pinned tokens.
//!
//! A [`Tree`] holds files, a [`Config`] names twins and pins in them, and a [`Lock`] remembers how the twins last
//! agreed. [`check`] takes the three and a [`Request`], and gives an [`Outcome`]: the [`Finding`]s, the next lock, and
//! each [`Pair`] of twins.
//!
//! A pair is a list of [`Section`]s. Each has a [`Passage`] on one [`Side`] or both, a [`Verdict`], and perhaps the
//! [`Answer`] that settled it. A [`Pin`] says what must stand at a [`Place`], which is the address of some passages.
//!
//! ```
//! use rubric_core::{Config, Request, Side, Tree, Verdict, check};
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
//! let outcome = check(&config, &softened, Some(&lock), &Request::default());
//! assert!(outcome.findings[0].message.contains("Critical -> Minor"));
//!
//! let open = outcome.pairs[0].sections().iter().find(|section| section.verdict().is_open());
//! assert_eq!(open.map(|it| (it.title(), it.verdict())), Some(("Secrets", Verdict::Changed(Side::Twin))));
//! # Ok::<(), rubric_core::Error>(())
//! ```
//!
//! Only [`Workspace`] touches the disk, so a git revision or a text damaged in memory is the same input as a checkout.

#![warn(missing_docs)]

mod check;
mod compose;
mod config;
mod copy;
mod coverage;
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
mod pins;
mod place;
mod references;
mod rename;
mod report;
mod request;
mod sides;
mod structure;
mod toml_text;
mod tools;
mod tree;
mod verdict;
mod wording;
mod words;
mod workspace;
mod write;

pub use check::check;
pub use config::{Config, Mode, Pin, Twins};
pub use error::Error;
pub use finding::{Finding, Level, Location, Related, TextChange};
pub use lock::{Answer, Lock, Reader};
pub use outcome::Outcome;
pub use pair::{Pair, Section};
pub use place::{Passage, Place};
pub use report::{Format, Report};
pub use request::Request;
pub use sides::Side;
pub use tree::{FileChange, Tree};
pub use verdict::Verdict;
pub use workspace::Workspace;

// The rest is what the two commands share. It is not the library's API, and any release may change it.
#[doc(hidden)]
pub mod align;
#[doc(hidden)]
pub mod diffs;
#[doc(hidden)]
pub mod paths;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod texts;

#[doc(hidden)]
pub use {
    compose::compose,
    config::{CONFIG_PATH, Pack},
    coverage::{Checked, Unguarded},
    document::{Document, Fence},
    file::{File, ReadError},
    fix::Fix,
    fixer::{Fixed, Refusal, apply_fixes},
    git::{Git, GitError},
    globset::escape as literal_glob,
    inventory::{Inventory, NoTwin, Plugin, PromptFile, Scope, is_note, new_twin},
    limits::{BASELINE_PATH, MAX_FILE_BYTES, max_bytes_of},
    lock::LOCK_PATH,
    offsets::Span,
    pair::State,
    pins::{Occurrence, Proof, find, passages, prove},
    place::YamlPrompt,
    references::{
        Candidates, Citation, Directory, Holder, NameMention, Reference, ReferenceKind, References, SectionMention,
    },
    rename::{Renaming, rename},
    report::{printable, printable_json},
    rules::CORE_RULES,
    structure::StaleKey,
    toml_text::{Lines as TomlLines, parse_toml},
    tools::{
        Home, HookAnswer, HookProtocol, HookSign, Meaning, PluginLayout, PromptKind, Syntax, TOOLS, Takes, Tool,
        ToolKey,
    },
    tree::{EntryKind, Matches, Source},
    wording::nearest,
    words::{Delta, Diff, Hunk, Moves, Terms, WordSet, alike, severity_weight, words_of},
    workspace::Exclusive,
    write::{QuotedEdit, with_edits},
};

/// The readers that every rule shares, for plain text that need not be a [`Document`].
#[doc(hidden)]
pub mod markup {
    pub use crate::document::{
        Fault, FaultKind, FenceLine, FencedBlock, Field, Frontmatter, Nesting, Prose, fence_lines, fenced_blocks,
        list_marker,
    };
    pub use crate::offsets::{covers, line_around};
    pub use crate::place::{CitableSections, SectionName};
}
