#!/usr/bin/env python3
"""Measures workflow-lint against its peers, against Python, and against itself at 10 times the input.

It needs `cargo build --profile dist`, GNU time, and `pip install -r bench/requirements.txt`.
The growth jobs count CPU time, and need only GNU time and the two binaries: `--bin DIR --only growth`, or `--job prove`.
It exits 1 if a target is missed.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import trees
from measure import Clock, Command, compare, cpu_seconds

BENCH = Path(__file__).resolve().parent
PARTS = ["pins", "agents", "hook", "growth", "init", "script"]


@dataclass(frozen=True)
class Growth:
    """A command that is timed on a tree, and on one with 10 times as much of something."""

    command: str
    grows: str
    make: Callable[[Path, int], Path]
    needs_lock: bool = False
    exit: int = 0
    # What happens to the tree after its lock is written.
    change: Callable[[Path], None] | None = None
    # It writes to the tree, so each run starts from a new copy.
    writes: bool = False
    stdin: Callable[[Path], str] | None = None
    # What it must print, or it was timed doing nothing.
    says: str = ""

    def title(self) -> str:
        return f"`{self.command}` on 10 times the {self.grows}"


GROWTH = [
    Growth("workflow-lint", "files", trees.with_files, needs_lock=True),
    Growth("workflow-lint", "sections", trees.with_sections, needs_lock=True),
    Growth("workflow-lint", "pins", trees.with_pins, needs_lock=True),
    Growth("workflow-lint", "dead paths", trees.with_dead_paths),
    Growth("workflow-lint prove", "files under one pin", trees.with_glob_pin, exit=1),
    Growth("workflow-lint find missed", "equal titles", trees.with_equal_titles),
    Growth("rubric-sync --check --format pretty", "sections of a JSON twin", trees.with_json_twin, exit=1),
    Growth("rubric-sync changes HEAD", "renamed pins", trees.with_renamed_pins),
    Growth(
        "rubric-sync --check",
        "words of an edited section",
        trees.with_long_section,
        needs_lock=True,
        exit=1,
        change=trees.edit_section,
    ),
    Growth(
        "rubric-sync --check",
        "words of a rewritten section",
        trees.with_long_section,
        needs_lock=True,
        exit=1,
        change=trees.rewrite_section,
    ),
    Growth("workflow-lint prove", "sections under one pin", trees.with_wide_pin, exit=1, says="weak-pin"),
    Growth("workflow-lint prove", "pinned sections of one file", trees.with_pinned_sections, says="mutants caught"),
    Growth("rubric-sync --check", "pointers to follow", trees.with_pointers, needs_lock=True),
    Growth("rubric-sync show", "pinned sections to list", trees.with_pinned_twins, needs_lock=True, says="gate-99"),
    Growth("rubric-sync show", "pairs to list", trees.with_many_citing_pairs, needs_lock=True, says="pair-99"),
    Growth(
        "rubric-sync rename 'shared.md > Gates' Checks",
        "pairs that cite the section",
        trees.with_citing_pairs,
        needs_lock=True,
        writes=True,
        says="twins/pair-9.md",
    ),
    Growth(
        "rubric-sync review --with 'sh reader.sh' --write",
        "open sections",
        trees.with_short_sections,
        needs_lock=True,
        change=trees.reword_sections,
        writes=True,
    ),
    Growth(
        "workflow-lint server",
        "findings",
        trees.with_many_short_sections,
        needs_lock=True,
        change=trees.reword_sections,
        stdin=trees.editor_session,
        says="Gate 99",
    ),
]


@dataclass(frozen=True)
class Bench:
    programs: Path
    tree: Path | None
    scratch: Path
    runs: int
    # Only the growth jobs with one of these in their title.
    jobs: list[str]
    # For the comparisons with other programs.
    clock: Clock

    def program(self, name: str) -> str:
        """A new copy. How a binary lies in the page cache can change its start by a millisecond, so all get the same."""
        folders = [self.programs, Path(sys.executable).parent, *os.get_exec_path()]
        found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
        if not found:
            sys.exit(f"{name} is not installed: run `pip install -r bench/requirements.txt`")
        return shutil.copy(found, tempfile.mkdtemp(dir=self.scratch))

    def workspace(self, name: str, config: str = "") -> Path:
        """A copy, so that a given tree is never written to."""
        root = self.scratch / name
        if self.tree:
            shutil.copytree(self.tree, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        else:
            trees.workspace(root)
        return trees.write(root, {".claude/rubric.toml": f"version = 1\n{config}"})

    def pins(self) -> bool:
        root = self.workspace("pins")
        tokens, files = shared_words(root), [trees.PRIMARY, trees.TWIN]
        ours = "".join(f"[[pin]]\nid = '{it}'\nwhy = 'Needed.'\nin = {files}\ntokens = ['{it}']\n" for it in tokens)
        theirs = "".join(
            f"  - {{id: {it}, kind: file_content_matches, paths: {files}, pattern: {it}, level: error}}\n"
            for it in tokens
        )
        configs = {
            ".claude/rubric.toml": f"version = 1\nextends = []\n{ours}",
            ".alint.yml": f"version: 1\nrules:\n{theirs}",
        }
        trees.write(root, configs)
        commands = [Command([self.program("workflow-lint")], root), Command([self.program("alint"), "check"], root)]
        lint, alint = compare(commands, self.runs, self.clock)

        # Both must notice a token that is gone, or they were timed doing nothing.
        text = (root / trees.TWIN).read_text(encoding="utf-8")
        trees.write(root, {trees.TWIN: re.sub(tokens[-1], "", text, flags=re.IGNORECASE)})
        for command in commands:
            Command(command.words, root, exits=[1]).check()
        print(f"Four tokens in two files: workflow-lint {lint}; alint {alint}")
        return verdict("times faster", alint.milliseconds / lint.milliseconds, least=2)

    def agents(self) -> bool:
        root = self.workspace("agents", 'extends = ["agents"]\n')
        commands = [
            Command([self.program("workflow-lint")], root, exits=[0, 1]),
            Command([self.program("agnix")], root, exits=[0, 1]),
        ]
        lint, agnix = compare(commands, self.runs, self.clock)
        print(f"The pack `agents`: workflow-lint {lint}; agnix {agnix}")
        is_fast = verdict("times faster", agnix.milliseconds / lint.milliseconds, least=3)
        return verdict("of its memory", lint.mebibytes / agnix.mebibytes, most=0.5) and is_fast

    def hook(self) -> bool:
        root = self.workspace("hook", f'extends = ["agents"]\n{trees.twins("paraphrase", trees.PRIMARY, trees.TWIN)}')
        Command([self.programs / "rubric-sync", "init", "--accept"], root).check()
        event = {"hook_event_name": "PostToolUse", "cwd": str(root), "tool_input": {"file_path": trees.PRIMARY}}
        commands = [
            Command([self.program("workflow-lint"), "hook"], root, stdin=json.dumps(event)),
            Command([self.program("rubric-sync"), "--check"], root),
        ]
        hook, check = compare(commands, self.runs, self.clock)

        # The hook must notice a new rule on one side, or it was timed doing nothing.
        text = (root / trees.PRIMARY).read_text(encoding="utf-8")
        trees.write(root, {trees.PRIMARY: f"{text}\n## One more check\n\nA leaked key is Critical.\n"})
        replace(commands[0], exits=[2]).check()
        print(f"After an edit of a reviewer: the hook {hook}; `rubric-sync --check` {check}")
        return verdict("times the time", hook.milliseconds / check.milliseconds, most=2)

    def growth(self) -> bool:
        met = []
        for job in GROWTH:
            if self.jobs and not any(text in job.title() for text in self.jobs):
                continue
            roots = [job.make(self.scratch / f"{job.grows}-{scale}".replace(" ", "-"), scale) for scale in [1, 10]]
            if job.needs_lock:
                for root in roots:
                    Command([self.programs / "rubric-sync", "init"], root).check()
                    if job.change:
                        job.change(root)
            program, *arguments = shlex.split(job.command)
            words: list[str | Path] = [self.program(program), *arguments]
            commands = [
                Command(words, root, [job.exit], job.stdin(root) if job.stdin else "", job.says) for root in roots
            ]
            if job.writes:
                commands = [
                    replace(it, original=Path(shutil.copytree(it.cwd, f"{it.cwd}-original"))) for it in commands
                ]
            small, large = compare(commands, self.runs, cpu_seconds)
            print(f"{job.title()}: from {small} to {large}")
            met.append(verdict("times the time", large.milliseconds / small.milliseconds, most=12))
            met.append(verdict("times the memory", large.mebibytes / small.mebibytes, most=12))
        return all(met)

    def init(self) -> bool:
        roots = [trees.with_unknown_twins(self.scratch / f"init-{scale}", scale) for scale in [1, 10]]
        # Each run must start with no config, or it would have less to do than the first.
        script = 'rm -f .claude/rubric.toml .claude/rubric.lock; exec "$0" init --accept'
        commands = [Command(["sh", "-c", script, self.program("rubric-sync")], root) for root in roots]
        small, large = compare(commands, min(self.runs, 5), cpu_seconds)
        if (roots[1] / ".claude/rubric.lock").read_text(encoding="utf-8").count(".agents/skills/") != 5000:
            sys.exit("`rubric-sync init` did not find each of the 5,000 twins")
        print(f"`rubric-sync init --accept` on 1,000 and 10,000 prompts: from {small} to {large}")
        is_linear = verdict("times the time", large.milliseconds / small.milliseconds, most=12)
        return verdict("seconds", large.milliseconds / 1000, most=5) and is_linear

    def script(self) -> bool:
        tree: list[str | Path] = ["--tree", self.tree] if self.tree else []
        folder = Path(self.program("workflow-lint")).parent
        cpu = ["--cpu"] if self.clock is cpu_seconds else []
        sys.stdout.flush()
        return subprocess.call([sys.executable, BENCH / "script_ratios.py", "--bin", folder, *tree, *cpu]) == 0


def shared_words(root: Path) -> list[str]:
    """Four long words that both reviewers repeat, spread over the primary."""
    primary, twin = (
        Counter(re.findall(r"(?<= )[a-z]{6,}(?=[ ,.])", (root / path).read_text(encoding="utf-8")))
        for path in [trees.PRIMARY, trees.TWIN]
    )
    words = [word for word in primary if min(primary[word], twin[word]) > 1]
    if len(words) < 4:
        sys.exit(f"{trees.PRIMARY} and {trees.TWIN} have too few words in common to pin")
    return [words[(len(words) - 1) * third // 3] for third in range(4)]


def verdict(unit: str, ratio: float, *, least: float = 0, most: float = float("inf")) -> bool:
    is_met = least <= ratio <= most
    target = f"at least {least}" if least else f"at most {most}"
    print(f"  {ratio:.2f} {unit} (target: {target}): {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=BENCH.parent / "target/dist", help="the folder of both binaries")
    parser.add_argument("--tree", type=Path, help=f"a repository with {trees.PRIMARY} and {trees.TWIN}")
    parser.add_argument("--runs", type=int, default=41, help="timed runs of each command")
    parser.add_argument("--only", action="append", choices=PARTS, help="measure this part; may be repeated")
    parser.add_argument("--job", action="append", default=[], help="measure the growth jobs with this in their title")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, for a busy machine")
    options = parser.parse_args()
    for text in options.job:
        if not any(text in job.title() for job in GROWTH):
            parser.error(f"no growth job has `{text}` in its title")
    if not (options.bin / "workflow-lint").is_file():
        parser.error(f"{options.bin} has no workflow-lint: run `cargo build --profile dist`")
    if not shutil.which("time"):
        parser.error("GNU time is not installed")
    if options.tree and not all((options.tree / path).is_file() for path in [trees.PRIMARY, trees.TWIN]):
        parser.error(f"{options.tree} needs {trees.PRIMARY} and {trees.TWIN}")

    os.environ.update(DO_NOT_TRACK="1", AGNIX_TELEMETRY="0")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, {options.runs} runs of each command")
    with tempfile.TemporaryDirectory() as scratch:
        clock = cpu_seconds if options.cpu else time.perf_counter
        bench = Bench(options.bin.resolve(), options.tree, Path(scratch), options.runs, options.job, clock)
        met = [getattr(bench, part)() for part in options.only or (["growth"] if options.job else PARTS)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
