//! Finds each guarded file of the base again, and names the prompts that changed unjudged.

use std::collections::BTreeSet;

use rubric_core::Location;
use rubric_core::align::{Entry, align};

use super::change::{Change, Standing};
use super::revision::{Guard, Revision};
use super::words::{self, Context, File};

/// The changes in the guarded files. `reported` has the subjects of the weaker guards that the config shows.
pub(super) fn compare(base: &Revision<'_>, context: &Context<'_>, reported: &BTreeSet<&str>) -> Vec<Change> {
    let head = context.head;
    let (mut changes, unguarded) = (Vec::new(), Guard::default());
    let mut newcomers: BTreeSet<_> = head.guards.iter().filter(|(_, it)| it.is_whole()).map(|it| &**it.0).collect();
    for (old_path, new_path) in successors(base, head) {
        let (old_guard, new_guard) = (&base.guards[old_path], head.guards.get(new_path).unwrap_or(&unguarded));
        let mut old = File { path: old_path, content: base.content(old_path), guard: old_guard };
        let new = File { path: new_path, content: head.content(new_path), guard: new_guard };
        if old_guard.is_whole() {
            newcomers.remove(new_path);
        }
        if let (Some(owner), None, Some(_)) = (&old_guard.owner, &new_guard.owner, head.tree.kind(new_path)) {
            if !reported.contains(owner.split('/').next().unwrap_or_default()) {
                let lost = Change::new(Standing::Lowered, new_path, Location::new(new_path, 1));
                changes.push(lost.with_remark(format!("it is still there, but `{owner}` no longer guards it")));
            }
            old.guard = &unguarded;
        }
        changes.extend(words::compare(&old, &new, old_guard.is_whole(), context));
    }
    for path in newcomers {
        let guard = &head.guards[path];
        if base.config.watches(path) {
            let old = File { path, content: base.content(path), guard: &unguarded };
            let new = File { path, content: head.content(path), guard };
            changes.extend(words::compare(&old, &new, true, context));
        } else {
            changes.push(Change::new(Standing::NewlyGuarded, path, Location::new(path, 1)));
        }
    }
    words::merged(changes)
}

/// Each guarded path of the base, with the path that its file has now. A file that is gone keeps its own.
fn successors<'a>(base: &'a Revision<'_>, head: &'a Revision<'_>) -> Vec<(&'a str, &'a str)> {
    let only_in = |this: &'a Revision<'_>, other: &Revision<'_>| {
        Vec::from_iter(this.guards.keys().map(String::as_str).filter(|path| other.tree.kind(path).is_none()))
    };
    let (gone, come) = (only_in(base, head), only_in(head, base));
    let staying = base.guards.keys().filter(|path| head.tree.kind(path).is_some());
    let partners = align(&entries(base, &gone), &entries(head, &come));
    let renamed = gone.iter().zip(partners).map(|(&old, partner)| (old, partner.map_or(old, |index| come[index])));
    staying.map(|path| (path.as_str(), path.as_str())).chain(renamed).collect()
}

fn entries<'a>(revision: &'a Revision<'_>, paths: &[&'a str]) -> Vec<Entry<'a>> {
    let entry = |&path: &&'a str| {
        let title = revision.guards[path].role.as_deref().unwrap_or(path);
        Entry { title, text: revision.content(path).source().into(), ..Entry::default() }
    };
    paths.iter().map(entry).collect()
}

/// The prompts that differ, and that neither revision guards whole. A page that a guarded prompt names is one.
pub(super) fn unjudged(base: &Revision<'_>, head: &Revision<'_>) -> Vec<Change> {
    let (mut prompts, mut judged) = (BTreeSet::new(), BTreeSet::new());
    for revision in [base, head] {
        prompts.extend(revision.texts.prompt_paths());
        for (path, _) in revision.guards.iter().filter(|(_, guard)| guard.is_whole()) {
            judged.extend([path.clone(), revision.tree.real_path(path)]);
            for prompt in revision.content(path).texts.prompts {
                judged.extend(prompt.followed_paths());
                prompts.extend(prompt.named_files(revision.tree).into_iter().filter(|path| path.ends_with(".md")));
            }
        }
    }
    prompts.retain(|path| {
        let is_left_out = base.config.excludes(path) || head.tree.is_ignored(path);
        let is_judged = judged.contains(path) || judged.contains(&head.tree.real_path(path));
        let text = |revision: &Revision<'_>| revision.tree.file(path).ok().map(|file| file.text().to_owned());
        let source = |revision: &Revision<'_>| revision.content(path).source();
        !is_left_out && !is_judged && text(base) != text(head) && source(base) != source(head)
    });
    let change = |path: String| {
        let what = match (base.tree.kind(&path), head.tree.kind(&path)) {
            _ if base.guards.contains_key(&path) => "it changed, and only its pinned sentences were judged",
            (None, _) => "it is new, and was not judged",
            (_, None) => "it was deleted, and was not judged",
            _ => "it changed, and was not judged",
        };
        let change = Change::new(Standing::Unjudged, &path, Location::new(&path, 1));
        let advice = "to guard it, add it to `watch` in the config, or pair it with `rubric-sync init --add`";
        Change { advice: Some(advice.to_owned()), ..change.with_remark(what) }
    };
    prompts.into_iter().map(change).collect()
}
