//! Markdown links whose file or heading is gone.

use std::collections::HashSet;

use rubric_core::{Location, Reference, ReferenceKind, References, Span, paths};
use schemars::JsonSchema;
use serde::Deserialize;

use super::cues;
use crate::rule::{Checked, Context, Findings, LintedFile, Rule};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) struct DeadLink {
    /// The endings of the files that are checked. Others may be hosts or pictures.
    extensions: Vec<String>,
    /// Words that mark a path as a placeholder when they are part of it.
    placeholders: Vec<String>,
    /// Beginnings of words that, shortly before a link, say that it is only an example.
    cues: Vec<String>,
}

impl Rule for DeadLink {
    fn check_file(&self, source: &LintedFile, context: &Context, out: &mut Findings) -> Checked {
        for references in context.references(source.path()).iter() {
            self.check(references, context, out);
        }
        Ok(())
    }

    fn reads(&self) -> Vec<String> {
        vec!["**/*.md".to_owned()]
    }
}

impl DeadLink {
    fn check(&self, references: &References, context: &Context, out: &mut Findings) {
        let mut told = HashSet::new();
        for link in references.files.iter().filter(|file| file.kind == ReferenceKind::Link) {
            if let Some(path) = self.missing(link, references, context)
                && told.insert(path.clone())
            {
                let advice = "correct the path, which starts at this file's folder, or remove the link";
                let message = format!("this link leads to {path}, which does not exist");
                let hit = out.add(references.locate(link.span.clone()), message);
                hit.help(context.with_nearest(&path, advice)).looked_for_at(&path).subject(path);
            }
        }
        for (span, link) in references.anchors() {
            let target = match link {
                Some(link) => link.target(references.path(), context.tree),
                None => Some(references.path().to_owned()),
            };
            let Some(target) = target.filter(|path| path.ends_with(".md") || path.ends_with(".mdc")) else { continue };
            let is_link = link.is_none_or(|link| link.kind == ReferenceKind::Link);
            if !references.is_prose(span.start) || is_link && !self.is_meant(&span, references) {
                continue;
            }
            let anchor = &references.text()[span.clone()];
            let Some(sections) = context.citable(&target).filter(|it| !it.has_anchor(anchor)) else { continue };
            let nearest = sections.nearest_anchor(anchor).map(|meant| format!("; the nearest is `#{meant}`"));
            out.add(references.locate(span), format!("{target} has no heading for `#{anchor}`"))
                .help(format!("link to the heading by its present title{}", nearest.unwrap_or_default()))
                .related(Location::new(&target, 1), "the linked file")
                .subject(format!("{target}#{anchor}"));
        }
    }

    fn missing(&self, link: &Reference, references: &References, context: &Context) -> Option<String> {
        let (stem, extension) = link.path.rsplit_once('.')?;
        let is_checked = self.extensions.iter().any(|known| known == extension)
            && references.text()[link.span.end..].starts_with([')', '#', ' ', '>', '\n'])
            && !stem.contains("...")
            && !stem.contains('%')
            && !cues::is_placeholder(&self.placeholders, stem);
        if !is_checked {
            return None;
        }
        // One that starts with `/` may be a page of a web site, and one that leaves the root cannot be checked.
        let citer = references.path();
        let is_in_workflow = citer.starts_with(".github/workflows/");
        let path = paths::join(if is_in_workflow { "" } else { paths::parent(citer) }, &link.path)?;
        // An agent also finds a file from its skill's folder, or from the root.
        let is_found = context.is_found_from(citer, &link.path) || context.exists(&path);
        if is_found || !self.is_meant(&link.span, references) || context.is_ignored(&path) {
            return None;
        }
        Some(path)
    }

    /// Whether the link is one to follow, and does not only show how to write one.
    fn is_meant(&self, span: &Span, references: &References) -> bool {
        let label_start = references.text()[..span.start].rfind('[').unwrap_or(span.start);
        references.is_prose(span.start)
            && !references.is_code(span.start)
            && !cues::follows_cue(&self.cues, references.text(), label_start)
    }
}
