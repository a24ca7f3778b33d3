//! Each arm of each check of the pack `research-workflow`, from the cases in `lint_checks/`.
//!
//! `=== ID: title` starts a case and `--- PATH` a file. A line that opens with `✗` must get an error for each such mark,
//! and `✗✗ PATH` before the first file stands for errors about a missing file. Any other error is a false alarm.

#![cfg(test)]

mod support;

use support::{Repo, WORKFLOW, files_in};

const MARK: char = '✗';

const DEFAULT_WORKFLOW: &str = "\
version: 1
statuses: [running, in-review]
gates: {inline: [{id: 1, name: launch, reason: It rents GPUs.}], park_and_wait: [], conditional: []}
markers: {names: ['epm:launch']}
";

/// What the case missed or found in excess.
fn faults(case: &str, line_end: &str) -> Option<String> {
    let mut parts = case.split("\n--- ");
    let mut head = parts.next().unwrap().lines();
    let title = head.next().unwrap();
    let id = title.split(':').next().unwrap();
    let repo = Repo::with_config(&format!("bundles.{id} = ['{id}']"), &[(WORKFLOW, DEFAULT_WORKFLOW)]);
    let marks = |line: &str| line.chars().take_while(|&c| c == MARK).count();
    let mut expected = Vec::new();
    for line in head {
        expected.extend(vec![format!("{}:1", line.trim_start_matches([MARK, ' '])); marks(line)]);
    }
    for (path, text) in parts.map(|part| part.split_once('\n').unwrap_or((part, ""))) {
        for (line, number) in text.lines().zip(1..) {
            expected.extend(vec![format!("{path}:{number}"); marks(line)]);
        }
        repo.write(path, format!("{text}\n").replace(MARK, "").replace('\n', line_end));
    }
    let findings = repo.findings(&[&format!("--check-{id}")]);
    let errors = findings.iter().filter(|finding| finding.starts_with("error"));
    let mut found: Vec<&str> = errors.filter_map(|finding| finding.rsplit(' ').next()).collect();
    found.sort_unstable();
    expected.sort();
    (found != expected).then(|| format!("{title}\n  expected {expected:?}\n  found    {found:?}"))
}

fn assert_cases_hold(line_end: &str) {
    let mut all = Vec::new();
    for path in files_in("tests/lint_checks") {
        let text = format!("\n{}", std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
        let cases: Vec<&str> = text.split("\n=== ").skip(1).collect();
        assert!(!cases.is_empty());
        // The guard hook is a bash script, which cannot have other line ends.
        let cases = cases.iter().filter(|case| !case.starts_with("git-recipes") || (cfg!(unix) && line_end == "\n"));
        all.extend(cases.filter_map(|case| faults(case.trim_end(), line_end)));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn each_arm_finds_what_it_should_and_no_more() {
    assert_cases_hold("\n");
}

#[test]
fn windows_line_ends_change_nothing() {
    assert_cases_hold("\r\n");
}
