//! `workflow-lint server`, through the protocol.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command};

use crate::support::{CONFIG, Repo, finish};
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

const LOCK: &str = ".claude/rubric.lock";
const PRIMARY: &str = ".claude/agents/checker.md";
const TWIN: &str = "prompts/kurz ä.md";
const PRIMARY_TEXT: &str = "---\nname: checker\ndescription: Checks.\n---\n\
    ## Step 1: Inputs\n\n🚀 Always read the diff, then go to Step 2.\n\n## Step 2: Secrets\n\nA leaked key is Critical.\n";
const TWIN_TEXT: &str =
    "## Step 1: Inputs\r\n\r\nRead the diff every time.\r\n\r\n## Step 2: Secrets\r\n\r\nCritical: a key.\r\n";

struct Editor {
    repo: Repo,
    server: Child,
    output: BufReader<ChildStdout>,
    /// The latest diagnostics, by URI.
    shown: BTreeMap<String, Value>,
    remarks: Vec<Value>,
}

impl Editor {
    fn start() -> Self {
        let config = format!(
            "version = 2\n[[twins]]\nname = 'review'\nmode = 'paraphrase'\nprimary = '{PRIMARY}'\ntwin = '{TWIN}'\n"
        );
        let repo = Repo::new(&[(CONFIG, &config), (PRIMARY, PRIMARY_TEXT), (TWIN, TWIN_TEXT)]);
        let init = finish(Command::new(env!("CARGO_BIN_EXE_rubric-sync")).arg("init").current_dir(repo.path("")));
        assert_eq!(init.code, 0, "{init}");
        Self::open(repo, |_| json!({ "capabilities": {} }))
    }

    fn open(repo: Repo, introduction: impl Fn(&Self) -> Value) -> Self {
        let mut server = repo.command(&["server", "--stdio"]).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { repo, server, output, shown: BTreeMap::new(), remarks: Vec::new() };
        editor.ask("initialize", introduction(&editor)).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    fn uri(&self, path: &str) -> String {
        let root = self.repo.path("").display().to_string().replace('\\', "/");
        format!("file:///{}/{}", root.trim_matches('/'), path.replace(' ', "%20").replace('ä', "%C3%A4"))
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let request = Request::new(1.into(), method.to_owned(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.read() {
                return response.response_result;
            }
        }
    }

    fn read(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().unwrap();
        if let Message::Notification(Notification { params, .. }) = &message {
            match params["uri"].as_str() {
                Some(uri) => drop(self.shown.insert(uri.to_owned(), params["diagnostics"].clone())),
                None => self.remarks.push(params["message"].clone()),
            }
        }
        message
    }

    /// The next diagnostics that arrive for a file.
    fn diagnostics(&mut self, path: &str) -> Value {
        loop {
            if let Some(diagnostics) = self.shown.remove(&self.uri(path)) {
                return diagnostics;
            }
            self.read();
        }
    }

    fn type_in(&mut self, path: &str, text: &str) {
        let document = json!({ "uri": self.uri(path), "text": "" });
        let changed = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.shown.clear();
        self.tell("textDocument/didChange", changed);
    }

    fn at(&self, path: &str, line: usize, character: usize) -> Value {
        let position = json!({ "line": line, "character": character });
        json!({ "textDocument": { "uri": self.uri(path) }, "position": position, "range": { "start": position, "end": position } })
    }

    /// The URI and line of each target.
    fn go(&mut self, path: &str, line: usize, character: usize) -> Vec<(String, u64)> {
        let targets = self.ask("textDocument/definition", self.at(path, line, character)).unwrap();
        let target =
            |it: &Value| (it["uri"].as_str().unwrap().to_owned(), it["range"]["start"]["line"].as_u64().unwrap());
        targets.as_array().unwrap().iter().map(target).collect()
    }

    fn actions(&mut self, path: &str, line: usize) -> Value {
        self.ask("textDocument/codeAction", self.at(path, line, 0)).unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.wait().unwrap();
    }
}

#[test]
fn unsaved_drift_is_shown_in_the_closed_twin_and_where_it_was_typed() {
    let mut editor = Editor::start();
    editor.type_in(PRIMARY, &PRIMARY_TEXT.replace("read", "skim"));
    let in_twin = editor.diagnostics(TWIN);
    assert_eq!((&in_twin[0]["code"], &in_twin[0]["severity"]), (&json!("twin-bar"), &json!(1)));
    assert!(in_twin[0]["message"].as_str().unwrap().contains("[-read-]{+skim+}"));
    // The rocket is two units of UTF-16.
    let word = json!({ "start": { "line": 6, "character": 10 }, "end": { "line": 6, "character": 14 } });
    assert_eq!(editor.diagnostics(PRIMARY)[0]["range"], word);

    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri(PRIMARY) } }));
    assert_eq!([editor.diagnostics(TWIN), editor.diagnostics(PRIMARY)], [json!([]), json!([])]);
    assert_eq!(editor.repo.read(PRIMARY), PRIMARY_TEXT);
}

