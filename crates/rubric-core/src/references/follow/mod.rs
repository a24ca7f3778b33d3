//! `follow`: where a prompt points to a part of a followed file, that part counts as standing there.

mod join;
mod pointer_text;
mod pointers;
mod position;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use join::Joined;
use pointers::{Finder, TextId, text_id};

use crate::config::Config;
use crate::document::Document;
use crate::finding::Finding;
use crate::place::{BareYaml, Passage, Place, YamlPrompt, open_prompt};
use crate::tree::Tree;

/// Resolves places in prompts that have their followed parts set in. Each prompt is joined once.
pub(crate) struct Follower<'a> {
    pub(crate) tree: &'a Tree,
    finder: Finder<'a>,
    joined: RefCell<HashMap<TextId, Rc<Joined>>>,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(config: &'a Config, tree: &'a Tree) -> Self {
        Self { finder: Finder::new(config, tree), tree, joined: RefCell::default() }
    }

    /// The passage at a place in one file. A pointer in it that cannot be followed is the finding.
    pub(crate) fn resolve(&self, place: &Place) -> Result<Passage, Finding> {
        self.resolve_as(place, BareYaml::Prompt)
    }

    pub(crate) fn resolve_as(&self, place: &Place, bare: BareYaml) -> Result<Passage, Finding> {
        let (document, steps) = place.open(self.tree, bare)?;
        if self.finder.config.follow().is_empty() || document.markdown().is_plain {
            return Passage::whole(document).follow(steps);
        }
        let joined = self.join(&document);
        let found = Passage::whole(joined.document.clone()).follow(steps);
        let mut faults = joined.faults.iter().filter(|fault| match (&found, fault.offset) {
            (Ok(passage), Some(offset)) => passage.hull().contains(&joined.document.offset_of_own(offset)),
            // What the place names may be in the part that is gone.
            _ => true,
        });
        let Some(first) = faults.next() else { return found };
        let mut finding = first.finding.clone();
        for other in faults {
            finding = finding.with_related(other.finding.location.clone(), &other.finding.message);
        }
        Err(finding)
    }

    /// A prompt with the parts that can be followed.
    pub(crate) fn document(&self, own: Arc<Document>) -> Arc<Document> {
        if self.finder.config.follow().is_empty() { own } else { self.join(&own).document.clone() }
    }

    /// The followed files that a prompt names, directly or through others.
    pub(crate) fn paths_named_by(&self, path: &str) -> BTreeSet<String> {
        if self.finder.config.follow().is_empty() {
            return BTreeSet::new();
        }
        let strings = YamlPrompt::all_in(path, self.tree).into_iter().flatten().map(|prompt| prompt.passage.document);
        strings.chain(open_prompt(self.tree, path)).flat_map(|document| self.join(&document).paths.clone()).collect()
    }

    fn join(&self, host: &Arc<Document>) -> Rc<Joined> {
        let mut joined = self.joined.borrow_mut();
        joined.entry(text_id(host)).or_insert_with(|| Rc::new(join::join(&self.finder, host))).clone()
    }

    /// Text may have left for a file that its place now points to. This puts the advice to follow it before
    /// a finding's help, if `place` names a file that is not followed and `holds_lost_text`.
    pub(crate) fn advise(
        &self,
        finding: &mut Finding,
        place: &Passage,
        holds_lost_text: impl Fn(&Passage) -> bool,
    ) -> bool {
        for path in place.named_files(self.tree) {
            let Ok(document) = self.tree.document(&path) else { continue };
            if self.finder.config.follow().matches(&path)
                || self.tree.is_ignored(&path)
                || document.markdown().is_plain
                || !holds_lost_text(&Passage::whole(document))
            {
                continue;
            }
            let advice = format!(
                "the text is now in {path}: add {path:?} to `follow` at the top of the config, so that it counts here"
            );
            finding.help = Some(match finding.help.take() {
                Some(help) => format!("{advice}. Otherwise, {help}"),
                None => advice,
            });
            return true;
        }
        false
    }
}
