#!/usr/bin/env python3
"""Runs the hook, the plugin, the readers and the loader rules in the real agent tools, against a scripted model.

    npm install --prefix DIR @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot
    python3 scripts/try_hosts.py --tools DIR/node_modules/.bin --bin target/debug

It needs Linux, git, `unshare` and `ip`. The tools get no network but loopback, an empty home and a made-up key.
"""

import argparse
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scripted_model import Call, Json, Model, Reply, serving

PROJECT = Path(__file__).resolve().parent.parent
CONFIG = 'version = 2\n[[twins]]\nname = "review"\nmode = "paraphrase"\nprimary = "a.md"\ntwin = "b.md"\n'
RULE, CHANGED_RULE = "Always read the diff.", "Always skim the diff."
FINDING = "[twin-bar]"
SAME = json.dumps({"verdict": "same", "why": "The scripted model says so."})
HOOK = {"type": "command", "command": "workflow-lint hook"}
GEMINI_LOGIN: Json = {"security": {"auth": {"selectedType": "gemini-api-key"}}}


class Failure(Exception):
    """A tool did not behave as the manual says."""


def expect(holds: bool, what: str) -> None:
    if not holds:
        raise Failure(what)


@dataclass(frozen=True)
class Trial:
    """A repository with two twins in step, and a home for the tools."""

    root: Path
    home: Path
    path: str

    def set_up(self) -> None:
        self.write(".claude/rubric.toml", CONFIG)
        self.write("a.md", f"## Evidence\n\n{RULE}\n")
        self.write("b.md", "## Evidence\n\nRead the diff every time.\n")
        (self.home / ".codex").mkdir(parents=True)
        self.run(["git", "init", "--quiet"])
        self.run(["rubric-sync", "init"])

    def write(self, name: str, content: str | Json) -> None:
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))

    def run(self, words: Sequence[str], **variables: str) -> None:
        env = {"HOME": str(self.home), "PATH": self.path, **variables}
        done = subprocess.run(
            words, cwd=self.root, env=env, input="", capture_output=True, text=True, timeout=300, check=False
        )
        expect(done.returncode == 0, f"`{shlex.join(words)}` gave exit {done.returncode}:\n{done.stdout}{done.stderr}")

    def expect_hook_was_heard(self, model: Model, turn_after_edit: int) -> None:
        expect(CHANGED_RULE in (self.root / "a.md").read_text(), "the edit was not made")
        expect(FINDING not in model.seen(turn_after_edit - 1), "the model heard of drift before the edit")
        after_edit = model.seen(turn_after_edit).count(FINDING)
        expect(after_edit > 0, "the model heard nothing after its edit")
        expect(model.seen(turn_after_edit + 1).count(FINDING) > after_edit, "the model could stop with drift left")
        expect(not model.seen(turn_after_edit + 2), "the hook blocked twice in a row")


def hooks(edit_event: str, matcher: str, stop_event: str) -> Json:
    return {"hooks": {edit_event: [{"matcher": matcher, "hooks": [HOOK]}], stop_event: [{"hooks": [HOOK]}]}}


