//! A primary and its twins on the disk, and the commands run in it.

use rubric_core::{Answer, CONFIG_PATH, LOCK_PATH, Level, Outcome, Request, Section, Workspace};

use super::prompt::Prompt;
use crate::plan::Plan;
use crate::project::{Project, twins_request};

const ENDINGS: [&str; 3] = ["md", "toml", "json"];

pub(super) struct Repository {
    folder: tempfile::TempDir,
    /// The primary's, then those of the twins.
    pub(super) paths: Vec<String>,
}

/// What a run that writes did.
pub(super) struct Written {
    pub(super) paths: Vec<String>,
    pub(super) notes: Vec<String>,
    pub(super) passes: bool,
}

impl Repository {
    /// `containers` chooses the kind of each file.
    pub(super) fn new(containers: &[usize], version: u8) -> Self {
        let paths =
            containers.iter().enumerate().map(|(file, kind)| format!("file{file}.{}", ENDINGS[*kind])).collect();
        let repository = Self { folder: tempfile::tempdir().unwrap(), paths };
        let mut config = format!("version = {version}\nextends = []\n");
        for (index, twin) in repository.paths.iter().enumerate().skip(1) {
            let primary = &repository.paths[0];
            config +=
                &format!("[[twins]]\nname = 't{index}'\nmode = 'mirror'\nprimary = '{primary}'\ntwin = '{twin}'\n");
        }
        std::fs::create_dir(repository.folder.path().join(".claude")).unwrap();
        repository.save(CONFIG_PATH, &config);
        repository.save(LOCK_PATH, "version = 1\n");
        (0..repository.paths.len()).for_each(|file| repository.write(file, &Prompt::start().text()));
        repository.record(&twins_request().starting(None));
        repository
    }

    pub(super) fn config(&self) -> String {
        std::fs::read_to_string(self.folder.path().join(CONFIG_PATH)).unwrap()
    }

    /// Lets one side of the last twin's entry have a section of its own.
    pub(super) fn except(&self, title: &str) {
        self.save(CONFIG_PATH, &format!("{}except = {{ '{title}' = 'it is meant' }}\n", self.config()));
    }

    pub(super) fn write(&self, file: usize, text: &str) {
        let path = &self.paths[file];
        let saved = match path.rsplit('.').next() {
            Some("toml") => format!("name = 'x'\ndeveloper_instructions = \"\"\"\n{text}\"\"\"\n"),
            Some("json") => serde_json::json!({ "name": "x", "prompt": text }).to_string(),
            _ => format!("---\nname: x\n---\n{text}"),
        };
        self.save(path, &saved);
    }

    pub(super) fn read(&self, file: usize) -> Prompt {
        let path = &self.paths[file];
        let saved = std::fs::read_to_string(self.folder.path().join(path)).unwrap();
        match path.rsplit('.').next() {
            Some("toml") => {
                let table: toml_edit::DocumentMut = saved.parse().unwrap();
                Prompt::parse(table["developer_instructions"].as_str().unwrap())
            }
            Some("json") => {
                Prompt::parse(serde_json::from_str::<serde_json::Value>(&saved).unwrap()["prompt"].as_str().unwrap())
            }
            _ => Prompt::parse(saved.strip_prefix("---\nname: x\n---\n").unwrap()),
        }
    }

    pub(super) fn read_all(&self) -> Vec<Prompt> {
        (0..self.paths.len()).map(|file| self.read(file)).collect()
    }

    pub(super) fn check(&self) -> Outcome {
        Project::load(&self.workspace()).unwrap().check(&twins_request())
    }

    /// A plain run, or one with `--from`.
    pub(super) fn sync(&self, request: &Request) -> Written {
        let workspace = self.workspace();
        let plan = Plan::new(&Project::load_to_record(&workspace).unwrap(), request);
        let notes = plan.notes.clone();
        let plan = plan.write(&workspace, |_| ()).unwrap();
        let passes = plan.findings.iter().all(|finding| finding.level != Level::Error);
        Written { paths: plan.paths().into_iter().map(str::to_owned).collect(), notes, passes }
    }

    /// The paths that such a run would write.
    pub(super) fn dry_sync(&self, request: &Request) -> Vec<String> {
        let workspace = self.workspace();
        Plan::new(&Project::load_to_record(&workspace).unwrap(), request)
            .paths()
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    /// Gives whether anything was accepted.
    pub(super) fn accept(&self, section: &Section) -> bool {
        self.record(&twins_request().answering(section, Answer::Reason("it is meant".into())))
    }

    pub(super) fn record(&self, request: &Request) -> bool {
        let workspace = self.workspace();
        let project = Project::load_to_record(&workspace).unwrap();
        let outcome = project.check(request);
        if let Some(text) = project.lock_update(&outcome.lock) {
            self.save(LOCK_PATH, &text);
        }
        !outcome.accepted.is_empty()
    }

    fn workspace(&self) -> Workspace {
        Workspace::open(Some(self.folder.path()), None).unwrap()
    }

    fn save(&self, path: &str, text: &str) {
        std::fs::write(self.folder.path().join(path), text).unwrap();
    }
}
