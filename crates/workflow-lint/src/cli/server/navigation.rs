//! "Go to definition": what a reference leads to, or else the same section in the other twin.

use rubric_core::markup::CitableSections;
use rubric_core::{Directory, Error, Inventory, Location, References, Request, Side, Span, Tree, check};
use serde_json::Value;

use super::project::Project;

const SECTION_WORDS: [&str; 8] = ["Step", "Phase", "Section", "Lens", "Stage", "Rule", "ステップ", "フェーズ"];

/// The references of one file, and a spot in it.
struct Cursor<'a> {
    references: References,
    offset: usize,
    tree: &'a Tree,
}

pub(super) fn definition(project: &Project, path: &str, offset: usize) -> Result<Value, Error> {
    let tree = &project.tree;
    let target = References::of(path, tree).ok().and_then(|references| Cursor { references, offset, tree }.target());
    // The number in a heading reads as a citation of that heading.
    let own_line = tree.file(path)?.locate(offset..offset).line;
    let targets = match target {
        Some(target) if target.path != path || target.line != own_line => vec![target],
        _ => counterparts(project, path, offset),
    };
    Ok(targets.iter().map(|target| project.spot(target)).collect())
}

impl Cursor<'_> {
    fn target(&self) -> Option<Location> {
        self.linked_heading()
            .or_else(|| self.cited_section())
            .or_else(|| self.named_file())
            .or_else(|| self.named_prompt())
    }

    fn linked_heading(&self) -> Option<Location> {
        let (own, anchors) = (self.references.path(), self.references.anchors());
        let (span, link) = anchors
            .into_iter()
            .find(|(span, link)| self.is_in(&(link.map_or(span.start, |link| link.span.start)..span.end)))?;
        let file = match link {
            Some(link) => self.tree.file(&link.target(own, self.tree)?).ok()?,
            None => self.tree.file(own).ok()?,
        };
        let line = CitableSections::new(file.clone()).line_of_anchor(&self.references.text()[span])?;
        Some(file.locate(line))
    }

    fn cited_section(&self) -> Option<Location> {
        let mention = self.references.sections(&SECTION_WORDS).into_iter().find(|mention| self.is_in(&mention.span))?;
        let name = mention.name(self.references.text())?;
        let holders = self.directory().holders(&mention, &self.references);
        holders.likely.iter().chain(&holders.others).find_map(|path| {
            let file = self.tree.file(path).ok()?;
            CitableSections::new(file.clone()).line_of(&name).map(|line| file.locate(line))
        })
    }

    fn named_file(&self) -> Option<Location> {
        let (own, reference) = (self.references.path(), self.references.files.iter().find(|it| self.is_in(&it.span))?);
        let path = reference.target(own, self.tree).or_else(|| self.directory().files(&reference.path, own).likely)?;
        Some(Location::new(path, 1))
    }

    fn named_prompt(&self) -> Option<Location> {
        let mention = self.references.names().into_iter().find(|mention| self.is_in(&mention.span))?;
        let name = self.references.text()[mention.span].rsplit(':').next()?;
        let directory = self.directory();
        let prompt = directory.named(name).find(|prompt| prompt.kind() == mention.kind)?;
        Some(Location::new(&prompt.path, 1))
    }

    fn directory(&self) -> Directory {
        let inventory = Inventory::of(self.tree);
        let citable = inventory.prompts.iter().map(|prompt| &prompt.path).chain(&inventory.others).cloned();
        Directory::new(self.tree, &inventory, citable)
    }

    fn is_in(&self, span: &Span) -> bool {
        self.references.locate(span.clone()).span().is_some_and(|span| span.contains(&self.offset))
    }
}

/// A file may be in several pairs.
fn counterparts(project: &Project, path: &str, offset: usize) -> Vec<Location> {
    let (Ok(config), Ok(lock)) = (project.config(), project.lock()) else { return Vec::new() };
    let request = Request::default().only_pins([]).about_files([path.to_owned()]);
    let mut found = Vec::new();
    for pair in &check(&config, &project.tree, lock.as_ref(), &request).pairs {
        for (here, there) in [(Side::Primary, Side::Twin), (Side::Twin, Side::Primary)] {
            let mut sections = pair.sections().iter();
            let section = sections.rfind(|section| section.passage(here).is_some_and(|text| text.holds(path, offset)));
            found.extend(section.and_then(|section| section.passage(there)).map(|text| text.location()));
        }
    }
    found
}
