"""Times commands against each other."""

import random
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

MEMORY_RUNS = 5

Clock = Callable[[], float]


def cpu_seconds() -> float:
    """The CPU time of the commands so far. Other work on the machine changes it less than it changes wall time."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    cwd: Path
    # A linter that found something has still done its work.
    exits: Sequence[int] = (0,)
    stdin: str = ""
    # A text that it must print.
    says: str = ""
    # For a command that writes: the folder of which `cwd` is a new copy at each start.
    original: Path | None = None

    def restore(self) -> None:
        if self.original:
            shutil.rmtree(self.cwd)
            shutil.copytree(self.original, self.cwd)

    def check(self) -> None:
        """Runs it once, and stops the benchmark if it does not end as it should."""
        self.restore()
        done = subprocess.run(self.words, cwd=self.cwd, input=self.stdin.encode(), capture_output=True, check=False)
        line, said = shlex.join(map(str, self.words)), (done.stdout + done.stderr).decode(errors="replace")
        if done.returncode not in self.exits:
            sys.exit(f"`{line}` gave exit {done.returncode}, not {self.exits}:\n{said[-2000:]}")
        if self.says not in said:
            sys.exit(f"`{line}` did not print {self.says!r}:\n{said[-2000:]}")

    def milliseconds(self, clock: Clock) -> float:
        self.restore()
        start = clock()
        silent = subprocess.DEVNULL
        subprocess.run(self.words, cwd=self.cwd, input=self.stdin.encode(), stdout=silent, stderr=silent, check=False)
        return (clock() - start) * 1000

    def mebibytes(self) -> float:
        # A child of this process would count Python's memory as its own peak, so GNU time starts it.
        with tempfile.NamedTemporaryFile("r") as report:
            replace(self, words=["time", "--format=%M", f"--output={report.name}", *self.words]).check()
            return int(report.read().split()[-1]) / 1024


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.milliseconds:.1f} ms, {self.mebibytes:.1f} MiB"


def compare(commands: Sequence[Command], runs: int, clock: Clock) -> list[Cost]:
    """Times the commands in alternation, so that a change in load falls on each alike."""
    for command in commands:
        command.check()
    rounds = []
    draw = random.Random(0)
    for _ in range(runs):
        # Linux starts each process on the other core, so each of two commands would keep one core for itself. Cores
        # can differ twofold in speed, and one more process makes the commands swap.
        if draw.random() < 0.5:
            subprocess.run(["true"], check=True)
        rounds.append([command.milliseconds(clock) for command in commands])
    peaks = zip(*([command.mebibytes() for command in commands] for _ in range(MEMORY_RUNS)))
    return [Cost(middle_mean(taken), statistics.median(peak)) for taken, peak in zip(zip(*rounds), peaks)]


def middle_mean(values: Sequence[float]) -> float:
    """The mean of the middle half. With a fast and a slow core, a median would be the time on just one of them."""
    quarter = len(values) // 4
    return statistics.mean(sorted(values)[quarter : len(values) - quarter])
