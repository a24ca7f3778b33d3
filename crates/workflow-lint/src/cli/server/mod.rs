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

use std::process::ExitCode;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use rubric_core::Error;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::diagnostics::Published;
use self::editor::Editor;
use self::project::Project;
use self::protocol::{ActionParams, CommandParams, PositionParams, RenameParams};
use super::args::Shared;

/// How long typing must rest before the next check.
const PAUSE: Duration = Duration::from_millis(150);

struct Server<'a> {
    connection: Connection,
    shared: &'a Shared,
    editor: Editor,
    published: Published,
    needs_check: bool,
}

pub(super) fn run(shared: &Shared) -> Result<ExitCode, Error> {
    let (connection, threads) = Connection::stdio();
    let (id, client) = connection.initialize_start().map_err(broken)?;
    connection.initialize_finish(id, protocol::introduction()).map_err(broken)?;
    let mut server =
        Server { connection, shared, editor: Editor::new(&client), published: Published::default(), needs_check: true };
    if let Some(request) = protocol::request_to_watch_files(&client) {
        server.send(request);
    }
    let was_shut_down = server.serve();
    drop(server);
    threads.join().map_err(broken)?;
    // The protocol asks for this code when the editor leaves with no `shutdown`.
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::Usage(format!("`server` is for an editor to start, and stdin is not the language server protocol: {cause}"))
}

impl Server<'_> {
    /// Runs until the editor leaves, and says whether it asked for a shutdown first.
    fn serve(&mut self) -> bool {
        let mut was_shut_down = false;
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(request) => {
                    was_shut_down |= request.method == "shutdown";
                    let response = self.respond_to(request);
                    self.send(response);
                }
                Message::Notification(note) => self.needs_check |= self.editor.take(note),
                Message::Response(_) => {}
            }
        }
        was_shut_down
    }

    /// Checks in a pause, if that is due. The stream ends after `exit`.
    fn next_message(&mut self) -> Option<Message> {
        if self.needs_check {
            match self.connection.receiver.recv_timeout(PAUSE) {
                Ok(message) => return Some(message),
                Err(error) if error.is_timeout() => self.check(),
                Err(_) => return None,
            }
        }
        self.connection.receiver.recv().ok()
    }

    fn check(&mut self) {
        self.needs_check = false;
        // A root that is gone has nothing to report.
        let roots = self.editor.roots(self.shared);
        let projects: Vec<_> = roots.iter().flat_map(|root| Project::open(root, &self.editor, self.shared)).collect();
        for params in self.published.replace(&projects) {
            self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), params));
        }
    }

    fn respond_to(&mut self, Request { id, method, params }: Request) -> Response {
        let result = match method.as_str() {
            "shutdown" => Ok(Value::Null),
            "textDocument/codeAction" => read(params).and_then(|params| self.code_actions(&params)),
            "textDocument/definition" => read(params).and_then(|params| self.definition(&params)),
            "textDocument/prepareRename" => read(params).and_then(|params| self.prepare_rename(&params)),
            "textDocument/rename" => read(params).and_then(|params| self.rename(&params)),
            "workspace/executeCommand" => read(params).and_then(|params| self.execute(&params)),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("`{method}` is not offered")),
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, ErrorCode::RequestFailed as i32, error.to_string()),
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
            self.send(protocol::warning(&remark));
        }
        Ok(renamed.edit)
    }

    fn execute(&mut self, params: &CommandParams) -> Result<Value, Error> {
        let (actions::SAME, [uri, address]) = (params.command.as_str(), &params.arguments[..]) else {
            return Err(Error::Usage(format!("the only command is `{}`, with a file and a section", actions::SAME)));
        };
        let Some((project, _)) = self.project_of(uri)? else {
            return Err(Error::Usage(format!("{uri} is in no repository")));
        };
        actions::accept_as_same(&project, address)?;
        self.needs_check = true;
        Ok(Value::Null)
    }

    /// The project that holds a file, with the file's path in it.
    fn project_of(&self, uri: &str) -> Result<Option<(Project<'_>, String)>, Error> {
        let Some(file) = protocol::path_of(uri) else { return Ok(None) };
        let Some(root) = editor::root_of(&file, self.shared) else { return Ok(None) };
        let project = Project::open(&root, &self.editor, self.shared)?;
        Ok(project.relative(&file).map(|path| (project, path)))
    }

    /// If the editor is gone, the next read ends the run.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Error> {
    serde_json::from_value(params).map_err(|error| Error::Usage(format!("the request cannot be read: {error}")))
}
