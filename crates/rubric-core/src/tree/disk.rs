//! Files on the disk, confined to a root.

use std::collections::HashSet;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::gitignore::Ignores;
use super::read::{is_absent, read_entry, read_file};
use super::source::{EntryKind, Source};
use crate::file::ReadError;
use crate::git::checkout_around;
use crate::paths;

/// A path of more names is left to the system, so that no input can make the lookup recurse deeply.
const MAX_DEPTH: usize = 64;

#[derive(Clone)]
pub(crate) struct Disk {
    /// Canonical.
    pub(crate) root: PathBuf,
    /// The folders that were found to have no link on their way from the root.
    plain_folders: Arc<Mutex<HashSet<String>>>,
    ignores: Arc<Ignores>,
    /// The disk with all of git's rules, if some do not count here.
    unlifted: Option<Arc<Self>>,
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
        Self { ignores: Arc::new(Ignores::new(&root)), root, plain_folders: Arc::default(), unlifted: None }
    }

    /// The same disk without the rules of git that ignore one of these paths.
    pub(crate) fn showing(&self, paths: &[String]) -> Self {
        let ignores = self.ignores.showing(paths.iter().map(|path| self.root.join(path)));
        Self { ignores: Arc::new(ignores), unlifted: Some(Arc::new(self.clone())), ..self.clone() }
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
        path_below(&self.root, path)
    }

    /// Whether git ignores a path, a link on its way, or what such a link leads to.
    fn hides(&self, path: &str, is_folder: bool) -> bool {
        let joined = self.root.join(path);
        let Some(link) = self.first_link(path) else { return self.ignores.hides(&joined, is_folder) };
        self.ignores.hides(&self.root.join(link), false)
            || self.real_target(path).is_ok_and(|real| self.ignores.hides(&real, is_folder))
    }

    fn first_link<'a>(&self, path: &'a str) -> Option<&'a str> {
        paths::way_to(path).find(|step| !self.known_folders().contains(*step) && self.root.join(step).is_symlink())
    }

    /// The real path of a file that need not exist yet, if it stays inside the root.
    pub(crate) fn real_target(&self, path: &str) -> Result<PathBuf, ReadError> {
        match self.confine(path) {
            Err(error) if error.is_missing() && !path.is_empty() && !path.split('/').any(|name| name == "..") => {
                let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
                Ok(self.real_target(folder)?.join(name))
            }
            other => other,
        }
    }

    /// A walk of the whole root must not wander into dependencies or other checkouts.
    fn is_foreign(&self, folder: &str) -> bool {
        paths::without_ending(folder, "node_modules").is_some()
            || [".git", "pyvenv.cfg"].iter().any(|mark| self.root.join(folder).join(mark).exists())
    }

    /// What a walk yields for a path that it cannot enter. A broken link counts as a file, and fails when read.
    fn walk_failure(&self, error: &walkdir::Error) -> Option<Result<String, ReadError>> {
        let real = error.path()?;
        let path = self.relative(real)?;
        if self.hides(&path, real.is_dir()) {
            return None;
        }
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
            Lookup::File(metadata) => read_entry(&self.root.join(path), &metadata, path),
            Lookup::Absent => Err(ReadError::missing(path)),
            Lookup::Folder | Lookup::Unknown => {
                let real = self.confine(path)?;
                let is_shared_link = |link| !self.ignores.hides(&self.root.join(link), false);
                if self.first_link(path).is_some_and(is_shared_link) && self.ignores.hides(&real, false) {
                    return Err(ReadError::new(path, "it is behind a link, and git ignores the real file"));
                }
                read_file(&real, path)
            }
        }
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        let is_file = self.root.join(path).symlink_metadata().ok()?.is_file();
        let is_folder = !is_file && self.is_folder(path).unwrap_or(false);
        Some(if is_folder { EntryKind::Folder } else { EntryKind::File })
    }

    fn list(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>> {
        match self.is_folder(folder) {
            Ok(true) => {}
            Err(error) if !error.is_missing() && !self.hides(folder, true) => return vec![Err(error)],
            _ => return Vec::new(),
        }
        let is_whole_root = folder.is_empty() && depth == usize::MAX;
        let walk = walkdir::WalkDir::new(self.root.join(folder)).min_depth(1).max_depth(depth);
        let mut walk = walk.follow_links(!is_whole_root).into_iter();
        let mut found = Vec::new();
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
            let is_folder = entry.file_type().is_dir();
            let is_plain = !entry.path_is_symlink() && matches!(self.look_up(paths::parent(&path)), Lookup::Folder);
            let is_hidden =
                || if is_plain { self.ignores.hides(entry.path(), is_folder) } else { self.hides(&path, is_folder) };
            if !is_folder {
                let is_linked_folder = entry.path_is_symlink() && entry.path().is_dir();
                if !is_linked_folder && !is_hidden() {
                    found.push(Ok(path));
                }
            } else if entry.file_name() == ".git"
                || path.ends_with(".claude/worktrees")
                || entry.depth() == depth
                || is_whole_root && self.is_foreign(&path)
                || is_hidden()
            {
                walk.skip_current_dir();
            } else if let Some(Err(error)) = entry.path_is_symlink().then(|| self.confine(&path)) {
                found.push(Err(error));
                walk.skip_current_dir();
            }
        }
        found
    }

    fn list_with_ignored(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>> {
        if folder.is_empty() && depth == usize::MAX {
            return self.list(folder, depth);
        }
        Self { ignores: Arc::new(Ignores::none()), ..self.clone() }.list(folder, depth)
    }

    fn is_ignored(&self, path: &str) -> bool {
        self.hides(path, self.root.join(path).is_dir())
    }

    fn is_private(&self, path: &str) -> bool {
        self.unlifted.as_ref().is_some_and(|disk| disk.is_ignored(path))
    }

    fn link(&self, path: &str) -> Option<String> {
        let target = self.root.join(path).read_link().ok()?;
        Some(target.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }

    fn is_executable(&self, path: &str) -> bool {
        self.mode(path).is_some_and(|mode| mode & 0o100 != 0)
    }

    #[cfg(unix)]
    fn mode(&self, path: &str) -> Option<u32> {
        use std::os::unix::fs::PermissionsExt;
        Some(self.root.join(path).metadata().ok()?.permissions().mode() & 0o777)
    }

    fn follow(&self, path: &str) -> String {
        if !matches!(self.look_up(path), Lookup::Unknown) {
            return path.to_owned();
        }
        self.confine(path).ok().and_then(|real| self.relative(&real)).unwrap_or_else(|| path.to_owned())
    }

    fn folder_in_repository(&self) -> String {
        checkout_around(&self.root).and_then(|top| path_below(top, &self.root)).unwrap_or_default()
    }
}

fn path_below(folder: &Path, path: &Path) -> Option<String> {
    let parts: Vec<_> = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}
