//! The same promises for the files of a mirrored folder, among which are links and files that git ignores.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use rubric_core::{CONFIG_PATH, LOCK_PATH, Level, Request, Side, Workspace};

use super::prompt::{Mark, marks_in};
use super::{config, drifted, request, side};
use crate::plan::Plan;
use crate::project::{Project, twins_request};

const NAMES: [&str; 4] = ["guide.md", "notes/more.md", "run.sh", "data/rows.csv"];
/// Files that git ignores from the start.
const PRIVATE: [&str; 3] = [".env", "notes/mine.local.md", "../outside.local.md"];
/// Every ignored file has this word, and no other file has.
const SECRET: &str = "hunter2";

/// The text of each file of a folder.
type Folder = BTreeMap<&'static str, String>;

#[derive(Debug, Clone, Copy)]
enum Step {
    Append {
        folder: usize,
        file: usize,
    },
    Delete {
        folder: usize,
        file: usize,
    },
    /// Makes a file a link to its namesake in another folder.
    Link {
        folder: usize,
        file: usize,
        to: usize,
    },
    /// Makes a file a link to an ignored one.
    LinkToPrivate {
        folder: usize,
        file: usize,
        to: usize,
    },
    WritePrivate {
        folder: usize,
        file: usize,
    },
    /// Has git ignore one side of a pair, and puts a secret there.
    Ignore {
        folder: usize,
        file: usize,
    },
    Sync(Option<Side>),
    Accept {
        finding: usize,
    },
}

struct Model {
    root: tempfile::TempDir,
    folders: usize,
    next_mark: Mark,
    was_in_primary: BTreeSet<Mark>,
    touched_in_twins: BTreeSet<&'static str>,
    has_accepted: bool,
    /// The text of each ignored file, by its real path.
    ignored: BTreeMap<PathBuf, String>,
    /// The twins' files that the primary only linked to at the last run.
    only_copies: BTreeSet<PathBuf>,
}

impl Model {
    fn new(folders: usize) -> Self {
        let root = tempfile::tempdir().unwrap();
        let mut config = "version = 2\nextends = []\n".to_owned();
        for folder in 0..folders {
            save(root.path(), &format!("f{folder}/SKILL.md"), "It stays.\n");
            for (mark, name) in NAMES.iter().enumerate().skip(1) {
                save(root.path(), &format!("f{folder}/{name}"), &format!("Check mark{mark}.\n"));
            }
            if folder > 0 {
                config +=
                    &format!("[[twins]]\nname = 't{folder}'\nmode = 'mirror'\nprimary = 'f0/'\ntwin = 'f{folder}/'\n");
            }
        }
        save(root.path(), CONFIG_PATH, &config);
        save(root.path(), LOCK_PATH, "version = 2\n");
        save(root.path(), ".gitignore", ".env\n*.local.md\n");
        let (touched_in_twins, has_accepted, ignored, only_copies) = Default::default();
        let was_in_primary = (1..4).collect();
        let model = Self {
            root,
            folders,
            next_mark: 100,
            was_in_primary,
            touched_in_twins,
            has_accepted,
            ignored,
            only_copies,
        };
        model.run(&twins_request().starting(None));
        model
    }

    fn take(&mut self, step: Step) {
        self.next_mark += 1;
        match step {
            Step::Append { folder, file } => {
                let path = self.path(folder, NAMES[file]);
                if !self.is_private(&path) {
                    if !path.exists() {
                        self.clear(folder, file);
                    }
                    let old = fs::read_to_string(&path).map(|text| text + "\n").unwrap_or_default();
                    fs::write(path, format!("{old}Check mark{}.\n", self.next_mark)).unwrap();
                    self.touch(folder, file);
                }
            }
            Step::Delete { folder, file } => drop(self.clear(folder, file)),
            Step::Link { folder, file, to } => {
                let target = self.path(to, NAMES[file]);
                if (folder % self.folders != to % self.folders) && target.is_file() && !target.is_symlink() {
                    self.link(folder, file, &format!("f{}/{}", to % self.folders, NAMES[file]));
                }
            }
            Step::LinkToPrivate { folder, file, to } => {
                self.write_secret(&self.path(folder, PRIVATE[to]));
                self.link(folder, file, &format!("f{}/{}", folder % self.folders, PRIVATE[to]));
            }
            Step::WritePrivate { folder, file } => self.write_secret(&self.path(folder, PRIVATE[file])),
            Step::Ignore { folder, file } => {
                if let Some(path) = self.clear(folder, file) {
                    let rules = fs::read_to_string(self.root.path().join(".gitignore")).unwrap();
                    save(
                        self.root.path(),
                        ".gitignore",
                        &format!("{rules}/f{}/{}\n", folder % self.folders, NAMES[file]),
                    );
                    self.write_secret(&path);
                }
            }
            Step::Sync(from) => self.sync(from),
            Step::Accept { finding } => {
                let workspace = self.workspace();
                let project = Project::load(&workspace).unwrap();
                if let Some(section) = drifted(&project.check(&twins_request()), finding) {
                    let lock = project
                        .check(&twins_request().answering(section, rubric_core::Answer::Reason("it is meant".into())))
                        .lock;
                    save(self.root.path(), LOCK_PATH, &lock.to_string());
                    self.has_accepted = true;
                }
            }
        }
        self.was_in_primary.extend(marks(&self.read(0)));
    }

