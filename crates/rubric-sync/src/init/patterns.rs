//! Makes the entries of the config. Pairs that are alike become one `{name}` pattern, and each entry is widened to all
//! that the team keeps in step: keys, whole skill folders, and tomorrow's files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rubric_core::{Mode, PromptKind, Tree, is_note, literal_glob, paths};

use super::discovery::{Folders, Match};
use super::entry::Entry;
use super::prompts::Prompt;
use super::spelling;

const SKILL_FILE: &str = "SKILL.md";
/// One pair shows no habit.
const MIN_HABIT: usize = 2;

/// How many twins lie below each folder.
type TwinsBelow<'a> = HashMap<&'a str, usize>;

/// The pairs of one entry.
struct Group<'a> {
    first: &'a Match<'a>,
    members: Vec<&'a Match<'a>>,
    /// The folders of a pattern.
    folders: Option<Folders>,
    skip: BTreeSet<String>,
}

/// `taken` has the names that the config uses already.
pub(super) fn entries(
    matches: &[Match<'_>],
    prompts: &[Prompt],
    mut taken: HashSet<String>,
    tree: &Tree,
) -> Vec<Entry> {
    let callable = prompts.iter().filter(|prompt| prompt.is_callable()).map(|prompt| &*prompt.name).collect();
    let mut twins = TwinsBelow::new();
    for folder in matches.iter().flat_map(|pair| paths::folders_above(&pair.twin.path)) {
        *twins.entry(folder).or_default() += 1;
    }
    let mut entries = Vec::new();
    for mut group in groups(matches, tree) {
        let mut entry = group.first.entry.clone();
        (entry.name, entry.pairs) = (free_name(&group.names(), &mut taken), group.members.len());
        if let Some(Folders { primary, twin }) = &group.folders {
            (entry.primary, entry.twin) = (primary.to_string(), twin.to_string());
        }
        if group.require_twins(matches, tree) {
            entry = entry.with("complete", true);
        }
        if entry.mode == Mode::Mirror {
            if group.take_skill_folders(&twins, tree) {
                entry.primary.truncate(entry.primary.len() - SKILL_FILE.len());
                entry.twin.truncate(entry.twin.len() - SKILL_FILE.len());
            }
            entry = entry.with_table("replace", spelling::learn(&group.members, &callable, tree));
        }
        entries.push(entry.with_list("keys", group.equal_keys()).with_list("skip", group.skip));
    }
    entries
}

fn groups<'a>(matches: &'a [Match<'a>], tree: &Tree) -> Vec<Group<'a>> {
    let single = |first| Group { first, members: vec![first], folders: None, skip: BTreeSet::new() };
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for pair in matches {
        let options = Entry { primary: String::new(), twin: String::new(), ..pair.entry.clone() };
        families.entry((pair.folders(), options.to_string())).or_default().push(pair);
    }
    // The twins of a folder can have only one pattern, which goes to the largest family.
    let mut families = Vec::from_iter(families);
    families.sort_by_key(|(_, members)| Reverse(members.len()));
    let primaries: HashMap<_, _> = matches.iter().map(|pair| (&*pair.twin.path, &*pair.primary.path)).collect();
    let (mut groups, mut patterned) = (Vec::new(), HashSet::new());
    for ((folders, _), members) in families {
        let folders = folders.filter(|folders| !patterned.contains(&folders.twin));
        match folders.as_ref().and_then(|folders| skipped_by_pattern(folders, &members, &primaries, tree)) {
            Some(skip) => {
                patterned.extend(folders.as_ref().map(|folders| folders.twin.clone()));
                groups.push(Group { first: members[0], members, folders, skip });
            }
            None => groups.extend(members.into_iter().map(single)),
        }
    }
    groups.sort_by_key(|group| (group.folders.is_none(), &group.first.primary.name, &group.first.twin.path));
    groups
}

/// The names that a pattern for these pairs must skip. There is no pattern if most files of the twins' folder have no
/// primary in the other. `primaries` gives the primary of each twin.
fn skipped_by_pattern(
    folders: &Folders,
    members: &[&Match<'_>],
    primaries: &HashMap<&str, &str>,
    tree: &Tree,
) -> Option<BTreeSet<String>> {
    if matches!(members, [only] if only.entry.mode != Mode::Mirror || !only.primary.is_for_another_tool_than(only.twin))
    {
        return None;
    }
    let twins: HashSet<_> = members.iter().map(|pair| &*pair.twin.path).collect();
    let (mut covered, mut strangers, mut skip) = (0, 0, BTreeSet::new());
    for path in tree.glob(&folders.twin.glob()).files {
        let Some(name) = folders.twin.name_in(&path) else { continue };
        let primary = folders.primary.filled(name);
        if twins.contains(&*path) || tree.same_file(&primary, &path) {
            covered += 1;
        } else {
            skip.insert(literal_glob(name));
            strangers += usize::from(primaries.get(&*path) != Some(&&*primary));
        }
    }
    (strangers < covered && covered >= members.len()).then_some(skip)
}

impl Group<'_> {
    /// The names that would suit it, the best first.
    fn names(&self) -> [String; 2] {
        let Match { primary, twin, entry } = self.first;
        let top_folder = twin.path.split('/').next().unwrap_or_default().trim_start_matches('.');
        let tool = twin.mark().filter(|_| twin.mark() != primary.mark()).or(twin.tool.as_deref()).unwrap_or(top_folder);
        let package = twin.base().rsplit('/').next().filter(|package| !package.is_empty() && *package != tool);
        if self.folders.is_none() {
            return [primary.name.clone(), format!("{}-{}", primary.name, package.unwrap_or(tool))];
        }
        let kind = twin.kind.filter(|kind| *kind != PromptKind::Agent).map(PromptKind::plural);
        let name = Vec::from_iter([package, Some(tool), kind].into_iter().flatten()).join("-");
        [name.clone(), format!("{name}-{}", entry.mode)]
    }

    /// Whether most primaries of a pattern have a twin. If so, it skips those whose twin has another name.
    fn require_twins(&mut self, matches: &[Match<'_>], tree: &Tree) -> bool {
        let Some(Folders { primary, twin }) = &self.folders else { return false };
        let in_folder = matches.iter().filter(|pair| pair.twin.template.folder() == twin.folder());
        let with_twin: HashSet<_> = in_folder.map(|pair| &pair.primary.path).collect();
        let mut files = tree.glob(&primary.glob()).files;
        files.retain(|path| with_twin.contains(path) || !is_note(path, tree));
        let lacks_namesake =
            |path: &&String| primary.name_in(path).is_some_and(|it| tree.kind(&twin.filled(it)).is_none());
        let (renamed, alone): (Vec<_>, Vec<_>) =
            files.iter().filter(lacks_namesake).partition(|it| with_twin.contains(it));
        let copied = files.len() - renamed.len() - alone.len();
        let is_habit = primary.folder() != twin.folder() && copied >= MIN_HABIT && copied > alone.len();
        if is_habit {
            self.skip.extend(renamed.iter().filter_map(|path| primary.name_in(path)).map(literal_glob));
        }
        is_habit
    }

    /// The keys that are equal in all pairs. A description is text that drifts like any other, so most pairs will do.
    fn equal_keys(&self) -> BTreeSet<String> {
        let mut keys: BTreeSet<_> =
            self.members.iter().flat_map(|pair| pair.primary.settings.keys().cloned()).collect();
        // The name is what makes the two a pair.
        keys.remove("name");
        keys.retain(|key| {
            let values = self.members.iter().map(|pair| (pair.primary.settings.get(key), pair.twin.settings.get(key)));
            let set: Vec<_> = values.filter(|values| *values != (None, None)).collect();
            let equal = set.iter().filter(|(ours, theirs)| ours == theirs).count();
            if key == "description" { 2 * equal > set.len() } else { equal == set.len() }
        });
        keys
    }

    /// Whether the pairs are skills whose other files are copied too. If so, it skips what only one tool has.
    fn take_skill_folders(&mut self, twins: &TwinsBelow<'_>, tree: &Tree) -> bool {
        if !self.members.iter().all(|pair| are_skill_folders(pair, twins)) {
            return false;
        }
        let (mut copied, mut left_behind, mut one_sided) = (Vec::new(), 0, BTreeMap::<_, usize>::new());
        for pair in &self.members {
            let (ours, theirs) = (files_beside(&pair.primary.path, tree), files_beside(&pair.twin.path, tree));
            copied.extend(ours.intersection(&theirs).cloned());
            left_behind += ours.difference(&theirs).count();
            for file in ours.symmetric_difference(&theirs) {
                *one_sided.entry(file.clone()).or_default() += 1;
            }
        }
        let Some(folders) = &self.folders else { return copied.len() >= left_behind.max(1) };
        if left_behind > copied.len() {
            return false;
        }
        // A file that skill after skill has on one side alone is that tool's own.
        one_sided.retain(|file, count| *count >= MIN_HABIT.max(self.members.len() / 2) && !copied.contains(file));
        self.skip.extend(one_sided.keys().map(|file| format!("*/{}", literal_glob(file))));
        // A pattern of folders would take in those among the twins that hold no skill.
        let prefix = folders.twin.before.trim_end_matches(|c| c != '/');
        for path in tree.glob(&format!("{}*/**", literal_glob(prefix))).files {
            let folder = path[prefix.len()..].split('/').next().unwrap_or_default();
            let skill = format!("{prefix}{folder}/{SKILL_FILE}");
            let has_no_primary = |name: &&str| tree.kind(paths::parent(&folders.primary.filled(name))).is_none();
            if tree.kind(&skill).is_none() {
                self.skip.extend(folders.twin.name_in(&skill).filter(has_no_primary).map(literal_glob));
            }
        }
        true
    }
}

/// Whether a pair is of two whole skills, whose folders are apart and hold no other twin.
fn are_skill_folders(pair: &Match<'_>, twins: &TwinsBelow<'_>) -> bool {
    let (primary, twin) = (paths::parent(&pair.primary.path), paths::parent(&pair.twin.path));
    let are_skills = [&pair.entry.primary, &pair.entry.twin].iter().all(|it| it.ends_with(&format!("/{SKILL_FILE}")));
    are_skills && !paths::is_below(primary, twin) && !paths::is_below(twin, primary) && twins.get(twin) == Some(&1)
}

/// The other files of a skill, from its folder.
fn files_beside(skill: &str, tree: &Tree) -> BTreeSet<String> {
    let folder = paths::parent(skill);
    let files = tree.glob(&format!("{}/**", literal_glob(folder))).files;
    files.iter().filter(|path| *path != skill).map(|path| path[folder.len() + 1..].to_owned()).collect()
}

/// The first name that is free, or else the last with a number.
fn free_name(names: &[String; 2], taken: &mut HashSet<String>) -> String {
    let names = names.each_ref().map(|name| name.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-"));
    let numbered = (2..).map(|number| format!("{}-{number}", names[1]));
    let mut candidates = names.iter().cloned().chain(numbered);
    candidates.find(|name| !name.is_empty() && taken.insert(name.clone())).unwrap_or_default()
}
