//! Both commands see the same config, with its built-in packs.

use std::process::Command;

use crate::support::{CONFIG, Output, Repo};
use insta::assert_snapshot;

const PIN: &str = "compute-shape-review-lens";
const TWIN: &str = ".claude/agents/codex-code-reviewer.md";
const PRIMARY: &str = ".claude/agents/code-reviewer.md";
const TEXT: &str = "## Compute\n\nCompute-shape-vs-dispatcher: tag `compute-shape-mismatch`.\n\
                    Expect a work-conserving queue, and no per-row compression.\n";

fn sync(repo: &Repo, arguments: &[&str]) -> Output {
    run(repo, env!("CARGO_BIN_EXE_rubric-sync"), arguments)
}

fn run(repo: &Repo, program: &str, arguments: &[&str]) -> Output {
    let output = Command::new(program).args(arguments).current_dir(repo.path("")).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

fn commit(repo: &Repo) {
    let author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    for command in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "Start"]] {
        assert_eq!(run(repo, "git", &[&author[..], command].concat()).code, 0);
    }
}

fn config(packs: &str, more: &str) -> String {
    format!(
        "version = 1\nextends = [{packs}]\n\
         levels.long-loop-restartability-review-lens = 'off'\nlevels.hollow-verification-gate-review-lens = 'off'\n\
         {more}\n[[twins]]\nname = 'review'\nmode = 'mirror'\nprimary = '{PRIMARY}'\ntwin = '{TWIN}'\n"
    )
}

fn twins() -> Repo {
    let repo = Repo::new(&[(CONFIG, &config("'research-workflow'", "")), (PRIMARY, TEXT), (TWIN, TEXT)]);
    assert_eq!(sync(&repo, &["init"]).code, 0);
    repo
}

#[test]
fn both_commands_refuse_an_unknown_pack() {
    let repo = Repo::new(&[(CONFIG, &config("'team.toml'", "")), ("team.toml", "version = 1\nextends = ['agnets']\n")]);
    assert_snapshot!(format!("{}\n{}", repo.run(&[]), sync(&repo, &["--check"])));
}

#[test]
fn both_commands_check_a_built_in_pin_unless_the_config_replaces_it() {
    let repo = twins();
    for path in [PRIMARY, TWIN] {
        repo.edit(path, "work-conserving", "busy");
    }
    let own_pin = format!("[[pin]]\nid = '{PIN}'\nwhy = 'Ours.'\nin = ['{TWIN}']\ntokens = ['busy']");
    let own_rule = format!("[[rule]]\nid = '{PIN}/own'\nwhy = 'Ours.'\nin = '{TWIN}'\nforbid = 'idle'");
    for (more, failures) in [("", 2), (&format!("levels.{PIN} = 'off'"), 0), (&own_pin, 0), (&own_rule, 0)] {
        repo.write(CONFIG, config("'research-workflow'", more));
        let by_lint = repo.run(&["--files", PRIMARY, TWIN, &format!("--check-{PIN}")]);
        for output in [by_lint, sync(&repo, &["--check"])] {
            assert_eq!(output.stderr.matches(&format!("[{PIN}]")).count(), failures, "{more}\n{output}");
        }
    }
}

#[test]
fn changes_judges_built_in_pins_and_names_a_dropped_pack_once() {
    let repo = twins();
    commit(&repo);
    let weaker = format!("[[pin]]\nid = '{PIN}'\nwhy = 'Ours.'\nin = ['{TWIN}']\ntokens = ['work-conserving']");
    let mut outputs = Vec::new();
    for (packs, more) in [
        ("'agents'", ""),
        ("'research-workflow'", weaker.as_str()),
        ("'research-workflow'", &format!("levels.{PIN} = 'off'")),
        ("'research-workflow', 'agents'", ""),
    ] {
        repo.write(CONFIG, config(packs, more));
        let output = sync(&repo, &["changes", "HEAD", "--check"]);
        outputs.push(format!("{}exit {}", output.stderr, output.code));
    }
    assert_snapshot!(outputs.join("\n\n"));
}

#[test]
fn an_approver_lets_in_the_correction_of_a_wrong_pack_name() {
    let repo = twins();
    repo.write(CONFIG, config("'research-workflow', 'agnets'", ""));
    commit(&repo);
    repo.edit(CONFIG, "agnets", "agents");
    let output = sync(&repo, &["changes", "HEAD", "--check", "--approved-by", "maintainer"]);
    assert_eq!(output.code, 0, "{output}");
}

#[test]
fn only_a_near_key_is_suggested() {
    let pin = "[[pin]]\nid = 'a'\nwhy = 'B.'\nin = ['a.md']\ntokens = ['c']\n";
    let rule = "[[rule]]\nid = 'a'\nwhy = 'B.'\nin = 'a.md'\nforbid = 'c'\n";
    for (entry, key, meant) in [
        (pin, "description", None),
        (pin, "nevre", Some("never")),
        (rule, "title", None),
        (rule, "exlude", Some("exclude")),
    ] {
        let said = Repo::with_config(&format!("{entry}{key} = 'd'\n"), &[]).run(&[]).stderr;
        let suggested = said.split_once("did you mean `").and_then(|(_, rest)| rest.split('`').next());
        assert_eq!(suggested, meant, "{said}");
        assert!(said.contains("why"), "it lists the keys: {said}");
    }
}
