//! A reader's command line, and one run of it. No shell is involved.

use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant};

use rubric_core::Error;
use subprocess::{Exec, Job, Redirection};

use super::NoAnswer;
use super::answer::one_line;

const MAX_OUTPUT_BYTES: usize = 16 << 20;
const MAX_COMPLAINT_CHARACTERS: usize = 200;
/// How long a late reader has to end its own children, before it is killed.
const TIME_TO_END: Duration = Duration::from_secs(2);

/// An agent tool, with what turns it into a model that can only answer.
struct Agent {
    name: &'static str,
    arguments: &'static [&'static str],
    environment: &'static [(&'static str, &'static str)],
}

const AGENTS: [Agent; 2] = [
    Agent {
        name: "claude",
        arguments: &[
            "--print",
            "--tools=",
            "--safe-mode",
            "--strict-mcp-config",
            "--disable-slash-commands",
            "--no-session-persistence",
            "--system-prompt=You compare texts, and answer in JSON.",
        ],
        // Without this, an `@path` in a prompt would attach that file to the question.
        environment: &[("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")],
    },
    Agent {
        name: "codex",
        arguments: &[
            "exec",
            // No flag takes its tool for patches away. With the next two, each patch is refused.
            "--sandbox=read-only",
            "--config=approval_policy=never",
            // The sandbox does not cover the MCP servers that the user's config may name.
            "--ignore-user-config",
            "--ignore-rules",
            "--disable=shell_tool",
            "--disable=view_image",
            "--disable=image_generation",
            "--config=web_search=disabled",
            "--disable=apps",
            "--disable=plugins",
            "--disable=hooks",
            "--skip-git-repo-check",
            "--ephemeral",
            "--color=never",
        ],
        environment: &[],
    },
];

pub(super) struct Program {
    command: String,
    arguments: Vec<String>,
    agent: Option<&'static Agent>,
}

impl Program {
    /// Words after `claude` or `codex` are added to that tool's own, as in `claude --model opus`.
    pub(super) fn parse(line: &str) -> Result<Self, Error> {
        let Some(words) = shlex::split(line) else {
            return Err(Error::Usage("the command of `--with` has a quote that is not closed".into()));
        };
        let Some((command, mut given)) = words.split_first() else {
            return Err(Error::Usage("`--with` needs `claude`, `codex` or a command".into()));
        };
        let agent = AGENTS.iter().find(|agent| agent.name == command);
        let own = agent.map_or(&[][..], |agent| agent.arguments);
        // `codex exec` names the same subcommand as `codex` does.
        if let Some((first, rest)) = given.split_first()
            && own.first() == Some(&first.as_str())
        {
            given = rest;
        }
        let mut arguments: Vec<_> = own.iter().map(ToString::to_string).collect();
        arguments.extend_from_slice(given);
        Ok(Self { command: command.clone(), arguments, agent })
    }

    pub(super) fn name(&self) -> &str {
        Path::new(&self.command).file_name().and_then(|name| name.to_str()).unwrap_or(&self.command)
    }

    /// Gives what it printed on stdout.
    pub(super) fn run(&self, input: String, time_limit: Duration) -> Result<String, NoAnswer> {
        // Windows by itself looks only for an `.exe`, and npm installs `codex.cmd`.
        let program = which::which(&self.command).unwrap_or_else(|_| self.command.clone().into());
        let mut command = Exec::cmd(program).args(&self.arguments).stdin(input.into_bytes());
        command = command.stdout(Redirection::Pipe).stderr(Redirection::Pipe);
        // In an empty folder an agent finds none of the repository's files, instructions or hooks.
        let mut empty_folder = None;
        if let Some(agent) = self.agent {
            let folder = empty_folder.insert(tempfile::Builder::new().prefix("rubric-reader-").tempdir()?);
            command = command.cwd(folder.path()).env_extend(agent.environment.iter().copied());
        }
        let mut job = command.start()?;
        let printed = output_of(&mut job, time_limit);
        if job.poll().is_none() {
            end(&job);
        }
        printed
    }
}

fn output_of(job: &mut Job, time_limit: Duration) -> Result<String, NoAnswer> {
    let start = Instant::now();
    let (stdout, stderr) = match job.communicate()?.limit_time(time_limit).limit_size(MAX_OUTPUT_BYTES).read_string() {
        Err(error) if error.kind() == ErrorKind::TimedOut => return Err(NoAnswer::Late(time_limit)),
        streams => streams?,
    };
    if stdout.len() + stderr.len() >= MAX_OUTPUT_BYTES {
        return Err(NoAnswer::Unusable(format!("it printed more than {} MiB", MAX_OUTPUT_BYTES >> 20)));
    }
    let status = job.wait_timeout(time_limit.saturating_sub(start.elapsed()))?.ok_or(NoAnswer::Late(time_limit))?;
    if status.success() {
        return Ok(stdout);
    }
    // Claude Code says on stdout that nobody is logged in.
    let complaint = stderr.trim().lines().next_back().or(stdout.trim().lines().next_back());
    Err(NoAnswer::Failed(match complaint {
        Some(line) => format!("{status}: {}", one_line(line, MAX_COMPLAINT_CHARACTERS)),
        None => status.to_string(),
    }))
}

/// The npm launcher of an agent passes a request to end on to the real program, but cannot pass on a kill.
fn end(job: &Job) {
    let _ = job.terminate();
    if !matches!(job.wait_timeout(TIME_TO_END), Ok(Some(_))) {
        let _ = job.kill();
    }
}
