//! One started pair for each mode.

use crate::harness::Repo;

pub(crate) const AUDITOR: &str = "\
---
name: auditor
description: Audits a migration.
---
# Auditor

## Checks

### Gate 1: Backups

A migration with no tested restore is Critical, with blocker tag `no-restore`.

### Gate 1.5: Locks (large tables)

A lock held for over 30 s on a live table is Major. Look for (a) table rewrites and (b) index builds.

### Gate 2: Staging

Replay the migration on staging.

## Report

**Blocker tags:** `no-restore`, `long-lock`
";

pub(crate) const CODEX_AUDITOR: &str = "\
# Codex auditor

## Gate 1: Find the binary

Stop if it is missing.

## Build the prompt

- \"Gate 1: Backups\", where no tested restore is Critical.
- \"Gate 1.5: Locks\", with its limit of 30 s and both
  causes, (a) and (b).

Skip \"Gate 2: Staging\".

```
Audit {{migration}}.

{{INLINE Gates 1, 1.5}}

**Blocker tags:** `no-restore` | `long-lock`
```
";

pub(crate) const RELEASE: &str = "\
Judge a release plan.

## 1. Canary (all regions)

A rollout must not reach more than 5% of users before a canary has run for 2 h. Otherwise it is **Major**.

## 2. Rollback

A plan with no rollback is Critical.

- The rollback names an owner.
- It was rehearsed with `drill`.

## 3. Notes

Gaps in the release notes are Minor.
";

pub(crate) const CODEX_RELEASE: &str = "\
You judge release plans.

## Canary

Major: a rollout passes 5% of users without 2 h of canary.

## Rollback and recovery

Critical: the plan has no rollback.

## Notes

Minor, for gaps in the release notes.
";

pub(crate) const PRIMARY: &str = ".claude/agents/triage.md";
pub(crate) const TWIN: &str = ".codex/agents/triage.toml";

pub(crate) const TRIAGE: &str = "\
---
name: triage
description: Sorts bug reports.
---
Read CLAUDE.md first.

## Data loss

Lost data is Critical.

Ask for the logs.

Ask for the version.

## Crashes

- A crash is Major.
  - So is a hang.
";

pub(crate) const CODEX_TRIAGE: &str = "\
# Owned by support.
name = 'triage'
description = 'Sorts bug reports.'
developer_instructions = '''
Read AGENTS.md first.

## Data loss

Lost data is
Critical.

Ask for the logs.

Ask for the version.

## Crashes

- A crash is Major.
  - So is a hang.
'''  # the prompt
sandbox_mode = 'read-only'
";

pub(crate) fn composer() -> Repo {
    let entry = r#"
[[twins]]
name = "audit"
mode = "composer"
primary = "a.md > Checks"
twin = "b.md > Build the prompt"
sections = "Gate {id}"
lists = ["line:{{INLINE"]
tags = "line:**Blocker tags:**"
except = { "Gate 2" = "Codex cannot reach staging" }

[[pin]]
id = "restore"
why = "An untested backup is no backup."
in = ["@audit > Gate 1"]
tokens = ["tested restore"]
with = ["Critical"]
"#;
    started(entry, &[("a.md", AUDITOR), ("b.md", CODEX_AUDITOR)])
}

pub(crate) fn paraphrase() -> Repo {
    let entry = "[[twins]]\nname = 'release'\nmode = 'paraphrase'\nprimary = 'a.md'\ntwin = 'b.md'\n";
    started(entry, &[("a.md", RELEASE), ("b.md", CODEX_RELEASE)])
}

pub(crate) fn mirror() -> Repo {
    let entry = r#"
[[twins]]
name = "codex"
mode = "mirror"
primary = ".claude/agents/{name}.md"
twin = ".codex/agents/{name}.toml"
replace = { "CLAUDE.md" = "AGENTS.md" }
"#;
    started(entry, &[(PRIMARY, TRIAGE), (TWIN, CODEX_TRIAGE)])
}

pub(crate) fn started(entries: &str, files: &[(&str, &str)]) -> Repo {
    let repo = Repo::with_config(entries, files);
    repo.settle(&["init"]);
    assert_eq!(repo.drift(), [""; 0]);
    repo
}
