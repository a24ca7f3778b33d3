#!/usr/bin/env python3
"""Tries each way to install the tools, outside the checkout, on a scratch repository with a drifted twin.

It installs what is committed at HEAD, and needs git, cargo, crates.io and PyPI. The routes share one build folder:
set CARGO_TARGET_DIR to keep it between runs.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PRIMARY = ".claude/agents/reviewer.md"
TWIN = ".codex/agents/reviewer.toml"
RUBRIC = """## Secrets

A key in the diff is Critical. Name the file and the line, and never repeat the key.

## Tests

A new branch with no test is Major. Say which input would reach it.

## Naming

A name that misleads is Minor. Offer a better one.
"""
HOOKS = ["workflow-lint", "rubric-sync-check", "rubric-sync"]


class Failure(Exception):
    """A route did not behave as the manual says."""


def run(command: Sequence[str | Path], cwd: Path, *, exits: int = 0, says: str = "") -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != exits or says not in done.stdout:
        wanted = f"exit {exits}" + (f" and {says!r}" if says else "")
        raise Failure(f"`{shlex.join(words)}` gave exit {done.returncode}; wanted {wanted}\n{done.stdout[-4000:]}")
    return done.stdout


def new_environment(folder: Path, *requirements: str | Path) -> Path:
    """Gives the folder of its programs."""
    run([sys.executable, "-m", "venv", folder], folder.parent)
    run([folder / "bin/pip", "install", *requirements], folder)
    return folder / "bin"


@dataclass(frozen=True)
class Repository:
    """A user's repository with one reviewer and its mirror."""

    root: Path

    @classmethod
    def create(cls, root: Path) -> "Repository":
        for path, text in {
            PRIMARY: f"---\nname: reviewer\ndescription: Reviews a diff.\n---\n{RUBRIC}",
            TWIN: f"name = 'reviewer'\ndescription = 'Reviews a diff.'\ndeveloper_instructions = '''\n{RUBRIC}'''\n",
        }.items():
            (root / path).parent.mkdir(parents=True)
            (root / path).write_text(text)
        run(["git", "init"], root)
        run(["git", "config", "user.name", "Test"], root)
        run(["git", "config", "user.email", "test@example.invalid"], root)
        return cls(root)

    def edit(self, path: str, old: str, new: str) -> None:
        file = self.root / path
        file.write_text(file.read_text().replace(old, new))

    def commit(self, *, exits: int = 0, says: str = "") -> None:
        run(["git", "add", "--all"], self.root)
        run(["git", "commit", "--message", "Change the prompts"], self.root, exits=exits, says=says)


def catches_drift(programs: Path, root: Path) -> None:
    repository = Repository.create(root)
    lint, sync = programs / "workflow-lint", programs / "rubric-sync"
    run([sync, "init", "--accept"], root)
    run([lint], root, says="workflow_lint: PASS")
    repository.edit(PRIMARY, "is Major", "is Critical")
    run([lint], root, exits=1, says="twin-differs")
    run([sync, "--check"], root, exits=1, says=TWIN)
    run([sync], root)
    run([lint], root, says="workflow_lint: PASS")
    run([lint, "--pack", "research-workflow", "rules"], root, says="heredoc-dotenv")


def cargo_install(source: Path, work: Path) -> None:
    run(["cargo", "install", "--locked", "--git", source.as_uri(), "--root", work, "rubric-tools"], work)
    catches_drift(work / "bin", work / "user")


def cargo_package(source: Path, work: Path) -> None:
    # This also builds each package from its archive alone.
    run(["cargo", "package", "--workspace", "--locked"], source)
    version = run(["cargo", "pkgid", "--quiet"], source).strip().replace("#", "@").rpartition("@")[2]
    with tarfile.open(Path(os.environ["CARGO_TARGET_DIR"], f"package/workflow-lint-{version}.crate")) as archive:
        packaged = {name.partition("/")[2] for name in archive.getnames()}
    packs = set(run(["git", "ls-files", "packs"], source / "crates/workflow-lint").split())
    if not packs or packs - packaged:
        raise Failure(f"the package lacks the packs {sorted(packs - packaged)}")


def wheel(source: Path, work: Path) -> None:
    builder = new_environment(work / "builder", "maturin")
    run([builder / "maturin", "build", "--out", work / "wheels"], source)
    programs = new_environment(work / "environment", "--no-index", "--find-links", work / "wheels", "rubric-tools")
    catches_drift(programs, work / "user")


def pre_commit(source: Path, work: Path) -> None:
    program = new_environment(work / "environment", "pre-commit") / "pre-commit"
    revision = run(["git", "rev-parse", "HEAD"], source).strip()
    for hook in HOOKS:
        repository = Repository.create(work / hook)
        root = repository.root
        config = f"repos:\n  - repo: {source.as_uri()}\n    rev: {revision}\n    hooks:\n      - id: {hook}\n"
        (root / ".pre-commit-config.yaml").write_text(config)
        run([program, "install", "--install-hooks"], root)
        [sync] = Path(os.environ["PRE_COMMIT_HOME"]).glob("repo*/rustenv-*/bin/rubric-sync")
        run([sync, "init", "--accept"], root)
        repository.commit(says="Passed")

        repository.edit(TWIN, "is Critical", "is Minor")
        repository.commit(exits=1, says="twin-differs")
        run(["git", "checkout", "HEAD", "--", TWIN], root)

        (root / TWIN).unlink()
        repository.commit(exits=1, says="place-not-found")
        run(["git", "checkout", "HEAD", "--", TWIN], root)

        repository.edit(PRIMARY, "is Major", "is Critical")
        if hook == "rubric-sync":
            repository.commit(exits=1, says="files were modified by this hook")
        else:
            repository.commit(exits=1, says="twin-differs")
            run([sync], root)
        repository.commit(says="Passed")
        run(["git", "show", f"HEAD:{TWIN}"], root, says="no test is Critical")


ROUTES: dict[str, Callable[[Path, Path], None]] = {
    "wheel": wheel,
    "cargo-install": cargo_install,
    "pre-commit": pre_commit,
    "cargo-package": cargo_package,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=ROUTES, help="try this route; may be repeated")
    routes = parser.parse_args().only or list(ROUTES)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        os.environ["CARGO_TARGET_DIR"] = os.path.abspath(os.environ.get("CARGO_TARGET_DIR", scratch / "target"))
        os.environ["PRE_COMMIT_HOME"] = str(scratch / "pre-commit-home")
        source = scratch / "source"
        run(["git", "clone", PROJECT.as_uri(), source], scratch)
        # `cargo install --git` takes the default branch, and a checkout in CI is on none.
        run(["git", "checkout", "-B", "main"], source)
        for name in routes:
            (scratch / name).mkdir()
            try:
                ROUTES[name](source, scratch / name)
                print(f"{name}: ok", flush=True)
            except Failure as failure:
                failures += 1
                print(f"{name}: FAILED: {failure}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
