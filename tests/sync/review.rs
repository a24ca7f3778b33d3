//! `review` with a person, through a pseudo-terminal that `script` of util-linux provides.

#![cfg(target_os = "linux")]

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::harness::{CONFIG, LOCK, Repo};
use crate::reader::twins;

const LAST_CHOICE: &str = "keep the answers given so far";
/// Only a test that is about to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    child: Child,
    output: Receiver<Vec<u8>>,
    screen: Vec<u8>,
    /// How much of the screen has been answered.
    answered: usize,
}

impl Terminal {
    fn review(repo: &Repo, arguments: &str) -> Self {
        // Without echo, the screen is the same whether a key comes before or after the program starts to read.
        let line = format!("stty cols 80 rows 40 -echo; exec \"$PROGRAM\" review --format line {arguments}");
        let mut command = Command::new("script");
        command.args(["--quiet", "--return", "--command", &line, "/dev/null"]).current_dir(repo.path(""));
        command.env("PROGRAM", env!("CARGO_BIN_EXE_rubric-sync")).env("SHELL", "/bin/sh").env("TERM", "xterm");
        command.env("NO_COLOR", "1").env_remove("CLICOLOR_FORCE").env("VISUAL", "sh .git/editor.sh");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdout, (sender, output)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = stdout.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self { child, output, screen: Vec::new(), answered: 0 }
    }