    fn path(&self, folder: usize, name: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(format!("f{}/{name}", folder % self.folders))
    }

    fn touch(&mut self, folder: usize, file: usize) {
        let is_linked_to = |other: usize| self.path(other, NAMES[file]).is_symlink();
        if !folder.is_multiple_of(self.folders) || (1..self.folders).any(is_linked_to) {
            self.touched_in_twins.insert(NAMES[file]);
        }
    }

    /// Makes room for a new file, and gives its path. An ignored file stays.
    fn clear(&mut self, folder: usize, file: usize) -> Option<PathBuf> {
        let path = Some(self.path(folder, NAMES[file])).filter(|path| !self.ignored.contains_key(path))?;
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        drop(fs::remove_file(&path));
        self.only_copies.remove(&path);
        self.touch(folder, file);
        Some(path)
    }

    fn link(&mut self, folder: usize, file: usize, target: &str) {
        if let Some(path) = self.clear(folder, file) {
            symlink("../".repeat(NAMES[file].split('/').count()) + target, path).unwrap();
        }
    }

    fn write_secret(&mut self, path: &Path) {
        let text = format!("## Keys of {SECRET}\n\nThe key is {SECRET} number {}.\n", self.next_mark);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &text).unwrap();
        self.ignored.insert(path.canonicalize().unwrap(), text);
    }

    fn is_private(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.ignored.contains_key(&real))
    }

    /// No ignored file has changed, and no other file has any of their text.
    fn require_no_leak(&self, folder: &Path) {
        for (path, text) in &self.ignored {
            assert_eq!(fs::read_to_string(path).ok().as_ref(), Some(text), "{path:?} is ignored, and was written");
        }
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.is_symlink()) {
            if path.is_dir() {
                self.require_no_leak(&path);
            } else if !self.is_private(&path) {
                assert!(!fs::read_to_string(&path).unwrap().contains(SECRET), "ignored text reached {path:?}");
            }
        }
    }

    fn sync(&mut self, from: Option<Side>) {
        let before: Vec<_> = (0..self.folders).map(|folder| self.read(folder)).collect();
        let plan = self.run(&request(from, None));
        let after: Vec<_> = (0..self.folders).map(|folder| self.read(folder)).collect();
        for folder in 0..self.folders {
            for (name, text) in &before[folder] {
                for mark in &marks_in(text) - &marks(&after[folder]) {
                    let may_go = match (folder, from) {
                        (0, Some(Side::Twin)) => self.touched_in_twins.contains(name),
                        (0, _) => false,
                        (_, Some(Side::Primary)) => true,
                        _ => self.was_in_primary.contains(&mark) && !marks(&after[0]).contains(&mark),
                    };
                    assert!(may_go, "mark{mark} was lost from f{folder}/{name}: {before:?}");
                }
            }
        }
        for path in self.only_copies.iter().filter(|_| from != Some(Side::Primary)) {
            assert!(path.is_file(), "{path:?} was deleted, and the primary had only a link to it");
        }
        let linked = NAMES.iter().map(|name| self.path(0, name)).filter(|path| path.is_symlink());
        self.only_copies = linked.filter_map(|path| path.canonicalize().ok()).collect();
        let second = self.run(&twins_request());
        assert!(second.changes.is_empty(), "a second run wrote: {before:?}");
        if !self.has_accepted && plan.findings.iter().all(|finding| finding.level != Level::Error) {
            let is_shared = |name: &&str| (0..self.folders).all(|folder| !self.is_private(&self.path(folder, name)));
            for name in NAMES.into_iter().filter(is_shared) {
                assert!(
                    after.iter().all(|it| it.get(name) == after[0].get(name)),
                    "PASS, but {name} differs: {after:?}"
                );
            }
        }
    }

    fn run(&self, request: &Request) -> Plan {
        let workspace = self.workspace();
        let project = Project::load_to_record(&workspace).unwrap();
        let plan = Plan::new(&project, request);
        let output = format!("{:?}", (project.check(&twins_request()).findings, &plan.findings, &plan.notes));
        assert!(!output.contains(SECRET), "ignored text reached the output: {output}");
        let plan = plan.write(&workspace, |_| ()).unwrap();
        self.require_no_leak(self.root.path());
        plan
    }

    fn workspace(&self) -> Workspace {
        Workspace::open(Some(self.root.path()), None).unwrap()
    }

    fn read(&self, folder: usize) -> Folder {
        NAMES.into_iter().filter_map(|name| Some((name, fs::read_to_string(self.path(folder, name)).ok()?))).collect()
    }
}

