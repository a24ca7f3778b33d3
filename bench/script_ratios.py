#!/usr/bin/env python3
"""Times the research-workflow packs against the least that a Python linter must do. Needs PyYAML and GNU time."""

import argparse
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import trees
from measure import Command, compare, cpu_seconds

WORKFLOW = ".claude/workflow.yaml"
CHECKS = ["tables", "script-refs", "asks", "status-labels", "wandb-required", "heredoc-dotenv", "dispatcher-cvd-pin"]
PACKS = ["research-workflow", "research-workflow-2026-08"]
PYTHON_BYTES = 30_000_000
LOAD_YAML = f"import yaml; yaml.safe_load(open({WORKFLOW!r}, encoding='utf-8'))"
PARSE_PYTHON = """
import ast, pathlib, warnings
warnings.simplefilter("ignore")
for path in pathlib.Path("scripts").rglob("*.py"):
    try:
        ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        pass
"""


def workflow() -> str:
    """About 160 KB, most of it the prose of markers."""
    statuses = "".join(
        f"  - name: stage-{n}\n    column: Active\n    description: Stage {n} is under way.\n"
        "    next_action: wait\n    user_gated: false\n"
        for n in range(25)
    )
    prose = "      The poller posts it when a run ends, with the path of each log (see the skill).\n"
    markers = "".join(
        f'  - kind: "epm:event-{n}"\n    posted_by: skill\n    when: Event {n} happens.\n    fields: |\n{prose * 10}'
        for n in range(165)
    )
    gates = "  inline: [{id: 1, name: launch, reason: It rents GPUs.}]\n  park_and_wait: []\n  conditional: []\n"
    return f"version: 1\nstatuses:\n{statuses}gates:\n{gates}markers:\n{markers}"


def generated(root: Path, lint: Path) -> Path:
    """A workspace on which each of the timed checks has something to read."""

    def table(name: str) -> str:
        return f"<!-- workflow.yaml: AUTO-GENERATED ({name}) -->\n<!-- /workflow.yaml: AUTO-GENERATED -->\n"

    ask = "\n<!-- gate: gates.launch -->\nIn interactive mode use AskUserQuestion, then run `scripts/gh_project.py`.\n"
    launch = "CUDA_VISIBLE_DEVICES=$n python train.py --gpu-id $n &\npython - <<PY\nload_dotenv('.env')\nPY\n"
    files = {
        WORKFLOW: workflow(),
        ".claude/skills/issue/SKILL.md": table("active-vs-awaiting") + ask * 30,
        ".claude/skills/issue/markers.md": table("marker-kinds"),
        "scripts/gh_project.py": "".join(f'STAGE_{n} = "status:stage-{n % 25}"\n' for n in range(1000)),
        "src/lab/experiments/train.py": 'args = SFTConfig(report_to="wandb")\n' * 100,
    }
    trees.write(trees.workspace(root), files | {f"scripts/sweep_{n}.sh": launch * 50 for n in range(12)})
    subprocess.run([lint, "--emit-tables"], cwd=root, capture_output=True, check=True)
    return root


def add_python(root: Path) -> int:
    """Copies Python's own library under scripts/, and gives the bytes of Python that are then there."""
    library = Path(sysconfig.get_path("stdlib"))
    sources = sorted(path for path in library.rglob("*.py") if not {"site-packages", "dist-packages"} & {*path.parts})
    copied = 0
    # A library without its tests is too small, and is copied again.
    for turn, source in ((turn, source) for turn in range(10) for source in sources):
        if copied >= PYTHON_BYTES:
            break
        target = root / f"scripts/library_{turn}" / source.relative_to(library)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        copied += source.stat().st_size
    return sum(path.stat().st_size for path in (root / "scripts").rglob("*.py"))


def verdict(text: str, is_met: bool) -> bool:
    print(f"  {text}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    shipped = Path(__file__).resolve().parent.parent / "target/dist"
    parser.add_argument("--bin", type=Path, default=shipped, help="the folder of workflow-lint")
    parser.add_argument("--tree", type=Path, help=f"a repository with {WORKFLOW} (default: a generated one)")
    parser.add_argument("--runs", type=int, default=41, help="runs of the short commands; the long ones get a tenth")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, for a busy machine")
    args = parser.parse_args()
    clock = cpu_seconds if args.cpu else time.perf_counter
    lint = args.bin.resolve() / "workflow-lint"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / "tree"
        if args.tree:
            shutil.copytree(args.tree, root, symlinks=True, ignore=shutil.ignore_patterns(".git", "rubric.toml"))
        else:
            generated(root, lint)

        seven = Command([lint, *(f"--check-{check}" for check in CHECKS)], root, exits=[0, 1])
        ours, python = compare([seven, Command([sys.executable, "-c", LOAD_YAML], root)], args.runs, clock)
        ratio = python.milliseconds / ours.milliseconds
        print(f"Seven checks: {ours}. Loading the workflow with PyYAML: {python}.")
        met = [verdict(f"{ratio:.1f} times faster (target: at least 15)", ratio >= 15)]

        megabytes = add_python(root) / 1e6
        commands = [Command([lint, "--pack", pack], root, exits=[0, 1]) for pack in PACKS]
        commands.append(Command([sys.executable, "-c", PARSE_PYTHON], root))
        *runs, python = compare(commands, max(args.runs // 10, 1), clock)
        for pack, ours in zip(PACKS, runs):
            ratio = python.milliseconds / ours.milliseconds
            print(f"The default run of `{pack}` on {megabytes:.1f} MB of Python: {ours}. ast.parse: {python}.")
            met.append(verdict(f"{ratio:.1f} times faster (target: at least 15)", ratio >= 15))
            met.append(verdict(f"{ours.mebibytes:.0f} MiB (target: under 150)", ours.mebibytes < 150))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
