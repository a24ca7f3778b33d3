//! What belongs to a tree on the disk, and what may be written there.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use rubric_core::Workspace;

struct Repo(tempfile::TempDir);

impl Repo {
    fn new(files: &[(&str, &str)]) -> Self {
        let repo = Self(tempfile::tempdir().unwrap());
        repo.git("init -q");
        files.iter().for_each(|(path, text)| repo.write(path, text));
        repo
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn git(&self, line: &str) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(line.split(' '));
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env("GIT_CONFIG_GLOBAL", "/dev/null");
        assert!(git.current_dir(self.path("")).output().unwrap().status.success(), "{line}");
    }

    fn open(&self, root: &str) -> Workspace {
        Workspace::open(Some(&self.path(root)), None).unwrap()
    }

    /// Writes copies, each from the first path to the second.
    fn copy(&self, copies: &[(&str, &str)]) -> Result<(), String> {
        let workspace = self.open("");
        let changes: Vec<_> = copies.iter().map(|(from, to)| workspace.tree().copy_change(from, to).unwrap()).collect();
        workspace.write_all(&changes, |_| {}).map_err(|error| error.to_string())
    }
}

#[test]
fn every_source_of_git_hides_a_file_unless_it_is_tracked() {
    let repo = Repo::new(&[
        (".gitignore", "*.top\nbuild/\n"),
        (".git/info/exclude", "*.mine\n"),
        (".git/global", "*.global\n"),
        ("app/s/.gitignore", "*.near\n!wanted.top\n"),
    ]);
    for name in "a.md a.top a.mine a.global a.near wanted.top kept.top build/a.md build/kept.md".split(' ') {
        repo.write(&format!("app/s/{name}"), "");
    }
    repo.git("config core.excludesFile .git/global");
    repo.git("add -f app/s/kept.top app/s/build/kept.md");
    let workspace = repo.open("app");
    for pattern in ["s/**", "**"] {
        let listed = ["s/.gitignore", "s/a.md", "s/build/kept.md", "s/kept.top", "s/wanted.top"];
        assert_eq!(workspace.tree().glob(pattern).files, listed);
    }
    assert!(workspace.tree().is_ignored("s/build/not/there/yet.md"));
}

#[test]
fn a_linked_worktree_has_the_excludes_of_its_repository() {
    let repo = Repo::new(&[("s/a.md", ""), (".git/info/exclude", "*.mine\n")]);
    ["add -A", "commit -qm first", "worktree add -q other"].iter().for_each(|line| repo.git(line));
    repo.write("other/s/a.mine", "");
    assert_eq!(repo.open("other").tree().glob("s/*").files, ["s/a.md"]);
}

#[test]
fn a_link_is_an_entry_and_shows_nothing_that_is_ignored() {
    let repo = Repo::new(&[(".gitignore", "/.env\n/shared/key\n"), (".env", "secret"), ("s/a.md", "")]);
    ["shared/key", "shared/a.md", "shared/b.md"].iter().for_each(|path| repo.write(path, ""));
    symlink("../.env", repo.path("s/env")).unwrap();
    symlink("../shared", repo.path("s/more")).unwrap();
    let workspace = repo.open("");
    let tree = workspace.tree();
    assert_eq!(tree.glob("s/**").files, ["s/a.md", "s/more/a.md", "s/more/b.md"]);
    assert_eq!(tree.entries("s").files, ["s/a.md", "s/more"]);
    assert_eq!(tree.linked_folder_above("s/more/a.md"), Some("s/more"));
    assert!(tree.file("s/env").is_err() && tree.file("s/more/key").is_err());
}

#[test]
fn a_config_that_is_kept_out_of_git_still_sees_its_prompts() {
    let config = "version = 2\n[[twins]]\nname = 'a'\nmode = 'mirror'\nprimary = '.claude/skills/'\ntwin = 'copies/'\n";
    for rules in [".claude/\ncopies/\n.env\n", ".env\n.claude/*\ncopies/**\n"] {
        let repo = Repo::new(&[(".git/info/exclude", rules), (".claude/rubric.toml", config)]);
        for folder in [".claude/skills/a", "copies/a"] {
            ["SKILL.md", ".env"].iter().for_each(|name| repo.write(&format!("{folder}/{name}"), ""));
        }
        let workspace = repo.open("");
        assert!(workspace.is_config_ignored());
        assert_eq!(workspace.tree().glob("**/a/*").files, [".claude/skills/a/SKILL.md", "copies/a/SKILL.md"]);
    }
}

#[test]
fn a_copy_keeps_its_mode_and_a_link_stays_a_link() {
    let repo = Repo::new(&[("p/run", "true")]);
    fs::set_permissions(repo.path("p/run"), fs::Permissions::from_mode(0o700)).unwrap();
    symlink("run", repo.path("p/link")).unwrap();
    repo.copy(&[("p/run", "t/run"), ("p/link", "t/link")]).unwrap();
    assert_eq!(repo.path("t/run").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(repo.path("t/link").read_link().unwrap(), PathBuf::from("run"));
}

#[test]
fn a_file_may_become_a_folder_and_back() {
    let repo = Repo::new(&[("new", "new"), ("t/run", "old")]);
    repo.copy(&[("new", "t/run/main"), ("gone", "t/run")]).unwrap();
    assert!(repo.path("t/run/main").is_file());
    repo.copy(&[("new", "t/run"), ("gone", "t/run/main")]).unwrap();
    assert_eq!(fs::read_to_string(repo.path("t/run")).unwrap(), "new");
}

#[test]
fn one_refused_change_stops_them_all() {
    let repo = Repo::new(&[(".gitignore", ".env\n"), (".env", "secret"), ("real/a", "only copy"), ("new", "new")]);
    symlink("real", repo.path("link")).unwrap();
    for (refused, why) in [(("new", ".env"), "git ignores it"), (("gone", "link/a"), "link is a link")] {
        assert!(repo.copy(&[("new", "copy"), refused]).unwrap_err().contains(why));
    }
    assert!(!repo.path("copy").exists() && repo.path("real/a").exists());
    assert_eq!(fs::read_to_string(repo.path(".env")).unwrap(), "secret");
}
