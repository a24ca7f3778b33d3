//! Git's conflict markers. No line of a sound lock can look like one.

const MARKS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

fn mark_of(line: &str) -> Option<usize> {
    MARKS.iter().position(|mark| line.starts_with(mark))
}

pub(super) fn first_marker(text: &str) -> Option<usize> {
    text.lines().position(|line| mark_of(line).is_some()).map(|index| index + 1)
}

/// The text as each branch has it.
pub(super) fn branches(text: &str) -> [String; 2] {
    let mut branches = [String::new(), String::new()];
    let mut takes = [true, true];
    for line in text.split_inclusive('\n') {
        match mark_of(line) {
            Some(mark) => takes = [[true, false], [false, false], [false, true], [true, true]][mark],
            None => {
                branches.iter_mut().zip(takes).filter(|(_, takes)| *takes).for_each(|(branch, _)| branch.push_str(line))
            }
        }
    }
    branches
}
