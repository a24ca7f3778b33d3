//! A prompt as the model sees it, and the edits that authors make. It shares no code with the product.

use std::collections::BTreeSet;

/// The number of a marked sentence. Each is written once, by one author.
pub(super) type Mark = usize;

const TITLES: [&str; 8] = ["Scope", "Notes", "Notes", "Safety", "Output", "Notes", "Tools", "Examples"];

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
            EditKind::AddFiller => part.lines.insert(gap, "Nothing else applies.".to_owned()),
            EditKind::DeleteSentence if !part.lines.is_empty() => drop(part.lines.remove(line)),
            EditKind::RewordSentence if !part.lines.is_empty() => part.lines[line] = reworded(&part.lines[line], fresh),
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
            let ends: Vec<_> = part.lines.iter().filter_map(|line| line.rsplit(' ').next()).collect();
            write!(out, "{} {} ", part.heading, ends.concat().replace("mark", ""))?;
        }
        Ok(())
    }
}

pub(super) fn marks_in(text: &str) -> BTreeSet<Mark> {
    text.split([' ', '.', '\n']).filter_map(|word| word.strip_prefix("mark")?.parse().ok()).collect()
}

fn sentence(mark: Mark) -> String {
    let opening = if mark.is_multiple_of(3) { "- Check" } else { "Check" };
    format!("{opening} topic{mark} of area{mark} in layer{mark} for mark{mark}.")
}

/// The same sentence with another mark: a change of one word.
fn reworded(line: &str, mark: Mark) -> String {
    format!("{} mark{mark}.", line.rsplit_once(' ').map_or(line, |(opening, _)| opening))
}
