//! Text that is not a report. A reader that has gone away is no error.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use rubric_core::{Error, Format, printable};

use super::args::Shared;

/// Writes a command's answer to stdout.
pub(super) fn print(text: &str) -> Result<ExitCode, Error> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::Usage(format!("cannot write: {error}"))),
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes to stderr, where there is no one left to tell of a failure.
pub(super) fn say(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Writes a diff to stdout, unless the format needs stdout for itself. Control characters but tabs are spelt out.
pub(super) fn diff(diff: &str, format: Format) -> Result<(), Error> {
    let mut text = String::new();
    for line in diff.split_terminator('\n') {
        text += &line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        text.push('\n');
    }
    if format.uses_stdout() {
        say(&text);
        return Ok(());
    }
    print(&text).map(drop)
}

/// For a command whose answer is a list, and not findings.
pub(super) fn wants_json(shared: &Shared) -> Result<bool, Error> {
    match shared.format() {
        Format::Json => Ok(true),
        Format::Line | Format::Pretty => Ok(false),
        _ => Err(Error::Usage("this command reports no findings, so its formats are line and json".to_owned())),
    }
}
