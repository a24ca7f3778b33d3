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