#[test]
fn a_rewording_is_accepted_with_one_action_and_a_lower_severity_is_not() {
    let mut editor = Editor::start();
    let reworded = PRIMARY_TEXT.replace("read", "study");
    editor.type_in(PRIMARY, &reworded);
    editor.diagnostics(TWIN);
    let command = editor.actions(PRIMARY, 6)[0]["command"].clone();
    editor.ask("workspace/executeCommand", command).unwrap();
    assert_eq!(editor.diagnostics(TWIN), json!([]));
    editor.repo.write(PRIMARY, &reworded);
    assert_eq!(editor.repo.findings(&[]), [""; 0]);

    let lock = editor.repo.read(LOCK);
    editor.type_in(PRIMARY, &reworded.replace("Critical", "Minor"));
    assert_eq!(editor.diagnostics(TWIN)[0]["code"], "twin-bar");
    assert_eq!(editor.actions(PRIMARY, 10), json!([]));
    assert_eq!(editor.repo.read(LOCK), lock);
}

#[test]
fn an_action_accepts_only_the_change_that_it_was_offered_for() {
    let mut editor = Editor::start();
    let lock = editor.repo.read(LOCK);
    editor.type_in(PRIMARY, &PRIMARY_TEXT.replace("read", "study"));
    let command = editor.actions(PRIMARY, 6)[0]["command"].clone();
    editor.type_in(PRIMARY, &PRIMARY_TEXT.replace("read", "skim"));
    assert!(editor.ask("workspace/executeCommand", command).unwrap_err().message.contains("has changed since"));
    assert_eq!(editor.repo.read(LOCK), lock);
}

#[test]
fn a_folder_with_no_repository_is_checked_under_any_form_of_its_uri() {
    for start in ["file:", "file://localhost"] {
        let repo = Repo::new(&[(PRIMARY, "---\nname: a\n---\n")]);
        let _ = std::fs::remove_dir_all(repo.path(".git"));
        let mut editor = Editor::open(repo, |it| json!({ "rootUri": it.uri("").replace("file://", start) }));
        assert_eq!(editor.diagnostics(PRIMARY)[0]["code"], "agent-dropped");
    }
}

