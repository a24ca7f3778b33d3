//! `workflow-lint server`: the findings, fixes, references and renames of the commands, in an editor.
//!
//! It keeps only the editor's texts. Each check and each request reads the rest from the disk again.

mod actions;
mod diagnostics;
mod editor;
mod navigation;
mod project;
mod protocol;
mod rename;
mod transport;

use std::process::ExitCode;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use rubric_core::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use self::diagnostics::Published;
use self::editor::Editor;
use self::project::Project;
use self::protocol::{Position, Range};
use self::transport::send;
use super::args::Shared;

/// How long typing must rest before the next check.
const PAUSE: Duration = Duration::from_millis(150);

struct Server<'a> {
    shared: &'a Shared,
    editor: Editor,
    published: Published,
    phase: Phase,
    needs_check: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

/// Why a request has no result.
struct Refusal(ErrorCode, String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(ErrorCode::RequestFailed, error.to_string())
    }
}

pub(super) fn run(shared: &Shared) -> Result<ExitCode, Error> {
    let (editor, published) = (Editor::default(), Published::default());
    let mut server = Server { shared, editor, published, phase: Phase::Starting, needs_check: true };
    let incoming = transport::incoming();
    while let Some(message) = server.next_message(&incoming) {
        match message.map_err(broken)? {
            Message::Request(request) => send(server.respond_to(request)),
            Message::Notification(note) if note.method == "exit" => break,
            Message::Notification(note) if note.method == "initialized" => {
                protocol::request_to_watch_files(&server.editor.capabilities).into_iter().for_each(send);
            }
            Message::Notification(note) => server.needs_check |= server.editor.take(note),
            Message::Response(_) => {}
        }
    }
    match server.phase {
        Phase::Starting => Err(broken("it ended before `initialize`")),
        // The protocol asks for this code when the editor leaves with no `shutdown`.
        Phase::Serving => Ok(ExitCode::FAILURE),
        Phase::ShutDown => Ok(ExitCode::SUCCESS),
    }
}

fn read<'a, T: Deserialize<'a>>(parameter: &'a Value) -> Result<T, Refusal> {
    T::deserialize(parameter).map_err(|error| Refusal(ErrorCode::InvalidParams, format!("cannot be read: {error}")))
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::Usage(format!("`server` is for an editor to start, and stdin is not the language server protocol: {cause}"))
}

impl Server<'_> {
    /// Checks in a pause, if that is due.
    fn next_message<T>(&mut self, incoming: &Receiver<T>) -> Option<T> {
        if self.needs_check && self.phase == Phase::Serving {
            match incoming.recv_timeout(PAUSE) {
                Err(RecvTimeoutError::Timeout) => self.check(),
                received => return received.ok(),
            }
        }
        incoming.recv().ok()
    }

    fn check(&mut self) {
        self.needs_check = false;
        // A root that is gone has nothing to report.
        let roots = self.editor.roots(self.shared);
        let projects: Vec<_> = roots.iter().flat_map(|root| Project::open(root, &self.editor, self.shared)).collect();
        for params in self.published.replace(&projects) {
            send(Notification::new("textDocument/publishDiagnostics".to_owned(), params));
        }
    }

    fn respond_to(&mut self, Request { id, method, params }: Request) -> Response {
        match self.answer(&method, &params) {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(ErrorCode::RequestFailed, cause)) => {
                Response::new_err(id, ErrorCode::RequestFailed as i32, cause)
            }
            Err(Refusal(code, cause)) => Response::new_err(id, code as i32, format!("`{method}` {cause}")),
        }
    }

    fn answer(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        let refuse = |code, cause: &str| Err(Refusal(code, cause.to_owned()));
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                (self.phase, self.editor) = (Phase::Serving, Editor::new(params));
                Ok(protocol::introduction())
            }
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "came before `initialize`"),
            (Phase::ShutDown, _) | (_, "initialize") => refuse(ErrorCode::InvalidRequest, "came too late"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => {
                self.code_actions(read(&params["textDocument"]["uri"])?, &read(&params["range"])?)
            }
            (_, "textDocument/definition") => self.at_cursor(params, navigation::definition),
            (_, "textDocument/prepareRename") => self.at_cursor(params, rename::prepare),
            (_, "textDocument/rename") => {
                let title = read(&params["newName"])?;
                self.at_cursor(params, |project, path, offset| rename::run(project, path, offset, title))
            }
            (_, "workspace/executeCommand") => Ok(self.execute(
                read(&params["command"])?,
                &read::<Option<Vec<_>>>(&params["arguments"])?.unwrap_or_default(),
            )?),
            _ => refuse(ErrorCode::MethodNotFound, "is not offered"),
        }
    }

    fn code_actions(&self, uri: &str, range: &Range) -> Result<Value, Refusal> {
        // Some editors ask each time the cursor moves, so this uses the last check if it is still true.
        if !self.needs_check && !self.published.has_any(uri, range) {
            return Ok(json!([]));
        }
        Ok(self.project_of(uri)?.map(|(project, path)| actions::at(&project, &path, range)).unwrap_or_default().into())
    }

    /// Answers a request about a spot, which `answer` gets as a path and an offset.
    fn at_cursor(
        &self,
        params: &Value,
        answer: impl Fn(&Project, &str, usize) -> Result<Value, Error>,
    ) -> Result<Value, Refusal> {
        let position: Position = read(&params["position"])?;
        let Some((project, path)) = self.project_of(read(&params["textDocument"]["uri"])?)? else {
            return Ok(Value::Null);
        };
        let file = project.tree.file(&path).map_err(Error::from)?;
        Ok(answer(&project, &path, position.offset_in(file.text()))?)
    }

    fn execute(&mut self, command: &str, arguments: &[&str]) -> Result<Value, Error> {
        let (actions::SAME, [uri, address, offered]) = (command, arguments) else {
            return Err(Error::Usage(format!("the only command is `{}`, as a code action gives it", actions::SAME)));
        };
        let (project, _) = self.project_of(uri)?.ok_or_else(|| Error::Usage(format!("{uri} is in no repository")))?;
        actions::accept_as_same(&project, address, offered)?;
        self.needs_check = true;
        Ok(Value::Null)
    }

    /// The project that holds a file, with the file's path in it.
    fn project_of(&self, uri: &str) -> Result<Option<(Project<'_>, String)>, Error> {
        let Some(file) = protocol::path_of(uri) else { return Ok(None) };
        let Some(root) = self.editor.root_of(&file, self.shared) else { return Ok(None) };
        let project = Project::open(&root, &self.editor, self.shared)?;
        Ok(project.workspace.relative(&file).map(|path| (project, path)))
    }
}
