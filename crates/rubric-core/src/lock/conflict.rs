//! Git's conflict markers. No line of a sound lock can look like one.

/// Whose lines follow a marker.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Ours,
    Ancestor,
    Theirs,
    Both,
}

fn marker(line: &str) -> Option<Owner> {
    match line.get(..7)? {
        "<<<<<<<" => Some(Owner::Ours),
        "|||||||" => Some(Owner::Ancestor),
        "=======" => Some(Owner::Theirs),
        ">>>>>>>" => Some(Owner::Both),
        _ => None,
    }
}

/// The line of the first marker, from 1.
pub(super) fn first_marker(text: &str) -> Option<usize> {
    text.trim_start_matches('\u{feff}').lines().position(|line| marker(line).is_some()).map(|index| index + 1)
}

/// A text as each branch has it.
#[derive(Default)]
pub(super) struct Branches {
    pub(super) ours: String,
    pub(super) theirs: String,
}

impl Branches {
    pub(super) fn of(text: &str) -> Self {
        let mut branches = Self::default();
        let mut owner = Owner::Both;
        for line in text.split_inclusive('\n') {
            if let Some(next) = marker(line) {
                owner = next;
                continue;
            }
            if matches!(owner, Owner::Ours | Owner::Both) {
                branches.ours.push_str(line);
            }
            if matches!(owner, Owner::Theirs | Owner::Both) {
                branches.theirs.push_str(line);
            }
        }
        branches
    }
}
