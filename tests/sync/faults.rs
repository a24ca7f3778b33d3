use insta::assert_snapshot;

use crate::fixtures::{CODEX_TRIAGE, PRIMARY, TWIN, mirror, paraphrase};
use crate::harness::{CONFIG, LOCK};

#[test]
fn a_bad_config_or_lock_names_its_line_and_cause() {
    let edits = [
        (CONFIG, "mode =", "mdoe ="),
        (CONFIG, "'paraphrase'", "'parafrase'"),
        (CONFIG, "version = 1", "version = 3"),
        (CONFIG, "version = 1", "version =\u{a0}1"),
        (CONFIG, "'b.md'", "'../b.md'"),
        (CONFIG, "'b.md'", "'b.md"),
        (CONFIG, "'b.md'", "'b.md'\n[[pin]]\nid = 'idle'\nwhy = 'None.'\nin = ['a.md']"),
        (CONFIG, "'b.md'", "'b.md'\n[[pin]]\nid = 'lost'\nwhy = 'None.'\nin = ['@relase']\ntokens = ['x']"),
        (LOCK, "version = 3", "version = 4"),
        (LOCK, "primary.text", "primary.txet"),
    ];
    let said = edits.map(|(path, old, new)| {
        let repo = paraphrase();
        repo.edit(path, old, new);
        let output = repo.look(&[]);
        assert_eq!(output.code, 2, "{output}");
        output.stderr
    });
    assert_snapshot!(said.concat());
}

#[test]
fn a_twin_that_cannot_be_read_is_named_and_left_alone() {
    let nested = format!("developer_instructions = '{}x'", "> ".repeat(200));
    let large = vec![b'#'; 9 << 20];
    let texts: [&[u8]; 5] =
        [b"name = 'x'\nmodel =\n", b"name = 'x'\n", b"# one\n# caf\xe9\n", nested.as_bytes(), &large];
    let said = texts.map(|text| {
        let repo = mirror();
        repo.write(TWIN, text);
        let output = repo.look(&[]);
        assert_eq!(output.code, 1, "{output}");
        output.stderr.lines().next().unwrap().to_owned()
    });
    assert_snapshot!(said.join("\n"));
}

#[test]
fn deleting_the_config_does_not_open_the_gate() {
    let repo = mirror();
    repo.remove(CONFIG);
    assert_eq!(repo.findings(&[]), ["error lock-stale .claude/rubric.lock:1"]);
    repo.remove(LOCK);
    assert_eq!(repo.run(&[]).code, 0);
}

#[test]
fn parallel_runs_agree() {
    let repo = mirror();
    repo.edit(PRIMARY, "is Major", "is Critical");
    let start = |_| {
        repo.sync_command(&[]).stdout(std::process::Stdio::null()).stderr(std::process::Stdio::null()).spawn().unwrap()
    };
    let runs: Vec<_> = (0..6).map(start).collect();
    assert!(
        runs.into_iter().map(|mut run| run.wait().unwrap()).collect::<Vec<_>>().iter().all(|status| status.success())
    );
    assert_eq!((repo.read(TWIN), repo.drift().len()), (CODEX_TRIAGE.replace("is Major", "is Critical"), 0));
}

#[test]
fn the_draft_of_a_killed_run_is_cleared_by_the_next() {
    let repo = mirror();
    let draft = ".codex/agents/.triage.toml.rubric-tmp";
    repo.write(draft, "half");
    repo.edit(PRIMARY, "is Major", "is Critical");
    repo.settle(&[]);
    assert!(!repo.path(draft).exists());
}

#[test]
fn a_failed_write_loses_nothing() {
    let repo = mirror();
    repo.write(".codex/agents/.triage.toml.rubric-tmp/in-the-way", "");
    repo.edit(PRIMARY, "is Major", "is Critical");
    let output = repo.look(&[]);
    assert!(output.code == 2 && output.stderr.contains("triage.toml: not written, and left as it was"), "{output}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let repo = mirror();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = repo.sync_command(&["show"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[cfg(unix)]
#[test]
fn links_that_leave_the_root_or_loop_are_reported() {
    let (repo, outside) = (mirror(), mirror());
    repo.edit(PRIMARY, "is Major", "is Critical");
    for target in [outside.path(TWIN), repo.path(TWIN)] {
        repo.remove(TWIN);
        std::os::unix::fs::symlink(target, repo.path(TWIN)).unwrap();
        let output = repo.look(&[]);
        assert!(
            output.code == 1 && output.stderr.contains("link") && output.stderr.contains("[unreadable-file]"),
            "{output}"
        );
    }
    assert_eq!(outside.read(TWIN), CODEX_TRIAGE);
}
