//! Bounds on input, far above real use. Past one, the file is refused by name.

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// How deep lists and quotes may nest.
pub(crate) const MAX_NESTING: usize = 100;
/// The compiled size of a `same` regex.
pub(crate) const MAX_REGEX_BYTES: usize = 4 << 20;
/// How deep packs may extend packs.
pub(crate) const MAX_PACK_DEPTH: usize = 16;
