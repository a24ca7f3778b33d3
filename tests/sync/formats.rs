use insta::assert_snapshot;

use crate::fixtures::{PRIMARY, mirror, paraphrase};
use crate::harness::{Repo, finish};

fn drifted() -> Repo {
    let repo = mirror();
    repo.edit(PRIMARY, "is Major", "is 100% Minor,\n  {really}");
    repo
}

#[test]
fn every_format_has_the_finding() {
    for format in ["pretty", "json", "github", "sarif"] {
        let said = drifted().look(&["--check", "--format", format]).to_string();
        assert_snapshot!(format, said.replace(env!("CARGO_PKG_VERSION"), "[version]"));
    }
}

#[test]
fn a_format_on_stdout_has_it_to_itself() {
    for arguments in [&["--diff"][..], &[], &["init"]] {
        let output = drifted().sync(&[arguments, &["--format", "json"]].concat());
        assert!(serde_json::from_str::<serde_json::Value>(&output.stdout).is_ok(), "{output}");
    }
}

#[test]
fn no_color_is_honoured() {
    let repo = drifted();
    let has_colour = |name| {
        finish(
            repo.sync_command(&["--check", "--format", "pretty"])
                .env_remove("NO_COLOR")
                .env("CLICOLOR_FORCE", "1")
                .env(name, "1"),
        )
        .stderr
        .contains('\x1b')
    };
    assert_eq!([has_colour("UNRELATED"), has_colour("NO_COLOR")], [true, false]);
}

#[test]
fn control_characters_never_come_out_raw() {
    let repo = paraphrase();
    repo.commit();
    repo.append("a.md", "\n## Red \x1b[31m\u{9b}alert\u{202e}\n\nIt is \x07Critical.\n");
    repo.append("b.md", "\n## Red \x1b[31m\u{9b}alert\u{202e}\n\nIt is Critical.\n\n## Bell \x07\n");
    let formats = ["line", "pretty", "json", "github", "sarif"].map(|format| vec!["--check", "--format", format]);
    let commands =
        [&["--diff"][..], &["show"], &["show", "@release > Red"], &["show", "--format", "json"], &["changes", "HEAD"]];
    for arguments in formats.iter().map(Vec::as_slice).chain(commands) {
        let said = repo.look(arguments).to_string();
        assert!(
            said.contains("Red") && !said.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{arguments:?}: {said:?}"
        );
    }
}

#[test]
fn help_and_version() {
    let repo = Repo::new(&[]);
    assert_snapshot!(repo.look(&["-h"]));
    assert_eq!(repo.look(&["--version"]).stdout, format!("rubric-sync {}\n", env!("CARGO_PKG_VERSION")));
}

#[cfg(unix)]
#[test]
fn bash_completes_the_flags_of_a_command() {
    let repo = Repo::new(&[]);
    let arguments = ["completions", "bash"];
    let tools = [
        ("rubric-sync", repo.sync(&arguments), "init", "--accept\n"),
        ("workflow-lint", repo.run(&arguments), "explain", "--all\n"),
    ];
    for (tool, script, command, wanted) in tools {
        let function = format!("_{}", tool.replace('-', "__"));
        let trial = format!(
            "COMP_WORDS=({tool} {command} --a); COMP_CWORD=2; {function} {tool} --a {command}; echo $COMPREPLY"
        );
        repo.write("trial.sh", script.stdout + &trial);
        assert_eq!(finish(std::process::Command::new("bash").arg(repo.path("trial.sh"))).stdout, wanted);
    }
}
