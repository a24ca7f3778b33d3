//! One file as rules see it. It is read as shell or parsed as Python at most once, on demand.

use std::cell::OnceCell;
use std::ops::{Deref, Range};
use std::sync::Arc;

use rubric_core::markup::{Fault, FaultKind, Frontmatter};
use rubric_core::{File, Finding, Level};

use crate::rule::findings::{Findings, Spot};
use crate::rule::notices::{LIMIT_EXCEEDED, UNPARSEABLE_FILE};
use crate::syntax::python::{Module, ParseError};
use crate::syntax::shell::{LogicalLine, Reader};
use crate::syntax::text::{self, Line};

pub(crate) struct LintedFile {
    file: Arc<File>,
    shell: OnceCell<Vec<LogicalLine>>,
    python: OnceCell<Result<Module, ParseError>>,
}

impl Deref for LintedFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.file
    }
}

impl LintedFile {
    pub(crate) fn new(file: Arc<File>) -> Self {
        Self { file, shell: OnceCell::new(), python: OnceCell::new() }
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        text::lines(self.text())
    }

    /// A span, on any line of which a waiver counts.
    pub(crate) fn at(&self, span: Range<usize>) -> Spot {
        let location = self.file.locate(span.clone());
        let more_lines = self.text().get(span).map_or(0, |text| text.trim_end().matches('\n').count());
        Spot { last_line: location.line + more_lines, location }
    }

    /// The frontmatter, if it is at the top and closed.
    pub(crate) fn closed_frontmatter(&self) -> Option<Frontmatter> {
        let is_open = |fault: &Fault| matches!(fault.kind, FaultKind::NotAtTop | FaultKind::NeverClosed);
        Frontmatter::read(self.text()).filter(|read| !read.fault.as_ref().is_some_and(is_open))
    }

    /// The logical lines that are not comments.
    pub(crate) fn shell(&self) -> &[LogicalLine] {
        self.shell.get_or_init(|| Reader::new(self.text()).filter(|l| !l.is_comment()).collect())
    }

    /// `None` if the file does not parse. Parsing is the slowest thing a rule can ask for, so
    /// look for a word that a finding needs first.
    pub(crate) fn python(&self) -> Option<&Module> {
        self.python.get_or_init(|| Module::parse(self.text())).as_ref().ok()
    }

    /// The parsed file, if it holds one of these names.
    pub(crate) fn python_naming(&self, names: &[String]) -> Option<&Module> {
        names.iter().any(|name| text::has_word(self.text(), name)).then(|| self.python())?
    }

    /// Reports the file if a rule asked for its syntax in vain.
    pub(crate) fn report_unparsed(&self, out: &mut Findings) {
        let Some(Err(error)) = self.python.get() else { return };
        let (id, level, offset) = match *error {
            ParseError::Syntax { offset } => (UNPARSEABLE_FILE, Level::Warning, offset),
            ParseError::TooDeep { offset } => (LIMIT_EXCEEDED, Level::Error, offset),
        };
        let location = self.file.locate(offset..offset);
        out.extend([Finding::new(id, location, error.to_string()).with_level(level)]);
    }
}
