//! A prompt as the model sees it, and the edits that authors make. It shares no code with the product.

use std::collections::BTreeSet;

/// The number of a marked sentence. Each is written once, by one author.
pub(super) type Mark = usize;

const TITLES: [&str; 8] = ["Scope", "Notes", "Notes", "Safety", "Output", "Notes", "Tools", "Examples"];
const ENDINGS: [&str; 13] =
    [".", "!", "?", "", ":", ";", "。", "…", ".\"", ".)", ", etc.", " (e.g. this).", " in `x.rs`."];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Part {
    /// Empty for the text before the first heading.
    pub(super) heading: String,
    lines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Prompt(pub(super) Vec<Part>);

#[derive(Debug, Clone, Copy)]
pub(super) enum EditKind {
    AddSentence,
    /// Another sentence in the same paragraph.
    ExtendParagraph,
    AddFiller,
    DeleteSentence,
    RewordSentence,
    AddSection,
    DeleteSection,
    Retitle,
    MoveSection,
    MoveWithSubsections,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Edit {
    pub(super) kind: EditKind,
    pub(super) part: usize,
    pub(super) choice: usize,
}

impl Part {
    pub(super) fn title(&self) -> &str {
        self.heading.trim_start_matches(['#', ' '])
    }

    pub(super) fn marks(&self) -> BTreeSet<Mark> {
        marks_in(&self.lines.join(" "))
    }
}

impl Prompt {
    pub(super) fn start() -> Self {
        let headings = ["", "## Scope", "### Notes", "## Safety", "### Notes", "## Output"];
        let mut parts = Vec::new();
        for (index, heading) in headings.into_iter().enumerate() {
            parts.push(Part { heading: heading.to_owned(), lines: vec![sentence(2 * index), sentence(2 * index + 1)] });
        }
        Self(parts)
    }

    pub(super) fn parse(text: &str) -> Self {
        let mut parts = vec![Part { heading: String::new(), lines: Vec::new() }];
        for line in text.lines().filter(|line| !line.is_empty()) {
            if line.starts_with('#') {
                parts.push(Part { heading: line.to_owned(), lines: Vec::new() });
            } else {
                parts.last_mut().unwrap().lines.push(line.to_owned());
            }
        }
        Self(parts)
    }

    pub(super) fn text(&self) -> String {
        let lines = self.0.iter().flat_map(|part| [&part.heading].into_iter().chain(&part.lines));
        lines.filter(|line| !line.is_empty()).map(String::as_str).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    pub(super) fn marks(&self) -> BTreeSet<Mark> {
        self.0.iter().flat_map(Part::marks).collect()
    }

    /// Makes an edit, and gives each part that it touched, before and after.
    pub(super) fn edit(&mut self, edit: Edit, fresh: Mark) -> Vec<Part> {
        let index = edit.part % self.0.len();
        let mut touched = vec![self.0[index].clone()];
        let part = &mut self.0[index];
        let line = edit.choice % part.lines.len().max(1);
        let gap = edit.choice % (part.lines.len() + 1);
        let title = TITLES[edit.choice % TITLES.len()];
        match edit.kind {
            EditKind::AddSentence => part.lines.insert(gap, sentence(fresh)),
            EditKind::ExtendParagraph if !part.lines.is_empty() => {
                part.lines[line] += &format!(" {}", sentence(fresh).trim_start_matches("- "));
            }
            EditKind::AddFiller => part.lines.insert(gap, "Nothing else applies.".to_owned()),
            EditKind::DeleteSentence if !part.lines.is_empty() => drop(part.lines.remove(line)),
            EditKind::RewordSentence if !part.lines.is_empty() => {
                part.lines[line] = reworded(&part.lines[line], edit.choice / 2, fresh)
            }
            EditKind::AddSection => {
                let heading = format!("{} {title}", ["##", "###"][edit.choice / TITLES.len() % 2]);
                self.0.insert(index + 1, Part { heading, lines: vec![sentence(fresh)] });
                return vec![self.0[index + 1].clone()];
            }
            EditKind::DeleteSection if index > 0 => {
                self.0.remove(index);
                return touched;
            }
            EditKind::Retitle if index > 0 => part.heading = part.heading.replace(part.title(), title),
            EditKind::MoveSection if index > 0 => return self.move_parts(index..index + 1, edit.choice),
            EditKind::MoveWithSubsections if index > 0 => {
                let below = self.0[index + 1..].iter().take_while(|part| part.heading.starts_with("###")).count();
                return self.move_parts(index..index + 1 + below, edit.choice);
            }
            _ => return Vec::new(),
        }
        touched.push(self.0[index].clone());
        touched
    }

    /// Opens a fence or a comment that nothing closes. Gives the part in which it opens.
    pub(super) fn leave_open(&mut self, opener: &str, part: usize, choice: usize) -> Part {
        let index = part % self.0.len();
        let lines = &mut self.0[index].lines;
        lines.insert(choice % (lines.len() + 1), opener.to_owned());
        self.0[index].clone()
    }

    pub(super) fn without(mut self, opener: &str) -> Self {
        self.0.iter_mut().for_each(|part| part.lines.retain(|line| line != opener));
        self
    }

    fn move_parts(&mut self, range: std::ops::Range<usize>, choice: usize) -> Vec<Part> {
        let moved: Vec<_> = self.0.drain(range).collect();
        let position = 1 + choice % self.0.len();
        self.0.splice(position..position, moved.clone());
        moved
    }
}

impl std::fmt::Display for Prompt {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for part in &self.0 {
            let lines: Vec<_> = part.lines.iter().map(|line| marks_in(line)).collect();
            write!(out, "{} {lines:?} ", part.heading)?;
        }
        Ok(())
    }
}

pub(super) fn marks_in(text: &str) -> BTreeSet<Mark> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter_map(|word| word.strip_prefix("mark")?.parse().ok())
        .collect()
}

fn sentence(mark: Mark) -> String {
    let opening = if mark.is_multiple_of(3) { "- Check" } else { "Check" };
    format!("{opening} topic{mark} of area{mark} in layer{mark} for mark{mark}{}", ENDINGS[mark % ENDINGS.len()])
}

/// The same paragraph with another mark for one of its sentences: a change of one word.
fn reworded(line: &str, choice: usize, fresh: Mark) -> String {
    let marks = Vec::from_iter(marks_in(line));
    let Some(old) = marks.get(choice % marks.len().max(1)) else {
        return line.replace("applies", &format!("mark{fresh}"));
    };
    let words = line.split_inclusive(' ');
    words
        .map(|word| {
            if marks_in(word).contains(old) {
                word.replace(&old.to_string(), &fresh.to_string())
            } else {
                word.to_owned()
            }
        })
        .collect()
}
