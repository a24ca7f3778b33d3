//! The `github` format: workflow commands that annotate a pull request.

use std::fmt::Write;

use super::{Report, printable, sentence};
use crate::finding::Level;
use crate::tree::Tree;

pub(super) fn render(report: &Report, tree: &Tree) -> String {
    let mut text = String::new();
    // A step shows only its first few annotations, so errors go first.
    for finding in report.at(Level::Error).chain(report.at(Level::Warning)) {
        let at = &finding.location;
        let path = tree.path_in_repository(&at.path);
        let _ = writeln!(
            text,
            "::{} file={},line={},col={},title={}::{}",
            finding.level.name(),
            property(&path),
            at.line,
            at.column,
            property(&finding.rule),
            // The log shows the message alone, so it repeats the location.
            data(&format!("{path}:{}: {} [{}]", at.line, sentence(finding), finding.rule)),
        );
    }
    text + &report.summary()
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
