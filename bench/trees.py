"""Seeded trees of made-up prompts, shaped like real ones."""

import json
import random
import subprocess
from pathlib import Path

PRIMARY = ".claude/agents/code-reviewer.md"
TWIN = ".claude/agents/codex-code-reviewer.md"

SUBJECTS = ["the dispatcher", "each worker", "a checkpoint", "the `judge_model`", "the upload", "every baseline"]
CLAIMS = [
    "must record its seed before the first batch",
    "never holds more than {n} rows in memory",
    "is **retried** at most {n} times, and then reported",
    "may be skipped only if the plan says why (see #{n})",
    "follows `scripts/step_{small}.py`, which keeps the raw completions",
    "is Major unless `code-reviewer.md` Step {small} excuses it",
    "finishes within {n} min — a slower one is Minor",
]


def sentence(draw: random.Random) -> str:
    claim = draw.choice(CLAIMS).format(n=draw.randrange(2, 900), small=draw.randrange(10))
    subject = draw.choice(SUBJECTS)
    return f"{subject[0].upper()}{subject[1:]} {claim}."


def section(draw: random.Random, number: int) -> str:
    """About 1 KB."""
    prose = "\n".join(sentence(draw) for _ in range(9))
    items = "".join(f"- {sentence(draw)}\n" for _ in range(5))
    fence = f"```sh\nuv run scripts/step_{number % 10}.py --dry-run\n```\n\n" if number % 4 == 0 else ""
    return f"## Step {number}: Gate {number}\n\nA missed gate-{number}-marker is Critical.\n{prose}\n\n{items}\n{fence}"


def body(seed: int, sections: int) -> str:
    draw = random.Random(seed)
    return "".join(section(draw, number) for number in range(sections))


def prompt(name: str, text: str) -> str:
    return f"---\nname: {name}\ndescription: Reviews a change. Use when a diff is ready.\n---\n{text}"


def write(root: Path, files: dict[str, str]) -> Path:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    return root


def workspace(root: Path) -> Path:
    """About 80 prompts and 2 MB, one of them very large."""
    files = {"CLAUDE.md": body(0, 60), ".claude/skills/task/SKILL.md": prompt("task", body(1, 330))}
    files |= {PRIMARY: prompt("code-reviewer", body(2, 60)), TWIN: prompt("codex-code-reviewer", body(3, 35))}
    files |= {f"scripts/step_{number}.py": "" for number in range(10)}
    for number in range(25):
        files[f".claude/agents/agent-{number}.md"] = prompt(f"agent-{number}", body(100 + number, 30))
        files[f".claude/skills/skill-{number}/SKILL.md"] = prompt(f"skill-{number}", body(200 + number, 20))
        files[f".claude/rules/rule-{number}.md"] = f"---\npaths: [scripts/**]\n---\n{body(300 + number, 10)}"
    return write(root, files)


def twins(mode: str, primary: str, twin: str) -> str:
    return f'[[twins]]\nname = "{mode}"\nmode = "{mode}"\nprimary = "{primary}"\ntwin = "{twin}"\n'


def with_files(root: Path, scale: int) -> Path:
    """Agents with Codex mirrors, under the pack `agents`."""
    mirror = twins("mirror", ".claude/agents/{name}.md", ".codex/agents/{name}.toml")
    files = {".claude/rubric.toml": f"version = 1\n{mirror}"}
    for number in range(50 * scale):
        name, text = f"agent-{number}", body(number, 10)
        files[f".claude/agents/{name}.md"] = prompt(name, text)
        files[f".codex/agents/{name}.toml"] = (
            f"name = '{name}'\ndescription = 'A'\ndeveloper_instructions = '''\n{text}'''"
        )
    return write(root, files)


def with_sections(root: Path, scale: int) -> Path:
    """One primary with a twin in each mode."""
    count = 100 * scale
    text = body(0, count)
    config = "".join(twins(mode, PRIMARY, f"{mode}.md") for mode in ["mirror", "paraphrase", "composer"])
    files = {
        ".claude/rubric.toml": f'version = 1\nextends = []\n{config}sections = "Step {{id}}"\n',
        PRIMARY: prompt("code-reviewer", text),
        "mirror.md": text,
        "paraphrase.md": text.replace("A missed", "Skipping the"),
        "composer.md": "".join(f'- "Step {number}: Gate {number}": a miss is Critical.\n' for number in range(count)),
    }
    return write(root, files)


