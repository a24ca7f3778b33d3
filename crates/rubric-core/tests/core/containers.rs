use proptest::prelude::*;
use rubric_core::{Config, Request, Tree, check};

use crate::seeded;

const START: &str = "## Rule\n\nOld.\n";
const PIECES: [&str; 18] = [
    "\"",
    "\"\"\"",
    "'",
    "'''",
    "\\",
    "\\n",
    "\\u0041",
    "\n",
    "\n\n",
    " ",
    "\t",
    "word",
    "é",
    "語",
    "😀",
    "\u{1b}",
    "\u{7f}",
    "model = 1",
];

fn twins() -> [(&'static str, String); 6] {
    let toml = |literal: String| {
        ("b.toml", format!("# note\nname = 'b'\ndeveloper_instructions = {literal} # end\nmodel = \"m\"\n"))
    };
    [
        toml(format!("\"\"\"\n{START}\"\"\"")),
        toml(format!("'''\n{START}'''")),
        toml(format!("{START:?}")),
        ("b.toml", toml(format!("'''\n{START}'''")).1.replace('\n', "\r\n")),
        ("b.json", format!("{{\"name\":  \"b\", \"prompt\": {START:?},\n \"model\": \"m\"}}")),
        ("b.md", format!("---\nname: b\n---\n{START}")),
    ]
}

/// The prompt and the other keys, as a reader other than ours finds them.
fn read(path: &str, text: &str) -> (String, String) {
    match path {
        "b.toml" => {
            let mut table: toml::Table = text.parse().unwrap();
            let prompt = table.remove("developer_instructions").unwrap().as_str().unwrap().replace("\r\n", "\n");
            (prompt, format!("{table} {:?} {}", text.lines().next(), text.contains(" # end")))
        }
        "b.json" => {
            let mut object: serde_json::Value = serde_json::from_str(text).unwrap();
            (object["prompt"].take().as_str().unwrap().to_owned(), format!("{object} {}", &text[..14]))
        }
        _ => text.rsplit_once("---\n").map(|(front, body)| (body.to_owned(), front.to_owned())).unwrap(),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_reads_back_from_any_container(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..12)) {
        let wanted = format!("## Rule\n\nNew {}\n", format!("text{}", pieces.concat()).trim_end());
        for (path, saved) in twins() {
            let config = format!("version = 1\n[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = '{path}'");
            let config = Config::parse(&config, "rubric.toml").unwrap();
            let tree = Tree::from_files([("a.md", START), (path, &saved)]);
            let lock = check(&config, &tree, None, &Request::default().starting(None)).lock;
            let tree = tree.with_file("a.md", &*wanted);
            let written = crate::first_written(&check(&config, &tree, Some(&lock), &Request::default()), &tree).unwrap();
            prop_assert_eq!(read(path, &written), (wanted.clone(), read(path, &saved).1));
        }
    }
}
