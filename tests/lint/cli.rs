//! The commands of `workflow-lint`, and the output that other tools rely on.

use crate::support::{CONFIG, Repo, WORKFLOW};
use insta::assert_snapshot;
use serde_json::Value;

const ENTRIES: &str = "\
[[pin]]
id = 'seeds'
why = 'One seed is noise.'
in = ['a.md > Statistics', 'b.md']
tokens = ['three seeds']

[[rule]]
id = 'no-sudo'
why = 'Jobs run unprivileged.'
in = '*.sh'
forbid = 'sudo'
";

const TWINS: &str = "[[twins]]\nname = 'review'\nmode = 'paraphrase'\nprimary = 'a.md'\ntwin = 'b.md'\n";
const PROMPT: &str = "## Statistics\n\nFewer than three\nseeds is Major.\n";

fn repo() -> Repo {
    Repo::with_config(ENTRIES, &[("a.md", PROMPT), ("b.md", PROMPT), ("a.sh", "ls\n")])
}

/// With recorded twins.
fn twins() -> Repo {
    let repo = repo();
    repo.write(CONFIG, repo.read(CONFIG) + TWINS);
    let mut init = std::process::Command::new(env!("CARGO_BIN_EXE_rubric-sync"));
    assert!(init.arg("init").current_dir(repo.path("")).output().unwrap().status.success());
    repo
}

#[test]
fn a_default_run_has_twins_pins_and_rules_and_a_flag_picks_one() {
    let repo = twins();
    assert_eq!(repo.run(&[]).to_string(), "workflow_lint: PASS\nexit 0");
    repo.edit("b.md", "three\nseeds is Major", "three\nruns is Minor");
    repo.write("a.sh", "sudo ls\n");
    assert_eq!(repo.findings(&[]), ["error twin-bar a.md:1", "error no-sudo a.sh:1", "error seeds b.md:1"]);
    assert_eq!(repo.findings(&["--check-twins"]), ["error twin-bar a.md:1"]);
    assert_eq!(repo.findings(&["--check-seeds", "--check", "no-sudo"]), ["error no-sudo a.sh:1", "error seeds b.md:1"]);
    assert_eq!(repo.findings(&["--files", "b.md"]), ["error twin-bar a.md:1", "error seeds b.md:1"]);
    assert_eq!(repo.findings(&["--files", "a.md"]), ["error twin-bar a.md:1"]);
    assert_eq!(repo.findings(&["--files", CONFIG]).len(), 3);
}

#[test]
fn a_path_that_nothing_misses_is_a_warning_and_may_start_at_the_root() {
    let repo = repo();
    assert_eq!(repo.findings(&["--files", "a.hs"]), ["warning check-skipped a.hs:1"]);
    std::fs::remove_file(repo.path("b.md")).unwrap();
    assert_eq!(repo.findings(&["--files", "b.md"]), ["error place-not-found b.md:1"]);

    repo.write("a.sh", "sudo ls\n");
    repo.write("docs/note.md", "");
    let in_docs = || repo.command(&["--files", "a.sh"]).current_dir(repo.path("docs")).output().unwrap().status.code();
    assert_eq!(in_docs(), Some(1));
    repo.write("docs/a.sh", "ls\n");
    assert_eq!(in_docs(), Some(0));
}

#[test]
fn a_tool_that_is_lacking_and_denied_gets_both_remedies() {
    let agent = "---\ntools: Read\ndisallowedTools: WebFetch\n---\nUse WebFetch.\n";
    let said = Repo::with_config("", &[(".claude/agents/a.md", agent)]).run(&["--check-agent-tools"]).stderr;
    assert!(said.contains("`tools:` lacks it and `disallowedTools:` denies it"), "{said}");
}

#[test]
fn prove_warns_when_it_proves_nothing() {
    let repo = Repo::with_config(&format!("levels.seeds = 'off'\n{ENTRIES}"), &[("a.md", PROMPT), ("b.md", PROMPT)]);
    assert_eq!(repo.findings(&["prove", "seeds"]), [format!("warning check-skipped {CONFIG}:3")]);
    assert_eq!(repo.findings(&["prove"]), [format!("warning check-skipped {CONFIG}:1")]);
}

#[test]
fn each_format_keeps_to_its_stream() {
    let repo = repo();
    repo.write("a.sh", "sudo ls\n");
    for (format, on_stdout) in [("line", false), ("pretty", false), ("json", true), ("github", true), ("sarif", true)] {
        let output = repo.run(&["--format", format]);
        let (used, other) = if on_stdout { (output.stdout, output.stderr) } else { (output.stderr, output.stdout) };
        assert!(used.contains("no-sudo") && !used.contains('\x1b') && other.is_empty() && output.code == 1, "{used}");
    }
    let sarif: Value = serde_json::from_str(&repo.run(&["--format=sarif"]).stdout).unwrap();
    assert_eq!(sarif["runs"][0]["tool"]["driver"]["rules"][0]["fullDescription"]["text"], "Jobs run unprivileged.");
}

