use rubric_core::{Fix, Refusal, Tree, apply_fixes};

/// A fix for each `old` in the file.
fn replacing(tree: &Tree, path: &str, old: &str, new: &str) -> Vec<Fix> {
    let file = tree.file(path).unwrap();
    file.text().match_indices(old).map(|(start, _)| Fix::replace(path, start..start + old.len(), new)).collect()
}

#[test]
fn fixes_that_overlap_take_turns_and_keep_the_line_ends() {
    let tree = Tree::from_files([("a.md", "\u{feff}one two\r\none\r\n"), ("b.md", "one\n")]);
    let fixed = apply_fixes(&tree, |tree| {
        let fixes = [("one", "1"), ("one two", "lost"), ("1 two", "1\n2")];
        fixes.iter().flat_map(|(old, new)| replacing(tree, "a.md", old, new)).collect()
    });
    assert_eq!(Vec::from_iter(fixed.files), [("a.md".to_owned(), "\u{feff}1\r\n2\r\n1\r\n".to_owned())]);
    assert!(fixed.refused.is_empty());
}

#[test]
fn a_file_that_never_settles_is_left_alone_with_all_that_was_built_on_it() {
    let tree = Tree::from_files([("a.md", "x"), ("b.md", "old"), ("c.md", "typo")]);
    let mut calls = 0;
    let fixed = apply_fixes(&tree, |tree| {
        calls += 1;
        let mut fixes = vec![Fix::replace("a.md", 0..0, "y")];
        if calls == 2 {
            fixes.push(Fix::write("b.md", "new"));
        }
        fixes.extend(replacing(tree, "c.md", "typo", "word"));
        fixes
    });
    assert_eq!(Vec::from_iter(fixed.refused), [("a.md".to_owned(), Refusal::NeverSettles)]);
    assert_eq!(Vec::from_iter(fixed.files.keys()), ["c.md"]);
}

#[test]
fn a_fix_that_breaks_one_file_is_made_in_none() {
    let tree = Tree::from_files([("a.toml", "developer_instructions = 'x'"), ("b.md", "x")]);
    let fixed = apply_fixes(&tree, |_| vec![Fix::write("a.toml", "= '").and(Fix::write("b.md", "y"))]);
    assert!(matches!(fixed.refused["a.toml"], Refusal::Breaks(_)));
    assert!(fixed.files.is_empty());
}

#[test]
fn a_fix_that_does_not_fit_is_refused() {
    let tree = Tree::from_files([("a.md", "é and more\r\n")]);
    let twice = Fix::replace("a.md", 3..6, "x").and(Fix::replace("a.md", 3..4, "y"));
    for fix in [Fix::replace("a.md", 1..2, "x"), Fix::replace("a.md", 0..99, "x"), twice] {
        assert_eq!(apply_fixes(&tree, |_| vec![fix.clone()]).refused["a.md"], Refusal::DoesNotFit);
    }
}

#[test]
fn a_fix_may_create_a_file_and_is_safe_only_if_all_of_it_is() {
    let fix = Fix::write("new.md", "text").safe();
    let fixed = apply_fixes(&Tree::from_files([("a.md", "")]), |_| vec![fix.clone()]);
    assert_eq!(fixed.tree.file("new.md").unwrap().text(), "text");
    assert!(fix.is_safe() && !fix.and(Fix::write("a.md", "x")).is_safe());
}

#[test]
fn a_location_knows_its_bytes_in_the_real_file() {
    let tree = Tree::from_files([("a.json", r#"{"prompt": "one\ntwo"}"#)]);
    let span = tree.document("a.json").unwrap().locate(4..7).span().unwrap();
    assert_eq!(&tree.file("a.json").unwrap().text()[span], "two");
}
