//! What git ignores and does not track.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use super::read::read_file;
use crate::git::{Git, checkout_around};

/// The rules of every `.gitignore`, of `info/exclude` and of `core.excludesFile`. Paths are absolute, with no link on
/// their way.
pub(super) struct Ignores {
    /// Where the rules start: the top of the repository or, without one, the root.
    top: Option<PathBuf>,
    /// The rules that do not count.
    lifted: Vec<Rule>,
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
}

/// One line of an ignore file.
#[derive(Clone, PartialEq)]
struct Rule {
    file: PathBuf,
    line: String,
}

/// What holds for the entries of one folder.
#[derive(Default)]
struct Folder {
    repository: Option<Arc<Repository>>,
    /// The last one that has a say decides.
    files: Vec<Arc<Gitignore>>,
    /// The rule that ignores the folder itself, or one above it.
    ignored_by: Option<Rule>,
}

struct Repository {
    top: PathBuf,
    ignores_case: bool,
    /// Its own ignore files, the weakest first.
    exclude_files: Vec<PathBuf>,
    tracked: OnceLock<BTreeSet<PathBuf>>,
}

impl Ignores {
    pub(super) fn new(root: &Path) -> Self {
        let top = checkout_around(root).unwrap_or(root).to_owned();
        Self { top: Some(top), ..Self::none() }
    }

    /// No rules at all.
    pub(super) fn none() -> Self {
        Self { top: None, lifted: Vec::new(), folders: Mutex::default() }
    }

    /// Whether a rule ignores the path, and git tracks nothing at or below it. The path need not exist.
    pub(super) fn hides(&self, path: &Path, is_folder: bool) -> bool {
        let Some(folder) = self.folder_of(path) else { return false };
        folder.rule_for(path, is_folder).is_some() && !folder.repository.as_ref().is_some_and(|git| git.tracks(path))
    }

    /// The same without the rules that ignore one of these files.
    pub(super) fn showing(&self, files: impl Iterator<Item = PathBuf>) -> Self {
        let mut shown = Self { top: self.top.clone(), lifted: Vec::new(), folders: Mutex::default() };
        for file in files {
            while let Some(rule) = shown.folder_of(&file).and_then(|folder| folder.rule_for(&file, false))
                && !shown.lifted.contains(&rule)
            {
                shown.lifted.push(rule);
                shown.folders = Mutex::default();
            }
        }
        shown
    }

    fn folder_of(&self, path: &Path) -> Option<Arc<Folder>> {
        let (top, parent) = (self.top.as_ref()?, path.parent()?);
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = folders.get(parent) {
            return Some(known.clone());
        }
        let way: Vec<_> = parent.ancestors().take_while(|up| up.starts_with(top)).collect();
        let mut folder = Arc::new(Folder::default());
        for step in way.into_iter().rev() {
            folder = folders.entry(step.to_owned()).or_insert_with(|| Arc::new(self.enter(step, &folder))).clone();
        }
        Some(folder)
    }

    fn enter(&self, path: &Path, above: &Folder) -> Folder {
        let mut folder = Folder {
            repository: above.repository.clone(),
            files: above.files.clone(),
            ignored_by: above.rule_for(path, true),
        };
        let mut own_files = Vec::new();
        // A submodule or a nested checkout has only its own rules.
        if path.join(".git").exists() {
            let repository = Repository::open(path);
            own_files.clone_from(&repository.exclude_files);
            folder.ignored_by.take_if(|_| above.repository.as_ref().is_some_and(|outer| outer.tracks(path)));
            (folder.repository, folder.files) = (Some(Arc::new(repository)), Vec::new());
        }
        own_files.push(path.join(".gitignore"));
        let ignores_case = folder.repository.as_ref().is_some_and(|repository| repository.ignores_case);
        folder.files.extend(own_files.iter().filter_map(|file| self.read(file, path, ignores_case)).map(Arc::new));
        folder
    }

    fn read(&self, file: &Path, folder: &Path, ignores_case: bool) -> Option<Gitignore> {
        let bytes = read_file(file, ".gitignore").ok()?;
        let mut builder = GitignoreBuilder::new(folder);
        builder.case_insensitive(ignores_case).ok()?;
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            if !self.lifted.iter().any(|rule| rule.file == file && rule.line.trim_end() == line.trim_end()) {
                // Git too skips a line that is no pattern.
                let _ = builder.add_line(Some(file.to_owned()), line);
            }
        }
        builder.build().ok()
    }
}

impl Folder {
    /// The rule that ignores one of its entries.
    fn rule_for(&self, entry: &Path, is_folder: bool) -> Option<Rule> {
        self.ignored_by.clone().or_else(|| {
            let glob = self.files.iter().rev().find_map(|file| file.matched(entry, is_folder).inner().copied())?;
            let file = glob.from().filter(|_| !glob.is_whitelist())?;
            Some(Rule { file: file.to_owned(), line: glob.original().to_owned() })
        })
    }
}

impl Repository {
    fn open(top: &Path) -> Self {
        // Where git cannot run, nothing is set and nothing is tracked.
        let ask = |arguments: &[&str]| Git::new(top).output(arguments).unwrap_or_default();
        let settings = ask(&["config", "--path", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"]);
        let setting = |key: &str| settings.lines().rev().find_map(|line| line.strip_prefix(key));
        let global = setting("core.excludesfile ").map(PathBuf::from).or_else(gitconfig_excludes_path);
        // The `.git` of a linked worktree or a submodule is a file that leads to the real folder.
        let local = if top.join(".git").is_dir() {
            ".git/info/exclude".into()
        } else {
            ask(&["rev-parse", "--git-path", "info/exclude"]).trim_end().into()
        };
        Self {
            top: top.to_owned(),
            ignores_case: setting("core.ignorecase ") == Some("true"),
            exclude_files: global.into_iter().chain([local]).map(|file| top.join(file)).collect(),
            tracked: OnceLock::new(),
        }
    }

    /// Whether the index has a file at or below a path.
    fn tracks(&self, path: &Path) -> bool {
        let list = || Git::new(&self.top).tracked().into_iter().flatten().map(PathBuf::from).collect();
        let Ok(path) = path.strip_prefix(&self.top) else { return false };
        self.tracked.get_or_init(list).range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path))
    }
}