def with_pins(root: Path, scale: int) -> Path:
    """Pins on the sections of one prompt."""
    pins = "".join(
        f'[[pin]]\nid = "gate-{number}"\nwhy = "It blocks."\nin = ["{PRIMARY} > Step {number % 200}"]\n'
        f'tokens = ["gate-{number % 200}-marker"]\nwith = ["Critical"]\n'
        for number in range(200 * scale)
    )
    files = {
        ".claude/rubric.toml": f"version = 1\nextends = []\n{pins}",
        PRIMARY: prompt("code-reviewer", body(0, 200)),
    }
    return write(root, files)


def with_glob_pin(root: Path, scale: int) -> Path:
    """One pin on many files."""
    pin = '[[pin]]\nid = "gate"\nwhy = "It blocks."\nin = ["rules/*.md"]\ntokens = ["missed"]\nwith = ["Critical"]\n'
    files = {f"rules/rule-{number}.md": body(number, 3) for number in range(20 * scale)}
    return write(root, files | {".claude/rubric.toml": f"version = 1\nextends = []\n{pin}"})


def with_dead_paths(root: Path, scale: int) -> Path:
    """Paths that lead nowhere, in a folder of as many files."""
    numbers = range(200 * scale)
    files = {f"docs/page-{number}.md": "" for number in numbers}
    files["CLAUDE.md"] = "".join(f"- Read `docs/lost-{number}.md` first.\n" for number in numbers)
    return write(root, files | {".claude/rubric.toml": "version = 1\n"})


def with_json_twin(root: Path, scale: int) -> Path:
    """A mirror whose twin is one line of JSON, and differs in every section."""
    text = body(0, 50 * scale)
    files = {
        ".claude/rubric.toml": f"version = 1\nextends = []\n{twins('mirror', PRIMARY, 'twin.json')}",
        PRIMARY: prompt("code-reviewer", text),
        "twin.json": json.dumps({"prompt": text.replace("is Critical", "is Minor")}),
    }
    return write(root, files)


def with_equal_titles(root: Path, scale: int) -> Path:
    """One prompt whose headings are all the same."""
    text = "## Notes\n\nA missed gate is Critical.\n\n" * 500 * scale
    return write(root, {".claude/rubric.toml": "version = 1\n", "CLAUDE.md": text})