#[test]
fn half_a_surrogate_pair_keeps_its_width() {
    let mut editor = Editor::start();
    let document = json!({ "uri": editor.uri("CLAUDE.md"), "text": "HALF 🚀 @gone.md" });
    let note = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    let body = note.to_string().replace("HALF", r"\ud83d").replace('🚀', r"\ud83d\ude80");
    write!(editor.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    assert_eq!(editor.diagnostics("CLAUDE.md")[0]["range"]["start"]["character"], 5);
}

#[test]
fn an_edit_has_the_line_ends_of_its_file() {
    let mut editor = Editor::start();
    editor.type_in("CLAUDE.md", "## Step 1: Tag\r\n\r\nGo back to Step 1.\r\n");
    let mut request = editor.at("CLAUDE.md", 0, 4);
    request["newName"] = "Step 2: Tag".into();
    let changes = editor.ask("textDocument/rename", request).unwrap()["changes"].clone();
    assert_eq!(changes[editor.uri("CLAUDE.md")][0]["newText"], "2: Tag\r\n\r\nGo back to Step 2");
}

#[test]
fn a_quick_fix_edits_only_what_is_wrong() {
    let mut editor = Editor::start();
    let rule = ".claude/rules/new.md";
    editor.type_in(rule, "---\npaths: [\"é/**\", \"./src/**\"]\n---\nBe brief.\n");
    assert_eq!(editor.diagnostics(rule)[0]["code"], "rule-never-matches");
    let range = json!({ "start": { "line": 1, "character": 17 }, "end": { "line": 1, "character": 19 } });
    assert_eq!(
        editor.actions(rule, 1)[0]["edit"]["changes"][editor.uri(rule)],
        json!([{ "range": range, "newText": "" }])
    );
}

#[test]
fn a_config_that_is_being_typed_shows_its_fault() {
    let mut editor = Editor::start();
    editor.type_in(CONFIG, "version = 2\n[[twins\n");
    let fault = &editor.diagnostics(CONFIG)[0];
    assert_eq!((&fault["severity"], &fault["range"]["start"]["line"]), (&json!(1), &json!(1)));
}

#[test]
fn a_reference_leads_to_its_target_and_other_text_to_its_counterpart() {
    let mut editor = Editor::start();
    let (primary, twin) = (editor.uri(PRIMARY), editor.uri(TWIN));
    assert_eq!(editor.go(PRIMARY, 6, 38), [(primary.clone(), 8)]);
    assert_eq!(editor.go(PRIMARY, 10, 3), [(twin.clone(), 4)]);
    assert_eq!(editor.go(PRIMARY, 8, 5), [(twin, 4)]);
    assert_eq!(editor.go(TWIN, 2, 99), [(primary.clone(), 4)]);
    assert_eq!(editor.go(PRIMARY, 1, 0), []);

    let lines =
        "`checker.md` Step 2\n[it](.claude/agents/checker.md#step-1-inputs)\nthe `checker` agent\n`checker.md`\n";
    editor.type_in("CLAUDE.md", lines);
    for (line, target) in [8, 4, 0, 0].into_iter().enumerate() {
        assert_eq!(editor.go("CLAUDE.md", line, 7), [(primary.clone(), target)], "line {line}");
    }
}

#[test]
fn a_rename_edits_both_twins_and_the_lock_and_names_what_it_left() {
    let mut editor = Editor::start();
    editor.repo.write("CLAUDE.md", "Never skip Step 2.\n");
    let mut request = editor.at(PRIMARY, 8, 4);
    assert_eq!(editor.ask("textDocument/prepareRename", request.clone()).unwrap()["placeholder"], "Step 2: Secrets");
    request["newName"] = "Step 3: Secrets".into();
    let changes = editor.ask("textDocument/rename", request).unwrap()["changes"].clone();
    let mut edited: Vec<_> = changes.as_object().unwrap().keys().cloned().collect();
    edited.sort();
    assert_eq!(edited, [PRIMARY, LOCK, TWIN].map(|path| editor.uri(path)));
    assert_eq!(changes[editor.uri(TWIN)][0]["newText"], "3");
    assert!(editor.remarks[0].as_str().unwrap().ends_with("CLAUDE.md:1"));
    assert_eq!(editor.repo.read(TWIN), TWIN_TEXT);

    let refusal = editor.ask("textDocument/prepareRename", editor.at(PRIMARY, 10, 0)).unwrap_err();
    assert!(refusal.message.contains("on a heading"));
}

#[test]
fn a_bad_request_gets_an_error_and_the_server_goes_on_until_it_is_shut_down() {
    let mut editor = Editor::start();
    assert!(editor.ask("textDocument/hover", json!({})).is_err());
    assert!(editor.ask("textDocument/definition", json!({ "position": 3 })).is_err());
    assert_eq!(editor.go(PRIMARY, 9999, 9999), []);
    editor.ask("shutdown", Value::Null).unwrap();
    assert_eq!(editor.ask("textDocument/definition", editor.at(PRIMARY, 0, 0)).unwrap_err().code, -32600);
    editor.tell("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}
