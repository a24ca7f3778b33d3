//! `rubric-sync rename`.

use insta::assert_snapshot;

use crate::harness::{CONFIG, LOCK, Repo};

const PRIMARY: &str = ".claude/agents/checker.md";
const MIRROR: &str = ".codex/agents/checker.toml";
const PARAPHRASE: &str = "prompts/short.md";
const CALLER: &str = ".claude/agents/builder.md";

const BODY: &str = "## Step 1: Inputs\n\nRead the diff, then go to Step 2.\n\n\
    ## Step 2: Secrets\n\nA leaked key is Critical.\n\n## Step 4: Report\n\nSum up Steps 1 and 2.\n";

const ENTRIES: &str = "version = 2\n\n\
    [[twins]]\nname = 'copy'\nmode = 'mirror'\nprimary = '.claude/agents/checker.md'\ntwin = '.codex/agents/checker.toml'\n\n\
    [[twins]]\nname = 'short'\nmode = 'paraphrase'\nprimary = '.claude/agents/checker.md'\ntwin = 'prompts/short.md'\n\n\
    [[pin]] # ours\nid = 'keys'\nwhy = 'Step 2 stops leaks.'\n\
    in = ['@copy > Step 2', 'prompts/short.md > Step 2: Secrets']\ntokens = ['Critical']\n";

fn repo() -> Repo {
    let short = "## Step 1: Inputs\n\nRead all of the diff.\n\n## Step 2: Secrets\n\nCritical: a key in the diff.\n\n\
        ## Step 4: Report\n\nSum up each step.\n";
    let caller = "---\r\nname: builder\r\ndescription: Builds.\r\n---\r\n## Step 2: Build\r\n\r\nRepeat Step 2 until green.\r\n\
        Pass Step 2 of the checker agent, and [its list](checker.md#step-2-secrets).\r\n\
        See `checker.md` § Secrets.\r\n`checker.md` Steps 1-2 come first.\r\n";
    let repo = Repo::new(&[
        (CONFIG, ENTRIES),
        (PRIMARY, &format!("---\nname: checker\ndescription: Checks.\n---\n{BODY}")),
        (MIRROR, &format!("name = 'checker'\ndescription = 'Checks.'\ndeveloper_instructions = '''\n{BODY}'''\n")),
        (PARAPHRASE, short),
        (CALLER, caller),
        ("CLAUDE.md", "Never skip Step 2.\n"),
    ]);
    repo.settle(&["init", "--accept"]);
    repo
}

