//! Files on the disk, confined to a root.

use std::collections::HashSet;
use std::fs::Metadata;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{EntryKind, Source};
use crate::file::ReadError;
use crate::limits::max_bytes_of;
use crate::paths;

/// A path of more names is left to the system, so that no input can make the lookup recurse deeply.
const MAX_DEPTH: usize = 64;

#[derive(Clone)]
pub(crate) struct Disk {
    /// Canonical.
    pub(crate) root: PathBuf,
    /// The folders that were found to have no link on their way from the root.
    plain_folders: Arc<Mutex<HashSet<String>>>,
}

/// What is at a path with no link on its way.
enum Lookup {
    Folder,
    File(Metadata),
    Absent,
    /// The path has a link or an odd name, or cannot be looked at. It must be resolved in full.
    Unknown,
}

impl Disk {
    pub(crate) fn new(root: PathBuf) -> Self {
        Self { root, plain_folders: Arc::default() }
    }

    /// Looks at a path one name at a time. Resolving each path from `/` would take ten times the system calls.
    fn look_up(&self, path: &str) -> Lookup {
        if path.is_empty() || self.known_folders().contains(path) {
            return Lookup::Folder;
        }
        let has_odd_name = path.contains(['\\', ':']) || path.split('/').any(|name| matches!(name, "" | "." | ".."));
        if has_odd_name || path.split('/').count() > MAX_DEPTH {
            return Lookup::Unknown;
        }
        match self.look_up(paths::parent(path)) {
            Lookup::Folder => {}
            Lookup::Unknown => return Lookup::Unknown,
            Lookup::File(_) | Lookup::Absent => return Lookup::Absent,
        }
        match self.root.join(path).symlink_metadata() {
            Ok(entry) if entry.is_symlink() => Lookup::Unknown,
            Ok(entry) if entry.is_dir() => {
                self.known_folders().insert(path.to_owned());
                Lookup::Folder
            }
            Ok(entry) => Lookup::File(entry),
            Err(error) if is_absent(&error) => Lookup::Absent,
            Err(_) => Lookup::Unknown,
        }
    }

    fn is_folder(&self, path: &str) -> Result<bool, ReadError> {
        match self.look_up(path) {
            Lookup::Folder => Ok(true),
            Lookup::File(_) | Lookup::Absent => Ok(false),
            Lookup::Unknown => Ok(self.confine(path)?.is_dir()),
        }
    }

    fn known_folders(&self) -> MutexGuard<'_, HashSet<String>> {
        self.plain_folders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The real path, if it stays inside the root.
    pub(crate) fn confine(&self, path: &str) -> Result<PathBuf, ReadError> {
        let joined = self.root.join(path);
        match joined.canonicalize() {
            Ok(real) if real.starts_with(&self.root) => Ok(real),
            Ok(_) => Err(ReadError::new(path, "it is a link that leaves the root, and is not followed")),
            Err(error) if joined.is_symlink() => Err(ReadError::new(path, format!("it is a broken link: {error}"))),
            Err(error) if is_absent(&error) => Err(ReadError::missing(path)),
            Err(error) => Err(ReadError::new(path, error)),
        }
    }

    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        let parts: Vec<_> = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(parts.join("/"))
    }

    /// Reads a file within the size limit. `name` is what errors call it.
    pub(crate) fn read_real(real: &Path, name: &str) -> Result<Vec<u8>, ReadError> {
        Self::read_entry(real, &real.metadata().map_err(|error| not_read(name, error))?, name)
    }

    fn read_entry(real: &Path, metadata: &Metadata, name: &str) -> Result<Vec<u8>, ReadError> {
        if !metadata.is_file() {
            return Err(ReadError::new(name, "it is not a regular file"));
        }
        if metadata.len() > max_bytes_of(name) {
            return Err(ReadError::too_large(name, metadata.len()));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        let file = std::fs::File::open(real).map_err(|error| not_read(name, error))?;
        // A bare file would ask for its size again.
        file.take(u64::MAX).read_to_end(&mut bytes).map_err(|error| not_read(name, error))?;
        Ok(bytes)
    }

    /// The project's own files: a walk of the whole root must not wander into builds, dependencies or other checkouts.
    fn project_files(&self) -> Vec<Result<String, ReadError>> {
        let is_own = |entry: &ignore::DirEntry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_foreign = || {
                [".git", "node_modules", ".claude/worktrees"].iter().any(|name| entry.path().ends_with(name))
                    || [".git", "pyvenv.cfg"].iter().any(|mark| entry.path().join(mark).exists())
            };
            !is_folder || !is_foreign()
        };
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.standard_filters(false).git_ignore(true).require_git(false).filter_entry(is_own);
        let is_file = |entry: &ignore::DirEntry| match entry.file_type() {
            Some(kind) if kind.is_symlink() => !entry.path().is_dir(),
            kind => kind.is_some_and(|kind| !kind.is_dir()),
        };
        let listed = |entry: Result<ignore::DirEntry, _>| match entry {
            Ok(entry) => self.relative(entry.path()).filter(|_| is_file(&entry)).map(Ok),
            Err(ignore::Error::WithPath { path, err }) => {
                Some(Err(ReadError::new(&self.relative(&path)?, err.io_error()?.kind())))
            }
            Err(_) => None,
        };
        walk.build().filter_map(listed).collect()
    }

    /// What a walk yields for a path that it cannot enter. A broken link counts as a file, and fails when read.
    fn walk_failure(&self, error: &walkdir::Error) -> Option<Result<String, ReadError>> {
        let real = error.path()?;
        let path = self.relative(real)?;
        Some(match error.io_error() {
            None => Err(ReadError::new(&path, "it is a link that loops back to a folder above it")),
            Some(_) if real.is_symlink() && !real.is_dir() => Ok(path),
            Some(cause) => Err(ReadError::new(&path, cause)),
        })
    }
}