#[test]
fn no_color_beats_forced_colour() {
    let repo = repo();
    repo.write("a.sh", "sudo ls\n");
    let mut command = repo.command(&["--format", "pretty"]);
    assert!(command.env("CLICOLOR_FORCE", "1").output().unwrap().stderr.contains(&0x1b));
    assert!(!command.env("NO_COLOR", "1").output().unwrap().stderr.contains(&0x1b));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let repo = repo();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = repo.command(&["explain", "--all"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn usage_errors_say_what_to_do() {
    let repo = repo();
    let mistakes: [&[&str]; 7] = [
        &["--check-seed"],
        &["--pack", "agent"],
        &["--files", "/"],
        &["explain", "no-sodu"],
        &["prove", "no-sudo"],
        &["--update-baseline", "rules"],
        &["rules", "--format", "sarif"],
    ];
    assert_snapshot!(mistakes.map(|arguments| repo.run(arguments).to_string()).join("\n"));
}

#[test]
fn the_json_of_find_and_rules_has_no_raw_control_character() {
    let pin = "[[pin]]\nid = 'p'\nwhy = 'Red \u{9b}31m.'\nin = ['a.md']\ntokens = ['Red']\n";
    let repo = Repo::with_config(pin, &[("a.md", "Red \u{9b}31m.\n")]);
    for arguments in [&["find", "Red", "--format", "json"][..], &["rules", "--format", "json"]] {
        let said = repo.run(arguments).stdout;
        assert!(said.contains(r"Red \u009b31m") && !said.contains('\u{9b}'), "{arguments:?}");
    }
}

#[test]
fn help_version_and_completions() {
    let repo = repo();
    assert_snapshot!(repo.run(&["--help"]));
    assert_eq!(repo.run(&["--version"]).stdout, format!("workflow-lint {}\n", env!("CARGO_PKG_VERSION")));
    assert!(repo.run(&["completions", "bash"]).stdout.contains("--check-script-refs"));
}

#[test]
fn rules_and_explain_cover_the_configs_own_checks() {
    let repo = twins();
    let listed = repo.run(&["rules"]).stdout;
    let own: Vec<&str> = listed.lines().filter(|line| line.starts_with('*')).collect();
    let explained = ["seeds", "no-sudo", "twin-bar"].map(|id| repo.run(&["explain", id]).stdout);
    assert_snapshot!(format!("{}\n\n{}", own.join("\n"), explained.join("\n")));
}

#[test]
fn find_gives_addresses_and_pins() {
    let repo = twins();
    repo.write("CLAUDE.md", "## Runs\n\nUse **three seeds**.\n\n## Old\n\n<!-- three seeds -->\n");
    assert_snapshot!(format!("{}\n{}", repo.run(&["find", "three seeds"]), repo.run(&["find", "--check-x"])));
    let found: Value = serde_json::from_str(&repo.run(&["find", "three seeds", "--format=json"]).stdout).unwrap();
    assert_eq!(found["places"][0]["place"], "CLAUDE.md > Runs");
}

#[test]
fn prove_names_a_weak_pin_and_ends_with_the_count() {
    let repo = repo();
    let sound = repo.run(&["prove"]);
    repo.write("b.md", format!("{PROMPT}\n## History\n\nWe once ran three seeds.\n"));
    assert_snapshot!(format!("{sound}\n{}", repo.run(&["prove", "seeds"])));
}

#[test]
fn an_invalid_workflow_stops_the_run_without_a_summary() {
    let repo = Repo::new(&[(WORKFLOW, "version: 1\nstatuses: [no]\nsteps: 3\n")]);
    assert_snapshot!(format!("{}\n{}", repo.run(&[]), repo.run(&["--file", "gone.yaml"])));
    assert_eq!(repo.findings(&[]), [2, 3].map(|line| format!("error workflow-schema {WORKFLOW}:{line}")));
    let elsewhere = Repo::new(&[("flow.yaml", "version: 1\n")]);
    let file = elsewhere.path("flow.yaml");
    assert_eq!(repo.findings(&["--file", file.to_str().unwrap(), "--check-gate-ids-unique"]), [""; 0]);
}

#[test]
fn emitted_tables_keep_the_files_line_ends() {
    let table = |id: &str, rows: &str| {
        let block =
            format!("<!-- workflow.yaml: AUTO-GENERATED ({id}) -->\n{rows}<!-- /workflow.yaml: AUTO-GENERATED -->");
        format!("\u{feff}Top.\n{block}\n").replace('\n', "\r\n")
    };
    let skill = ".claude/skills/issue/SKILL.md";
    let repo = Repo::new(&[(WORKFLOW, "version: 1\nstatuses: [running]\n"), (skill, &table("active-vs-awaiting", ""))]);
    assert_eq!(repo.findings(&["--emit-tables"]), ["error tables .claude/skills/issue/markers.md:1"]);
    let rows = "| State | Who's working | User action needed? |\n|-------|---------------|---------------------|\n";
    assert_eq!(repo.read(skill), table("active-vs-awaiting", &format!("{rows}| `running` |  | no |\n")));
}

#[cfg(unix)]
#[test]
fn only_the_command_line_lets_the_guard_script_run_and_not_for_long() {
    let config = "bundles.quick = ['git-recipes-root-guard']\nsettings.git-recipes-root-guard.timeout-seconds = 1";
    let script = "scripts/guard_repo_root_branch.sh";
    let repo = Repo::with_config(config, &[(script, "touch ran; exec sleep 30\n")]);
    assert_eq!(repo.findings(&["--check-quick"]), [format!("warning git-recipes-root-guard {script}:1")]);
    assert!(!repo.path("ran").exists());
    assert!(repo.run(&["--check-quick", "--allow-commands"]).stderr.contains("past the limit of 1 s"));
    assert!(repo.path("ran").exists());
}

#[test]
fn the_top_level_exclude_hides_files_from_rules_and_not_from_pins() {
    let files = [("a.md", PROMPT), ("b.md", "Nothing.\n"), ("a.sh", "sudo ls\n"), ("b.sh", "sudo ls\n")];
    let repo = Repo::with_config(&format!("exclude = ['b.*']\n{ENTRIES}"), &files);
    for arguments in [&[][..], &["--files", "a.sh", "b.sh", "b.md"]] {
        let said = repo.run(arguments).stderr;
        assert!(said.contains("a.sh:1") && said.contains("b.md:1") && !said.contains("b.sh:1"), "{said}");
    }
}

#[test]
fn fix_makes_only_the_safe_fixes_and_diff_previews_them() {
    let skill = ".claude/skills/a/SKILL.md";
    let waived = "---\n# workflow-lint: allow ignored-key: our own tool reads it\nuser_invocable: false\n---\n";
    let repo = Repo::new(&[
        (skill, "\u{feff}---\r\nuser_invocable: false # mine\r\n---\r\nKeep user_invocable.\r\n"),
        (".claude/skills/b/SKILL.md", waived),
        (".claude/rules/a.md", "---\nglobs: db/**\n---\n"),
    ]);
    let before = repo.read(skill);
    assert_snapshot!(repo.run(&["--fix", "--diff"]), @r"
    --- a/.claude/skills/a/SKILL.md
    +++ b/.claude/skills/a/SKILL.md
    @@ -1,4 +1,4 @@
     ---
    -user_invocable: false # mine
    +user-invocable: false # mine
     ---
     Keep user_invocable.
    WARN: .claude/rules/a.md:2: Claude Code ignores `globs` in a rule, so the rule always loads; write `paths` [ignored-key]
    WARN: .claude/skills/a/SKILL.md:2: Claude Code ignores `user_invocable` in a skill; write `user-invocable` (`workflow-lint --fix` does this) [ignored-key]
    workflow_lint: PASS
    exit 0
    ");
    assert_eq!(repo.read(skill), before);
    assert_snapshot!(repo.run(&["--fix"]), @r"
    fixed .claude/skills/a/SKILL.md
    WARN: .claude/rules/a.md:2: Claude Code ignores `globs` in a rule, so the rule always loads; write `paths` [ignored-key]
    workflow_lint: PASS
    exit 0
    ");
    assert_eq!(repo.read(skill), before.replacen("user_invocable", "user-invocable", 1));
    assert_eq!(repo.read(".claude/skills/b/SKILL.md"), waived);
    assert_eq!(repo.run(&["--diff"]).code, 2);
}

#[test]
fn deny_warnings_fails_on_a_warning_alone() {
    let repo = Repo::new(&[("CLAUDE.md", "```sh\nls\n")]);
    assert_eq!(repo.findings(&[]), ["warning unclosed-fence CLAUDE.md:1"]);
    assert_eq!(repo.findings(&["--deny-warnings"]), ["error unclosed-fence CLAUDE.md:1"]);
    repo.write("CLAUDE.md", "Text.\n");
    assert_eq!(repo.run(&["--deny-warnings"]).code, 0);
}

#[cfg(unix)]
#[test]
fn a_skill_whose_link_leads_nowhere_is_reported() {
    let repo = Repo::new(&[(".claude/skills/here/SKILL.md", "Text.\n")]);
    std::os::unix::fs::symlink("here", repo.path(".claude/skills/alias")).unwrap();
    std::os::unix::fs::symlink("nowhere", repo.path(".claude/skills/gone")).unwrap();
    assert_eq!(repo.findings(&[]), ["warning not-loaded .claude/skills/gone:1"]);
}

#[test]
fn annotation_and_sarif_paths_start_at_the_top_of_the_repository() {
    let repo = Repo::new(&[("my svc/.claude/agents/a.md", "---\nname: a\n---\nx\n")]);
    let report = |format| repo.run(&["--root", "my svc", "--format", format]).stdout;
    assert!(report("github").starts_with("::error file=my svc/.claude/agents/a.md,"));
    assert!(report("sarif").contains(r#""uri": "my%20svc/.claude/agents/a.md""#));
    assert!(report("json").contains(r#""path": ".claude/agents/a.md""#));
}
