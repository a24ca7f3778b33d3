//! The pointers of one text, each with the parts that it names.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use super::pointer_text;
use super::position::Position;
use crate::config::Config;
use crate::document::{Document, Part, PartKind};
use crate::file::ReadError;
use crate::finding::{Finding, Location};
use crate::offsets::{self, Span};
use crate::paths;
use crate::place::without_number;
use crate::references::titles::{Titles, words_in};
use crate::references::{Citation, Reference, ReferenceKind};
use crate::rules;
use crate::tree::Tree;
use crate::wording::{clip, nearest};
use crate::words::Terms;

/// Finds the pointers of a text. It reads each text once.
pub(super) struct Finder<'a> {
    pub(super) config: &'a Config,
    tree: &'a Tree,
    /// Every file that `follow` matches.
    followed_files: OnceCell<BTreeSet<String>>,
    pointers: RefCell<HashMap<TextId, Rc<Pointers>>>,
    titles: RefCell<HashMap<String, Rc<Titles>>>,
    is_ignored: RefCell<HashMap<String, bool>>,
}

/// A file's path, and the key of one string in it.
pub(super) type TextId = (String, Option<String>);

pub(super) fn text_id(document: &Document) -> TextId {
    (document.file().path().to_owned(), document.key().map(str::to_owned))
}

pub(super) struct Pointers {
    /// In order.
    pub(super) all: Vec<Pointer>,
    /// The words that only point, sorted and apart.
    pub(super) pointer_text: Vec<Span>,
}

/// A reference to a followed file.
pub(super) struct Pointer {
    pub(super) span: Span,
    pub(super) position: Position,
    pub(super) path: String,
    pub(super) parts: Result<Vec<FollowedPart>, Finding>,
    /// Whether its words do nothing but point.
    pub(super) only_points: bool,
}

/// The text that a pointer names.
pub(super) struct FollowedPart {
    pub(super) document: Arc<Document>,
    /// With its heading.
    pub(super) span: Span,
    /// Without.
    pub(super) text: Span,
    /// The title of its heading, if that states a rule and so counts as text.
    pub(super) rule_in_title: Option<Span>,
    pub(super) is_whole_file: bool,
    title: String,
}

impl<'a> Finder<'a> {
    pub(super) fn new(config: &'a Config, tree: &'a Tree) -> Self {
        let (followed_files, pointers, titles, is_ignored) = Default::default();
        Self { config, tree, followed_files, pointers, titles, is_ignored }
    }

    pub(super) fn pointers_in(&self, document: &Document) -> Rc<Pointers> {
        self.pointers.borrow_mut().entry(text_id(document)).or_insert_with(|| Rc::new(self.read(document))).clone()
    }

    fn read(&self, document: &Document) -> Pointers {
        // A script that names a file does not tell anyone to read it.
        let references = if document.markdown().is_plain { Vec::new() } else { document.references() };
        let from = document.file().path();
        let followed = references.iter().filter_map(|reference| Some((reference, self.file_of(reference, from)?)));
        let followed: Vec<_> = followed.filter(|(_, path)| !self.is_ignored(path)).collect();
        let pointing: Vec<_> = followed.iter().map(|(reference, _)| *reference).collect();
        let mut pointers = Pointers { all: Vec::new(), pointer_text: Vec::new() };
        for (reference, path) in followed {
            let position = Position::at(document, reference.span.start);
            let parts = Naming { finder: self, document, reference, position: &position, path: &path }.parts();
            let mut titles = vec![position.title()];
            titles.extend(
                parts.iter().flatten().filter(|part| part.rule_in_title.is_none()).map(|part| part.title.as_str()),
            );
            let words = pointer_text::around(reference, &position, &pointing, &titles);
            let (span, only_points) = (reference.span.clone(), words.is_some());
            pointers.all.push(Pointer { span, position, path, parts, only_points });
            pointers.pointer_text.extend(words);
        }
        offsets::merge(&mut pointers.pointer_text);
        pointers
    }

    fn titles_of(&self, path: &str) -> Result<Rc<Titles>, ReadError> {
        let document = self.tree.document(path)?;
        Ok(self.titles.borrow_mut().entry(path.to_owned()).or_insert_with(|| Rc::new(Titles::of(document))).clone())
    }

    fn is_ignored(&self, path: &str) -> bool {
        *self.is_ignored.borrow_mut().entry(path.to_owned()).or_insert_with(|| self.tree.is_ignored(path))
    }

