use proptest::prelude::*;
use rubric_core::Tree;
use rubric_core::markup::{CitableSections, Frontmatter, Nesting, SectionName, fenced_blocks};

fn contents(text: &str, nesting: Nesting) -> Vec<&str> {
    fenced_blocks(text, nesting).into_iter().map(|block| &text[block.content]).collect()
}

#[test]
fn only_marks_of_its_own_kind_and_length_close_a_fence() {
    assert_eq!(contents("````md\n```sh\nx\n```\n````\nprose\n", Nesting::Never), ["```sh\nx\n```\n"]);
    assert_eq!(contents("~~~\n```\n~~~~\n```code``` is no fence\n", Nesting::Never), ["```\n"]);
    assert_eq!(contents("- ```sh\n  x\n  ```\n> ```\n> y", Nesting::Never), ["  x\n", "> y"]);
}

#[test]
fn a_fence_of_the_same_length_nests_as_the_policy_says() {
    let nested = "```md\n```sh\nx\n```\n```\n";
    assert_eq!(contents(nested, Nesting::Never), ["```sh\nx\n", ""]);
    assert_eq!(contents(nested, Nesting::IfAllClose), ["```sh\nx\n```\n"]);
    let forgotten = "```sh\nx\n```sh\ny\n```\nprose";
    assert_eq!(contents(forgotten, Nesting::Always), ["x\n```sh\ny\n```\nprose"]);
    assert_eq!(contents(forgotten, Nesting::IfAllClose), ["x\n```sh\ny\n"]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_quick_search_and_the_parser_find_the_same_fences(
        lines in prop::collection::vec(
            prop::sample::select(&["```", "````", "~~~", "```sh", "~~~ `a`", "```a```", "  ```", "text", ""][..]),
            0..12,
        )
    ) {
        let text = lines.join("\n") + "\n";
        let document = Tree::from_files([("a.md", text.as_str())]).document("a.md").unwrap();
        let parsed: Vec<_> = document.fences().iter().map(|fence| (fence.content.clone(), fence.closed)).collect();
        let found: Vec<_> = fenced_blocks(&text, Nesting::Never).into_iter().map(|it| (it.content, it.closed)).collect();
        prop_assert_eq!(parsed, found);
    }
}

#[test]
fn loose_frontmatter_has_its_fields_and_hides_no_body() {
    let text = "---\nname: a # remark\nnote: Use when: asked\n---\nBody\n";
    let frontmatter = Frontmatter::read(text).unwrap();
    assert_eq!(frontmatter.text("name").unwrap(), "a");
    assert_eq!(frontmatter.text("note").unwrap(), "Use when: asked");
    let document = Tree::from_files([("a.md", text)]).document("a.md").unwrap();
    assert_eq!((document.frontmatter(), document.body()), (Some(frontmatter.block), "Body\n"));
}

#[test]
fn a_citation_finds_more_than_a_heading_name_does() {
    let tree = Tree::from_files([("a.md", "## 1. Scope\n\n## Step 2.5: Locks\n\n**Step 3.** Report.\n")]);
    let document = tree.document("a.md").unwrap();
    let names = ["scope", "Step 2.5", "step-25-locks", "Step 2", "Step 3"];
    assert_eq!(names.map(|name| document.has_heading(name)), [true, true, true, false, false]);
    let sections = CitableSections::new(tree.file("a.md").unwrap());
    let cited =
        ["2.5", "2", "3", "2.55", "4"].map(|id| sections.has(&SectionName::Numbered { word: Some("Step"), id }));
    assert_eq!(cited, [true, true, true, false, false]);
}
