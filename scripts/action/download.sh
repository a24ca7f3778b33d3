#!/usr/bin/env bash
# Installs the binaries of the release that the action's tag or commit names. With no such release, it sets the output
# `build-key`: the cache key of a build from the action's own source.
set -euo pipefail

mkdir -p "$RUNNER_TEMP/rubric-tools/bin"
echo "$RUNNER_TEMP/rubric-tools/bin" >> "$GITHUB_PATH"
cd "$RUNNER_TEMP/rubric-tools"

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) archive=rubric-tools-x86_64-unknown-linux-gnu.tar.gz ;;
  Linux-ARM64) archive=rubric-tools-aarch64-unknown-linux-gnu.tar.gz ;;
  macOS-X64) archive=rubric-tools-x86_64-apple-darwin.tar.gz ;;
  macOS-ARM64) archive=rubric-tools-aarch64-apple-darwin.tar.gz ;;
  Windows-X64) archive=rubric-tools-x86_64-pc-windows-msvc.zip ;;
  *) archive= ;;
esac

# A commit has a release only if the tag of its version points to it.
release_tag() {
  [[ $ACTION_REF == v[0-9]* ]] && echo "$ACTION_REF" && return
  [[ $ACTION_REF =~ ^[0-9a-f]{40}$ ]] || return 1
  tag=v$(sed -n 's/^version = "\([^"]*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
  [[ $(gh api "repos/$ACTION_REPOSITORY/commits/$tag" --jq .sha) == "$ACTION_REF" ]] && echo "$tag"
}

download() {
  [[ -n $archive ]] && tag=$(release_tag) || return 1
  gh release download "$tag" --repo "$ACTION_REPOSITORY" --pattern "$archive" --pattern SHA256SUMS --clobber || return 1
  [[ -f $archive && -f SHA256SUMS ]]
}

sha256() {
  if command -v sha256sum > /dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

if ! download; then
  echo "There is no release for this version and platform, so the commands are built from source."
  cd "$GITHUB_ACTION_PATH"
  source_hash=$(find Cargo.toml Cargo.lock crates src -type f -print0 | LC_ALL=C sort -z | xargs -0 cat | sha256)
  echo "build-key=rubric-tools-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$source_hash" >> "$GITHUB_OUTPUT"
  exit 0
fi

if ! grep -qxF "$(sha256 < "$archive")  $archive" SHA256SUMS; then
  echo "::error::$archive does not match the release's SHA256SUMS"
  exit 1
fi
if [[ $archive == *.zip ]]; then unzip -oq "$archive"; else tar -xzf "$archive"; fi
cp "${archive%%.*}"/{workflow-lint,rubric-sync}* bin/
