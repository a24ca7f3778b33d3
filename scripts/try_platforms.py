#!/usr/bin/env python3
"""Tries the commands for other platforms on x86-64 Linux: Arm Linux under qemu, Windows under Wine, macOS by types.

    rustup component add rust-src
    apt install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64 wine wine64
    python3 scripts/try_platforms.py

It builds the standard library of each target from source, so the toolchain needs no other target.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BUILD = PROJECT / "target/platforms"
COMMANDS = ["workflow-lint", "rubric-sync"]
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
WINDOWS = "x86_64-pc-windows-gnu"
# Rust's standard library gets its random bytes from a function that Wine 8 lacks.
RANDOM_BYTES = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) { return RtlGenRandom(bytes, size); }
"""
RULES = "## Secrets\n\nA leaked key is Critical.\n\n## Speed\n\nA slow query is Minor.\n"
PRIMARY, TWIN = ".claude/agents/checker.md", ".codex/agents/checker.toml"


class Failure(Exception):
    """A command did not behave as the manual says."""


def expect(holds: bool, what: str) -> None:
    if not holds:
        raise Failure(what)


def cargo(words: Sequence[str], target: str, **variables: str) -> str:
    """Runs cargo for a target, and gives its stdout."""
    flags = ["--locked", "-Zbuild-std", "--target", target, "--target-dir", str(BUILD)]
    env = {**os.environ, "RUSTC_BOOTSTRAP": "1", **variables}
    done = subprocess.run(
        ["cargo", *words, *flags], cwd=PROJECT, env=env, stdout=subprocess.PIPE, text=True, check=False
    )
    expect(done.returncode == 0, f"`cargo {words[0]}` failed for {target}")
    return done.stdout


def arm() -> None:
    """Runs every test but the doc tests."""
    target, compiler = "aarch64-unknown-linux-gnu", "aarch64-linux-gnu-gcc"
    words = ["test", "--workspace", "--no-run", "--message-format=json-render-diagnostics"]
    linker = {"CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER": compiler}
    built = cargo(words, target, **linker)
    # The tests start the commands thousands of times, and under qemu a debug build takes over a second for each.
    cargo(["build", "--release"], target, CARGO_PROFILE_RELEASE_PANIC="unwind", **linker)
    # The kernel cannot run them, so a script takes the place of each.
    for name in COMMANDS:
        qemu = [shutil.which(QEMU[0]) or QEMU[0], *QEMU[1:], str(BUILD / target / "release" / name)]
        command = BUILD / target / "debug" / name
        command.unlink()
        command.write_text(f'#!/bin/sh\nexec {shlex.join(qemu)} "$@"\n')
        command.chmod(0o755)
    failed = []
    for artifact in map(json.loads, built.splitlines()):
        if artifact.get("executable") and artifact["profile"]["test"]:
            folder = Path(artifact["manifest_path"]).parent
            env = {**os.environ, "INSTA_WORKSPACE_ROOT": str(PROJECT)}
            if subprocess.call([*QEMU, artifact["executable"], "--quiet"], cwd=folder, env=env) != 0:
                failed.append(artifact["target"]["name"])
    expect(not failed, f"these tests failed: {failed}")


def macos() -> None:
    """Checks the types. With no SDK the C parts cannot be built, so their tools are programs that do nothing."""
    for target in ["aarch64-apple-darwin", "x86_64-apple-darwin"]:
        cargo(["check", "--workspace"], target, TARGET_CC="true", TARGET_AR="true", SDKROOT="/")


