//! Makes the entries of the config: pairs that are alike become one `{name}` pattern, and each entry gets a name.

use std::collections::{HashMap, HashSet};

use rubric_core::{Mode, PromptKind, Tree};

use super::discovery::{Folders, Twinning};
use super::entry::Entry;
use super::extent::Extent;
use super::names::literal_glob;
use super::prompts::Prompt;
use super::{severities, spelling};

/// An entry, and the pairs of files that it covers.
struct Group<'a> {
    entry: Entry,
    members: Vec<&'a Twinning<'a>>,
    /// The folders of a pattern.
    folders: Option<Folders>,
}

/// `taken` has the names that the config uses already.
pub(super) fn entries(twinnings: &[Twinning<'_>], prompts: &[Prompt], taken: Vec<String>, tree: &Tree) -> Vec<Entry> {
    let callable: HashSet<_> =
        prompts.iter().filter(|prompt| prompt.is_callable()).map(|prompt| &*prompt.name).collect();
    let extent = Extent::new(twinnings, tree);
    let mut names = Names::new(taken);
    let mut entries = Vec::new();
    for group in groups(twinnings, tree) {
        let name = names.take(&group.wishes());
        let Group { mut entry, members, folders } = group;
        entry.name = name;
        if entry.mode == Mode::Mirror {
            entry.replace = spelling::learn(&members, &callable, tree);
        }
        extent.widen(&mut entry, &members, folders.as_ref());
        entry.severities = severities::propose(&members);
        entries.push(entry);
    }
    entries
}

fn groups<'a>(twinnings: &'a [Twinning<'a>], tree: &Tree) -> Vec<Group<'a>> {
    let mut families = families(twinnings);
    // The twins of a folder can have only one pattern, which goes to the largest family.
    let mut by_size: Vec<_> = (0..families.len()).collect();
    by_size.sort_by_key(|&index| std::cmp::Reverse(families[index].members.len()));
    let twins: HashMap<_, _> = twinnings.iter().map(|pair| (&*pair.twin.path, &*pair.primary.path)).collect();
    let mut patterned = HashSet::new();
    for index in by_size {
        let family = &mut families[index];
        let Some(folders) = family.folders.take() else { continue };
        if !patterned.contains(&folders.twin) && family.fold(&folders, &twins, tree) {
            patterned.insert(folders.twin.clone());
            family.folders = Some(folders);
        }
    }
    let mut groups = Vec::new();
    for family in families {
        if family.folders.is_some() {
            groups.push(family);
            continue;
        }
        for member in family.members {
            let singles = member.entries.iter().cloned();
            groups.extend(singles.map(|entry| Group { entry, members: vec![member], folders: None }));
        }
    }
    groups
}

/// The pairs whose entries differ only in a name, in the order of the first of each.
fn families<'a>(twinnings: &'a [Twinning<'a>]) -> Vec<Group<'a>> {
    let mut families: Vec<Group<'_>> = Vec::new();
    let mut by_pattern: HashMap<String, usize> = HashMap::new();
    for pair in twinnings {
        let (folders, entry) = match as_pattern(pair) {
            Some((folders, entry)) => (Some(folders), entry),
            None => (None, Entry::new(Mode::Mirror, &pair.primary.path, &pair.twin.path)),
        };
        let index = *by_pattern.entry(entry.to_string()).or_insert(families.len());
        match families.get_mut(index) {
            Some(family) => family.members.push(pair),
            None => families.push(Group { entry, members: vec![pair], folders }),
        }
    }
    families
}

/// The entry with `{name}` in its paths, if it covers two whole files.
fn as_pattern(pair: &Twinning<'_>) -> Option<(Folders, Entry)> {
    let entry = pair.entries.first()?;
    if !pair.covers_whole_files() || !entry.pair.is_empty() {
        return None;
    }
    // Two plugins that share some prompts are not meant to share them all.
    if pair.primary.is_cousin_of(pair.twin) {
        return None;
    }
    let folders = pair.folders()?;
    let entry = Entry { primary: folders.primary.to_string(), twin: folders.twin.to_string(), ..entry.clone() };
    Some((folders, entry))
}

impl Group<'_> {
    /// A pattern guards tomorrow's twins too. It is used unless most files of the twins' folder have no primary in it.
    /// `twins` gives the primary of each twin.
    fn fold(&mut self, folders: &Folders, twins: &HashMap<&str, &str>, tree: &Tree) -> bool {
        let members: HashSet<_> = self.members.iter().map(|pair| &*pair.twin.path).collect();
        let (mut covered, mut strangers, mut skip) = (0, 0, Vec::new());
        for path in tree.glob(&folders.twin.glob()).files {
            let Some(name) = folders.twin.name_in(&path) else { continue };
            let primary = folders.primary.filled(name);
            if members.contains(&*path) || tree.same_file(&primary, &path) {
                covered += 1;
                continue;
            }
            skip.push(literal_glob(name));
            strangers += usize::from(twins.get(&*path) != Some(&&*primary));
        }
        let is_habit = match &self.members[..] {
            [only] => self.entry.mode == Mode::Mirror && only.primary.is_for_another_tool_than(only.twin),
            _ => true,
        };
        self.entry.skip = skip;
        is_habit && strangers < covered && covered >= members.len()
    }

    /// The names that would suit it, the best first.
    fn wishes(&self) -> Vec<String> {
        let Some(first) = self.members.first() else { return Vec::new() };
        let twin = first.twin;
        let top_folder = twin.path.split('/').next().unwrap_or_default().trim_start_matches('.');
        let tool = twin.reader().unwrap_or(top_folder);
        let package = twin.base().rsplit('/').next().unwrap_or_default();
        if self.folders.is_none() {
            let name = &first.primary.name;
            if first.primary.is_cousin_of(twin) && !package.is_empty() {
                return vec![if twin.is_instructions() { twin.name.clone() } else { format!("{name}-{package}") }];
            }
            let role = self.entry.role.map(|role| format!("{name}-{role}"));
            return role.into_iter().chain([name.clone(), format!("{name}-{tool}")]).collect();
        }
        let mut name = match twin.kind() {
            Some(PromptKind::Agent) | None => tool.to_owned(),
            Some(kind) => format!("{tool}-{}", kind.plural()),
        };
        if !package.is_empty() {
            name = format!("{package}-{name}");
        }
        vec![name.clone(), format!("{name}-{}", self.entry.mode)]
    }
}

/// Each name in use, with how often it was wished for.
struct Names(HashMap<String, usize>);

impl Names {
    fn new(taken: Vec<String>) -> Self {
        Self(taken.into_iter().map(|name| (name, 1)).collect())
    }

    /// The first wish that is free, or else the last with a number.
    fn take(&mut self, wishes: &[String]) -> String {
        let mut name = String::new();
        for wish in wishes {
            name = wish.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-");
            if !name.is_empty() && !self.0.contains_key(&name) {
                self.0.insert(name.clone(), 1);
                return name;
            }
        }
        let count = self.0.entry(name.clone()).or_insert(1);
        *count += 1;
        let numbered = format!("{name}-{count}");
        self.take(&[numbered])
    }
}
