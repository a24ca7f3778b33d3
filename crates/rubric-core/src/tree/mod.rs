//! The files under a root. This is the only module that reads them.

mod blob;
mod disk;
mod gitignore;
mod memory;
mod read;
mod source;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use blob::Blob;
pub use blob::FileChange;
pub(crate) use disk::Disk;
pub(crate) use read::{decode, read_file};
pub use source::{EntryKind, Source};

use crate::document::{Document, Frontmatter};
use crate::file::{File, ReadError};
use crate::finding::{Finding, Location};
use crate::limits::{BASELINE_PATH, LOCK_PATH};
use crate::paths;
use crate::rules;

/// The result of [`Tree::glob`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Matches {
    /// The matching files, sorted by path component.
    pub files: Vec<String>,
    /// Folders that could hold a match, but loop, leave the root or cannot be listed.
    pub unreadable: Vec<Finding>,
}

/// Files from the disk, a git revision or memory. Each is read and parsed at most once, when first asked for.
#[derive(Clone)]
pub struct Tree {
    shared: Arc<Shared>,
    /// Texts that stand in for the source's.
    changed: BTreeMap<String, Arc<Slot>>,
}

type Listing = Arc<OnceLock<Vec<Result<String, ReadError>>>>;

struct Shared {
    source: Box<dyn Source>,
    slots: Mutex<HashMap<String, Arc<Slot>>>,
    listings: Mutex<HashMap<(String, usize, bool), Listing>>,
    folder_in_repository: OnceLock<String>,
}

#[derive(Default)]
struct Slot {
    /// Set for a file that was changed whole.
    change: Option<FileChange>,
    file: OnceLock<Result<Arc<File>, ReadError>>,
    document: OnceLock<Result<Arc<Document>, ReadError>>,
    frontmatter: OnceLock<Option<Arc<Frontmatter>>>,
    kind: OnceLock<Option<EntryKind>>,
}

impl Tree {
    /// A tree over any source.
    #[doc(hidden)]
    pub fn new(source: impl Source + 'static) -> Self {
        let (slots, listings, folder_in_repository) = Default::default();
        let shared = Shared { source: Box::new(source), slots, listings, folder_in_repository };
        Self { shared: Arc::new(shared), changed: BTreeMap::new() }
    }

    /// A tree in memory, from paths and contents.
    pub fn from_files<P: Into<String>, T: Into<Vec<u8>>>(files: impl IntoIterator<Item = (P, T)>) -> Self {
        Self::new(memory::Memory(files.into_iter().map(|(path, text)| (path.into(), text.into())).collect()))
    }

    /// The same tree with one file's text replaced, in memory only.
    pub fn with_file(&self, path: &str, text: impl Into<String>) -> Self {
        self.with_files([(path.to_owned(), text.into())])
    }

    pub(crate) fn with_files(&self, files: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut tree = self.clone();
        for (path, text) in files {
            let slot = Slot { file: OnceLock::from(Ok(Arc::new(File::new(&path, text)))), ..Slot::default() };
            tree.changed.insert(path, Arc::new(slot));
        }
        tree
    }

    /// The same tree with whole files created, replaced or deleted, in memory only.
    pub fn with_changes(&self, changes: &[FileChange]) -> Self {
        let mut tree = self.clone();
        for change in changes {
            let file = match &change.new {
                Some(blob) if blob.is_link => {
                    let target =
                        blob.link_target().and_then(|target| paths::join(paths::parent(&change.path), &target));
                    target.map_or(Err(ReadError::missing(&change.path)), |target| tree.file(&target))
                }
                Some(blob) => decode(&change.path, blob.bytes.to_vec()).map(Arc::new),
                None => Err(ReadError::missing(&change.path)),
            };
            let slot = Slot { change: Some(change.clone()), file: OnceLock::from(file), ..Slot::default() };
            tree.changed.insert(change.path.clone(), Arc::new(slot));
        }
        tree
    }

    /// One file as bytes. These are not kept, since they may be many. A folder is no file.
    pub(crate) fn blob(&self, path: &str) -> Result<Blob, ReadError> {
        let (source, target) = (&self.shared.source, self.behind_new_link(path));
        let path = target.as_deref().unwrap_or(path);
        let bytes = match self.changed.get(path).map(|slot| &slot.change) {
            Some(Some(change)) => return change.new.clone().ok_or_else(|| ReadError::missing(path)),
            Some(None) => self.file(path)?.saved().as_bytes().into(),
            None if self.kind(path) == Some(EntryKind::Folder) => return Err(ReadError::missing(path)),
            None => source.read(path)?.into(),
        };
        Ok(Blob { bytes, is_executable: source.is_executable(path), mode: source.mode(path), is_link: false })
    }