def with_renamed_pins(root: Path, scale: int) -> Path:
    """A git repository in which every pin has had a new id since the last commit."""
    config = with_pins(root, scale) / ".claude/rubric.toml"
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for words in [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Pins"]]:
        subprocess.run([*git, *words], cwd=root, check=True)
    config.write_text(config.read_text(encoding="utf-8").replace('id = "gate-', 'id = "rule-'), encoding="utf-8")
    return root


def with_unknown_twins(root: Path, scale: int) -> Path:
    """1,000 prompts of 2 KB and no config. One copy in ten has another name, and one in ten has drifted."""
    files = {}
    for number in range(500 * scale):
        draw = random.Random(number)
        subject = " ".join(f"term{draw.randrange(50_000)}" for _ in range(100))
        name, text = f"skill-{number}", f"{body(number, 1)}## Subject\n\n{subject}.\n"
        files[f".claude/skills/{name}/SKILL.md"] = prompt(name, text)
        if number % 10 == 0:
            name = f"other-{number}"
        if number % 10 == 1:
            text = text.replace("is Critical", "is Minor")
        files[f".agents/skills/{name}/SKILL.md"] = prompt(name, text)
    return write(root, files)


def with_long_section(root: Path, scale: int) -> Path:
    """A paraphrase with one section, of about 5,000 words on each side for each step of the scale."""
    draw = random.Random(0)
    text = "## Rules\n\n" + "\n\n".join(sentence(draw) for _ in range(450 * scale))
    config = f"version = 2\nextends = []\n{twins('paraphrase', PRIMARY, TWIN)}"
    return write(root, {".claude/rubric.toml": config, PRIMARY: text, TWIN: f"{text}\n\nBe brief.\n"})


def edit_section(root: Path) -> None:
    """Changes one word in about every seventh sentence of the primary."""
    write(root, {PRIMARY: (root / PRIMARY).read_text(encoding="utf-8").replace("record its seed", "guess its seed")})


def rewrite_section(root: Path) -> None:
    """Shuffles the words of each side, so that the old and the new text share their words and no phrase."""
    for seed, path in enumerate([PRIMARY, TWIN]):
        words = (root / path).read_text(encoding="utf-8").removeprefix("## Rules").split()
        random.Random(seed).shuffle(words)
        write(root, {path: f"## Rules\n\n{' '.join(words)}\n"})


def with_wide_pin(root: Path, scale: int) -> Path:
    """One pin on a whole prompt that has its token in every section."""
    pin = f'[[pin]]\nid = "gate"\nwhy = "It blocks."\nin = ["{PRIMARY}"]\ntokens = ["missed"]\nwith = ["Critical"]\n'
    return write(root, {".claude/rubric.toml": f"version = 2\nextends = []\n{pin}", PRIMARY: body(0, 30 * scale)})


def section_pins(sections: int) -> str:
    return "".join(
        f'[[pin]]\nid = "gate-{number}"\nwhy = "It blocks."\nin = ["{PRIMARY} > Step {number}"]\n'
        f'tokens = ["gate-{number}-marker"]\nwith = ["Critical"]\n'
        for number in range(sections)
    )


def with_pinned_sections(root: Path, scale: int) -> Path:
    """One prompt with a pin on each of its sections."""
    pins = section_pins(30 * scale)
    return write(root, {".claude/rubric.toml": f"version = 2\nextends = []\n{pins}", PRIMARY: body(0, 30 * scale)})


def with_pinned_twins(root: Path, scale: int) -> Path:
    """One primary with a twin in each mode, and a pin on each of its sections."""
    config = (with_sections(root, scale) / ".claude/rubric.toml").read_text(encoding="utf-8")
    return write(root, {".claude/rubric.toml": config + section_pins(100 * scale)})


def with_pointers(root: Path, scale: int) -> Path:
    """A paraphrase in which each section of both sides points into one followed file."""
    count = 50 * scale
    text = "".join(f"## Step {number}: Gate {number}\n\nSee `gates.md` § Step {number}.\n\n" for number in range(count))
    config = f"version = 2\nextends = []\nfollow = ['gates.md']\n{twins('paraphrase', 'primary.md', 'twin.md')}"
    return write(root, {".claude/rubric.toml": config, "primary.md": text, "twin.md": text, "gates.md": body(0, count)})


def with_citing_pairs(root: Path, scale: int) -> Path:
    """Mirrors that all cite one section of a shared file."""
    config = f"version = 2\nextends = []\n{twins('mirror', '.claude/agents/{name}.md', 'twins/{name}.md')}"
    files = {".claude/rubric.toml": config, "shared.md": "## Gates\n\nA missed gate is Critical.\n"}
    for number in range(20 * scale):
        text = f"{body(number, 2)}## Sources\n\nRead `shared.md` § Gates first.\n"
        files |= {f".claude/agents/pair-{number}.md": text, f"twins/pair-{number}.md": text}
    return write(root, files)


def with_many_citing_pairs(root: Path, scale: int) -> Path:
    return with_citing_pairs(root, 10 * scale)


# It calls a change drift, and offers the edit, until the question shows the new word on both sides.
READER = """if [ "$(grep -o 'Sample the' | wc -l)" -ge 4 ]; then echo '{"verdict": "same", "why": "Both sample."}'
else echo '{"verdict": "drift", "why": "One samples.", "edit": {"old": "Read the", "new": "Sample the"}}'; fi
"""


def with_short_sections(root: Path, scale: int) -> Path:
    """A paraphrase of short sections, and a script that answers as a reader."""
    text = "".join(
        f"## Step {number}: Gate {number}\n\nA missed gate-{number}-marker is Critical. Read the logs.\n\n"
        for number in range(10 * scale)
    )
    config = f"version = 2\nextends = []\n{twins('paraphrase', PRIMARY, TWIN)}"
    return write(root, {".claude/rubric.toml": config, PRIMARY: text, TWIN: text, "reader.sh": READER})


def with_many_short_sections(root: Path, scale: int) -> Path:
    return with_short_sections(root, 10 * scale)


def reword_sections(root: Path) -> None:
    """Changes one word in each section of the primary."""
    write(root, {PRIMARY: (root / PRIMARY).read_text(encoding="utf-8").replace("Read the", "Sample the")})


def editor_session(root: Path) -> str:
    """What an editor sends to the server: it opens the twin, asks what can be done in all of it, and leaves."""
    uri, text = (root / TWIN).as_uri(), (root / TWIN).read_text(encoding="utf-8")
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": text.count("\n"), "character": 0}}
    opened = {"uri": uri, "languageId": "markdown", "version": 1, "text": text}
    asked = {"textDocument": {"uri": uri}, "range": whole, "context": {"diagnostics": []}}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": {"rootUri": root.as_uri(), "capabilities": {}}},
        {"method": "initialized", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
        {"id": 2, "method": "textDocument/codeAction", "params": asked},
        {"id": 3, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    return "".join(f"Content-Length: {len(it)}\r\n\r\n{it}" for it in bodies)
