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
use serde_json::{Value, from_value, json};

use self::diagnostics::Published;
use self::editor::Editor;
use self::project::Project;
use self::protocol::{ActionParams, CommandParams, PositionParams, RenameParams};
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

pub(super) fn run(shared: &Shared) -> Result<ExitCode, Error> {
    let (editor, published) = (Editor::default(), Published::default());
    let mut server = Server { shared, editor, published, phase: Phase::Starting, needs_check: true };
    let incoming = transport::incoming();
    while let Some(message) = server.next_message(&incoming) {
        match message.map_err(broken)? {
            Message::Request(request) => send(server.respond_to(request)),
            Message::Notification(note) if note.method == "exit" => break,
            Message::Notification(note) if note.method == "initialized" => {
                protocol::request_to_watch_files(server.editor.capabilities()).into_iter().for_each(send);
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
        let refuse =
            |code: ErrorCode, cause: &str| Response::new_err(id.clone(), code as i32, format!("`{method}` {cause}"));
        let result = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                (self.phase, self.editor) = (Phase::Serving, Editor::new(&params));
                Ok(Ok(protocol::introduction()))
            }
            (Phase::Starting, _) => return refuse(ErrorCode::ServerNotInitialized, "came before `initialize`"),
            (Phase::ShutDown, _) | (_, "initialize") => return refuse(ErrorCode::InvalidRequest, "came too late"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Ok(Value::Null))
            }
            (_, "textDocument/codeAction") => from_value(params).map(|params| self.code_actions(&params)),
            (_, "textDocument/definition") => from_value(params).map(|params| self.definition(&params)),
            (_, "textDocument/prepareRename") => from_value(params).map(|params| self.prepare_rename(&params)),
            (_, "textDocument/rename") => from_value(params).map(|params| self.rename(&params)),
            (_, "workspace/executeCommand") => from_value(params).map(|params| self.execute(&params)),
            _ => return refuse(ErrorCode::MethodNotFound, "is not offered"),
        };
        match result {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(error)) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.to_string()),
            Err(error) => refuse(ErrorCode::InvalidParams, &format!("cannot be read: {error}")),
        }
    }

    fn code_actions(&self, params: &ActionParams) -> Result<Value, Error> {
        // Some editors ask each time the cursor moves, so this uses the last check if it is still true.
        if !self.needs_check && !self.published.has_any(&params.text_document.uri, &params.range) {
            return Ok(json!([]));
        }
        let Some((project, path)) = self.project_of(&params.text_document.uri)? else { return Ok(json!([])) };
        Ok(actions::at(&project, &path, &params.range).into())
    }

    fn definition(&self, params: &PositionParams) -> Result<Value, Error> {
        let Some((project, path)) = self.project_of(&params.text_document.uri)? else { return Ok(Value::Null) };
        let targets = navigation::targets(&project, &path, project.offset_of(&path, params.position)?);
        Ok(targets.iter().map(|target| project.spot(target)).collect())
    }

    fn prepare_rename(&self, params: &PositionParams) -> Result<Value, Error> {
        let Some((project, path)) = self.project_of(&params.text_document.uri)? else { return Ok(Value::Null) };
        rename::prepare(&project, &path, params.position)
    }

    fn rename(&self, RenameParams { at, new_name }: &RenameParams) -> Result<Value, Error> {
        let Some((project, path)) = self.project_of(&at.text_document.uri)? else { return Ok(Value::Null) };
        let renamed = rename::run(&project, &path, at.position, new_name)?;
        if let Some(remark) = renamed.remark {
            send(protocol::warning(&remark));
        }
        Ok(renamed.edit)
    }

    fn execute(&mut self, params: &CommandParams) -> Result<Value, Error> {
        let (actions::SAME, [uri, address, offered]) = (params.command.as_str(), &params.arguments[..]) else {
            return Err(Error::Usage(format!("the only command is `{}`, as a code action gives it", actions::SAME)));
        };
        let Some((project, _)) = self.project_of(uri)? else {
            return Err(Error::Usage(format!("{uri} is in no repository")));
        };
        actions::accept_as_same(&project, address, offered)?;
        self.needs_check = true;
        Ok(Value::Null)
    }

    /// The project that holds a file, with the file's path in it.
    fn project_of(&self, uri: &str) -> Result<Option<(Project<'_>, String)>, Error> {
        let Some(file) = protocol::path_of(uri) else { return Ok(None) };
        let Some(root) = self.editor.root_of(&file, self.shared) else { return Ok(None) };
        let project = Project::open(&root, &self.editor, self.shared)?;
        Ok(project.relative(&file).map(|path| (project, path)))
    }
}
