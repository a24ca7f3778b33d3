//! A team's own rules: the three kinds, packs, levels, waivers, the baseline and the limits.

use crate::support::{CONFIG, Repo, WORKFLOW, project};
use insta::assert_snapshot;

const BASELINE: &str = ".claude/rubric.baseline";
const NO_SUDO: &str = "[[rule]]\nid = 'no-sudo'\nwhy = 'Jobs run unprivileged.'\nin = '*.sh'\nforbid = 'sudo '\n";
const PIN: &str = "[[pin]]\nid = 'seeds'\nwhy = 'One seed is noise.'\nin = ['a.md']\ntokens = ['three seeds']\n";

fn rule(keys: &str) -> String {
    format!("[[rule]]\nid = 'own'\nwhy = 'It matters.'\n{keys}\n")
}

#[test]
fn a_pattern_is_matched_by_line_by_shell_line_or_by_syntax() {
    let files = [("a.sh", "# rm -rf\nrm \\\n  -rf x\n"), ("a.py", "'eval(x)'\neval (\n  x)\nmodel.eval()\n")];
    let findings = |keys: &str| Repo::with_config(&rule(keys), &files).findings(&[]);
    assert_eq!(findings("in = '*.sh'\nforbid = 'rm +-rf'"), ["error own a.sh:1"]);
    assert_eq!(findings("in = '*.sh'\nforbid = 'rm +-rf'\nby = 'shell'"), ["error own a.sh:2"]);
    assert_eq!(findings("in = '*.py'\nforbid = 'eval($$$)'\nby = 'python'"), ["error own a.py:2"]);
}

#[test]
fn python_wildcards_stand_for_nodes_arguments_and_attributes() {
    let matches = |query: &str, code: &str| {
        let config = rule(&format!("in = 'a.py'\nby = 'python'\nper = 'match'\nforbid = '{query}'"));
        let findings = Repo::with_config(&config, &[("a.py", code)]).findings(&[]);
        assert!(findings.iter().all(|finding| finding.starts_with("error own")), "{findings:?}");
        findings.len()
    };
    for (query, found, passed) in [
        ("torch.load($$$)", "torch.load(f for f in x); ((torch).load()); [*torch.load(a, b)]", "a.torch.load()"),
        ("f($A)", "f(x for x in y); f((a),); f( # c\n a)", "f(); f(a, b)"),
        ("f($$$, shell=True, $$$)", "f(shell=True); f(a, shell=True); f(a, shell=True, b=1)", "f(shell=False)"),
        ("$A == $A", "a == a; f( 1 ) == f(1); (b) == b", "a == b; 'a\\n' == 'b\\n'"),
        ("os.$$$.join()", "os.join(); os.path.join(); (os.a).b.join()", "os.f().join(); os.join(x for x in y)"),
        ("def run($$$): $$$", "def run(): 0\nasync def run(a): 0\ndef run(a, b) :\n  1\n  2", "def runs(): 0"),
    ] {
        assert_eq!((matches(query, found), matches(query, passed)), (3, 0), "{query}");
    }
}

#[test]
fn a_reference_leads_to_a_file_a_heading_or_a_yaml_value() {
    let repo = Repo::with_config(
        &[
            rule("in = 'a.md'\nreference = 'file (\\S+)'\nto = { file = 'docs/{name}' }").replace("own", "file"),
            rule("in = 'a.md'\nreference = '§ (.+)'\nto = { heading = 'docs/b.md' }").replace("own", "heading"),
            rule("in = 'a.md'\nreference = 'pool (\\w+)'\nto = { yaml = 'c.yaml > pools.name' }")
                .replace("own", "yaml"),
        ]
        .concat(),
        &[
            ("a.md", "file b.md\nfile c.md\nfile ../../x\n§ Step 12\n§ Step 1\npool large\npool lage\n"),
            ("docs/b.md", "## Step 12: Launch\n"),
            ("c.yaml", "pools: [{name: small, size: !Ref n}, {name: large}]\n"),
        ],
    );
    assert_snapshot!(repo.run(&[]));
    assert_eq!(repo.findings(&["--files", "docs/c.md"]), ["error file a.md:2"]);
}

