//! The agent tool that called the hook, and the answer in its form.

use std::path::PathBuf;

use rubric_core::{Error, HookAnswer, HookProtocol, HookSign, TOOLS};
use serde_json::json;

use super::event::{Event, Moment};

/// An agent tool that runs commands as hooks.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Host {
    id: &'static str,
    protocol: &'static HookProtocol,
}

impl Host {
    pub(in crate::cli) fn ids() -> impl Iterator<Item = &'static str> {
        Self::all().map(|host| host.id)
    }

    pub(in crate::cli) fn with_id(id: &str) -> Option<Self> {
        Self::all().find(|host| host.id == id)
    }

    fn all() -> impl DoubleEndedIterator<Item = Self> {
        TOOLS.iter().filter_map(|tool| Some(Self { id: tool.id, protocol: tool.hooks.as_ref()? }))
    }

    /// The tool that sent an event, and why. Of several that send such events it is the one that left its sign, or
    /// else the first.
    pub(super) fn of(event: &Event) -> Result<(Self, Moment), Error> {
        let senders: Vec<_> = Self::all().filter_map(|host| Some((host, host.moment_of(event)?))).collect();
        // From the end: Copilot's variable is a surer sign than the name of Codex's editor, which Copilot has too.
        let signed = senders.iter().rev().find(|(host, _)| host.left_sign_on(event));
        signed.or(senders.first()).copied().ok_or_else(|| unknown(event))
    }

    fn moment_of(self, event: &Event) -> Option<Moment> {
        match event.name.as_deref() {
            Some(name) if name == self.protocol.edit_event => Some(Moment::AfterEdit),
            Some(name) if self.protocol.stop_events.contains(&name) => Some(Moment::Stop),
            None if self.protocol.may_omit_event_name => event.moment_by_keys(),
            _ => None,
        }
    }

    fn left_sign_on(self, event: &Event) -> bool {
        match self.protocol.sign {
            Some(HookSign::ProjectVariable) => self.project().is_some(),
            Some(HookSign::EditedWith(tool)) => event.tool_name.as_deref() == Some(tool),
            None => false,
        }
    }

    /// The folder in which the agent was started, if the tool says.
    pub(super) fn project(self) -> Option<PathBuf> {
        let folder = std::env::var_os(self.protocol.project_variable?)?;
        std::path::absolute(folder).ok()
    }

    /// The text for the model as JSON for stdout. `None` if the tool looks for it on stderr.
    pub(super) fn answer(self, event: &Event, moment: Moment, text: &str) -> Option<String> {
        let (forms, usual_name) = match moment {
            Moment::AfterEdit => (self.protocol.edit_answers, self.protocol.edit_event),
            Moment::Stop => (self.protocol.stop_answers, self.protocol.stop_events[0]),
        };
        let name = event.name.as_deref().unwrap_or(usual_name);
        let mut object = json!({});
        for form in forms {
            match *form {
                HookAnswer::Stderr => return None,
                HookAnswer::Context => {
                    object["hookSpecificOutput"] = json!({ "hookEventName": name, "additionalContext": text });
                }
                HookAnswer::Block => {
                    object["hookSpecificOutput"] =
                        json!({ "hookEventName": name, "decision": "block", "reason": text });
                }
                HookAnswer::Key(key) => object[key] = json!(text),
                HookAnswer::Decision(decision) => {
                    (object["decision"], object["reason"]) = (json!(decision), json!(text))
                }
            }
        }
        Some(format!("{object}\n"))
    }
}

fn unknown(event: &Event) -> Error {
    let wanted = "the hook takes the event after an edit and the event at the end of a turn";
    Error::Usage(match &event.name {
        Some(name) => format!("{wanted}, such as PostToolUse and Stop, not `{name}`"),
        None => format!("stdin has no `hook_event_name`; {wanted}, such as PostToolUse and Stop"),
    })
}