#[test]
fn every_twin_and_each_sure_reference_follow_and_the_rest_is_listed() {
    let repo = repo();
    let preview = repo.look(&["rename", "@copy > Step 2", "Step 3: Keys", "--diff"]);
    assert!(preview.stdout.contains("+## Step 3: Keys"), "{preview}");
    assert_snapshot!(repo.sync(&["rename", "@copy > Step 2", "Step 3: Keys"]));
    let body = BODY.replace("Step 2: Secrets", "Step 3: Keys").replace("Step 2", "Step 3").replace("and 2", "and 3");
    assert!(repo.read(PRIMARY).ends_with(&body) && repo.read(MIRROR).contains(&body));
    assert!(repo.read(PARAPHRASE).contains("## Step 3: Keys\n"));
    assert!(repo.read(CALLER).ends_with(
        "## Step 2: Build\r\n\r\nRepeat Step 2 until green.\r\n\
        Pass Step 3 of the checker agent, and [its list](checker.md#step-3-keys).\r\n\
        See `checker.md` § Keys.\r\n`checker.md` Steps 1-2 come first.\r\n"
    ));
    assert_eq!(
        repo.read(CONFIG),
        ENTRIES.replace("> Step 2: Secrets", "> Step 3: Keys").replace("> Step 2", "> Step 3")
    );
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn a_number_alone_keeps_the_name_and_a_rename_can_be_undone() {
    let repo = repo();
    let before = repo.read(PRIMARY);
    repo.settle(&["rename", "prompts/short.md > Step 2", "2.5"]);
    assert!(repo.read(PRIMARY).contains("## Step 2.5: Secrets\n"));
    repo.settle(&["rename", "@short > Step 2.5", "Step 2"]);
    assert_eq!(repo.read(PRIMARY), before);
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn an_open_finding_stays_open_and_a_reason_is_kept() {
    let repo = repo();
    repo.edit(PARAPHRASE, "Read all of the diff.", "Read 3 files.");
    repo.settle(&["accept", "@short > Step 1", "--reason", "it has a small window"]);
    repo.edit(PARAPHRASE, "Critical: a key in the diff.", "Critical: a key in the diff, if it is live.");
    let open = repo.drift();
    assert_eq!(open.len(), 1);
    repo.settle(&["rename", "@copy > Step 2", "Step 3"]);
    assert_eq!(repo.drift(), open);
    assert!(repo.read(LOCK).contains("it has a small window"));
}

#[test]
fn a_file_with_no_twin_needs_no_config() {
    let repo = Repo::new(&[("docs/a.md", "## Set-up\n\nText.\n"), ("CLAUDE.md", "Read [this](docs/a.md#set-up).\n")]);
    repo.settle(&["rename", "docs/a.md > Set-up", "First steps"]);
    assert_eq!(repo.read("CLAUDE.md"), "Read [this](docs/a.md#first-steps).\n");
}

#[test]
fn a_title_with_quotes_keeps_the_config_valid() {
    let repo = repo();
    repo.settle(&["rename", "@copy > Step 2", "Step 2: The team's \"keys\""]);
    assert!(repo.read(CONFIG).contains(r#"['@copy > Step 2', "prompts/short.md > Step 2: The team's \"keys\""]"#));
    assert_eq!(repo.drift(), [""; 0]);
}

#[test]
fn links_follow_each_heading_that_cites_the_section() {
    let text = "## Step 2: Run\n\nSee [the notes](#notes-on-step-2).\n\n## Notes on Step 2\n";
    let repo = Repo::new(&[("docs/a.md", text), ("CLAUDE.md", "Read `docs/a.md` §1 and §2.\n")]);
    repo.settle(&["rename", "docs/a.md > Step 2", "3"]);
    assert_eq!(repo.read("docs/a.md"), text.replace('2', "3"));
    assert_eq!(repo.read("CLAUDE.md"), "Read `docs/a.md` §1 and §3.\n");
}

#[test]
fn a_script_and_the_keys_of_a_twin_are_listed_and_left() {
    let repo = repo();
    repo.edit(MIRROR, "'Checks.'", "'Step 2 matters most.'");
    repo.write("tools/check.sh", "grep 'checker.md Step 2' log\n");
    let output = repo.sync(&["rename", "@copy > Step 2", "Step 3"]);
    assert!(output.stdout.contains("checker.toml:2: ") && output.stdout.contains("tools/check.sh:1: "), "{output}");
    assert!(repo.read("tools/check.sh").contains("Step 2"));
}

#[test]
fn what_cannot_be_renamed_is_refused_and_nothing_is_written() {
    let repo = repo();
    let refusals =
        [["@copy > Step 2", "Step 4"], ["@copy > Step 9", "Step 3"], [PRIMARY, "Step 3"], ["@copy > Step 2", " "]];
    let outputs = refusals.map(|[place, title]| format!("{}\n", repo.look(&["rename", place, title])));
    assert_snapshot!(outputs.concat());
}

#[test]
fn a_citation_of_another_document_or_in_code_is_listed_and_left() {
    let strangers = "Skip Step 1 of the wizard.\nSkip Steps 1 and 2 of the wizard.\nRead Step 1 in the README.\nSee RFC 9110 Step 1.\nRun `tool --from 'Step 1'`.\n\n\
        ```\ngrep 'Step 1' log\n```\n";
    let text = |id| {
        format!("## Step {id}: Set up\n\nText.\n\n## Step 2: Go\n\nDo `Step {id}`, or Step {id} in full.\n{strangers}")
    };
    let repo = Repo::new(&[("docs/a.md", &text(1))]);
    let output = repo.sync(&["rename", "docs/a.md > Step 1", "0"]);
    assert_eq!(repo.read("docs/a.md"), text(0));
    assert!(output.stdout.contains("6 line(s) may also mean"), "{output}");
}

#[test]
fn a_bare_number_is_cited_by_the_noun_of_the_heading_above() {
    let text = "## Policies\n\n### 3. Logs\n\nText.\n\n## End\n\nPolicy 3 comes first.\nNever skip policy 3.\n";
    let repo = Repo::new(&[("docs/a.md", text), ("CLAUDE.md", "Wait for Step 3b.\n")]);
    let output = repo.sync(&["rename", "docs/a.md > Logs", "4"]);
    assert_eq!(repo.read("docs/a.md"), text.replacen('3', "4", 2));
    assert!(output.stdout.contains("skip policy 3") && !output.stdout.contains("Step 3b"), "{output}");
}

#[test]
fn the_prompts_of_a_workflow_follow() {
    let step = |id| {
        format!(
            "      - id: {id}\n        with:\n          prompt: |\n            ## Step 1: Read\n\n            Do Step 1.\n"
        )
    };
    let workflow = format!("jobs:\n  review:\n    steps:\n{}{}", step("one"), step("two"));
    let path = ".github/workflows/review.yml";
    let entry = |id| {
        format!("[[twins]]\nname = '{id}'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = '{path} > key:prompt of {id}'\n")
    };
    let config = format!("version = 2\n{}{}", entry("one"), entry("two"));
    let repo = Repo::new(&[(CONFIG, &config), ("a.md", "## Step 1: Read\n\nDo Step 1.\n"), (path, &workflow)]);
    repo.settle(&["init"]);
    repo.settle(&["rename", "a.md > Step 1", "2"]);
    assert_eq!(repo.read(path), workflow.replace("Step 1", "Step 2"));
    repo.edit("a.md", "Do Step", "Always do Step");
    repo.settle(&[]);
    assert_eq!(repo.read(path), workflow.replace("Step 1", "Step 2").replace("Do Step", "Always do Step"));
}

#[test]
fn the_list_in_the_template_of_a_composer_follows() {
    let config = "version = 2\n[[twins]]\nname = 'c'\nmode = 'composer'\nprimary = 'a.md'\ntwin = 'b.md'\n\
        sections = 'Step {id}'\nlists = ['line:{{ALL']\n";
    let twin = "- \"Step 1: Read\"\n- \"Step 2: Judge\"\n\n```\n{{ALL OF Steps 1, 2 of the rubric}}\n```\n";
    let primary = "## Step 1: Read\n\nRead it.\n\n## Step 2: Judge\n\nJudge it.\n";
    let repo = Repo::new(&[(CONFIG, config), ("a.md", primary), ("b.md", twin)]);
    repo.settle(&["init"]);
    repo.settle(&["rename", "@c > Step 2", "3"]);
    assert_eq!(repo.read("b.md"), twin.replace('2', "3"));
}

#[test]
fn a_number_that_could_only_be_a_part_of_a_composers_own_step_means_the_primarys() {
    let repo = crate::fixtures::composer();
    repo.edit("b.md", "Stop if it is missing.", "Stop if it is missing.\n\n5. Then copy Gate 1.5 in full.");
    repo.settle(&["accept", "b.md > Gate 1: Find the binary", "--same"]);
    repo.settle(&["rename", "@audit > Gate 1.5", "Gate 1.7"]);
    assert!(repo.read("b.md").contains("copy Gate 1.7 in full"));
    assert_eq!(repo.drift(), [""; 0]);
}
