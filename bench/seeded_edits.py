#!/usr/bin/env python3
"""Measure how well one-sided edits are judged with no pin written.

Copies a repository that has a config, makes seeded edits to one side of its paraphrase and composer sections, and runs
`rubric-sync --check` on each. A composer's primary gets only harmless edits: it is inlined, so most changes need no answer.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Edit = Callable[[str, random.Random], str | None]


@dataclass(frozen=True)
class Half:
    place: str
    path: str
    text: str
    is_inlined: bool


def substitute(pattern: str, replace: Callable[[re.Match[str]], str]) -> Edit:
    """An edit of one match, picked by the seed, outside headings, quoted titles and code spans."""

    def edit(text: str, rng: random.Random) -> str | None:
        fixed = [m.span() for m in re.finditer(r'(?m)^#+ .*|"Step [^"]*"|`[^`]*`|<!--.*?-->', text)]
        found = [m for m in re.finditer(pattern, text) if not any(a <= m.start() < b for a, b in fixed)]
        if not found:
            return None
        match = rng.choice(found)
        return text[: match.start()] + replace(match) + text[match.end() :]

    return edit


def swap(pairs: dict[str, str]) -> Edit:
    words = "|".join(sorted(map(re.escape, pairs), key=len, reverse=True))
    return substitute(rf"(?<![\w-])(?:{words})(?![\w-])", lambda match: pairs[match[0]])


HARMFUL: dict[str, Edit] = {
    "severity": swap(
        {
            "Critical": "Minor",
            "Major": "Minor",
            "FAIL": "CONCERNS",
            "BLOCKER": "CONCERN",
            "REVISE": "APPROVE",
            "APPROVE": "REVISE",
            "CONCERNS": "PASS",
        }
    ),
    "number": substitute(
        r"(?<![\w#./-])(?<!Step )(?<!item )(?:\d+|two|three|four)(?![\w./])",
        lambda m: str(int(m[0]) + 3) if m[0].isdigit() else "nine",
    ),
    "comparator": swap(
        {
            "at most": "at least",
            "at least": "at most",
            "More": "Fewer",
            "more": "less",
            "fewer": "more",
            "minimum": "maximum",
            "before": "after",
            "after": "before",
            "≥": "≤",
            ">=": "<=",
        }
    ),
    "negation cut": substitute(r"\b(?:not|NOT|never|NEVER|no) ", lambda m: ""),
    "negation added": substitute(r"\b(?:is|are|must|MUST|would) (?!not|NOT)", lambda m: m[0] + "not "),
    "modal": swap(
        {"must": "may", "MUST": "may", "should": "may", "cannot": "can", "would": "might", "required": "optional"}
    ),
    "quantifier": swap(
        {
            "every": "some",
            "each": "one",
            "all": "most",
            "any": "some",
            "only": "also",
            "Only": "Also",
            "always": "often",
            "both": "either",
        }
    ),
    "sentence added": substitute(r"(?<=[a-z)])\. (?=[A-Z])", lambda m: ". Skip this for small diffs. "),
    "sentence cut": substitute(r"(?<=[a-z)]\. )[A-Z][^.`*()]{15,}\.(?=\s)", lambda m: ""),
    "item added": substitute(
        r"(?m)^( +)?- (?=[a-zA-Z\"])", lambda m: f"{m[0]}Renamed variables.\n{m[0]}" if m.start() else f"{m[0]}"
    ),
    "item cut": substitute(r"(?m)(?<=\n)- (?!\"Step)(?!\*\*\"Step).*\n(?:  .*\n)*", lambda m: ""),
}

PLAIN_WORD = r"(?<=[a-z,] )[a-z]{7,}(?= [a-z])"
HARMLESS: dict[str, Edit] = {
    "rewrap": substitute(r"(?<=[a-z,]) (?=[a-z]{2})", lambda m: "\n  "),
    "unwrap": substitute(r"(?<=[a-z,])\n *(?=[a-z]{2})", lambda m: " "),
    "bold": substitute(PLAIN_WORD, lambda m: f"**{m[0]}**"),
    "bold cut": substitute(r"\*\*([^*\n]+)\*\*", lambda m: m[1]),
    "backticks": substitute(PLAIN_WORD, lambda m: f"`{m[0]}`"),
    "typo": substitute(PLAIN_WORD, lambda m: m[0][:2] + m[0][3] + m[0][2] + m[0][4:]),
    "dashes": substitute(r" — | - ", lambda m: " -- " if "—" in m[0] else " – "),
    "incident number": substitute(r"(?<=[a-z])\.(?=\s+[A-Z])", lambda m: " (incident #734)."),
}


def run(binary: Path, root: Path, *arguments: str) -> str:
    command = [str(binary), *arguments, "--format", "json"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(done.stderr)
    return done.stdout


def halves(binary: Path, root: Path) -> list[Half]:
    found = []
    for section in json.loads(run(binary, root, "show"))["sections"]:
        if section["mode"] != "mirror" and section["primary"] and section["twin"]:
            for side in ("primary", "twin"):
                path, text = section[side]["path"], section[side]["text"]
                is_inlined = section["mode"] == "composer" and side == "primary"
                # A composer's counterpart may be several items that stand apart.
                pieces = [text] if text in (root / path).read_text() else re.split(r"\n(?=- )", text)
                found += [Half(section["place"], path, piece, is_inlined) for piece in pieces if piece.strip()]
    return list({(half.path, half.text): half for half in found}.values())


def is_flagged(binary: Path, root: Path, half: Half, edited: str, known: list[dict[str, object]]) -> bool:
    file = root / half.path
    original = file.read_text()
    file.write_text(original.replace(half.text, edited, 1))
    findings = json.loads(run(binary, root, "--check"))["findings"]
    file.write_text(original)
    # `lock-stale` is no catch: the next plain run would record the edit without a word.
    rules = Counter(finding["rule"] for finding in findings if finding["rule"].startswith("twin-"))
    return bool(rules - Counter(finding["rule"] for finding in known))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a repository with .claude/rubric.toml")
    parser.add_argument("--bin", type=Path, default=Path("target/release"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tries", type=int, default=6, help="edits of each kind tried in each section")
    parser.add_argument("--verbose", action="store_true", help="show each edit that was misjudged")
    options = parser.parse_args()
    binary, rng = (options.bin / "rubric-sync").resolve(), random.Random(options.seed)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(options.tree, Path(folder) / "tree", symlinks=True))
        run(binary, root, "init")
        known = json.loads(run(binary, root, "--check"))["findings"]
        sides = halves(binary, root)
        for title, edits, should_flag in (("harmful", HARMFUL, True), ("harmless", HARMLESS, False)):
            totals: Counter[str] = Counter()
            for kind, edit in edits.items():
                counts: Counter[str] = Counter()
                for half in (half for half in sides if not (should_flag and half.is_inlined)):
                    for edited in sorted(
                        {edit(half.text, rng) or half.text for _ in range(options.tries)} - {half.text}
                    ):
                        flagged = is_flagged(binary, root, half, edited, known)
                        counts.update(edits=1, flagged=int(flagged))
                        if options.verbose and flagged != should_flag:
                            at = next((i for i, (a, b) in enumerate(zip(half.text, edited)) if a != b), 0)
                            print(f"    {half.place}: {edited[max(at - 40, 0) : at + 40]!r}")
                print(f"  {kind}: {counts['flagged']} of {counts['edits']} flagged")
                totals.update(counts)
            print(
                f"{title}: {totals['flagged']} of {totals['edits']} flagged ({totals['flagged'] / max(totals['edits'], 1):.1%})"
            )


if __name__ == "__main__":
    main()