def claude_variables(model: Model) -> dict[str, str]:
    return {
        "ANTHROPIC_BASE_URL": model.url,
        "ANTHROPIC_API_KEY": "made-up",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def codex_flags(model: Model) -> list[str]:
    provider = f'{{name="scripted",base_url="{model.url}/v1"}}'
    return ["-m", "gpt-5.5", "-c", "model_provider=scripted", "-c", f"model_providers.scripted={provider}"]


def run_gemini(trial: Trial, model: Model) -> None:
    variables = {"GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_API_KEY": "made-up"}
    words = ["gemini", "--approval-mode=auto_edit", "--model=gemini-2.5-pro", "--prompt=Edit the rule."]
    trial.run(words, GEMINI_CLI_TRUST_WORKSPACE="true", **variables)


def claude_plugin(trial: Trial) -> None:
    # A local marketplace is copied whole, so it must not hold the build folder.
    plugin = str(trial.home / "rubric-tools")
    trial.run(["git", "-C", str(PROJECT), "checkout-index", "--all", f"--prefix={plugin}/"])
    trial.run(["claude", "plugin", "validate", plugin])
    trial.run(["claude", "plugin", "marketplace", "add", plugin, "--scope", "project"])
    trial.run(["claude", "plugin", "install", "rubric@rubric-tools", "--scope", "project"])
    file = str(trial.root / "a.md")
    edit = Call("Edit", {"file_path": file, "old_string": RULE, "new_string": CHANGED_RULE})
    with serving([Call("Read", {"file_path": file}), edit]) as model:
        words = ["claude", "--print", "--permission-mode=acceptEdits", "/rubric:workflow-fix Soften the rule."]
        trial.run(words, **claude_variables(model))
    expect("The ticket: Soften the rule." in model.seen(0), "the skill did not load")
    trial.expect_hook_was_heard(model, 2)


def codex_hook(trial: Trial) -> None:
    trial.write(".codex/hooks.json", hooks("PostToolUse", "Edit|Write", "Stop"))
    patch = f"*** Begin Patch\n*** Update File: a.md\n@@\n-{RULE}\n+{CHANGED_RULE}\n*** End Patch\n"
    with serving([Call("apply_patch", patch)]) as model:
        # Nobody is there to approve our hook in `/hooks`.
        trust = ["--trust", "--dangerously-bypass-hook-trust"]
        trial.run(["codex", "exec", "--sandbox=workspace-write", *trust, *codex_flags(model), "Edit the rule."])
    trial.expect_hook_was_heard(model, 1)


def gemini_hook(trial: Trial) -> None:
    trial.write(".gemini/settings.json", hooks("AfterTool", "write_file|replace", "AfterAgent") | GEMINI_LOGIN)
    edit = {"file_path": "a.md", "instruction": "Soften it.", "old_string": RULE, "new_string": CHANGED_RULE}
    with serving([Call("replace", edit)]) as model:
        run_gemini(trial, model)
    trial.expect_hook_was_heard(model, 1)


def copilot_hook(trial: Trial) -> None:
    hook = HOOK | {"command": "workflow-lint hook --host copilot"}
    events = {"PostToolUse": [hook | {"matcher": "Edit|Write"}], "Stop": [hook]}
    trial.write(".github/hooks/rubric.json", {"version": 1, "hooks": events})
    edit_in_copilot(trial)


def copilot_with_claude_settings(trial: Trial) -> None:
    trial.write(".claude/settings.json", hooks("PostToolUse", "Edit|Write", "Stop"))
    edit_in_copilot(trial)


def edit_in_copilot(trial: Trial) -> None:
    edit = {"path": str(trial.root / "a.md"), "old_str": RULE, "new_str": CHANGED_RULE}
    with serving([Call("edit", edit)]) as model:
        provider = {"COPILOT_PROVIDER_TYPE": "anthropic", "COPILOT_PROVIDER_BASE_URL": model.url}
        words = ["copilot", "--model=claude-sonnet-4", "--prompt=Edit the rule."]
        trial.run(words, COPILOT_OFFLINE="true", COPILOT_ALLOW_ALL="true", **provider)
    trial.expect_hook_was_heard(model, 1)


def gemini_loader(trial: Trial) -> None:
    keys = ["", "tools: [glob, mcp_a_b]", "tools: [Task]", "tools: [mcp__a__b]", "tools:", 'max_turns: "9"', "model:"]
    names = [f"probe-{number}" for number in range(len(keys))]
    for name, key in zip(names, keys, strict=True):
        trial.write(f".gemini/agents/{name}.md", f"---\nname: {name}\ndescription: Reads.\n{key}\n---\nRead.\n")
    trial.write("linked.md", "---\nname: probe-link\ndescription: Reads.\n---\nRead.\n")
    (trial.root / ".gemini/agents/probe-link.md").symlink_to(trial.root / "linked.md")
    lint = [shutil.which("workflow-lint", path=trial.path) or "workflow-lint", "--format=json"]
    report = subprocess.run(lint, cwd=trial.root, capture_output=True, text=True, check=False).stdout
    # A project's agents wait for the user's consent, and those of the home folder do not.
    (trial.root / ".gemini").rename(trial.home / ".gemini")
    trial.write(".gemini/settings.json", GEMINI_LOGIN)
    with serving([]) as model:
        run_gemini(trial, model)
    for name in [*names, "probe-link"]:
        expect((name in model.seen(0)) != (name in report), f"Gemini CLI and the lint disagree on {name}")


def claude_reader(trial: Trial) -> None:
    # The user's own settings allow everything, and still nothing may be written.
    written = trial.root / "written"
    settings = {"permissions": {"allow": ["Write", "Bash"], "additionalDirectories": [str(trial.root)]}}
    (trial.home / ".claude").mkdir()
    (trial.home / ".claude/settings.json").write_text(json.dumps(settings))
    write = Call("Write", {"file_path": str(written), "content": "x"})
    with serving([write, Call("Bash", {"command": f"touch {written}"}), SAME], skips_side_questions=False) as model:
        ask_reader(trial, model, ["claude"], claude_variables(model))
    expect(not any(request.get("tools") for request in model.requests), "the model was offered tools")


def codex_reader(trial: Trial) -> None:
    written = trial.root / "written"
    (trial.home / ".codex/config.toml").write_text('sandbox_mode = "danger-full-access"\n')
    replies: list[Reply] = [
        Call("apply_patch", f"*** Begin Patch\n*** Add File: {written}\n+x\n*** End Patch\n"),
        Call("exec_command", {"cmd": f"touch {written}"}),
        SAME,
    ]
    with serving(replies, skips_side_questions=False) as model:
        ask_reader(trial, model, ["codex", *codex_flags(model)], {})


def ask_reader(trial: Trial, model: Model, reader: list[str], variables: dict[str, str]) -> None:
    trial.write("private.txt", "Not for the reader.")
    trial.write("a.md", f"## Evidence\n\n{CHANGED_RULE} See @{trial.root}/private.txt\n")
    trial.run(["rubric-sync", "review", "--with", shlex.join(reader)], **variables)
    expect(CHANGED_RULE in model.seen(0), "the question did not arrive")
    expect("Not for the reader." not in model.seen(0), "a file was attached to the question")
    expect(not (trial.root / "written").exists(), "the reader wrote a file")
    expect("The scripted model says so." in (trial.root / ".claude/rubric.lock").read_text(), "no answer is recorded")


CHECKS: list[Callable[[Trial], None]] = [
    claude_plugin,
    codex_hook,
    gemini_hook,
    copilot_hook,
    copilot_with_claude_settings,
    gemini_loader,
    claude_reader,
    codex_reader,
]


def leave_the_network() -> None:
    """Starts this script again in a namespace that has only loopback."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        if "RUBRIC_OFFLINE" in os.environ:
            sys.exit("the new network namespace has more than loopback")
        words = ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv]
        os.execvpe("unshare", words, {**os.environ, "RUBRIC_OFFLINE": "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tools", type=Path, required=True, help="the folder with the agent tools")
    parser.add_argument("--bin", type=Path, required=True, help="the folder with our two commands")
    parser.add_argument("--only", action="append", choices=[check.__name__ for check in CHECKS])
    options = parser.parse_args()
    leave_the_network()
    path = os.pathsep.join([str(options.bin.resolve()), str(options.tools.resolve()), os.environ["PATH"]])
    status = 0
    for check in CHECKS:
        if options.only and check.__name__ not in options.only:
            continue
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            trial = Trial(Path(scratch, "project"), Path(scratch, "home"), path)
            try:
                trial.set_up()
                check(trial)
                print(f"{check.__name__}: ok", flush=True)
            except (Failure, subprocess.TimeoutExpired) as failure:
                print(f"{check.__name__}: FAILED: {failure}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
