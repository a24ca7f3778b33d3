//! What looks as if it could be a twin and is none, so that a person can check.

use std::collections::{BTreeSet, HashSet};

use rubric_core::Tree;

use super::discovery::{Folders, Twinning};
use super::names::Template;
use super::neighbours::Neighbours;
use super::prompts::{Prompt, Prompts};

/// A file that is no twin, and why.
pub(super) struct LeftOut {
    pub(super) path: String,
    pub(super) reason: String,
}

/// The names that one of two folders of twins has and the other lacks.
pub(super) struct OneSided {
    pub(super) present: Template,
    pub(super) absent: Template,
    pub(super) names: Vec<String>,
}

pub(super) fn left_out(prompts: &Prompts, neighbours: &Neighbours<'_>, twinnings: &[Twinning<'_>]) -> Vec<LeftOut> {
    let paired: HashSet<_> = twinnings.iter().flat_map(|pair| [&pair.primary.path, &pair.twin.path]).collect();
    let mut left_out = Vec::new();
    for (index, prompt) in prompts.all.iter().enumerate() {
        if paired.contains(&prompt.path) || prompt.loaded.is_none() {
            continue;
        }
        let mut rivals = Vec::new();
        for neighbour in neighbours.of(index) {
            let other = &prompts.all[neighbour.index];
            if other.is_namesake_of(prompt) && other.is_for_another_tool_than(prompt) && !other.points_away_from(prompt)
            {
                rivals.push(Rival { prompt: other, is_earlier: neighbour.index < index });
            }
        }
        left_out.extend(why_not(prompt, &rivals).map(|reason| LeftOut { path: prompt.path.clone(), reason }));
    }
    for (path, cause) in &prompts.unreadable {
        left_out.push(LeftOut { path: path.clone(), reason: cause.clone() });
    }
    for alias in &prompts.aliases {
        let reason = if alias.is_link {
            format!("a link makes it one file with {}, so they cannot drift", alias.target)
        } else {
            pointer_to(&alias.target)
        };
        left_out.push(LeftOut { path: alias.path.clone(), reason });
    }
    left_out
}

/// A namesake that another tool loads.
struct Rival<'a> {
    prompt: &'a Prompt,
    is_earlier: bool,
}

fn why_not(prompt: &Prompt, rivals: &[Rival<'_>]) -> Option<String> {
    if let Some(target) = rivals.iter().find(|rival| prompt.points_to(rival.prompt)) {
        return Some(pointer_to(&target.prompt.path));
    }
    // Of two strangers only the later is named, and what a pointer points to needs no note.
    let namesake = &rivals.iter().find(|rival| rival.is_earlier && !rival.prompt.points_to(prompt))?.prompt.path;
    if prompt.is_about_its_tool() {
        return Some(format!("it is about another tool than {namesake}"));
    }
    if prompt.is_stub() {
        return Some(format!("it is a stub, with none of the rubric of {namesake}"));
    }
    Some(format!("it is a namesake of {namesake}, and says something else"))
}

fn pointer_to(target: &str) -> String {
    format!("it is a pointer to {target}, with no rubric of its own")
}

/// The files with no twin in folders whose other files are copied or linked.
pub(super) fn one_sided(prompts: &Prompts, twinnings: &[Twinning<'_>], tree: &Tree) -> Vec<OneSided> {
    let apart =
        twinnings.iter().filter(|pair| pair.primary.shelf != pair.twin.shelf && !pair.primary.is_cousin_of(pair.twin));
    let mut all_folders: BTreeSet<_> = apart.filter_map(Twinning::folders).collect();
    for alias in prompts.aliases.iter().filter(|alias| alias.is_link) {
        let ((primary, name), (twin, link_name)) = (Template::of(&alias.target), Template::of(&alias.path));
        let reversed = Folders { primary: twin.clone(), twin: primary.clone() };
        if name == link_name && !all_folders.contains(&reversed) {
            all_folders.insert(Folders { primary, twin });
        }
    }
    let paired: HashSet<_> = twinnings.iter().flat_map(|pair| [&*pair.primary.path, &*pair.twin.path]).collect();
    let mut named = HashSet::new();
    let mut found = Vec::new();
    for Folders { primary, twin } in all_folders {
        for (present, absent) in [(&primary, &twin), (&twin, &primary)] {
            let mut names = Vec::new();
            for path in tree.glob(&present.glob()).files {
                let Some(name) = present.name_in(&path) else { continue };
                let is_alone = tree.kind(&absent.filled(name)).is_none() && !paired.contains(&*path);
                if is_alone && name != "README" && named.insert(path.clone()) {
                    names.push(name.to_owned());
                }
            }
            if !names.is_empty() {
                found.push(OneSided { present: present.clone(), absent: absent.clone(), names });
            }
        }
    }
    found
}
