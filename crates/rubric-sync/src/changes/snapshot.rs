//! The files of one commit.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rubric_core::paths::is_below;
use rubric_core::{EntryKind, Error, Git, GitError, ReadError, Source, max_bytes_of};

use super::git::failed;

const MAX_LINKS: usize = 40;

#[derive(Clone)]
pub(super) struct Snapshot(Arc<Store>);

#[derive(Default)]
struct Store {
    blobs: BTreeMap<String, Blob>,
    /// One `git cat-file --batch` for the repository, and one for each submodule, serve every read.
    readers: Vec<Mutex<Child>>,
    /// The submodules whose commit this clone does not have.
    closed: Vec<ClosedSubmodule>,
    /// The root's path from the top of the repository.
    folder: String,
    /// Why the first file that the commit has could not be given.
    gap: OnceLock<String>,
}

struct Blob {
    id: String,
    is_link: bool,
    is_executable: bool,
    /// The index of the reader of its repository.
    reader: usize,
}

struct ClosedSubmodule {
    path: String,
    is_checked_out: bool,
}

impl Store {
    /// Adds the files of a commit, and of its submodules. `prefix` is the path of the repository, with its `/`.
    fn add(&mut self, git: &Git, commit: &str, prefix: &str) -> Result<(), GitError> {
        let listing = git.output(&["ls-tree", "-r", "-z", commit])?;
        let mut command = git.command(&["cat-file", "--batch"]);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let reader = self.readers.len();
        self.readers.push(Mutex::new(child?));
        for entry in listing.split('\0') {
            let Some((details, name)) = entry.split_once('\t') else { continue };
            let path = format!("{prefix}{name}");
            if let Some((mode, id)) = details.split_once(" blob ") {
                let (is_link, is_executable) = (mode == "120000", mode == "100755");
                self.blobs.insert(path, Blob { id: id.to_owned(), is_link, is_executable, reader });
            } else if let Some((_, commit)) = details.split_once(" commit ") {
                let folder = git.root().join(name);
                let is_checked_out = folder.join(".git").exists();
                if !is_checked_out || self.add(&Git::new(&folder), commit, &format!("{path}/")).is_err() {
                    self.closed.push(ClosedSubmodule { path, is_checked_out });
                }
            }
        }
        Ok(())
    }

    fn note_closed(&self, submodule: &ClosedSubmodule) {
        let advice =
            "run `git submodule update --init --recursive`, and `git fetch --unshallow` in it if it is shallow";
        self.gap.get_or_init(|| format!("git lacks a commit of the submodule {}; {advice}", submodule.path));
    }
}

impl Snapshot {
    pub(super) fn new(git: &Git, commit: &str) -> Result<Self, Error> {
        let mut store = Store::default();
        store.folder = git.prefix().unwrap_or_default().trim_end_matches('/').to_owned();
        store.add(git, commit, "").map_err(failed)?;
        Ok(Self(Arc::new(store)))
    }

    /// An error if git could not give a file: what was compared without it cannot be trusted.
    pub(super) fn require_whole(&self) -> Result<(), Error> {
        self.0.gap.get().map_or(Ok(()), |cause| Err(Error::Usage(cause.clone())))
    }

    fn contents(&self, path: &str, blob: &Blob) -> Result<Vec<u8>, ReadError> {
        let mut reader = self.0.readers[blob.reader].lock().unwrap_or_else(PoisonError::into_inner);
        match fetch(&mut reader, &blob.id, max_bytes_of(path)) {
            Ok((size, _)) if size > max_bytes_of(path) => Err(ReadError::too_large(path, size)),
            Ok((_, bytes)) => Ok(bytes),
            Err(_) => {
                let advice = "if this is a partial clone, run `git fetch --refetch --no-filter`";
                self.0.gap.get_or_init(|| format!("git lacks the text of {path}; {advice}"));
                Err(ReadError::new(path, "git lacks its text; fetch the whole history"))
            }
        }
    }

