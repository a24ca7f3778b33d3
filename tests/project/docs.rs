//! Runs the examples in the docs. `UPDATE_DOCS=1` rewrites the output that they show.

use std::fs;
use std::process::Command;

use crate::support::{CONFIG, Repo, assert_fresh, files_in, finish, project};

/// A fenced block, and the prose between it and the block before.
struct Block<'a> {
    lead: &'a str,
    language: &'a str,
    content: &'a str,
}

fn blocks(mut page: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    while let Some((lead, rest)) = page.split_once("\n```") {
        let (info, rest) = rest.split_once('\n').unwrap();
        let language = info.trim_start_matches('`');
        let closing = format!("\n```{}\n", &info[..info.len() - language.len()]);
        let end = rest.find(&closing).unwrap();
        blocks.push(Block { lead, language, content: &rest[..=end] });
        page = &rest[end + closing.len() - 1..];
    }
    blocks
}

/// The page with the real output in each `console` block. Other blocks write, extend or patch the file that the prose
/// before them names last. Each part of the page starts in an empty repository.
fn played(page: &str) -> String {
    let (mut repo, mut result, mut done) = (Repo::new(&[]), String::new(), 0);
    for Block { lead, language, content } in blocks(page) {
        if lead.contains("\n## ") {
            repo = Repo::new(&[]);
        }
        let path = lead.rsplit('`').skip(1).step_by(2).find(|span| span.contains('/')).unwrap_or_default();
        let side = |dropped| {
            content
                .lines()
                .filter(|line| !line.starts_with(dropped))
                .map(|line| format!("{}\n", &line[1..]))
                .collect::<String>()
        };
        match language {
            "console" => {
                let offset = content.as_ptr().addr() - page.as_ptr().addr();
                result += &page[done..offset];
                result.extend(
                    content.lines().filter_map(|line| line.strip_prefix("$ ")).map(|line| transcript(&repo, line)),
                );
                done = offset + content.len();
            }
            "diff" => repo.edit(path, &side('+'), &side('-')),
            "markdown" | "toml" if lead.contains("Append to") => repo.write(path, repo.read(path) + content),
            "markdown" | "toml" => repo.write(path, content),
            _ => {}
        }
    }
    result + &page[done..]
}

fn transcript(repo: &Repo, line: &str) -> String {
    let (tool, arguments) = line.split_once(' ').unwrap_or((line, ""));
    let program =
        if tool == "rubric-sync" { env!("CARGO_BIN_EXE_rubric-sync") } else { env!("CARGO_BIN_EXE_workflow-lint") };
    let mut command = Command::new(program);
    let output = command
        .args(shlex::split(arguments).unwrap())
        .current_dir(repo.path(""))
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    format!("$ {line}\n{}", String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_guide_shows_what_the_commands_print() {
    let page = fs::read_to_string(project("docs/guide.md")).unwrap().replace("\r\n", "\n");
    let real = played(&page);
    assert!(real.contains("\n$ "), "the guide has no example");
    assert_fresh("docs/guide.md", &real);
}

#[test]
fn the_picture_in_the_readme_is_real_output() {
    let (claude, gemini) = (".claude/agents/review.md", ".gemini/agents/review.md");
    let agent = |rule| format!("---\nname: review\ndescription: Reviews a diff.\n---\n## Secrets\n\n{rule}\n");
    let repo = Repo::new(&[
        (claude, &agent("A key or password in the diff is Major.")),
        (gemini, &agent("Grade any key or password in the diff as Major.")),
    ]);
    let entry = format!("name = 'review'\nmode = 'paraphrase'\nprimary = '{claude}'\ntwin = '{gemini}'");
    repo.write(CONFIG, format!("version = 2\n[[twins]]\n{entry}\n"));
    assert!(transcript(&repo, "rubric-sync init").ends_with("PASS\n"));
    repo.edit(claude, "Major", "Critical");

    let output = finish(repo.command(&["--format", "pretty"]).env("CLICOLOR_FORCE", "1").env_remove("COLUMNS"));
    assert!(output.code == 1 && output.stderr.contains("Major -> Critical"), "{output}");
    let picture = anstyle_svg::Term::new().render_svg(&format!("$ workflow-lint\n{}", output.stderr.trim_end()));
    assert_fresh("docs/drift.svg", &picture);
}

#[test]
fn every_config_in_the_reference_pages_is_valid() {
    for path in ["docs/config.md", "docs/writing-rules.md", ".claude/skills/workflow-fix/SKILL.md"] {
        let page = fs::read_to_string(project(path)).unwrap().replace("\r\n", "\n").replace("\n   ", "\n");
        let configs: Vec<_> = blocks(&page).into_iter().filter(|block| block.language == "toml").collect();
        assert!(!configs.is_empty(), "{path}");
        let twins = "[[twins]]\nname = 'code-review'\nmode = 'mirror'\nprimary = 'a.md'\ntwin = 'b.md'\n";
        for Block { content, .. } in configs {
            let config = if content.starts_with("version") {
                content.to_owned()
            } else {
                format!("version = 1\n{twins}{content}")
            };
            let output = Repo::new(&[(CONFIG, &config)]).run(&["rules"]);
            assert_eq!(output.code, 0, "{path}: {output}");
        }
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let slug = |line: &str| {
        line.trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let pages = files_in("docs").into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([project("README.md"), project("CHANGELOG.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let prose = blocks(&text).iter().fold(text.clone(), |prose, block| prose.replacen(block.content, "", 1));
        for target in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|target| !target.contains("://"))
        {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let linked = if file.is_empty() { Ok(text.clone()) } else { fs::read_to_string(page.with_file_name(file)) };
            let has_anchor = |linked: String| {
                anchor.is_empty() || linked.lines().any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(linked.is_ok_and(has_anchor), "{} links to {target}", page.display());
        }
    }
}
