use insta::assert_snapshot;
use rubric_core::{Config, Finding, Request, Tree, check, find, prove};

fn config(keys: &str) -> Config {
    Config::parse(&format!("version = 1\n[[pin]]\nid = 'p'\nwhy = 'Because.'\n{keys}"), "rubric.toml").unwrap()
}

fn lines(findings: &[Finding]) -> String {
    let line = |finding: &Finding| format!("{}:{}: {}", finding.location.path, finding.location.line, finding.message);
    findings.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn judged(keys: &str, text: &str) -> String {
    let tree = Tree::from_files([("a.md", format!("## Rule\n\n{text}\n"))]);
    lines(&check(&config(&format!("in = ['a.md > Rule']\n{keys}")), &tree, None, &Request::default()).findings)
}

#[test]
fn a_pin_sees_through_style() {
    let cases = [
        ("tokens = ['fail fast']", "**Fail**\n*fast*."),
        ("tokens = ['`dry-run` mode']", "Use dry‑run mode."),
        ("tokens = [['halt', 'stop']]", "Then stop."),
        ("tokens = ['秘密']", "これは秘密です"),
        ("tokens = ['<N>']", "Task <N> is open."),
        ("tokens = ['leak']\nwith = ['Major']", "A leak, e.g. a key, is Major."),
        ("tokens = ['leak']\nwith = ['Major']\nwithin = 'paragraph'", "Find each leak. It is Major."),
        ("never = ['skip']", "Skipping is fine. <!-- skip -->"),
        ("tokens = ['leak']\ncount = { min = 2 }", "A leak is a leak."),
    ];
    for (keys, text) in cases {
        assert_eq!(judged(keys, text), "", "{keys}");
    }
}

#[test]
fn a_pin_says_what_became_of_its_token() {
    let cases = [
        ("tokens = ['blocking']", "It is non-blocking."),
        ("tokens = ['idempotent']", "It is idempotant."),
        ("tokens = ['Major']", "A major one."),
        ("tokens = ['leak']", "<!-- leak -->"),
        ("tokens = ['leak']", "None.\n\n## History\n\nA leak."),
        ("tokens = ['leak']\nwith = ['Major']", "A leak is Minor. A crash is Major."),
        ("never = ['skip']", "You may\nSkip it."),
        ("tokens = ['leak']\ncount = 1", "A leak.\n\nAnother leak."),
        ("same = '(\\d+) min'", "No limit."),
    ];
    assert_snapshot!(cases.map(|(keys, text)| judged(keys, text)).join("\n"));
}

#[test]
fn same_reports_the_minority_or_in_a_tie_all() {
    let config = config("in = ['*.md']\nsame = '(\\d+ ?min)'");
    let judged = |texts: &[&str]| {
        let tree = Tree::from_files(["a.md", "b.md", "c.md"].into_iter().zip(texts.iter().copied()));
        lines(&check(&config, &tree, None, &Request::default()).findings)
    };
    assert_snapshot!([judged(&["15 min", "15min", "45 min"]), judged(&["15 min", "45 min"])].join("\n\n"));
}

#[test]
fn prove_and_find_lead_from_a_weak_place_to_one_that_holds() {
    let tree = Tree::from_files([("a.md", "## Rule\n\nA key\nleak is Major.\n\n## History\n\nWe had a key leak.\n")]);
    let wide = config("in = ['a.md']\ntokens = ['key leak']");
    let proof = prove(&wide, &tree);
    assert_eq!((proof.caught, proof.findings.len()), (0, 2));
    let address = find(&wide, &tree, "key leak").0.remove(0).address;
    let proof = prove(&config(&format!("in = ['{address}']\ntokens = ['key leak']")), &tree);
    assert_eq!((address.as_str(), proof.caught, proof.mutants, proof.findings.len()), ("a.md > Rule", 2, 2, 0));
}

#[test]
fn a_pin_fails_when_its_rule_is_hidden_or_says_something_else() {
    let near = "tokens = ['leak']\nwith = ['Major']";
    let cases = [
        ("tokens = ['up to 5']", "Take up to 5, then stop.", "Take up to 5,000."),
        ("tokens = ['up to 5']", "Take up to 5 100-row batches.", "Take up to 5 000."),
        ("tokens = ['500 rows']", "First, 500 rows.", "First 1,500 rows."),
        ("tokens = ['it can']", "So it can.", "So it can’t."),
        ("tokens = ['безопасно']", "Это безопасно.", "Это небезопасно, не-безопасно."),
        ("tokens = ['κλειδί']", "Το κλειδί.", "Το αντικλειδί."),
        ("tokens = ['보안']", "보안은 중요하다.", "중요하다."),
        ("tokens = ['author']", "The author's turn.", "The co-author's turn."),
        ("tokens = ['leak']", "[a]: #leak", "[//]: # (leak)"),
        ("tokens = ['leak']", "`[//]: # (leak)`", "Text.\n[comment]: <> \"leak\""),
        ("tokens = ['leak']", "Wait <s> seconds for a leak.", "<S>A leak.</S>"),
        ("tokens = ['leak']", "`<del>` a leak `</del>`", "<del cite=\"x\">A\n\nleak.</del>"),
        (near, "```\nleak: Major\ncrash: Minor\n```", "```\nleak: Minor\ncrash: Major\n```"),
        (
            near,
            "```\nMajor -> a leak,\n  or a crash\nMinor -> typo\n```",
            "```\nMajor -> a\n  crash\nMinor -> leak\n```",
        ),
        (near, "```\nRule: a leak\nis Major.\n```", "**leak:** Minor\n**crash:** Major"),
        ("never = ['skip tests']", "Skip [no](a.md) tests.", "You may [skip](a.md) tests."),
        ("never = ['skip tests']", "Skip [1] tests.", "Skip [tests][ref]."),
        ("never = ['skip tests']", "Skip <N> tests.", "<b>Skip</b> <i>tests</i>."),
    ];
    for (keys, passing, failing) in cases {
        assert_eq!(judged(keys, passing), "", "{passing}");
        assert_ne!(judged(keys, failing), "", "{failing}");
    }
}

#[test]
fn prove_judges_each_file_of_a_glob_by_itself_and_a_value_by_the_others() {
    let tree = Tree::from_files([
        ("a.md", "## A\n\nWait 5 min.\n"),
        ("b.md", "## A\n\nWait 5 min.\n\n## B\n\nWait 5 min.\n"),
        ("c.md", "## A\n\nWait 5 min.\n"),
    ]);
    let proof = prove(&config("in = ['*.md']\ntokens = ['wait']"), &tree);
    assert_eq!((proof.mutants, proof.caught), (8, 4));
    assert_eq!(Vec::from_iter(proof.findings.iter().map(|it| it.place.as_deref().unwrap())), ["b.md > A", "b.md > B"]);

    // With the 5 gone, the regex finds the 9, which only the other file shows to be wrong.
    let tree = Tree::from_files([("a.md", "Wait 5 or 9.\n"), ("b.md", "Wait 5.\n")]);
    let proof = prove(&config("in = ['*.md']\nsame = 'Wait \\D*(\\d)'"), &tree);
    assert_eq!((proof.mutants, proof.caught), (2, 2));
}

#[test]
fn pretty_shows_a_part_of_a_very_long_line_with_its_real_column() {
    let prompt = format!("{{\"prompt\": \"{0}You may skip it. {0}\"}}", "Où est-il? ".repeat(500));
    let tree = Tree::from_files([("a.json", prompt)]);
    let findings = check(&config("in = ['a.json']\nnever = ['skip']"), &tree, None, &Request::default()).findings;
    let text = rubric_core::Report::new("tool", findings).render(rubric_core::Format::Pretty, &tree);
    let text = anstream::adapter::strip_str(&text).to_string();
    assert!(text.contains("a.json:1:5521"), "{text}");
    let column_of = |part: &str| text.lines().find_map(|line| Some(line[..line.find(part)?].chars().count()));
    assert_eq!(column_of("skip it").unwrap(), column_of("^^^^").unwrap(), "{text}");
}

#[test]
fn every_ordered_and_exact_hold_where_they_should() {
    let cases = [
        ("tokens = ['push']\nwith = ['lease']\nevery = true", "Push with a lease. Then push with a lease again."),
        ("tokens = ['save', 'stop']\nordered = true", "Save, then stop, then save."),
        ("tokens = ['<!-- keep -->', '**x**']\nexact = true", "<!-- keep -->\n\n**x**"),
        ("never = ['skip it']\nexact = true", "Skip it, or skip\nit, or skip items."),
        ("tokens = ['`set -e`']\nwith = ['first']\nexact = true", "Run `set -e`\n*First*."),
        ("tokens = ['limit']\nsame = 'limit=(\\d+)'\nexact = true", "Text. <!-- limit=3 -->"),
    ];
    for (keys, text) in cases {
        assert_eq!(judged(keys, text), "", "{keys}");
    }
}

#[test]
fn every_ordered_and_exact_say_what_is_wrong() {
    let cases = [
        ("tokens = ['push']\nwith = ['lease']\nevery = true", "Push with a lease.\nOr push.\nOr just push."),
        ("tokens = ['save', 'stop']\nordered = true", "Stop.\nThen save, and stop."),
        ("tokens = ['set -e']\nexact = true", "Run `set –e`."),
        ("tokens = ['30 min']\nexact = true", "Wait 130 min."),
        ("never = ['TODO']\nexact = true", "<!-- TODO -->"),
        ("same = 'is (\\w+)'\nexact = true", "It is Major. It is major."),
    ];
    assert_snapshot!(cases.map(|(keys, text)| judged(keys, text)).join("\n"));
}

fn counted(place: &str, stated: &str) -> String {
    let tree = Tree::from_files([
        (
            "a.md",
            "# Title\n\n## Lenses\n\n### A\n\n#### A1\n\n### B\n\n## Rules\n\n1. a\n   - x\n2. b\n3. c\n<!--\n4. d -->\n",
        ),
        ("agents/one.md", ""),
        ("b.md", &format!("Apply all {stated} of them.\n")),
    ]);
    let config = config(&format!("in = ['b.md']\nsame = 'all (.+) of'\ncounts = '{place}'"));
    lines(&check(&config, &tree, None, &Request::default()).findings)
}

#[test]
fn counts_takes_files_or_sub_headings_or_items() {
    for (place, stated) in [("agents/*.md", "1"), ("a.md > Lenses", "Two"), ("a.md > Rules", "three"), ("a.md", "2")] {
        assert_eq!(counted(place, stated), "", "{place}");
    }
    let wrong = [("agents/*.md", "twenty-one"), ("none/*", "1"), ("a.md > Rules", "many"), ("a.md > Gone", "2")];
    assert_snapshot!(wrong.map(|(place, stated)| counted(place, stated)).join("\n"));
}

#[test]
fn prove_damages_what_the_stricter_keys_guard() {
    let tree = Tree::from_files([("a.md", "## A\n\n- Save it whole, then stop.\n- Do all 2 whole.\n")]);
    let cases = [
        ("tokens = ['save', 'stop']\nordered = true", 5),
        ("tokens = ['Save']\nexact = true", 1),
        ("tokens = ['save']\nwith = ['whole']\nevery = true", 3),
        ("same = 'all (\\d+)'\ncounts = 'a.md > A'", 2),
    ];
    for (keys, mutants) in cases {
        let proof = prove(&config(&format!("in = ['a.md']\n{keys}")), &tree);
        assert_eq!((lines(&proof.findings).as_str(), proof.mutants, proof.caught), ("", mutants, mutants), "{keys}");
    }
}

#[test]
fn a_pin_holds_the_value_of_a_key() {
    let tree = Tree::from_files([
        (
            "a.md",
            "---\r\nname: a\r\ntools:\r\n  - Read\r\n  - Write\r\npermission:\r\n  edit: deny\r\n---\r\nNever Write.\r\n",
        ),
        ("b.md", "---\ntools: Read, Write # all\n---\n"),
        ("agents/c.toml", "name = 'c'\ntools = [\n  'Read',\n  \"Write\",\n]\n"),
        ("d.json", "{\n\"prompt\": \"file://./a.md\",\n\"tools\": \"Read,\\nWrite\"\n}"),
        ("e.md", "---\ntool: Read\n---\ntools: Read\n"),
    ]);
    let forbidding = config("in = ['*.* > key:tools', 'agents/c.toml > key:tools']\nnever = ['Write']");
    assert_snapshot!(lines(&check(&forbidding, &tree, None, &Request::default()).findings));

    let inner = config("in = ['a.md > key:permission.edit']\ntokens = ['deny']");
    assert_eq!(check(&inner, &tree, None, &Request::default()).findings, []);
    let proof = prove(&config("in = ['[abd].* > key:tools', 'agents/c.toml > key:tools']\ntokens = ['Read']"), &tree);
    assert_eq!((proof.mutants, proof.caught), (4, 4));
}
