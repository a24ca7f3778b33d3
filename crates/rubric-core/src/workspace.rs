//! A root on the disk: finding it, loading its config and lock, and writing to it.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::config::{CONFIG_PATH, Config, Pack};
use crate::error::Error;
use crate::file::ReadError;
use crate::limits::{BASELINE_PATH, max_bytes_of};
use crate::lock::{LOCK_PATH, Lock};
use crate::paths;
use crate::tools::TOOLS;
use crate::tree::{self, Blob, Disk, FileChange, Source, Tree};

const CHANGED_MEANWHILE: &str = "something else changed it during this run; run the command again";

/// A repository on the disk.
pub struct Workspace {
    disk: Disk,
    tree: Tree,
    config: Option<PathBuf>,
    is_config_ignored: bool,
}

/// Keeps other writers waiting until it is dropped.
#[must_use]
pub struct Exclusive(#[expect(dead_code, reason = "held for its lock")] fs::File);

impl Workspace {
    /// Opens `root`, or else the nearest folder upward with a config, the [mark](Pack::marks) of a pack or `.git`.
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
        let (tree, config) = (Tree::new(disk.clone()), config.map(Path::to_owned));
        let mut workspace = Self { tree, disk, config, is_config_ignored: false };
        workspace.is_config_ignored = workspace.tree.is_ignored(&workspace.config_path());
        // Whoever keeps the config out of git may keep the prompts out too, and still wants them checked. The lock
        // gets their text, so it must be out as well.
        if workspace.is_config_ignored && workspace.disk.is_ignored(LOCK_PATH) {
            workspace.disk = workspace.disk.showing(&workspace.prompt_paths());
            workspace.tree = Tree::new(workspace.disk.clone());
        }
        Ok(workspace)
    }

    /// The same repository, with its files as they are now.
    pub fn reopened(&self) -> Result<Self, Error> {
        Self::open(Some(self.root()), self.config.as_deref())
    }

    /// The config, and the paths and patterns at which it or a tool expects prompts.
    fn prompt_paths(&self) -> Vec<String> {
        let config = self.config().ok().flatten().unwrap_or_default();
        let places = config.twins().iter().flat_map(|entry| [&entry.primary, &entry.twin]);
        let named = places.filter_map(|place| place.path()).chain(config.follow().globs());
        // The path of a folder loses its last `/`.
        let named = named.flat_map(|path| [path.to_owned(), format!("{path}/*")]);
        let homes = TOOLS.iter().flat_map(|tool| tool.homes).map(|home| home.glob().replace("**/", ""));
        named.chain(homes).chain([self.config_path()]).collect()
    }

    /// Whether git ignores the config.
    #[doc(hidden)]
    pub fn is_config_ignored(&self) -> bool {
        self.is_config_ignored
    }

    /// Whether a folder holds a config, the [mark](Pack::marks) of a pack or `.git`.
    pub fn is_root(folder: &Path) -> bool {
        Pack::marks().chain([CONFIG_PATH, ".git"]).any(|mark| folder.join(mark).exists())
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
        let file = tree::decode(&name, tree::read_file(path, &name)?)?;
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
    #[doc(hidden)]
    pub fn exclusive(&self) -> Result<Exclusive, Error> {
        let locked = open_guard(self.root()).and_then(|guard| guard.lock().map(|()| Exclusive(guard)));
        locked.map_err(|error| Error::io(".", format!("cannot lock the root against other runs: {error}")))
    }

    /// Gives one file a text, through [`write_all`](Self::write_all).
    pub fn write(&self, path: &str, text: &str) -> Result<(), Error> {
        self.write_all(&[self.tree.text_change(path, text)], |_| {})
    }

    /// The one way to the disk. It makes each change in one step, in order, and calls `done` after each. A deletion
    /// comes first where a file becomes a folder, or a folder a file. If one change is [refused](Self::permit), none
    /// is made.
    pub fn write_all(&self, changes: &[FileChange], mut done: impl FnMut(&FileChange)) -> Result<(), Error> {
        let mut changes = net_changes(changes);
        changes.retain(|change| !self.is_made(change));
        changes.iter().try_for_each(|change| self.permit(change))?;
        let written = changes.iter().filter(|change| !change.is_deletion());
        let written: BTreeSet<_> = written.map(|change| change.path.clone()).collect();
        let folders: BTreeSet<_> = written.iter().flat_map(|path| paths::folders_above(path)).collect();
        let is_in_the_way =
            |path: &str| folders.contains(path) || paths::folders_above(path).any(|folder| written.contains(folder));
        changes.sort_by_cached_key(|change| !(change.is_deletion() && is_in_the_way(change.path())));
        for change in &changes {
            let path = change.path();
            let made = match &change.new {
                Some(new) => replace(&self.target(change).map_err(|error| not_written(path, &error))?, new),
                None => self.delete(path),
            };
            made.map_err(|error| not_written(path, &error))?;
            done(change);
        }
        Ok(())
    }

    /// Refuses a change of a file that git ignores, is read-only, lies outside the root or has changed since it was
    /// read, and a deletion behind a link.
    #[doc(hidden)]
    pub fn permit(&self, change: &FileChange) -> Result<(), Error> {
        let path = change.path();
        let refuse = |cause: &dyn std::fmt::Display| Err(not_written(path, cause));
        if self.tree.is_ignored(path) {
            return refuse(&"git ignores it, so it could not be restored");
        }
        if ![LOCK_PATH, BASELINE_PATH].contains(&path) && self.is_read_only(path) {
            return refuse(&"it is read-only");
        }
        match &change.new {
            Some(new) if new.bytes.len() as u64 > max_bytes_of(path) => {
                return refuse(&ReadError::too_large(path, new.bytes.len() as u64));
            }
            Some(_) => drop(self.target(change).map_err(|error| not_written(path, &error))?),
            None => {
                if let Some(link) = self.tree.linked_folder_above(path) {
                    return refuse(&format!("{link} is a link, so this may be the only copy; delete it by hand"));
                }
            }
        }
        let now = self.bytes_now(path, change.old.as_ref()).map_err(|error| not_written(path, &error))?;
        if now.as_deref() == change.old.as_ref().map(|old| &*old.bytes) { Ok(()) } else { refuse(&CHANGED_MEANWHILE) }
    }

    fn is_made(&self, change: &FileChange) -> bool {
        let Some(new) = &change.new else { return change.old.is_none() };
        self.bytes_now(change.path(), Some(new)).is_ok_and(|now| now.as_deref() == Some(&new.bytes))
            && (new.is_link || new.is_executable == self.disk.is_executable(change.path()))
    }

    /// What a path holds, in the form of `like`: where a link leads, or the bytes of a file.
    fn bytes_now(&self, path: &str, like: Option<&Blob>) -> Result<Option<Vec<u8>>, ReadError> {
        if like.is_some_and(|blob| blob.is_link) {
            return Ok(self.disk.link(path).map(String::into_bytes));
        }
        match self.disk.read(path) {
            Err(error) if error.is_missing() || self.root().join(path).is_dir() => Ok(None),
            read => read.map(Some),
        }
    }

    /// Bytes go to the file that a link leads to, unless the change is about the link itself.
    fn target(&self, change: &FileChange) -> Result<PathBuf, ReadError> {
        if !change.old.iter().chain(&change.new).any(|blob| blob.is_link) {
            return self.disk.real_target(change.path());
        }
        let (folder, name) = change.path().rsplit_once('/').unwrap_or(("", change.path()));
        Ok(self.disk.real_target(folder)?.join(name))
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
    #[doc(hidden)]
    pub fn is_read_only(&self, path: &str) -> bool {
        self.disk
            .confine(path)
            .is_ok_and(|real| real.metadata().is_ok_and(|metadata| metadata.permissions().readonly()))
    }
}

/// One change for each path, from what its first change found to what its last one leaves.
fn net_changes(changes: &[FileChange]) -> Vec<FileChange> {
    let (mut net, mut indexes) = (Vec::new(), HashMap::new());
    for change in changes {
        let index = *indexes.entry(change.path()).or_insert_with(|| {
            net.push(change.clone());
            net.len() - 1
        });
        net[index].new.clone_from(&change.new);
    }
    net
}

fn not_written(path: &str, cause: &dyn std::fmt::Display) -> Error {
    Error::io(path, format!("not written, and left as it was: {cause}"))
}

fn replace(target: &Path, new: &Blob) -> io::Result<()> {
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    fs::create_dir_all(folder)?;
    // A fixed name lets the next run clear what a killed one left.
    let draft = folder.join(format!(".{}.rubric-tmp", name.to_string_lossy()));
    let _ = fs::remove_file(&draft);
    let drafted = match new.link_target() {
        Some(leads_to) => symlink(leads_to, &draft),
        None => fs::File::create_new(&draft).and_then(|mut file| {
            set_mode(&file, target, new)?;
            file.write_all(&new.bytes)?;
            file.sync_all()
        }),
    };
    drafted.and_then(|()| fs::rename(&draft, target)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// A file keeps its mode, and a new one gets that of its source. Whoever may read it may run it, if anyone may.
#[cfg(unix)]
fn set_mode(draft: &fs::File, target: &Path, new: &Blob) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = match (target.metadata(), new.mode) {
        (Ok(old), _) => old.permissions().mode(),
        // The next run must be able to write the copy again.
        (Err(_), Some(mode)) => mode | 0o200,
        (Err(_), None) => draft.metadata()?.permissions().mode(),
    };
    draft.set_permissions(fs::Permissions::from_mode(match (mode & 0o100 != 0, new.is_executable) {
        (false, true) => mode | (mode & 0o444) >> 2,
        (true, false) => mode & !0o111,
        _ => mode,
    }))
}

#[cfg(not(unix))]
fn set_mode(_: &fs::File, _: &Path, _: &Blob) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn symlink(_: String, _: &Path) -> io::Result<()> {
    Err(io::Error::other("it is a link; make it by hand"))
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
