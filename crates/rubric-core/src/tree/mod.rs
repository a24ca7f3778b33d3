//! The files under a root. This is the only module that reads them.

mod blob;
mod disk;
mod memory;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use blob::Blob;
pub use blob::FileChange;
pub(crate) use disk::Disk;

use crate::document::{Document, Frontmatter};
use crate::file::{File, ReadError};
use crate::finding::{Finding, Location};
use crate::rules;

/// Where a [`Tree`] gets its files. Paths are relative to the root, with `/`; the root itself is `""`.
pub trait Source: Send + Sync {
    /// The bytes of one file.
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError>;
    /// What is at that path.
    fn kind(&self, path: &str) -> Option<EntryKind>;
    /// The files at most `depth` levels below a folder, and the folders there that cannot be entered.
    fn list(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>>;
    /// The path with its links followed.
    fn follow(&self, path: &str) -> String {
        path.to_owned()
    }
    /// Whether a file has its run bit.
    fn is_executable(&self, _path: &str) -> bool {
        false
    }
    /// The root's own path from the top of its git repository. It is empty if the root is the top, or in no repository.
    fn folder_in_repository(&self) -> String {
        String::new()
    }
}

/// What a path names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    /// A file, or a link that cannot be followed.
    File,
    /// A folder.
    Folder,
}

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
    listings: Mutex<HashMap<(String, usize), Listing>>,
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
    pub fn new(source: impl Source + 'static) -> Self {
        let shared = Shared {
            source: Box::new(source),
            slots: Mutex::default(),
            listings: Mutex::default(),
            folder_in_repository: OnceLock::new(),
        };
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
                Some(blob) => decode(&change.path, blob.bytes.to_vec()).map(Arc::new),
                None => Err(ReadError::missing(&change.path)),
            };
            let slot = Slot { change: Some(change.clone()), file: OnceLock::from(file), ..Slot::default() };
            tree.changed.insert(change.path.clone(), Arc::new(slot));
        }
        tree
    }

    /// One file as bytes. These are not kept, since they may be many.
    pub(crate) fn blob(&self, path: &str) -> Result<Blob, ReadError> {
        let source = &self.shared.source;
        let bytes = match self.changed.get(path).map(|slot| &slot.change) {
            Some(Some(change)) => return change.new.clone().ok_or_else(|| ReadError::missing(path)),
            Some(None) => self.file(path)?.saved().as_bytes().into(),
            None => source.read(path)?.into(),
        };
        Ok(Blob { bytes, is_executable: source.is_executable(path) })
    }

    fn is_deleted(&self, path: &str) -> bool {
        self.changed.get(path).is_some_and(|slot| slot.change.as_ref().is_some_and(FileChange::is_deletion))
    }

    /// One file as text.
    pub fn file(&self, path: &str) -> Result<Arc<File>, ReadError> {
        self.slot(path).file.get_or_init(|| decode(path, self.shared.source.read(path)?).map(Arc::new)).clone()
    }

    /// The prompt that a file holds.
    pub fn document(&self, path: &str) -> Result<Arc<Document>, ReadError> {
        self.slot(path).document.get_or_init(|| Document::new(self.file(path)?).map(Arc::new)).clone()
    }

    /// The frontmatter of a file that can be read and has some.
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
    pub fn real_path(&self, path: &str) -> String {
        self.shared.source.follow(path)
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
    pub fn same_file(&self, first: &str, second: &str) -> bool {
        self.shared.source.follow(first) == self.shared.source.follow(second)
    }

    /// The files that match a glob, in which `*` stops at `/`. Only folders that could hold a match are walked.
    /// One that opens with `**` leaves out what `.gitignore` names, dependencies, nested checkouts and linked folders.
    pub fn glob(&self, pattern: &str) -> Matches {
        let Some(first_wildcard) = pattern.find(WILDCARDS) else {
            let found = self.kind(pattern) == Some(EntryKind::File);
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
        let is_match = |path: &str| match &matcher {
            Some(matcher) => matcher.is_match(path),
            None => path.strip_prefix(folder).is_some_and(|below| below.starts_with('/')),
        };
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        let listing = cached(&self.shared.listings, (folder.to_owned(), depth));
        let mut matches = Matches::default();
        for entry in listing.get_or_init(|| self.shared.source.list(folder, depth)) {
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

pub(crate) fn decode(path: &str, bytes: Vec<u8>) -> Result<File, ReadError> {
    let refuse = |before: &[u8]| {
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        ReadError::new(path, "it is not UTF-8 text; save it as UTF-8").at_line(line)
    };
    let text =
        String::from_utf8(bytes).map_err(|error| refuse(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?;
    // UTF-16 without a mark is valid UTF-8, and no pattern would ever match it.
    if text.as_bytes().iter().take(2).any(|&byte| byte == 0) {
        return Err(refuse(&[]));
    }
    Ok(File::new(path, text))
}