    /// The change that makes `path` a copy of `source`: a link as a link, a file with its mode. If there is nothing
    /// at `source`, it deletes `path`.
    #[doc(hidden)]
    pub fn copy_change(&self, source: &str, path: &str) -> Result<FileChange, ReadError> {
        Ok(FileChange { path: path.to_owned(), old: self.entry(path)?, new: self.entry(source)? })
    }

    /// What is at a path: a link itself, or else the file's bytes. `None` if there is no file.
    pub(crate) fn entry(&self, path: &str) -> Result<Option<Blob>, ReadError> {
        match self.link(path).map_or_else(|| self.blob(path), |target| Ok(Blob::of_link(&target))) {
            Err(error) if error.is_missing() => Ok(None),
            found => found.map(Some),
        }
    }

    /// Where a link leads, as it is written in the link. `None` for what is no link.
    #[doc(hidden)]
    pub fn link(&self, path: &str) -> Option<String> {
        match self.changed.get(path).and_then(|slot| slot.change.as_ref()) {
            Some(change) => change.new.as_ref()?.link_target(),
            None => self.shared.source.link(path),
        }
    }

    /// The outermost linked folder that a path lies in.
    #[doc(hidden)]
    pub fn linked_folder_above<'a>(&self, path: &'a str) -> Option<&'a str> {
        paths::way_to(paths::parent(path)).find(|folder| self.link(folder).is_some())
    }

    /// Whether git ignores and does not track a path, or what it leads to. It need not exist. No listing has such a
    /// file, and no write reaches it. The lock and the baseline do not count.
    #[doc(hidden)]
    pub fn is_ignored(&self, path: &str) -> bool {
        ![LOCK_PATH, BASELINE_PATH].contains(&path) && self.shared.source.is_ignored(path)
    }

    /// Whether git would stage `target`, and ignores `source`.
    pub(crate) fn would_leak(&self, source: &str, target: &str) -> bool {
        self.shared.source.is_private(source) && !self.shared.source.is_private(target)
    }

    /// The change that gives a file this text, exactly as it is to be saved.
    pub fn text_change(&self, path: &str, text: &str) -> FileChange {
        let old = self.file(path).ok().map(|file| Blob::of_text(file.saved())).or_else(|| self.blob(path).ok());
        let is_executable = self.shared.source.is_executable(path);
        FileChange { path: path.to_owned(), old, new: Some(Blob { is_executable, ..Blob::of_text(text) }) }
    }

    fn is_deleted(&self, path: &str) -> bool {
        self.changed.get(path).is_some_and(|slot| slot.change.as_ref().is_some_and(FileChange::is_deletion))
    }

    /// One file as text.
    #[doc(hidden)]
    pub fn file(&self, path: &str) -> Result<Arc<File>, ReadError> {
        self.slot(path).file.get_or_init(|| decode(path, self.shared.source.read(path)?).map(Arc::new)).clone()
    }

    /// The prompt that a file holds.
    #[doc(hidden)]
    pub fn document(&self, path: &str) -> Result<Arc<Document>, ReadError> {
        self.slot(path).document.get_or_init(|| Document::new(self.file(path)?).map(Arc::new)).clone()
    }

    /// The frontmatter of a file that can be read and has some.
    #[doc(hidden)]
    pub fn frontmatter(&self, path: &str) -> Option<Arc<Frontmatter>> {
        self.slot(path)
            .frontmatter
            .get_or_init(|| Frontmatter::read(self.file(path).ok()?.text()).map(Arc::new))
            .clone()
    }

    /// The files that have been read as text so far, in no set order.
    pub(crate) fn paths_read(&self) -> Vec<String> {
        let slots = self.shared.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let read = slots.iter().filter(|(_, slot)| slot.file.get().is_some_and(Result::is_ok));
        read.map(|(path, _)| path.clone()).collect()
    }

    /// What is at a path, if anything.
    #[doc(hidden)]
    pub fn kind(&self, path: &str) -> Option<EntryKind> {
        if self.is_deleted(path) {
            return None;
        }
        if self.changed.contains_key(path) {
            return Some(EntryKind::File);
        }
        *self.slot(path).kind.get_or_init(|| self.shared.source.kind(path))
    }

    /// A path with its links followed, as far as they stay inside the root.
    #[doc(hidden)]
    pub fn real_path(&self, path: &str) -> String {
        self.shared.source.follow(self.behind_new_link(path).as_deref().unwrap_or(path))
    }

    /// Where a link leads that is only in memory so far.
    fn behind_new_link(&self, path: &str) -> Option<String> {
        paths::join(paths::parent(path), &self.changed.get(path)?.change.as_ref()?.new.as_ref()?.link_target()?)
    }

    /// A path as a code host knows it: from the top of the git repository, which may be above the root.
    pub(crate) fn path_in_repository(&self, path: &str) -> String {
        let folder = self.shared.folder_in_repository.get_or_init(|| self.shared.source.folder_in_repository());
        // A config or workflow file that a flag names may be outside the root.
        if folder.is_empty() || std::path::Path::new(path).is_absolute() {
            return path.to_owned();
        }
        format!("{folder}/{path}")
    }

    /// Whether two paths lead to one file.
    #[doc(hidden)]
    pub fn same_file(&self, first: &str, second: &str) -> bool {
        self.real_path(first) == self.real_path(second)
    }

    /// The files that match a glob, in which `*` stops at `/`. Only folders that could hold a match are walked.
    /// No wildcard matches what git ignores. One that opens with `**` also leaves out dependencies, nested checkouts
    /// and linked folders.
    #[doc(hidden)]
    pub fn glob(&self, pattern: &str) -> Matches {
        self.matches(pattern, false)
    }

    /// The same with the files that git ignores, unless the pattern walks the whole root.
    #[doc(hidden)]
    pub fn glob_with_ignored(&self, pattern: &str) -> Matches {
        self.matches(pattern, true)
    }

    fn matches(&self, pattern: &str, with_ignored: bool) -> Matches {
        let Some(first_wildcard) = pattern.find(WILDCARDS) else {
            let found = self.kind(pattern) == Some(EntryKind::File);
            let found = found && !(self.link(pattern).is_some() && self.is_ignored(pattern));
            return Matches { files: found.then(|| pattern.to_owned()).into_iter().collect(), ..Matches::default() };
        };
        let folder = pattern[..first_wildcard].rsplit_once('/').map_or("", |(folder, _)| folder);
        let rest = pattern[folder.len()..].trim_start_matches('/');
        // A folder mirror asks this of each skill, and to compile a glob takes longer than to list a small folder.
        let takes_all = rest == "**" && !folder.is_empty() && !folder.contains('\\');
        let matcher = match compile_glob(pattern) {
            Ok(_) if takes_all => None,
            Ok(glob) => Some(glob.compile_matcher()),
            Err(error) => {
                let finding = Finding::new(rules::PLACE_NOT_FOUND, Location::new(pattern, 1), error.to_string());
                return Matches { unreadable: vec![finding], ..Matches::default() };
            }
        };
        let is_match =
            |path: &str| matcher.as_ref().map_or_else(|| paths::is_below(path, folder), |it| it.is_match(path));
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        let listing = cached(&self.shared.listings, (folder.to_owned(), depth, with_ignored));
        let source = &self.shared.source;
        let list = || if with_ignored { source.list_with_ignored(folder, depth) } else { source.list(folder, depth) };
        let mut matches = Matches::default();
        for entry in listing.get_or_init(list) {
            match entry {
                Ok(path) if is_match(path) => matches.files.push(path.clone()),
                Ok(_) => {}
                Err(error) => matches.unreadable.push(error.finding()),
            }
        }
        matches.files.extend(self.changed.keys().filter(|path| is_match(path)).cloned());
        matches.files.retain(|path| !self.is_deleted(path));
        matches.files.sort_by(|a, b| a.split('/').cmp(b.split('/')));
        matches.files.dedup();
        matches
    }

    /// The files and links below a folder. A link to a folder is one entry, and stands for all that is behind it.
    #[doc(hidden)]
    pub fn entries(&self, folder: &str) -> Matches {
        let mut matches = self.glob(&format!("{}/**", globset::escape(folder)));
        for path in &mut matches.files {
            let link = paths::way_to(paths::parent(path)).find(|up| up.len() > folder.len() && self.link(up).is_some());
            path.truncate(link.map_or(path.len(), str::len));
        }
        matches.files.dedup();
        matches
    }

    fn slot(&self, path: &str) -> Arc<Slot> {
        self.changed.get(path).cloned().unwrap_or_else(|| cached(&self.shared.slots, path.to_owned()))
    }
}

pub(crate) const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

pub(crate) fn compile_glob(pattern: &str) -> Result<globset::Glob, globset::Error> {
    globset::GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build()
}

fn cached<K: std::hash::Hash + Eq, V: Clone + Default>(cache: &Mutex<HashMap<K, V>>, key: K) -> V {
    cache.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
}