    /// The path with its links followed.
    fn real(&self, path: &str) -> Result<String, ReadError> {
        let mut ahead: Vec<_> = path.rsplit('/').map(str::to_owned).collect();
        let (mut behind, mut links) = (Vec::new(), 0);
        let refuse = || ReadError::new(path, "it is a link that loops or leaves the root, and is not followed");
        while let Some(part) = ahead.pop() {
            match part.as_str() {
                "" | "." => continue,
                ".." => drop(behind.pop().ok_or_else(refuse)?),
                _ => behind.push(part),
            }
            if let Some(link) = self.0.blobs.get(&behind.join("/")).filter(|blob| blob.is_link) {
                let target = String::from_utf8_lossy(&self.contents(path, link)?).into_owned();
                links += 1;
                if links > MAX_LINKS || target.starts_with('/') {
                    return Err(refuse());
                }
                behind.pop();
                ahead.extend(target.rsplit('/').map(str::to_owned));
            }
        }
        let real = behind.join("/");
        if let Some(submodule) =
            self.0.closed.iter().find(|closed| real == closed.path || is_below(&real, &closed.path))
        {
            self.0.note_closed(submodule);
        }
        Ok(real)
    }

    /// The files below a real folder, each as the rest of its path.
    fn below(&self, folder: &str) -> impl Iterator<Item = (&str, &Blob)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        self.0.blobs.range(prefix.clone()..).map_while(move |(path, blob)| Some((path.strip_prefix(&prefix)?, blob)))
    }
}

impl Source for Snapshot {
    fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.contents(path, self.0.blobs.get(&self.real(path)?).ok_or_else(|| ReadError::missing(path))?)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        match self.real(path) {
            Ok(real) if !self.0.blobs.contains_key(&real) => self.below(&real).next().map(|_| EntryKind::Folder),
            _ => Some(EntryKind::File),
        }
    }

    fn list(&self, folder: &str, depth: usize) -> Vec<Result<String, ReadError>> {
        let real = match self.real(folder) {
            Ok(real) => real,
            Err(error) => return vec![Err(error)],
        };
        // A submodule that is not checked out has no files for the gate either.
        for submodule in self.0.closed.iter().filter(|closed| closed.is_checked_out && is_below(&closed.path, &real)) {
            if submodule.path[real.len()..].trim_start_matches('/').split('/').count() < depth {
                self.0.note_closed(submodule);
            }
        }
        let mut found = Vec::new();
        for (rest, blob) in self.below(&real).filter(|(rest, _)| rest.split('/').count() <= depth) {
            let path = if folder.is_empty() { rest.to_owned() } else { format!("{folder}/{rest}") };
            if !blob.is_link || self.kind(&path) != Some(EntryKind::Folder) {
                found.push(Ok(path));
                continue;
            }
            // One level of linked folders, such as a linked skill, is enough, and cannot loop.
            let target = self.follow(&path);
            let inside = self.below(&target).filter(|(more, _)| format!("{rest}/{more}").split('/').count() <= depth);
            found.extend(inside.map(|(more, _)| Ok(format!("{path}/{more}"))));
        }
        found
    }

    fn link(&self, path: &str) -> Option<String> {
        let link = self.0.blobs.get(path).filter(|blob| blob.is_link)?;
        Some(String::from_utf8_lossy(&self.contents(path, link).ok()?).into_owned())
    }

    fn is_executable(&self, path: &str) -> bool {
        cfg!(unix) && self.0.blobs.get(&self.follow(path)).is_some_and(|blob| blob.is_executable)
    }

    fn folder_in_repository(&self) -> String {
        self.0.folder.clone()
    }

    fn follow(&self, path: &str) -> String {
        self.real(path).unwrap_or_else(|_| path.to_owned())
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        for reader in &mut self.readers {
            let _ = reader.get_mut().unwrap_or_else(PoisonError::into_inner).wait();
        }
    }
}

/// A blob's size, and its bytes as far as the limit.
fn fetch(reader: &mut Child, id: &str, limit: u64) -> io::Result<(u64, Vec<u8>)> {
    let (input, output) = reader.stdin.as_mut().zip(reader.stdout.as_mut()).ok_or(io::ErrorKind::BrokenPipe)?;
    writeln!(input, "{id}")?;
    let (mut output, mut header, mut bytes) = (BufReader::new(output), String::new(), Vec::new());
    output.read_line(&mut header)?;
    let size: u64 =
        header.split(' ').nth(2).and_then(|size| size.trim().parse().ok()).ok_or(io::ErrorKind::NotFound)?;
    let mut blob = output.take(size + 1);
    blob.by_ref().take(size.min(limit)).read_to_end(&mut bytes)?;
    io::copy(&mut blob, &mut io::sink())?;
    if blob.limit() > 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok((size, bytes)) }
}
