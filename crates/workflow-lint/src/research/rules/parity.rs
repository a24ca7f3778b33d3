//! Text and values that are copied into several files and must stay the same in each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rubric_core::{File, Location};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rule::{Checked, Context, Findings, Rule};
use crate::syntax::pattern::{Pattern, PatternError};
use crate::syntax::text::{self, Line, excerpt};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ExactCopies {
    /// Counted byte for byte, since readers paste it into a shell.
    text: String,
    /// The fewest copies in each file.
    minimums: BTreeMap<String, usize>,
}

impl Rule for ExactCopies {
    fn reads(&self) -> Vec<String> {
        self.minimums.keys().cloned().collect()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        for (path, &minimum) in &self.minimums {
            let Some(file) = context.require(path, out) else { continue };
            let count = text::offsets(file.text(), &self.text).count();
            if count < minimum {
                let message = format!(
                    "`{}` is here {count} time(s), and must be at least {minimum}: restore it, on \
                     one line",
                    self.text
                );
                out.add(Location::new(path, 1), message);
            }
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct QuotedProgram {
    /// Each holds the program once.
    files: Vec<String>,
    /// The text that marks the program's line.
    marker: String,
    /// What comes right before the program's opening quote.
    command: String,
}

impl Rule for QuotedProgram {
    fn reads(&self) -> Vec<String> {
        self.files.clone()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        let mut copies = Vec::new();
        for path in &self.files {
            copies.extend(context.require(path, out).and_then(|file| self.copy_in(file, out)));
        }
        let Some((first, others)) = copies.split_first() else { return Ok(()) };
        for other in others.iter().filter(|other| other.text() != first.text()) {
            let message = format!(
                "the program is '{}' here but '{}' in {}: make the two identical",
                first.text(),
                other.text(),
                other.file.path()
            );
            out.add(first.location(), message).related(other.location(), "the other copy");
        }
        Ok(())
    }
}

impl QuotedProgram {
    fn copy_in(&self, file: Arc<File>, out: &mut Findings) -> Option<Value> {
        let Self { marker, command, .. } = self;
        let lines: Vec<Line> = text::lines(file.text()).filter(|l| l.text.contains(marker)).collect();
        let [line] = lines[..] else {
            let location = Location::new(file.path(), lines.get(1).map_or(1, |line| line.number));
            let count = lines.len();
            out.add(location, format!("{count} lines hold `{marker}`: keep the program on just one"));
            return None;
        };
        match line.text.split('\'').collect::<Vec<_>>()[..] {
            [before, program, _] if before.ends_with(command) => {
                let start = line.start + before.len() + 1;
                Some(Value { span: start..start + program.len(), file })
            }
            _ => {
                let message = format!(
                    "cannot tell where the program is: write it as `{command}'...'`, with no \
                     other single quote on the line"
                );
                out.add(file.locate(line.span()), message);
                None
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct CitedValues {
    /// Each constant of the code, and the documents that cite it.
    values: Vec<Constant>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Constant {
    name: String,
    source: Site,
    cited: Vec<Site>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Site {
    /// A path or a glob.
    file: String,
    /// Its capture is the value.
    pattern: Pattern,
}

impl Rule for CitedValues {
    fn reads(&self) -> Vec<String> {
        let sites = self.values.iter().flat_map(|value| value.cited.iter().chain([&value.source]));
        sites.map(|site| site.file.clone()).collect()
    }

    fn check_tree(&self, context: &Context, out: &mut Findings) -> Checked {
        for constant in &self.values {
            for document in &constant.cited {
                constant.check(document, context, out)?;
            }
        }
        Ok(())
    }
}

impl Constant {
    fn check(&self, document: &Site, context: &Context, out: &mut Findings) -> Checked {
        let Self { name, source, .. } = self;
        let (cited, defined) = (document.values(context, out)?, source.values(context, out)?);
        let cannot_compare = |site: &Site, fault: &str, out: &mut Findings| {
            let message = format!(
                "{fault}, so `{name}` in {} cannot be checked: fix this file, or `values` under \
                 `[settings.{}]`",
                document.file, out.rule
            );
            out.add(context.top_of(&site.file), message).subject(format!("{name} {} {fault}", document.file));
        };
        match (cited.as_deref(), defined.as_deref()) {
            (None, _) => cannot_compare(document, "the file is missing", out),
            (_, None) => cannot_compare(source, "the file is missing", out),
            (Some([]), _) => cannot_compare(document, "the value is no longer cited", out),
            (_, Some([])) => cannot_compare(source, "the value is no longer defined", out),
            (_, Some([_, _, ..])) => cannot_compare(source, "its definitions disagree", out),
            (Some(cited), Some([truth])) => {
                for stale in cited.iter().filter(|value| !value.equals(truth)) {
                    let (here, there) = (excerpt(stale.text(), 60), excerpt(truth.text(), 60));
                    let message =
                        format!("`{name}` is {here} here but {there} in {}: cite the code's value", truth.file.path());
                    out.add(stale.location(), message)
                        .related(truth.location(), "the definition")
                        .subject(format!("{name} {here} {there}"));
                }
            }
        }
        Ok(())
    }
}

impl Site {
    /// The distinct values, or `None` if there is no such file.
    fn values(&self, context: &Context, out: &mut Findings) -> Result<Option<Vec<Value>>, PatternError> {
        let paths = context.glob(&self.file);
        let mut values: Vec<Value> = Vec::new();
        for file in paths.iter().filter_map(|path| context.read(path, out)) {
            for found in self.pattern.matches(file.text())? {
                let value = Value { file: Arc::clone(&file), span: found.capture() };
                if !values.iter().any(|seen| seen.equals(&value)) {
                    values.push(value);
                }
            }
        }
        Ok((!paths.is_empty()).then_some(values))
    }
}

struct Value {
    file: Arc<File>,
    span: Range<usize>,
}

impl Value {
    fn text(&self) -> &str {
        &self.file.text()[self.span.clone()]
    }

    fn location(&self) -> Location {
        self.file.locate(self.span.clone())
    }

    /// As numbers if both are, so that 5 is 5.0.
    fn equals(&self, other: &Self) -> bool {
        let number = |value: &Self| value.text().parse::<f64>().ok();
        self.text() == other.text() || number(self).is_some_and(|n| Some(n) == number(other))
    }
}
