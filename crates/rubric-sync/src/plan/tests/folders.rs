//! The same promises for the files of a mirrored folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proptest::prelude::*;
use rubric_core::{CONFIG_PATH, LOCK_PATH, Level, Request, Side, Workspace};

use super::prompt::{Mark, marks_in};
use super::{config, drifted, request, side};
use crate::plan::Plan;
use crate::project::{Project, twins_request};

const NAMES: [&str; 4] = ["guide.md", "notes/more.md", "run.sh", "data/rows.csv"];

/// The text of each file of a folder.
type Folder = BTreeMap<&'static str, String>;

#[derive(Debug, Clone, Copy)]
enum Step {
    Append { folder: usize, file: usize },
    Delete { folder: usize, file: usize },
    Sync(Option<Side>),
    Accept { finding: usize },
}

struct Model {
    root: tempfile::TempDir,
    folders: usize,
    next_mark: Mark,
    was_in_primary: BTreeSet<Mark>,
    touched_in_twins: BTreeSet<&'static str>,
    has_accepted: bool,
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
        let (touched_in_twins, has_accepted) = Default::default();
        let model =
            Self { root, folders, next_mark: 100, was_in_primary: (1..4).collect(), touched_in_twins, has_accepted };
        model.run(&twins_request().starting(None));
        model
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Append { folder, file } | Step::Delete { folder, file } => {
                let (folder, name) = (folder % self.folders, NAMES[file]);
                let path = format!("f{folder}/{name}");
                let old = self.read(folder).remove(name).map(|text| text + "\n").unwrap_or_default();
                self.next_mark += 1;
                match step {
                    Step::Append { .. } => {
                        save(self.root.path(), &path, &format!("{old}Check mark{}.\n", self.next_mark))
                    }
                    _ => drop(std::fs::remove_file(self.root.path().join(path))),
                }
                self.touched_in_twins.extend((folder > 0).then_some(name));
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

    fn sync(&self, from: Option<Side>) {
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
        let second = self.run(&twins_request());
        assert!(second.changes.is_empty(), "a second run wrote: {before:?}");
        if !self.has_accepted && plan.findings.iter().all(|finding| finding.level != Level::Error) {
            assert!(after.iter().all(|folder| *folder == after[0]), "PASS, but the folders differ: {after:?}");
        }
    }

    fn run(&self, request: &Request) -> Plan {
        let workspace = self.workspace();
        let plan = Plan::new(&Project::load_to_record(&workspace).unwrap(), request);
        workspace.write_all(&plan.changes, |_| ()).unwrap();
        plan
    }

    fn workspace(&self) -> Workspace {
        Workspace::open(Some(self.root.path()), None).unwrap()
    }

    fn read(&self, folder: usize) -> Folder {
        let folder = self.root.path().join(format!("f{folder}"));
        NAMES.into_iter().filter_map(|name| Some((name, std::fs::read_to_string(folder.join(name)).ok()?))).collect()
    }
}

fn marks(folder: &Folder) -> BTreeSet<Mark> {
    folder.values().flat_map(|text| marks_in(text)).collect()
}

fn save(root: &Path, path: &str, text: &str) {
    std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    std::fs::write(root.join(path), text).unwrap();
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (0..3usize, 0..NAMES.len()).prop_map(|(folder, file)| Step::Append { folder, file }),
        2 => (0..3usize, 0..NAMES.len()).prop_map(|(folder, file)| Step::Delete { folder, file }),
        2 => prop::option::of(side()).prop_map(Step::Sync),
        1 => (0..6usize).prop_map(|finding| Step::Accept { finding }),
    ]
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_file_of_a_folder_loses_a_sentence(folders in 2..=3usize, steps in prop::collection::vec(step(), 2..10)) {
        let mut model = Model::new(folders);
        for step in steps.into_iter().chain([Step::Sync(None)]) {
            model.take(step);
        }
    }
}
