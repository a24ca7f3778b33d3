//! An issue's script must not upload to a prefix that another issue owns, or that a reuse would fall back to.

mod notes;
mod numbers;

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use rubric_core::File;
use schemars::JsonSchema;
use serde::Deserialize;

use self::notes::{Destination, Notes, PrefixedCall};
use self::numbers::{Route, numbers_in, own_number};
use crate::rule::threads::map_large;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};
use crate::syntax::text::{file_name, has_word};

#[derive(Deserialize, JsonSchema)]
pub(super) struct UploadPrefix {
    /// The calls that write, each with the argument that says where.
    writers: BTreeMap<String, Destination>,
    #[serde(skip)]
    has_issue_script: OnceLock<bool>,
    /// By path, of the files that were parsed. A wrapper may be in any file, so calls are judged after all of them.
    #[serde(skip)]
    notes: Mutex<BTreeMap<String, Notes>>,
}

/// The destinations of the calls with each name.
type Destinations = BTreeMap<String, Vec<Destination>>;

impl Rule for UploadPrefix {
    fn check_file(&self, source: &LintedFile, context: &Context, _: &mut Findings) -> Checked {
        if self.names_writer(source.text()) && self.has_issue_script(context) {
            let notes = self.notes_on(source);
            self.notes.lock().unwrap_or_else(PoisonError::into_inner).insert(source.path().to_owned(), notes);
        }
        Ok(())
    }

    fn conclude(&self, context: &Context, out: &mut Findings) -> Checked {
        if !self.has_issue_script(context) {
            return Ok(());
        }
        let mut notes = std::mem::take(&mut *self.notes.lock().unwrap_or_else(PoisonError::into_inner));
        // With `--files`, the files with the wrappers may not have been seen.
        self.add_notes(&mut notes, context, |source| self.names_writer(source.text()));
        let destinations = self.destinations(&notes);
        self.add_notes(&mut notes, context, |source| {
            is_judged(source) && destinations.keys().any(|name| has_word(source.text(), name))
        });
        for (path, Notes { wrappers, calls }) in &notes {
            let Some(own) = own_number(file_name(path)) else { continue };
            for call in calls {
                check_call(call, own, &destinations, out);
            }
            for wrapper in wrappers {
                for (number, _) in &wrapper.default {
                    let message = format!(
                        "`{}` uploads to the prefix of issue {number} by default: make the caller give the prefix",
                        wrapper.name
                    );
                    out.add(wrapper.spot.clone(), message);
                }
            }
        }
        Ok(())
    }
}

impl UploadPrefix {
    fn has_issue_script(&self, context: &Context) -> bool {
        *self.has_issue_script.get_or_init(|| context.paths().iter().any(|path| own_number(file_name(path)).is_some()))
    }

    fn names_writer(&self, text: &str) -> bool {
        self.writers.keys().any(|name| has_word(text, name))
    }

    fn notes_on(&self, source: &LintedFile) -> Notes {
        let Some(module) = source.python() else { return Notes::default() };
        Notes::of(source, module, &self.writers, is_judged(source))
    }

    /// Parses the files that are needed and have no notes yet.
    fn add_notes(&self, notes: &mut BTreeMap<String, Notes>, context: &Context, is_needed: impl Fn(&File) -> bool) {
        let files = context.paths().into_iter().filter(|path| !notes.contains_key(path));
        let files: Vec<_> = files.flat_map(|path| context.tree.file(&path)).filter(|file| is_needed(file)).collect();
        notes.extend(map_large(&files, |file| (file.path().to_owned(), self.notes_on(&LintedFile::new(file.clone())))));
    }

    fn destinations(&self, notes: &BTreeMap<String, Notes>) -> Destinations {
        let wrappers = notes.values().flat_map(|notes| &notes.wrappers).map(|it| (&it.name, &it.destination));
        let mut destinations = Destinations::new();
        for (name, destination) in self.writers.iter().chain(wrappers) {
            let known = destinations.entry(name.clone()).or_default();
            if !known.contains(destination) {
                known.push(destination.clone());
            }
        }
        destinations
    }
}

/// Whether it is an issue's script, and has a number anywhere.
fn is_judged(source: &File) -> bool {
    own_number(file_name(source.path())).is_some() && numbers_in(source.text()).next().is_some()
}

fn check_call(call: &PrefixedCall, own: u64, destinations: &Destinations, out: &mut Findings) {
    let yields =
        destinations.get(&call.name).into_iter().flatten().filter_map(|destination| call.yields_at(destination));
    for &(number, route) in yields.flatten() {
        let (how, option_line) = match route {
            Route::Direct if number == own => continue,
            Route::Direct => ("", None),
            Route::Fallback => (" when it is given no other", None),
            Route::Default(line) => (" by the default of an option", Some(line)),
        };
        let remedy = if number == own { "make the caller give the prefix" } else { "use this issue's own prefix" };
        let message = format!("`{}` uploads to the prefix of issue {number}{how}: {remedy}", call.name);
        out.add(call.spot.clone(), message).also_waived_at(option_line);
    }
}
