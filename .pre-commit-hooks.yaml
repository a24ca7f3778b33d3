# pre-commit never passes a deleted file to a hook, and a twin is judged against a file that the commit may not touch.
# So each hook takes no file names and always runs.
- id: workflow-lint
  name: workflow-lint
  description: Checks twins, pins and all default rules. Writes nothing.
  entry: workflow-lint
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: rubric-sync-check
  name: rubric-sync --check
  description: Checks twins and the pins on them. Writes nothing.
  entry: rubric-sync --check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: rubric-sync
  name: rubric-sync
  description: Writes what is mechanical into the twins, records the lock and reports the rest.
  entry: rubric-sync
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
