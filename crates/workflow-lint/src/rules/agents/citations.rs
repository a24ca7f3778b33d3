//! Citations such as "`critic.md` Step 0.6" whose section is gone.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rubric_core::markup::{CitableSections, SectionName};
use rubric_core::{Tree, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::cited::{self, Citation};
use super::prompt::Prompt;
use crate::rule::findings::Findings;
use crate::rule::linted_file::LintedFile;
use crate::rule::{Checked, Context, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct StaleCitation {
    /// Words that, like `§`, stand between a file's name and a section's number.
    section_words: Vec<String>,
    /// Where a file that is cited by its name alone may be.
    search: Vec<String>,
    #[serde(skip)]
    searched: OnceLock<Vec<String>>,
    #[serde(skip)]
    by_path: Mutex<HashMap<String, Slot>>,
}

/// Filled by the first thread that needs it, while the others go on with other files.
type Slot = Arc<OnceLock<Option<Arc<CitableSections>>>>;

impl Rule for StaleCitation {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        let Some(prompt) = Prompt::read(source.path(), context.tree) else { return Ok(()) };
        let mut resolved = HashMap::new();
        for Citation { file, section, span } in cited::citations(prompt.text(), &self.section_words) {
            let (likely, others) =
                &*resolved.entry(file).or_insert_with(|| self.candidates(file, source.path(), context.tree));
            let Some(path) = likely else { continue };
            let Some(present) = self.sections_of(path, context.tree).filter(|present| !present.has(&section)) else {
                continue;
            };
            if others.iter().filter_map(|other| self.sections_of(other, context.tree)).any(|other| other.has(&section))
            {
                continue;
            }
            let nearest = present.nearest(&section).map(|heading| format!("; the nearest is \"{heading}\""));
            let cited = match &section {
                SectionName::Numbered { word: None, id } => format!("§{id}"),
                SectionName::Numbered { word: Some(word), id } => format!("{word} {id}"),
                SectionName::Titled { title, .. } => format!("section \"{title}\""),
            };
            out.add(prompt.locate(span), format!("{path} has no {cited}"))
                .help(format!("cite the section by its present number or title{}", nearest.unwrap_or_default()))
                .related(rubric_core::Location::new(path, 1), "the cited file")
                .subject(format!("{path} {cited}"));
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["**/*.md".to_owned()]
    }
}

impl StaleCitation {
    /// The file that `written` most likely means, if that is clear, and the others that it could mean.
    fn candidates(&self, written: &str, citer: &str, tree: &Tree) -> (Option<String>, Vec<String>) {
        let near = paths::folders_above(citer).filter_map(|folder| paths::join(folder, written));
        let mut paths: Vec<_> = near.filter(|path| tree.kind(path).is_some()).collect();
        let is_near = !paths.is_empty();
        let searched =
            self.searched.get_or_init(|| self.search.iter().flat_map(|glob| tree.glob(glob).files).collect());
        let ends_so = |path: &&String| path.strip_suffix(written).is_some_and(|folder| folder.ends_with('/'));
        paths.extend(searched.iter().filter(ends_so).cloned());
        ((is_near || paths.len() == 1).then(|| paths.remove(0)), paths)
    }

    fn sections_of(&self, path: &str, tree: &Tree) -> Option<Arc<CitableSections>> {
        let mut by_path = self.by_path.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(by_path.entry(path.to_owned()).or_default());
        drop(by_path);
        slot.get_or_init(|| tree.file(path).ok().map(|file| Arc::new(CitableSections::new(file)))).clone()
    }
}
