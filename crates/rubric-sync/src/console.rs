//! What the command says, and on which stream.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use rubric_core::{Error, FileChange, Finding, Format, Report, Tree, printable};

#[derive(Clone, Copy)]
pub(crate) struct Console {
    pub(crate) format: Format,
}

impl Console {
    pub(crate) fn new(format: Format) -> Self {
        Self { format }
    }

    /// Says what was done, on one line. A lost note must not stop the work that it is about.
    pub(crate) fn note(self, line: &str) {
        let _ = self.text(&format!("{}\n", printable(line)));
    }

    pub(crate) fn written(self, change: &FileChange) {
        self.note(&format!("{} {}", if change.is_deletion() { "deleted" } else { "wrote" }, change.path()));
    }

    /// Text for a reader: on stdout, unless the format needs stdout for itself.
    pub(crate) fn text(self, text: &str) -> Result<(), Error> {
        if self.format.uses_stdout() { send(std::io::stderr(), text) } else { print(text) }
    }

    pub(crate) fn report(self, findings: Vec<Finding>, tree: &Tree) -> ExitCode {
        Report::new(crate::TOOL, findings).print(self.format, tree)
    }
}

pub(crate) fn print(text: &str) -> Result<(), Error> {
    send(std::io::stdout(), text)
}

/// The text with every control character but tabs and line feeds spelt out.
pub(crate) fn inert(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn send(mut stream: impl Write, text: &str) -> Result<(), Error> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