    /// The followed file that a reference means. It may be gone.
    fn file_of(&self, reference: &Reference, from: &str) -> Option<String> {
        let follow = self.config.follow();
        if let Some(path) = reference.target(from, self.tree) {
            return Some(path).filter(|path| follow.matches(path));
        }
        let ending = format!("/{}", reference.path);
        let followed =
            self.followed_files.get_or_init(|| follow.globs().flat_map(|glob| self.tree.glob(glob).files).collect());
        let mut namesakes = followed.iter().filter(|path| path.ends_with(&ending));
        if let (ReferenceKind::Path, Some(path), None) = (reference.kind, namesakes.next(), namesakes.next()) {
            return Some(path.clone());
        }
        let extension = reference.path.rsplit('.').next().unwrap_or_default();
        for folder in reference.folders(from) {
            let Some(path) = reference.path_from(folder).filter(|path| follow.matches(path)) else { continue };
            // Among followed files any name would match, also that of a file which the agent is told to write.
            let any_name_matches =
                paths::join(folder, &format!("x.{extension}")).is_some_and(|other| follow.matches(&other));
            if reference.kind != ReferenceKind::Path || !any_name_matches {
                return Some(path);
            }
        }
        None
    }
}

/// The search for what one reference names.
struct Naming<'a> {
    finder: &'a Finder<'a>,
    document: &'a Document,
    reference: &'a Reference,
    position: &'a Position,
    path: &'a str,
}

impl Naming<'_> {
    /// The parts that it cites; or else the headings with the id of its own section; or else the whole file.
    fn parts(&self) -> Result<Vec<FollowedPart>, Finding> {
        let titles = match self.finder.titles_of(self.path) {
            Ok(titles) => titles,
            Err(error) if error.is_missing() => {
                return Err(self.gone(format!("it points to {}, which does not exist", self.path)));
            }
            Err(error) => return Err(error.finding().with_related(self.location(), "it is followed from here")),
        };
        let file = &titles.document;
        let mut named = Vec::new();
        // A script has no parts: its `#L10` is a line.
        let citations = if file.markdown().is_plain { &[][..] } else { &self.reference.citations };
        for citation in citations {
            let cited = titles.cited(citation, self.document.body());
            if cited.is_empty() {
                return Err(self.no_such_part(citation, &titles));
            }
            named.extend(cited);
        }
        if named.is_empty() {
            let mut with_ids = self.position.ids().into_iter().map(|id| titles.with_id(&id));
            named = with_ids.find(|parts| !parts.is_empty()).unwrap_or_default();
        }
        if !named.is_empty() {
            return Ok(named.into_iter().map(|part| self.part(file, Some(part))).collect());
        }
        // A file's own title is no more part of its text than a part's heading is.
        let (markdown, span) = (file.markdown(), file.markdown().span.clone());
        let title = markdown.headings_in(&span).next().filter(|first| {
            first.span.end == span.end
                && markdown.live().text_of(&(span.start..first.span.start)).is_empty()
                && (first.depth == 1 || self.repeats_own_title(markdown.title(first)))
        });
        Ok(vec![FollowedPart { span, is_whole_file: true, ..self.part(file, title) }])
    }

    /// With no part, it is all of the file.
    fn part(&self, file: &Arc<Document>, part: Option<&Part>) -> FollowedPart {
        let markdown = file.markdown();
        let span = part.map_or(&markdown.span, |part| &part.span).clone();
        let title = part.map_or("", |part| markdown.title(part)).to_owned();
        let heading = part.filter(|part| part.kind == PartKind::Heading);
        let text = heading.map_or(span.start, |heading| markdown.heading_end(heading))..span.end;
        let rule_in_title = heading.filter(|_| self.states_rule(&title)).map(|heading| heading.title.clone());
        FollowedPart { document: file.clone(), span, text, title, rule_in_title, is_whole_file: false }
    }

    fn repeats_own_title(&self, title: &str) -> bool {
        let (own, theirs) = (words_in(self.position.title()), words_in(title));
        !own.is_empty() && own.iter().zip(&theirs).all(|(own, theirs)| own.text == theirs.text)
    }

    /// Whether a heading has a term that the pointer's own heading lacks.
    fn states_rule(&self, title: &str) -> bool {
        let own = self.terms_of(self.position.title());
        self.terms_of(title).iter().any(|term| !own.contains(term))
    }

    fn terms_of(&self, title: &str) -> Vec<String> {
        let terms = Terms::of(without_number(title), &self.finder.config.own_severities());
        [terms.severities, terms.thresholds, terms.duties].concat()
    }

    fn no_such_part(&self, citation: &Citation, titles: &Titles) -> Finding {
        let written = self.document.body()[citation.span()].replace('\n', " ") + " ";
        let name = [". ", ", ", "; ", ")", "`"]
            .iter()
            .fold(written.as_str(), |name, end| name.split(end).next().unwrap_or(name));
        let name = clip(name.trim(), 60);
        let hint =
            nearest(&name, titles.document.titles()).map(|title| format!(" (the nearest is \"{}\")", clip(title, 70)));
        let (path, hint) = (self.path, hint.unwrap_or_default());
        self.gone(format!("it points to \"{name}\" in {path}, which has no such part{hint}"))
    }

    fn gone(&self, message: String) -> Finding {
        Finding::new(rules::PLACE_NOT_FOUND, self.location(), message)
            .with_related(Location::new(self.path, 1), "the followed file")
            .with_help("restore it, or correct the pointer")
    }

    fn location(&self) -> Location {
        self.document.locate(self.reference.span.clone())
    }
}
