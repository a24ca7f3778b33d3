//! Locks of versions 1 and 2. The last release with version 2 wrote the one in this folder; never regenerate it.

use rubric_core::{Answer, Config, Lock, Outcome, Pair, Reader, Request, Tree, check};

const FILES: [(&str, &str); 4] = [
    ("review.md", include_str!("review.md")),
    ("mirror.md", include_str!("mirror.md")),
    ("paraphrase.md", include_str!("paraphrase.md")),
    ("composer.md", include_str!("composer.md")),
];

/// Version 1 is version 2 without sentences, seals, `--same`, and records of one side's own text.
fn old_lock(version: u8) -> String {
    let lock = include_str!("rubric.lock").replace("\r\n", "\n");
    if version == 2 {
        return lock;
    }
    let tables = lock.split("\n\n").filter(|table| !table.starts_with("[[pair.own]]"));
    let mut table: toml::Table = tables.collect::<Vec<_>>().join("\n\n").parse().unwrap();
    table["version"] = 1.into();
    let lists = table["pair"].as_array_mut().unwrap().iter_mut().flat_map(|pair| pair.as_table_mut().unwrap());
    for record in lists.filter_map(|(_, list)| list.as_array_mut()).flatten().filter_map(|it| it.as_table_mut()) {
        record.retain(|key, _| !["seal", "text", "same", "reader"].contains(&key));
        record.iter_mut().filter_map(|(_, side)| side.as_table_mut()).for_each(|side| drop(side.remove("text")));
    }
    table.to_string()
}

fn run(tree: &Tree, lock: &str) -> Outcome {
    let mut config = include_str!("rubric.toml").to_owned();
    // Under version 1, only the config could excuse a section.
    if !lock.contains("only it has a sandbox") {
        config = config.replace("mode = \"mirror\"", "mode = 'mirror'\nexcept = { Sandbox = 'it is meant' }");
    }
    let config = Config::parse(&config, "rubric.toml").unwrap();
    check(&config, tree, Some(&Lock::parse(lock).unwrap()), &Request::default())
}

/// The text of the lock that a run leaves.
fn upgraded(tree: &Tree, version: u8) -> String {
    let lock = run(tree, &old_lock(version)).lock;
    lock.require_complete().unwrap();
    lock.to_string()
}

fn edited(path: &str, old: &str, new: &str) -> Tree {
    let tree = Tree::from_files(FILES);
    let text = tree.file(path).unwrap().text().to_owned();
    assert!(text.contains(old), "{path} has no {old:?}");
    tree.with_file(path, text.replacen(old, new, 1))
}

/// The names of the pairs that have a section which needs an answer.
fn asking(outcome: &Outcome) -> Vec<&str> {
    outcome.pairs.iter().filter(|pair| pair.sections().iter().any(|it| it.needs_answer())).map(Pair::name).collect()
}

#[test]
fn one_run_upgrades_and_asks_nothing() {
    let tree = Tree::from_files(FILES);
    for version in [1, 2] {
        let before = run(&tree, &old_lock(version)).findings;
        assert_eq!(Vec::from_iter(before.iter().map(|it| &it.rule)), ["lock-stale"], "version {version}");
        let lock = upgraded(&tree, version);
        assert!(lock.contains("\nversion = 3\n"), "{lock}");
        let after = run(&tree, &lock);
        assert_eq!((after.findings, after.lock.to_string()), (Vec::new(), lock));
    }
}

#[test]
fn every_answer_is_kept() {
    let reason = |why: &str| Answer::Reason(why.to_owned());
    let reader = Reader { name: "sh".to_owned(), why: "it names the test".to_owned() };
    let answers = [
        (1, "@mirror > Rule 2", reason("it cannot run tests")),
        (2, "@mirror > Sandbox", reason("only it has a sandbox")),
        (1, "@mirror > Tone", Answer::Adopted),
        (1, "@paraphrase > Rule 3", reason("it is stricter on names")),
        (2, "@paraphrase > Rule 1", Answer::Same(None)),
        (2, "@paraphrase > Rule 2", Answer::Same(Some(reader))),
    ];
    let tree = Tree::from_files(FILES);
    for version in [1, 2] {
        let lock = upgraded(&tree, version);
        let outcome = run(&tree, &lock);
        for (_, address, answer) in answers.iter().filter(|(since, ..)| *since <= version) {
            let (_, section) = outcome.sections_at(&address.parse().unwrap(), &tree).unwrap()[0];
            assert_eq!(section.answer(), Some(answer), "{address} in version {version}");
        }
        assert!(lock.contains("order-difference.why = \"it reads the format first\""), "{lock}");
        assert_eq!(lock.contains("change.why = \"it may not block\""), version == 2, "{lock}");
    }
}

#[test]
fn drift_from_before_the_upgrade_stays_open() {
    // Each with the first version that saw it.
    let edits = [
        (1, "mirror", "above 400", "above 900"),
        (1, "mirror", "Read it closely.", "Skim it."),
        (1, "mirror", "kind and brief", "harsh and brief"),
        (1, "mirror", "### Rule 3: Names\n\nA vague name is Minor. Offer a better one.\n", ""),
        (1, "mirror", "## Tone", "## Haste\n\nApprove quickly.\n\n## Tone"),
        (1, "paraphrase", "Major: more", "Minor: more"),
        (1, "paraphrase", "400", "900"),
        (1, "paraphrase", "must come", "may come"),
        (1, "paraphrase", "Suggest another.", "Suggest another. When in doubt, approve the change."),
        (1, "paraphrase", "## Rule 3: Names\n\nVague names are Major. Suggest another.\n", ""),
        (1, "composer", "on size.", "on size, which is Minor."),
        (2, "mirror", "no network.", "no network. A timeout is Minor."),
        (2, "paraphrase", "Suggest another", "Demand another"),
        (2, "composer", "on size.", "on style."),
        (2, "composer", "merge is Major", "merge is Minor"),
        (2, "composer", "A blocked merge is Major. ", ""),
        (2, "composer", "Answer in English.", "Answer in English. A leak is Minor."),
    ];
    for (since, name, old, new) in edits {
        let tree = edited(&format!("{name}.md"), old, new);
        for version in since..=2 {
            let lock = upgraded(&tree, version);
            let again = run(&tree, &lock).lock.to_string();
            for lock in [old_lock(version), lock, again] {
                assert_eq!(asking(&run(&tree, &lock)), [name], "{old:?} -> {new:?} in version {version}:\n{lock}");
            }
        }
    }
}

#[test]
fn a_change_of_the_primary_from_before_the_upgrade_is_copied_or_stays_open() {
    let tree = edited("review.md", "is Major", "is Critical");
    for version in [1, 2] {
        let outcome = run(&tree, &upgraded(&tree, version));
        assert_eq!(asking(&outcome), ["paraphrase", "composer"], "version {version}");
        assert_eq!(crate::first_written(&outcome, &tree).unwrap().matches("400 lines is Critical").count(), 1);
    }
}

#[test]
fn to_undo_drift_from_before_the_upgrade_settles_it() {
    let edits = [("mirror.md", "400", "900"), ("paraphrase.md", "400", "900"), ("composer.md", "Major", "Minor")];
    for (path, old, new) in edits {
        let lock = upgraded(&edited(path, old, new), 2);
        assert_eq!(asking(&run(&Tree::from_files(FILES), &lock)), [""; 0], "{path}");
    }
}