    #[track_caller]
    fn answer(mut self, prompt: &str, keys: &str) -> Self {
        while !String::from_utf8_lossy(&self.screen[self.answered..]).contains(prompt) {
            let more = self.output.recv_timeout(PATIENCE);
            assert!(more.is_ok(), "{prompt:?} did not come: {}", String::from_utf8_lossy(&self.screen));
            self.screen.extend(more.unwrap());
        }
        self.answered = self.screen.len();
        self.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn press(self, keys: &str) -> Self {
        self.answer(LAST_CHOICE, keys)
    }

    /// All that was shown, and the exit code.
    fn end(mut self) -> String {
        while let Ok(more) = self.output.recv_timeout(PATIENCE) {
            self.screen.extend(more);
        }
        let code = self.child.wait().unwrap().code().unwrap();
        format!("{}exit {code}", String::from_utf8_lossy(&self.screen).replace("\r\n", "\n"))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn mirror() -> Repo {
    let config =
        "version = 2\nextends = []\n[[twins]]\nname = \"m\"\nmode = \"mirror\"\nprimary = \"a.md\"\ntwin = \"b.md\"\n";
    let text = "## One\n\nRead the log.\n\n## Two\n\nName the file.\n\n## Three\n\nBe brief.\n";
    let repo = Repo::new(&[(CONFIG, config), ("a.md", text), ("b.md", text)]);
    repo.settle(&["init"]);
    repo
}

#[test]
fn each_finding_takes_one_key_and_a_moved_threshold_takes_only_a_reason() {
    let repo = twins();
    repo.edit("a.md", "whole log", "entire log");
    repo.edit("b.md", "over 3", "over 5");
    repo.append("a.md", "\n## Tools\n\nYou must use the search tool.\n");
    let terminal = Terminal::review(&repo, "").press("a").press("ad").answer("Why do", "\n");
    let terminal = terminal.press("d").answer("Why do", "its network is slow\n");
    insta::assert_snapshot!(terminal.press("d").answer("Why do", "only one has tools\n").end());
    assert!(repo.read(LOCK).contains("its network is slow") && repo.drift().is_empty());

    repo.edit("a.md", "You must", "You may");
    assert!(Terminal::review(&repo, "").press("d").answer("Why do", "it is optional\n").end().ends_with("exit 0"));
}

#[test]
fn skipping_writes_nothing_and_quitting_keeps_earlier_answers() {
    let repo = twins();
    repo.edit("a.md", "whole log", "entire log");
    repo.edit("a.md", "a reason", "an explanation");
    let before = repo.files();
    assert!(Terminal::review(&repo, "").press("s").press("s").end().ends_with("exit 1"));
    assert!(!Terminal::review(&repo, "'@ops > Retries'").press("s").end().contains("[1/2]"));
    assert!(before == repo.files());
    assert!(Terminal::review(&repo, "").press("a").press("q").end().contains("settled 1 of 2"));
    assert_eq!(repo.drift(), ["twin-bar b.md:5"]);
}

#[test]
fn an_edit_that_makes_the_sides_agree_is_recorded() {
    let repo = twins();
    repo.edit("a.md", "is Major", "is Critical");
    repo.write(".git/editor.sh", "sed -i s/Major/Critical/ \"$1\"\n");
    let screen = Terminal::review(&repo, "").press("e").end();
    assert!(screen.ends_with("exit 0") && repo.read("b.md").contains("Critical:"), "{screen}");
}

#[test]
fn a_key_answers_only_for_the_text_that_was_shown() {
    let repo = twins();
    repo.edit("a.md", "whole log", "entire log");
    let terminal = Terminal::review(&repo, "").press("");
    repo.edit("a.md", "Always read", "Always skim");
    let screen = terminal.answer("", "a").press("q").end();
    assert!(screen.contains("not recorded") && screen.contains("{+skim+}") && screen.ends_with("exit 1"), "{screen}");
}

#[test]
fn a_mirror_takes_either_side_or_a_reason() {
    let repo = mirror();
    repo.write("b.md", "## One\n\nSkim the log.\n\n## Two\n\nName the line.\n\n## Three\n\nBe kind.\n");
    let terminal = Terminal::review(&repo, "").press("p").press("t").press("d").answer("Why do", "its own voice\n");
    insta::assert_snapshot!(terminal.end());
    assert_eq!(repo.read("a.md"), "## One\n\nRead the log.\n\n## Two\n\nName the line.\n\n## Three\n\nBe brief.\n");
    assert_eq!(repo.read("b.md"), repo.read("a.md").replace("brief", "kind"));
}

#[test]
fn a_section_that_only_a_mirrors_twin_has_is_removed_copied_or_kept() {
    let repo = mirror();
    let primary = repo.read("a.md");
    let (copied, kept) = ("\n## Five\n\nAsk first.\n", "\n## Six\n\nA timeout is Major.\n");
    repo.append("b.md", &format!("\n## Four\n\nGuess.\n{copied}{kept}"));
    let screen = Terminal::review(&repo, "").press("p").press("t").press("d").answer("Why do", "its sandbox\n").end();
    assert!(screen.ends_with("exit 0"), "{screen}");
    assert_eq!(
        (repo.read("a.md"), repo.read("b.md")),
        (format!("{primary}{copied}"), format!("{primary}{copied}{kept}"))
    );

    repo.edit("b.md", "Major", "Minor");
    let screen = Terminal::review(&repo, "").press("d").answer("Why do", "it is slow there\n").end();
    assert!(screen.ends_with("exit 0") && !screen.contains("take primary"), "{screen}");
}

#[test]
fn what_a_plain_run_settles_is_not_asked() {
    let repo = mirror();
    repo.edit("a.md", "Read", "Skim");
    let screen = Terminal::review(&repo, "").end();
    assert!(!screen.contains(LAST_CHOICE) && screen.contains("run `rubric-sync` to copy it"), "{screen}");
}

#[test]
fn a_long_side_shows_the_sentences_that_matter_until_asked_for_all() {
    let repo = twins();
    let filler: String = ('A'..='J').map(|letter| format!("Look at part {letter}. ")).collect();
    repo.edit("a.md", "Always read", &format!("{filler}Always read"));
    repo.edit("b.md", "Read all", &format!("{filler}Read all"));
    repo.settle(&[]);
    repo.edit("a.md", "Always read", "Always \u{1b}[2Jskim");
    insta::assert_snapshot!(repo.look(&["review"]));
    let screen = Terminal::review(&repo, "").press("w").press("q").end();
    assert_eq!(screen.matches("Look at part C.").count(), 2, "{screen}");
}

#[test]
fn a_reader_has_a_progress_bar() {
    let repo = twins();
    repo.edit("a.md", "whole log", "entire log");
    repo.edit("a.md", "a reason", "an explanation");
    assert!(Terminal::review(&repo, "--with false").end().contains("asking false [##########----------] 1/2"));
}
