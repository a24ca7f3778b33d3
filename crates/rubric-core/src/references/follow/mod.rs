//! `follow`: where a prompt points to a part of a followed file, that part counts as standing there.

mod advice;
mod join;
mod pointers;
mod signposts;
mod spot;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use pointers::Pointers;

use crate::config::Config;
use crate::document::Document;
use crate::finding::Finding;
use crate::place::{BareYaml, Passage, Place, YamlPrompt, open_prompt};
use crate::tree::Tree;

/// Resolves places in prompts that have their followed parts set in. Each prompt is joined once.
pub(crate) struct Follower<'a> {
    config: &'a Config,
    pub(crate) tree: &'a Tree,
    /// Every file that `follow` matches.
    followed_files: OnceCell<Vec<String>>,
    pointers: RefCell<HashMap<TextId, Rc<Pointers>>>,
    joined: RefCell<HashMap<TextId, Rc<Joined>>>,
}

/// A file's path, and the key of one string in it.
type TextId = (String, Option<String>);

fn text_id(document: &Document) -> TextId {
    (document.file().path().to_owned(), document.key().map(str::to_owned))
}

/// A prompt with its followed parts.
struct Joined {
    document: Arc<Document>,
    faults: Vec<Fault>,
    /// The followed files that it names, those that are gone too.
    paths: BTreeSet<String>,
}

/// A pointer that could not be followed.
struct Fault {
    /// Where, in the prompt's own body, the pointer is that leads to it. `None` if no text can be trusted.
    offset: Option<usize>,
    finding: Finding,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(config: &'a Config, tree: &'a Tree) -> Self {
        Self { config, tree, followed_files: OnceCell::new(), pointers: RefCell::default(), joined: RefCell::default() }
    }

    /// The passage at a place in one file. A pointer in it that cannot be followed is the finding.
    pub(crate) fn resolve(&self, place: &Place) -> Result<Passage, Finding> {
        self.resolve_as(place, BareYaml::Prompt)
    }

    pub(crate) fn resolve_as(&self, place: &Place, bare: BareYaml) -> Result<Passage, Finding> {
        let (document, steps) = place.open(self.tree, bare)?;
        if self.config.follow().is_empty() || document.markdown().is_plain {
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
        if self.config.follow().is_empty() { own } else { self.join(&own).document.clone() }
    }

    /// The followed files that a prompt names, directly or through others.
    pub(crate) fn paths_named_by(&self, path: &str) -> BTreeSet<String> {
        if self.config.follow().is_empty() {
            return BTreeSet::new();
        }
        let strings = YamlPrompt::all_in(path, self.tree).into_iter().flatten().map(|prompt| prompt.passage.document);
        strings.chain(open_prompt(self.tree, path)).flat_map(|document| self.join(&document).paths.clone()).collect()
    }

    fn join(&self, host: &Arc<Document>) -> Rc<Joined> {
        let mut joined = self.joined.borrow_mut();
        joined.entry(text_id(host)).or_insert_with(|| Rc::new(join::join(self, host))).clone()
    }

    fn pointers_in(&self, document: &Arc<Document>) -> Rc<Pointers> {
        let mut pointers = self.pointers.borrow_mut();
        pointers.entry(text_id(document)).or_insert_with(|| Rc::new(Pointers::read(self, document))).clone()
    }

    fn followed_files(&self) -> &[String] {
        self.followed_files.get_or_init(|| {
            let files: BTreeSet<_> = self.config.follow().globs().flat_map(|glob| self.tree.glob(glob).files).collect();
            files.into_iter().collect()
        })
    }
}
