//! Runs a workflow script in QuickJS and records its agents.

use rquickjs::{CatchResultExt, Context, Ctx, FromJs, Runtime};
use serde_json::Value;

pub(crate) struct Run {
    pub(crate) calls: Vec<Call>,
    /// What the script returned, or the message of what it threw.
    pub(crate) outcome: Result<Value, String>,
}

/// One agent, with its start and end on the virtual clock.
pub(crate) struct Call {
    pub(crate) label: String,
    pub(crate) agent_type: String,
    pub(crate) isolation: String,
    pub(crate) prompt: String,
    pub(crate) start: u64,
    pub(crate) end: u64,
}

pub(crate) fn run(script: &str, scenario: &Value) -> Run {
    // The script has both an `export` and a top-level `return`, so it is neither a module nor a function body as it stands.
    let body = script.strip_prefix("export ").expect("a workflow starts with `export const meta`");
    let runtime = Runtime::new().unwrap();
    let context = Context::full(&runtime).unwrap();
    let record: String = context.with(|js| {
        let globals = include_str!("runtime.js");
        eval::<()>(&js, &format!("const scenario = {scenario};\n{globals}"));
        eval::<()>(&js, &format!("start(async () => {{ {body}\n}})"));
        loop {
            js.drain_jobs().unwrap();
            if !eval::<bool>(&js, "advance()") {
                break eval(&js, "JSON.stringify({ calls, outcome })");
            }
        }
    });

    let record: Value = serde_json::from_str(&record).unwrap();
    let outcome = match record["outcome"]["Err"].as_str() {
        Some(message) => Err(message.to_owned()),
        None => Ok(record["outcome"].get("Ok").expect("the script ends with a value").clone()),
    };
    Run { calls: record["calls"].as_array().unwrap().iter().map(Call::from_json).collect(), outcome }
}

fn eval<'js, T: FromJs<'js>>(js: &Ctx<'js>, source: &str) -> T {
    js.eval(source).catch(js).unwrap_or_else(|error| panic!("{error}"))
}

impl Run {
    pub(crate) fn call(&self, label: &str) -> Option<&Call> {
        self.calls.iter().find(|call| call.label == label)
    }

    pub(crate) fn labels(&self) -> Vec<&str> {
        self.calls.iter().map(|call| call.label.as_str()).collect()
    }
}

impl Call {
    fn from_json(call: &Value) -> Self {
        let text = |key: &str| call[key].as_str().unwrap_or_default().to_owned();
        Self {
            label: text("label"),
            agent_type: text("agent_type"),
            isolation: text("isolation"),
            prompt: text("prompt"),
            start: call["start"].as_u64().unwrap(),
            end: call["end"].as_u64().unwrap(),
        }
    }

    /// An agent builds unless its prompt forbids it.
    pub(crate) fn builds(&self) -> bool {
        !self.prompt.contains("Do not build")
    }

    pub(crate) fn overlaps(&self, other: &Call) -> bool {
        self.start < other.end && other.start < self.end
    }
}
