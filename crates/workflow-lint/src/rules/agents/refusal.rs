//! Why a tool does not load a file, and how that is reported.

use rubric_core::markup::{Frontmatter, line_around};
use rubric_core::{File, Fix, Home, PromptKind, Span, TOOLS, Tool};

use super::entries;
use crate::rule::findings::Hit;
use crate::rule::{Context, Findings};
use crate::syntax::text::file_name;

pub(super) struct Refusal {
    span: Span,
    cause: String,
    remedy: String,
    fix: Option<Fix>,
    /// It was seen in the tool or read in its source. Anything else is only a warning.
    is_certain: bool,
}

impl Refusal {
    pub(super) fn new(span: Span, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { span, cause: cause.into(), remedy: remedy.into(), fix: None, is_certain: true }
    }

    pub(super) fn on_line(file: &File, at: usize, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(line_around(file.text(), at), cause, remedy)
    }

    pub(super) fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    pub(super) fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain: self.is_certain && is_certain, ..self }
    }

    /// `what` is the kind of file, such as "agent".
    pub(super) fn report(self, file: &File, tool: &str, what: &str, out: &mut Findings) {
        if self.is_certain {
            self.add(file, &format!("{tool} drops this {what}"), out);
        } else {
            self.add(file, &format!("{tool} may drop this {what}"), out).warning();
        }
    }

    /// Reports it at the rule's own level, after the words of `effect`.
    pub(super) fn add<'a>(self, file: &File, effect: &str, out: &'a mut Findings) -> &'a mut Hit {
        let hit = out.add(file.locate(self.span), format!("{effect}: {}", self.cause));
        hit.help(self.remedy);
        if let Some(fix) = self.fix {
            hit.fix(fix);
        }
        hit
    }
}

/// Why a tool that wants frontmatter at the first byte finds none.
pub(super) fn frontmatter_not_first(file: &File) -> Option<Refusal> {
    if file.text().starts_with("---") {
        return None;
    }
    if Frontmatter::read(file.text()).is_none() {
        let remedy = "begin the file with `name:` and `description:` between two `---` lines";
        return Some(Refusal::on_line(file, 0, "it has no frontmatter", remedy));
    }
    let refusal = Refusal::on_line(file, 0, "the opening `---` is not the first line", "remove what stands above it");
    Some(refusal.with_fix(without_blank_lines_above(file)))
}

/// The fix for frontmatter that has only blank lines above it.
pub(super) fn without_blank_lines_above(file: &File) -> Option<Fix> {
    let rest = file.text().trim_start();
    let blank = 0..file.text().len() - rest.len();
    if blank.is_empty() || !rest.starts_with("---") {
        return None;
    }
    Some(entries::turning_on_frontmatter(Fix::replace(file.path(), blank, ""), file))
}

/// A README, or a file whose name begins with `_`, is not meant to load.
pub(super) fn is_documentation(path: &str) -> bool {
    let name = file_name(path).to_lowercase();
    name.starts_with("readme") || name.starts_with('_')
}

/// The tool of a rule, and the home of a file there. One that a config adds to the rule's `in` has the usual home.
pub(super) fn loader_of(path: &str, id: &str, kind: PromptKind, context: &Context) -> (&'static Tool, &'static Home) {
    let tool = Tool::with_id(id).unwrap_or(&TOOLS[0]);
    let own = context.prompt_at(path).filter(|prompt| prompt.tool.id == id).map(|prompt| prompt.home);
    (tool, own.or_else(|| tool.homes_of(kind).next()).unwrap_or(&tool.homes[0]))
}
