//! A root on the disk: finding it, loading its config and lock, and writing to it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::config::{CONFIG_PATH, Config};
use crate::error::Error;
use crate::file::ReadError;
use crate::limits::max_bytes_of;
use crate::lock::{LOCK_PATH, Lock};
use crate::paths;
use crate::tree::{self, Disk, FileChange, Source, Tree};

const CHANGED_MEANWHILE: &str = "something else changed it during this run; run the command again";
const ROOT_MARKS: [&str; 3] = [CONFIG_PATH, ".claude/workflow.yaml", ".git"];

/// A repository on the disk.
pub struct Workspace {
    disk: Disk,
    tree: Tree,
    config: Option<PathBuf>,
}

/// Keeps other writers waiting until it is dropped.
#[must_use]
pub struct Exclusive(#[expect(dead_code, reason = "held for its lock")] fs::File);

impl Workspace {
    /// Opens `root`, or else the nearest folder upward with a config, a `workflow.yaml` or `.git`.
    /// `config` names a file to use in place of the root's own.
    pub fn open(root: Option<&Path>, config: Option<&Path>) -> Result<Self, Error> {
        let start = root.unwrap_or(Path::new("."));
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::io(start.display().to_string(), format!("cannot be the root: {cause}"))
        };
        let folder = start.canonicalize().map_err(|error| unusable(&error))?;
        if !folder.is_dir() {
            return Err(unusable(&"it is not a folder"));
        }
        let is_root = |folder: &&Path| root.is_some() || Self::is_root(folder);
        let disk = Disk::new(folder.ancestors().find(is_root).unwrap_or(&folder).to_owned());
        Ok(Self { tree: Tree::new(disk.clone()), disk, config: config.map(Path::to_owned) })
    }

    /// Whether a folder holds a config, a `workflow.yaml` or `.git`.
    pub fn is_root(folder: &Path) -> bool {
        ROOT_MARKS.iter().any(|mark| folder.join(mark).exists())
    }

    /// The root, as an absolute path without links.
    pub fn root(&self) -> &Path {
        &self.disk.root
    }

    /// Its files. The tree keeps what it has read, and does not see later writes.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// A path of the command line as the tree knows it, or `None` if it is outside the root. It need not exist.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let path = std::path::absolute(path).ok()?;
        // The last part is not followed: a link keeps its own name.
        let skipped = usize::from(!path.is_dir());
        let (known, real) = path.ancestors().skip(skipped).find_map(|up| Some((up, up.canonicalize().ok()?)))?;
        let relative = self.disk.relative(&real.join(path.strip_prefix(known).ok()?))?;
        (!relative.split('/').any(|part| part == "..")).then_some(relative)
    }

    /// The config's path as findings show it.
    pub fn config_path(&self) -> String {
        match &self.config {
            Some(path) => self.relative(path).unwrap_or_else(|| path.display().to_string()),
            None => CONFIG_PATH.to_owned(),
        }
    }

    /// The config with the packs that it names by path, or `None` if the root has none.
    pub fn config(&self) -> Result<Option<Config>, Error> {
        let Some(path) = &self.config else { return Config::load(&self.tree, CONFIG_PATH) };
        let name = self.config_path();
        let file = tree::decode(&name, Disk::read_real(path, &name)?)?;
        Config::parse(file.text(), &name)?.with_packs(&self.tree).map(Some)
    }

    /// The lock, or `None` if there is none. Conflict markers are an error.
    pub fn lock(&self) -> Result<Option<Lock>, Error> {
        match self.tree.file(LOCK_PATH) {
            Err(error) if error.is_missing() => Ok(None),
            file => Lock::parse(file?.text()).map(Some),
        }
    }

    /// Waits until no other run is writing here. Take it before reading what you will rewrite.
    pub fn exclusive(&self) -> Result<Exclusive, Error> {
        let locked = open_guard(self.root()).and_then(|guard| guard.lock().map(|()| Exclusive(guard)));
        locked.map_err(|error| Error::io(".", format!("cannot lock the root against other runs: {error}")))
    }

    /// Replaces or creates a file in one step, keeping its mode. It refuses a file that has changed since
    /// [`tree`](Self::tree) read it, and a link that leaves the root.
    pub fn write(&self, path: &str, text: &str) -> Result<(), Error> {
        let target = self.target(path).map_err(|error| not_written(path, &error))?;
        if text.len() as u64 > max_bytes_of(path) {
            return Err(not_written(path, &ReadError::too_large(path, text.len() as u64)));
        }
        match (Disk::read_real(&target, path), self.tree.file(path)) {
            (Ok(now), _) if now == text.as_bytes() => Ok(()),
            (Ok(now), Ok(read)) if now != read.saved().as_bytes() => Err(not_written(path, &CHANGED_MEANWHILE)),
            _ => replace(&target, text.as_bytes(), None).map_err(|error| not_written(path, &error)),
        }
    }

    /// Creates, replaces or deletes a whole file in one step. It refuses one that has changed since it was judged.
    pub fn apply(&self, change: &FileChange) -> Result<(), Error> {
        let path = change.path();
        let now = match self.disk.read(path) {
            Err(error) if error.is_missing() => None,
            read => Some(read.map_err(|error| not_written(path, &error))?),
        };
        if now.as_deref() != change.old.as_ref().map(|old| &*old.bytes) {
            return Err(not_written(path, &CHANGED_MEANWHILE));
        }
        let done = match &change.new {
            Some(new) => {
                let target = self.target(path).map_err(|error| not_written(path, &error))?;
                replace(&target, &new.bytes, Some(new.is_executable))
            }
            None => self.delete(path),
        };
        done.map_err(|error| not_written(path, &error))
    }

    /// Deletes a file, or a link and not what it leads to, and the folders that this leaves empty.
    fn delete(&self, path: &str) -> io::Result<()> {
        fs::remove_file(self.root().join(path))?;
        for folder in paths::folders_above(path).filter(|folder| !folder.is_empty()) {
            if fs::remove_dir(self.root().join(folder)).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Whether a file is there and marked as not to be written.
    pub fn is_read_only(&self, path: &str) -> bool {
        self.disk
            .confine(path)
            .is_ok_and(|real| real.metadata().is_ok_and(|metadata| metadata.permissions().readonly()))
    }

    fn target(&self, path: &str) -> Result<PathBuf, ReadError> {
        match self.disk.confine(path) {
            Err(error) if error.is_missing() && !path.is_empty() && !path.contains("..") => {
                let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
                Ok(self.target(folder)?.join(name))
            }
            other => other,
        }
    }
}

fn not_written(path: &str, cause: &dyn std::fmt::Display) -> Error {
    Error::io(path, format!("not written, and left as it was: {cause}"))
}

/// Whoever may read a file may run it, if anyone may.
#[cfg(unix)]
fn set_run_bit(file: &fs::File, is_executable: bool) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    file.set_permissions(fs::Permissions::from_mode(if is_executable {
        mode | (mode & 0o444) >> 2
    } else {
        mode & !0o111
    }))
}

