//! Two texts as runs of words that stayed, went and came. Unlike the gate, it marks free changes too.

use rubric_core::diffs;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Kept,
    Removed,
    Added,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) mark: Mark,
    pub(crate) text: String,
}

/// The kept and added runs spell `new`. The kept and removed runs spell `old`.
pub(crate) fn runs(old: &str, new: &str) -> Vec<Run> {
    let (old, new) = (tokens(old), tokens(new));
    let steps = diffs::steps(&old, &new);
    let mut runs = Vec::new();
    let (mut removed, mut added) = (String::new(), String::new());
    for (index, step) in steps.iter().enumerate() {
        let (old_text, new_text) = (old[step.old.clone()].concat(), new[step.new.clone()].concat());
        // One space between two changed words would only cut the change into pieces.
        let joins_changes = new_text == " " && index > 0 && index + 1 < steps.len();
        if !step.is_equal || joins_changes {
            removed.push_str(&old_text);
            added.push_str(&new_text);
            continue;
        }
        runs.push(Run { mark: Mark::Removed, text: std::mem::take(&mut removed) });
        runs.push(Run { mark: Mark::Added, text: std::mem::take(&mut added) });
        runs.push(Run { mark: Mark::Kept, text: new_text });
    }
    runs.push(Run { mark: Mark::Removed, text: removed });
    runs.push(Run { mark: Mark::Added, text: added });
    runs.retain(|run| !run.text.is_empty());
    runs
}

impl Run {
    /// As `git diff --word-diff` writes it.
    pub(crate) fn bracketed(&self) -> String {
        match self.mark {
            Mark::Kept => self.text.clone(),
            Mark::Removed => format!("[-{}-]", self.text),
            Mark::Added => format!("{{+{}+}}", self.text),
        }
    }
}

/// Each run of letters and digits, and each other character.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let word_end = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word_end.max(first.len_utf8()));
        tokens.push(token);
        rest = after;
    }
    tokens
}