#[test]
fn a_name_that_resolves_from_one_folder_may_not_from_another() {
    let config = rule("in = '*/a.md'\nreference = 'see (\\w+)'\nto = { file = '{folder}/{name}' }");
    let repo = Repo::with_config(&config, &[("x/a.md", "see b\n"), ("x/b", ""), ("y/a.md", "see b\n")]);
    assert_eq!(repo.findings(&[]), ["error own y/a.md:1"]);
}

#[test]
fn deleting_a_folder_is_about_the_references_to_it() {
    let config = rule("in = 'a.md'\nreference = '/(\\w+)'\nto = { folder = 'skills/{name}' }");
    let repo = Repo::with_config(&config, &[("a.md", "/kept\n/gone\n"), ("skills/kept/SKILL.md", "")]);
    assert_eq!(repo.findings(&["--files", "skills/kept/SKILL.md"]), [""; 0]);
    assert_eq!(repo.findings(&["--files", "skills/gone/SKILL.md"]), ["error own a.md:2"]);
}

#[test]
fn a_size_budget_warns_then_fails_and_the_baseline_holds_it_still() {
    let config = rule("in = '*.md'\nunit = 'lines'\nwarn = 1\nmax = 2");
    let repo = Repo::with_config(&config, &[("a.md", "1\n"), ("b.md", "1\n2\n"), ("c.md", "1\n2\n3\n4\n")]);
    assert_eq!(repo.findings(&[]), ["warning own b.md:1", "error own c.md:1"]);
    repo.run(&["--update-baseline"]);
    repo.write("c.md", "1\n2\n3\n");
    assert_eq!(repo.findings(&[]), [""; 0]);
    repo.write("c.md", "1\n2\n3\n4\n5\n");
    assert_eq!(repo.findings(&[]), ["error own c.md:1"]);
}

#[test]
fn a_bad_config_names_its_line_and_cause() {
    let configs = [
        rule("in = '*.sh'\nforbids = 'x'"),
        rule("in = '*.sh'"),
        rule("forbid = 'x'"),
        rule("in = '*.sh'\nforbid = '(x'"),
        rule("in = '../*.sh'\nforbid = 'x'"),
        rule("in = '*.py'\nforbid = 'def ('\nby = 'python'"),
        rule("in = '*.md'\nreference = 'x'"),
        rule("in = '*.md'\nmax = 'large'"),
        "levels = { no-such-rule = 'off' }".to_owned(),
        "[settings.agent-tools]\nserver = []".to_owned(),
        "[settings.skill-ref]\nallow = []".to_owned(),
        "[bundles]\nquick = ['twin']".to_owned(),
        "[bundles]\na = ['b']\nb = ['a']".to_owned(),
    ];
    let said = configs.map(|config| Repo::with_config(&config, &[("a.sh", "x")]).run(&[]).to_string());
    assert_snapshot!(said.join("\n"));
}

#[test]
fn a_check_that_cannot_fail_says_so() {
    let repo = Repo::with_config(NO_SUDO, &[]);
    assert_eq!(repo.findings(&[]), [format!("warning check-skipped {CONFIG}:6")]);
    let repo = Repo::with_config(&format!("levels.no-sudo = 'off'\n{NO_SUDO}"), &[("a.sh", "sudo x\n")]);
    assert_eq!(repo.findings(&[]), [format!("warning check-skipped {CONFIG}:1")]);
    assert_eq!(repo.findings(&["--files", "a.sh"]), [""; 0]);
    assert_eq!(repo.findings(&["--check-no-sudo"]), [format!("warning check-skipped {CONFIG}:3")]);
    assert_eq!(repo.findings(&["--check-twins"]), [format!("warning check-skipped {CONFIG}:1")]);
}