#[cfg(not(unix))]
fn set_run_bit(_: &fs::File, _: bool) -> io::Result<()> {
    Ok(())
}

/// Without `is_executable`, the file keeps its run bit.
fn replace(target: &Path, bytes: &[u8], is_executable: Option<bool>) -> io::Result<()> {
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    fs::create_dir_all(folder)?;
    // A fixed name lets the next run clear what a killed one left.
    let draft_path = folder.join(format!(".{}.rubric-tmp", name.to_string_lossy()));
    let _ = fs::remove_file(&draft_path);
    let mut draft = fs::File::create_new(&draft_path)?;
    let written = (|| {
        if let Ok(metadata) = target.metadata() {
            draft.set_permissions(metadata.permissions())?;
        }
        if let Some(is_executable) = is_executable {
            set_run_bit(&draft, is_executable)?;
        }
        draft.write_all(bytes)?;
        draft.sync_all()?;
        fs::rename(&draft_path, target)
    })();
    if written.is_err() {
        let _ = fs::remove_file(&draft_path);
    }
    written
}

/// The folder itself carries the lock, so no file is left behind.
#[cfg(not(windows))]
fn open_guard(root: &Path) -> io::Result<fs::File> {
    fs::File::open(root)
}

/// Windows cannot lock a folder, but can delete a file when its last handle closes.
#[cfg(windows)]
fn open_guard(root: &Path) -> io::Result<fs::File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    fs::File::options().write(true).create(true).custom_flags(DELETE_ON_CLOSE).open(root.join(".rubric-guard"))
}
