//! How a tool talks to a hook: one JSON event on stdin, and an answer in the tool's own form.

/// The events that one tool sends to a hook, and the answers that it passes on to its model.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HookProtocol {
    /// The name of the event that follows an edit.
    pub edit_event: &'static str,
    /// The names of the events that end an agent's turn.
    pub stop_events: &'static [&'static str],
    /// Whether it may send an event with no name.
    pub may_omit_event_name: bool,
    /// The environment variable in which it gives a hook the project's folder.
    pub project_variable: Option<&'static str>,
    /// What tells it from an earlier tool whose events have the same names.
    pub sign: Option<HookSign>,
    /// How to tell the model something after an edit. Where its programs differ, one answer has all their forms.
    pub edit_answers: &'static [HookAnswer],
    /// How to keep the model going at the end of its turn.
    pub stop_answers: &'static [HookAnswer],
}

/// What shows that an event comes from one tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookSign {
    /// Its project variable is set.
    ProjectVariable,
    /// The edit was made by the built-in tool with this name.
    EditedWith(&'static str),
}

/// Where a hook puts the text that the model must read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HookAnswer {
    /// On stderr, with exit code 2.
    Stderr,
    /// On stdout, in `hookSpecificOutput.additionalContext`.
    Context,
    /// On stdout, in `hookSpecificOutput.reason`, beside the decision `block`.
    Block,
    /// On stdout, in this key.
    Key(&'static str),
    /// On stdout, in `reason`, beside this `decision`.
    Decision(&'static str),
}