#[test]
fn a_join_that_reads_no_part_says_so() {
    let files = [("a.md", "> More: `parts/b.md`\n"), ("parts/b.md", "TODO\n")];
    let found = |file: &str, pointer: &str, parts: &str| {
        let join = format!("join = {{ file = '{file}', pointer = '{pointer}', parts = '{parts}' }}");
        Repo::with_config(&rule(&format!("in = 'a.md'\nforbid = 'TODO'\n{join}")), &files).findings(&[])
    };
    assert_eq!(found("a.md", "More:", "parts/*"), ["error own parts/b.md:1"]);
    for found in [
        found("./a.md", "More:", "parts/*"),
        found("x.md", "More:", "parts/*"),
        found("a.md", "See:", "parts/*"),
        found("a.md", "More:", "x/*"),
    ] {
        assert!(matches!(&found[..], [only] if only.starts_with("warning check-skipped")), "{found:?}");
    }
}

#[test]
fn adjusting_a_pack_that_is_not_in_use_says_so() {
    let settings = "settings.agent-model-pins.extend-allow = ['x']";
    let repo = Repo::new(&[(CONFIG, &format!("version = 1\n{settings}\n"))]);
    assert_eq!(repo.findings(&[]), [format!("warning check-skipped {CONFIG}:2")]);
    assert!(repo.run(&[]).stderr.contains("add \"research-workflow\" to `extends`"));
    assert_eq!(repo.findings(&["--check-agent-model-pins"]), [""; 0]);
    let warnings = |entries: &str| Repo::with_config(entries, &[]).run(&[]).stderr.matches("is not in use").count();
    assert_eq!(warnings("levels = { compute-shape-review-lens = 'off', grep-qv = 'warning' }"), 1);
    assert_eq!(warnings(&format!("{settings}\nsettings.agent-model-pins.default = true")), 0);
    assert_eq!(warnings(&format!("{settings}\nbundles.models = ['agent-model-pins']")), 0);
}

#[test]
fn a_config_adjusts_or_replaces_what_a_pack_brings() {
    let pack = format!("version = 1\n{NO_SUDO}");
    let repo = Repo::with_config("", &[("team.toml", &pack), ("a.sh", "sudo x\ndoas y\n")]);
    assert_eq!(repo.findings(&[]), [format!("warning check-skipped {CONFIG}:1")]);
    assert_eq!(repo.findings(&["--pack", "team.toml"]), ["error no-sudo a.sh:1"]);
    let extended = |entries: &str| {
        repo.write(CONFIG, format!("version = 1\nextends = ['team.toml']\n{entries}"));
        repo.findings(&[])
    };
    assert_eq!(extended("levels.no-sudo = 'warning'"), ["warning no-sudo a.sh:1"]);
    assert_eq!(extended("settings.no-sudo.extend-forbid = ['doas']"), ["error no-sudo a.sh:1", "error no-sudo a.sh:2"]);
    assert_eq!(extended(&NO_SUDO.replace("'sudo '", "'doas'")), ["error no-sudo a.sh:2"]);
}

#[test]
fn a_waiver_needs_a_reason_and_a_finding_and_never_excuses_a_pin() {
    let script = "\
# workflow-lint: allow no-sudo: the installer
sudo a
sudo b # workflow-lint: allow no-sudo: the mount
sudo c
sudo d # workflow-lint: allow no-sudo
ls # workflow-lint: allow no-sudo: no longer
ls # workflow-lint: allow no-sodu: misspelt
";
    let prompt = "<!-- workflow-lint: allow seeds: not now -->\nOne seed.\n";
    assert_snapshot!(Repo::with_config(&format!("{NO_SUDO}{PIN}"), &[("a.sh", script), ("a.md", prompt)]).run(&[]));
}

#[test]
fn a_baseline_entry_excuses_one_finding_wherever_it_moves() {
    let repo = Repo::with_config(NO_SUDO, &[("a.sh", "cd a\nsudo make\n"), ("b.sh", "sudo ls\n")]);
    assert_snapshot!(format!("{}\n{}", repo.run(&["--update-baseline"]), repo.read(BASELINE)));
    repo.write("a.sh", "cd b\nsudo make\ncd a\n  sudo  make\n");
    assert_eq!(repo.findings(&[]), ["error no-sudo a.sh:2"]);
    repo.write("b.sh", "ls\n");
    assert_eq!(repo.findings(&["--files", "b.sh"]), [format!("warning stale-baseline {BASELINE}:10")]);

    repo.run(&["--update-baseline", "--files", "b.sh"]);
    assert_eq!(repo.findings(&[]), ["error no-sudo a.sh:2"]);
}