fn marks(folder: &Folder) -> BTreeSet<Mark> {
    folder.values().flat_map(|text| marks_in(text)).collect()
}

fn save(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..3usize, 0..NAMES.len()).prop_map(|(folder, file)| Step::Append { folder, file }),
        2 => (0..3usize, 0..NAMES.len()).prop_map(|(folder, file)| Step::Delete { folder, file }),
        2 => (0..3usize, 0..NAMES.len(), 0..3usize).prop_map(|(folder, file, to)| Step::Link { folder, file, to }),
        1 => (0..3usize, 0..NAMES.len(), 0..PRIVATE.len()).prop_map(|(folder, file, to)| Step::LinkToPrivate { folder, file, to }),
        1 => (0..3usize, 0..PRIVATE.len()).prop_map(|(folder, file)| Step::WritePrivate { folder, file }),
        1 => (0..3usize, 0..NAMES.len()).prop_map(|(folder, file)| Step::Ignore { folder, file }),
        4 => prop::option::of(side()).prop_map(Step::Sync),
        1 => (0..6usize).prop_map(|finding| Step::Accept { finding }),
    ]
}

#[test]
fn a_copied_link_is_recorded_as_the_next_run_finds_it() {
    let mut model = Model::new(3);
    model.take(Step::Link { folder: 0, file: 2, to: 1 });
    model.take(Step::Delete { folder: 2, file: 2 });
    model.take(Step::Sync(Some(Side::Primary)));
    assert!(model.path(2, NAMES[2]).is_symlink());
}

#[test]
fn a_link_is_recorded_with_the_text_that_the_run_writes_behind_it() {
    for finding in [0, 1] {
        let mut model = Model::new(3);
        model.take(Step::Link { folder: 1, file: 1, to: 2 });
        model.take(Step::Append { folder: 0, file: 1 });
        model.take(Step::Accept { finding });
        model.take(Step::Sync(None));
        assert_eq!(model.read(1), model.read(0));
    }
}

#[test]
fn a_link_that_a_run_deletes_or_gives_a_file_is_recorded_as_the_next_run_finds_it() {
    let (link, delete) = (|folder| Step::Link { folder, file: 1, to: 1 }, |folder| Step::Delete { folder, file: 1 });
    let deleted = vec![link(0), delete(2), Step::Sync(Some(Side::Twin))];
    let filled = vec![link(2), delete(0), Step::Sync(None), Step::Append { folder: 0, file: 1 }, Step::Sync(None)];
    for steps in [deleted, filled] {
        let mut model = Model::new(3);
        steps.into_iter().for_each(|step| model.take(step));
        assert!(model.read(1).contains_key(NAMES[1]));
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_file_of_a_folder_loses_a_sentence_or_gains_ignored_text(folders in 2..=3usize, steps in prop::collection::vec(step(), 2..10)) {
        let mut model = Model::new(folders);
        for step in steps.into_iter().chain([Step::Sync(None)]) {
            model.take(step);
        }
    }
}
