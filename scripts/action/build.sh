#!/usr/bin/env bash
# Builds both commands from the action's own source.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

rust=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
rustup toolchain install "$rust" --profile minimal --no-self-update
rustup run "$rust" cargo install --locked --force --path . --root "$RUNNER_TEMP/rubric-tools"