#[test]
fn a_line_is_tried_whatever_text_its_pattern_must_hold() {
    let text = "sudo ls\nls\nSUDO ls; doas ls\nrun é\nsu";
    for (patterns, lines) in [
        ("['sudo', 'doas']", vec![1, 3]),
        ("'(?i)sudo'", vec![1, 3]),
        ("'^su(do)?$|doas'", vec![3, 5]),
        ("'(sudo )?ls$'", vec![1, 2, 3]),
        ("['^su$', ' é']", vec![4, 5]),
    ] {
        let repo = Repo::with_config(&rule(&format!("in = 'a.sh'\nforbid = {patterns}")), &[("a.sh", text)]);
        let found: Vec<usize> =
            repo.findings(&[]).iter().map(|finding| finding.rsplit(':').next().unwrap().parse().unwrap()).collect();
        assert_eq!(found, lines, "{patterns}");
    }
}

#[test]
fn the_baseline_does_not_excuse_a_list_of_names_that_cannot_be_read() {
    let config = rule("in = 'a.md'\nreference = 'pool (\\w+)'\nto = { yaml = 'pools.yaml > pools' }");
    let repo = Repo::with_config(&config, &[("a.md", "Use pool gpu.\n"), ("pools.yaml", "pools: [\n")]);
    assert_eq!(repo.run(&["--update-baseline"]).code, 1);
    assert!(repo.run(&[]).stderr.contains("pools.yaml cannot be read"));
}

#[test]
fn a_baseline_entry_outlasts_a_file_that_cannot_be_checked() {
    let config = rule("in = '*.py'\nforbid = 'eval($$$)'\nby = 'python'") + &NO_SUDO.replace("*.sh", "*.py");
    let code = "eval('sudo x')\n";
    let repo = Repo::with_config(&config, &[("a.py", code), ("b.py", code)]);
    repo.run(&["--update-baseline"]);
    let recorded = repo.read(BASELINE);
    repo.write("a.py", format!("{code}def (\n"));
    repo.write("b.py", b"\xe9\n");
    assert_eq!(repo.findings(&[]), ["warning unparseable-file a.py:2", "error unreadable-file b.py:1"]);
    repo.run(&["--update-baseline"]);
    assert_eq!(repo.read(BASELINE), recorded);
}

#[test]
fn one_update_serves_each_flag_and_says_what_it_cannot_hold() {
    let files = [(WORKFLOW, "version: 1\n"), (".claude/agents/a.md", "Use AskUserQuestion on !`date`.\n")];
    let repo = Repo::new(&files);
    assert_eq!(repo.findings(&["--check-asks"]).len(), 2);
    let said = repo.run(&["--update-baseline"]).stderr;
    assert!(said.lines().any(|line| line.starts_with("Pins,") && line.contains("`levels")), "{said}");
    assert_eq!(repo.findings(&["--check-asks", "--check-references"]), [""; 0]);
    assert_eq!(repo.findings(&["--check-skill-bang-backtick"]), ["error skill-bang-backtick .claude/agents/a.md:1"]);
    assert!(!repo.run(&[]).stderr.contains("stale-baseline"));
}

#[cfg(unix)]
#[test]
fn a_guard_that_checks_no_recipe_is_never_excused() {
    let script = "scripts/guard_repo_root_branch.sh";
    for files in [&[(script, "exit 0\n")][..], &[]] {
        let repo = Repo::with_config("", files);
        let said = repo.run(&["--check-git-recipes-root-guard", "--update-baseline"]);
        assert!(said.code == 1 && !said.stderr.contains("waive") && !repo.path(BASELINE).exists(), "{said}");
    }
}

