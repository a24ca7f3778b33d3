//! Bounds on input, far above real use. Past one, the file is refused by name.

/// Where the lock is, from the root.
pub const LOCK_PATH: &str = ".claude/rubric.lock";
/// Where the linter's baseline is, from the root.
pub const BASELINE_PATH: &str = ".claude/rubric.baseline";

/// The largest file that is read, other than the lock.
pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// The lock holds the text of many prompts, so it may be much larger than one.
const MAX_LOCK_BYTES: u64 = 1 << 30;
/// How deep lists and quotes may nest.
pub(crate) const MAX_NESTING: usize = 100;
/// The compiled size of a `same` regex.
pub(crate) const MAX_REGEX_BYTES: usize = 4 << 20;
/// How deep packs may extend packs.
pub(crate) const MAX_PACK_DEPTH: usize = 16;
/// How many pointers may lead from a prompt to a followed part.
pub(crate) const MAX_POINTER_DEPTH: usize = 100;

/// The largest size that the file at a path from the root may have.
pub fn max_bytes_of(path: &str) -> u64 {
    if path == LOCK_PATH { MAX_LOCK_BYTES } else { MAX_FILE_BYTES }
}