impl Source for Disk {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self.look_up(path) {
            Lookup::File(metadata) => Self::read_entry(&self.root.join(path), &metadata, path),
            Lookup::Absent => Err(ReadError::missing(path)),
            Lookup::Folder | Lookup::Unknown => Self::read_real(&self.confine(path)?, path),
        }
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        let is_file = self.root.join(path).symlink_metadata().ok()?.is_file();
        let is_folder = !is_file && self.is_folder(path).unwrap_or(false);
        Some(if is_folder { EntryKind::Folder } else { EntryKind::File })
    }

    fn list(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>> {
        if folder.is_empty() && depth == usize::MAX {
            return self.project_files();
        }
        match self.is_folder(folder) {
            Ok(true) => {}
            Err(error) if !error.is_missing() => return vec![Err(error)],
            _ => return Vec::new(),
        }
        let mut found = Vec::new();
        let walk = walkdir::WalkDir::new(self.root.join(folder)).min_depth(1).max_depth(depth).follow_links(true);
        let mut walk = walk.into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.loop_ancestor().is_some() && error.depth() == depth => continue,
                Err(error) => {
                    found.extend(self.walk_failure(&error));
                    continue;
                }
            };
            let Some(path) = self.relative(entry.path()) else { continue };
            if !entry.file_type().is_dir() {
                found.push(Ok(path));
            } else if entry.file_name() == ".git" || path.ends_with(".claude/worktrees") || entry.depth() == depth {
                walk.skip_current_dir();
            } else if let Some(Err(error)) = entry.path_is_symlink().then(|| self.confine(&path)) {
                found.push(Err(error));
                walk.skip_current_dir();
            }
        }
        found
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &str) -> bool {
        use std::os::unix::fs::PermissionsExt;
        self.root.join(path).metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o100 != 0)
    }

    fn follow(&self, path: &str) -> String {
        if !matches!(self.look_up(path), Lookup::Unknown) {
            return path.to_owned();
        }
        self.confine(path).ok().and_then(|real| self.relative(&real)).unwrap_or_else(|| path.to_owned())
    }

    fn folder_in_repository(&self) -> String {
        let Some(top) = self.root.ancestors().find(|up| up.join(".git").exists()) else { return String::new() };
        Self::new(top.to_owned()).relative(&self.root).unwrap_or_default()
    }
}

fn not_read(name: &str, error: io::Error) -> ReadError {
    if is_absent(&error) { ReadError::missing(name) } else { ReadError::new(name, error) }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
