//! Each arm of each check, from the cases in the folder of its pack.
//!
//! `=== ID: title` starts a case and `--- PATH` a file. A line that opens with `✗` must get an error for each such
//! mark, and `✗✗ PATH` before the first file stands for errors about a missing file. Any other error is a false alarm.
//! In the cases of the later pack, `⚠` does the same for warnings.

use crate::support::{CONFIG, Repo, WORKFLOW, files_in};

const ERROR: char = '✗';
const WARNING: char = '⚠';
const JULY: &str = "research-workflow";
const AUGUST: &str = "research-workflow-2026-08";

const DEFAULT_WORKFLOW: &str = "\
version: 1
statuses: [running, in-review]
gates: {inline: [{id: 1, name: launch, reason: It rents GPUs.}], park_and_wait: [], conditional: []}
markers: {names: ['epm:launch']}
";

/// `level place` for each mark that the line opens with.
fn marked(line: &str, place: &str) -> Vec<String> {
    let marks = line.chars().take_while(|&c| c == ERROR || c == WARNING);
    marks.map(|mark| format!("{} {place}", if mark == ERROR { "error" } else { "warning" })).collect()
}

/// What the case missed or found in excess.
fn faults(case: &str, pack: &str, line_end: &str) -> Option<String> {
    let mut parts = case.split("\n--- ");
    let mut head = parts.next().unwrap().lines();
    let title = head.next().unwrap();
    let id = title.split(':').next().unwrap();
    let config = format!("version = 1\nextends = ['{pack}']\nbundles.{id} = ['{id}']");
    let repo = Repo::new(&[(CONFIG, &config), (WORKFLOW, DEFAULT_WORKFLOW)]);
    let mut expected = Vec::new();
    for line in head {
        expected.extend(marked(line, &format!("{}:1", line.trim_start_matches([ERROR, WARNING, ' ']))));
    }
    for (path, text) in parts.map(|part| part.split_once('\n').unwrap_or((part, ""))) {
        for (line, number) in text.lines().zip(1..) {
            expected.extend(marked(line, &format!("{path}:{number}")));
        }
        repo.write(path, format!("{text}\n").replace([ERROR, WARNING], "").replace('\n', line_end));
    }
    if id == "conflict-markers" {
        repo.commit();
    }
    let mut found = Vec::new();
    for finding in repo.findings(&[&format!("--check-{id}")]) {
        let [level, _, place] = finding.split(' ').collect::<Vec<_>>()[..] else { panic!("{finding}") };
        if level == "error" || pack == AUGUST {
            found.push(format!("{level} {place}"));
        }
    }
    found.sort();
    expected.sort();
    (found != expected).then(|| format!("{title}\n  expected {expected:?}\n  found    {found:?}"))
}

fn assert_cases_hold(pack: &str, line_end: &str) {
    let mut all = Vec::new();
    for path in files_in(&format!("tests/lint/research/{pack}")) {
        let text = format!("\n{}", std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"));
        let cases: Vec<&str> = text.split("\n=== ").skip(1).collect();
        assert!(!cases.is_empty());
        // The guard hook is a bash script, which cannot have other line ends.
        let cases = cases.iter().filter(|case| !case.starts_with("git-recipes") || (cfg!(unix) && line_end == "\n"));
        all.extend(cases.filter_map(|case| faults(case.trim_end(), pack, line_end)));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn each_arm_finds_what_it_should_and_no_more() {
    assert_cases_hold(JULY, "\n");
}

#[test]
fn each_arm_of_the_later_pack_finds_what_it_should_and_no_more() {
    assert_cases_hold(AUGUST, "\n");
}

#[test]
fn windows_line_ends_change_nothing() {
    assert_cases_hold(JULY, "\r\n");
    assert_cases_hold(AUGUST, "\r\n");
}