#[test]
fn a_version_1_baseline_still_opens() {
    let root = project("tests/fixtures/v1/baseline");
    let repo = Repo::new(&[]);
    for path in [CONFIG, BASELINE, "setup.sh", "notes.md"] {
        repo.write(path, std::fs::read(root.join(path)).unwrap());
    }
    assert_eq!(repo.findings(&[]), ["error no-sudo setup.sh:2"]);
    repo.edit(BASELINE, "version = 1", "version = 2");
    assert_snapshot!(repo.run(&["--update-baseline"]));
}

#[test]
fn a_file_that_cannot_be_read_or_parsed_does_not_stop_the_others() {
    let config = rule("in = '*.py'\nforbid = 'eval($$$)'\nby = 'python'");
    let repo = Repo::with_config(&config, &[("b.py", "x = 1\neval(x\n"), ("c.py", "\u{feff}x = 1\r\neval(x)\r\n")]);
    repo.write("a.py", b"x = 1\n# caf\xe9\n");
    let expected = ["error unreadable-file a.py:2", "warning unparseable-file b.py:2", "error own c.py:2"];
    assert_eq!(repo.findings(&[]), expected);
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let levels = (1..10).map(|level| format!("k{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(10)));
    let aliases = format!("version: 1\nk0: &a0 x\n{}", levels.collect::<String>());
    let nested = format!("version: 1\nk: {}{}\n", "[".repeat(150), "]".repeat(150));
    let deep_python = format!("eval({}1{})\n", "(".repeat(5000), ")".repeat(5000));
    let said = [
        Repo::new(&[(WORKFLOW, &aliases)]),
        Repo::new(&[(WORKFLOW, &nested)]),
        Repo::with_config(&rule("in = 'a'\nforbid = '(\\w{100}){100}'"), &[("a", "x")]),
        Repo::with_config(&rule("in = 'a'\nforbid = '^(a|a(?=a))+\\1b'"), &[("a", &format!("{} b", "a".repeat(60)))]),
        Repo::with_config(&rule("in = 'a'\nforbid = 'eval($$$)'\nby = 'python'"), &[("a", &deep_python)]),
    ];
    assert_snapshot!(said.map(|repo| repo.run(&[]).to_string()).join("\n"));
}

/// The fixture is what release 0.1.0 wrote for this tree. Some of its entries hold a message that now reads otherwise.
#[test]
fn an_entry_that_holds_an_old_message_still_excuses_its_finding() {
    let config = "\
        bundles.old = ['missing-hook-script', 'asw-docstring-pass-count', 'awk-elision-parity', \
                       'vm-thread-cap-guidance', 'smoke-output-hygiene']\n\
        settings.vm-thread-cap-guidance.pinned = false\n\
        settings.smoke-output-hygiene.pinned = false\n";
    let watcher = "\"\"\"Watches.\n\n3 passes:\n\n1. **One.**\n3. **Two.**\n\"\"\"\n\n\ndef main():\n    pass\n";
    let files = [
        ("scripts/autonomous_session_watch.py", watcher),
        (".claude/settings.json", "{\"hooks\": {},}\n"),
        (".claude/agents/code-reviewer.md", "---\nname: code-reviewer\n---\nReview the diff.\n"),
        (".claude/skills/issue/SKILL.md", "Work on the issue.\n"),
        (".claude/rules/code-style.md", "Write plain code.\n"),
    ];
    let repo = Repo::with_config(config, &files);
    let baseline = std::fs::read_to_string(project("tests/fixtures/v1/messages.baseline")).unwrap();
    let reported = repo.run(&["--check-old"]).stderr;
    for old_words in ["mend it", "the text that opens"] {
        assert!(baseline.contains(old_words) && !reported.contains(old_words), "{old_words}");
    }
    assert_eq!(repo.findings(&["--check-old"]).len(), baseline.matches("[[finding]]").count());

    repo.write(BASELINE, baseline);
    assert_eq!(repo.findings(&["--check-old"]), [""; 0]);
}