@dataclass(frozen=True)
class Wine:
    """A repository as Windows saves it, and the commands for Windows."""

    root: Path
    programs: Path

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8", newline="\r\n")

    def read(self, path: str) -> str:
        saved = (self.root / path).read_bytes().decode()
        expect(saved.count("\n") == saved.count("\r\n"), f"{path} lost its CRLF")
        return saved.replace("\r\n", "\n")

    def absolute(self, path: str) -> str:
        return "Z:" + str(self.root / path).replace("/", "\\")

    def run(self, words: Sequence[str], code: int, stdin: str = "") -> str:
        env = {**os.environ, "WINEPREFIX": str(BUILD / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
        line = ["wine", str(self.programs / f"{words[0]}.exe"), *words[1:]]
        done = subprocess.run(line, cwd=self.root, env=env, input=stdin, capture_output=True, text=True, check=False)
        output = done.stdout + done.stderr
        expect(done.returncode == code, f"`{shlex.join(words)}` gave exit {done.returncode}, not {code}:\n{output}")
        return output


def build_for_windows() -> Path:
    # rustup ships the two objects that every program starts and ends with. Building the library does not make them.
    objects = BUILD / "objects"
    objects.mkdir(parents=True, exist_ok=True)
    compiler = "x86_64-w64-mingw32-gcc"
    for name in ["rsbegin.o", "rsend.o"]:
        subprocess.run([compiler, "-xc", "-c", "/dev/null", "-o", objects / name], check=True)
    cargo(["build"], WINDOWS, CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS=f"-Lnative={objects}")
    programs = BUILD / WINDOWS / "debug"
    library = programs / "bcryptprimitives.dll"
    subprocess.run([compiler, "-xc", "-shared", "-", "-o", library], input=RANDOM_BYTES, text=True, check=True)
    return programs


def windows() -> None:
    """Runs the main job, writes and the hook, with CRLF and with `\\` in paths."""
    programs = build_for_windows()
    with tempfile.TemporaryDirectory() as scratch:
        check_our_own_prompts(Wine(Path(scratch, "ours"), programs))
        follow_an_edit(Wine(Path(scratch, "größer als"), programs))


def check_our_own_prompts(wine: Wine) -> None:
    tracked = subprocess.check_output(["git", "ls-files", ".claude", "docs", ".ci", "*.md"], cwd=PROJECT, text=True)
    for path in tracked.splitlines():
        wine.write(path, (PROJECT / path).read_text(encoding="utf-8"))
    wine.run(["workflow-lint"], 0)
    wine.run(["workflow-lint", "prove"], 0)
    reviewer = ".claude/agents/code-reviewer.md"
    wine.write(reviewer, wine.read(reviewer).replace("is Major", "is Minor"))
    found = wine.run(["workflow-lint", "--files", reviewer.replace("/", "\\")], 1)
    expect("workflow_lint: .claude/agents/codex-code-reviewer.md:" in found, f"no path with `/` in:\n{found}")


def follow_an_edit(wine: Wine) -> None:
    skill = (
        "---\nname: scan\ndescription: Scans a diff for keys.\n---\n## Scan\n\nRun the script on each changed file.\n"
    )
    wine.write(PRIMARY, f"---\nname: checker\ndescription: Checks.\n---\n{RULES}")
    wine.write(TWIN, f'name = "checker"\ndescription = "Checks."\ndeveloper_instructions = """\n{RULES}"""\n')
    for folder in [".claude/skills/scan", ".agents/skills/scan"]:
        wine.write(f"{folder}/SKILL.md", skill)
        wine.write(f"{folder}/scripts/scan.sh", "grep KEY\n")
    wine.run(["rubric-sync", "init"], 0)

    wine.write(PRIMARY, wine.read(PRIMARY).replace("Minor", "Major"))
    wine.write(".claude/skills/scan/scripts/deep/more.sh", "grep TOKEN\n")
    stop = {"hook_event_name": "Stop", "cwd": wine.absolute(".claude")}
    edit = stop | {"hook_event_name": "PostToolUse", "tool_input": {"file_path": wine.absolute(PRIMARY)}}
    for event in [edit, stop]:
        expect("[twin-differs]" in wine.run(["workflow-lint", "hook"], 2, json.dumps(event)), "the hook named no drift")

    wine.run(["rubric-sync", "--root", wine.absolute("")], 0)
    expect("is Major" in wine.read(TWIN), "the twin did not get the edit")
    expect(wine.read(".agents/skills/scan/scripts/deep/more.sh") == "grep TOKEN\n", "the new file was not copied")
    wine.run(["rubric-sync", "rename", PRIMARY.replace("/", "\\") + " > Speed", "Cost"], 0)
    expect("## Cost" in wine.read(TWIN), "the twin was not renamed")
    wine.run(["workflow-lint", "hook"], 0, json.dumps(stop))
    expect(not list(wine.root.rglob("*rubric-[gt]*")), "a temporary file was left")


PLATFORMS: list[Callable[[], None]] = [windows, macos, arm]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=[platform.__name__ for platform in PLATFORMS])
    options = parser.parse_args()
    status = 0
    for platform in PLATFORMS:
        if options.only and platform.__name__ not in options.only:
            continue
        try:
            platform()
            print(f"{platform.__name__}: ok", flush=True)
        except Failure as failure:
            print(f"{platform.__name__}: FAILED: {failure}", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
