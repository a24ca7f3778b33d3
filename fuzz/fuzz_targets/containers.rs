//! The input is a twin in each container, then a line `%%`, then a new primary. Whatever is written can be read again.

#![no_main]

use std::sync::LazyLock;

use rubric_core::{Config, Lock, Request, Tree, check};

static MIRRORS: LazyLock<[(&str, Config); 3]> = LazyLock::new(|| {
    ["twin.md", "twin.toml", "twin.json"].map(|twin| {
        let config =
            format!("version = 1\n[[twins]]\nname = 'm'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = '{twin}'\n");
        (twin, Config::parse(&config, "rubric.toml").unwrap())
    })
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (container, edited) = input.split_once("\n%%\n").unwrap_or((input, "## Keys\n\nA \"key\" is Critical.\n"));
    for (twin, config) in &*MIRRORS {
        let tree = Tree::from_files([(*twin, container)]);
        let Ok(document) = tree.document(twin) else { continue };
        document.locate(document.body().len() / 2..document.body().len());

        let tree = tree.with_file("a.md", document.body());
        let lock = check(config, &tree, None, &Request::default().starting(None)).lock;
        let lock = Lock::parse(&lock.to_string()).unwrap();
        let tree = tree.with_file("a.md", edited);
        for change in check(config, &tree, Some(&lock), &Request::default()).writes(&tree).into_iter().flatten() {
            tree.with_changes(std::slice::from_ref(&change)).document(change.path()).unwrap();
        }
    }
});
