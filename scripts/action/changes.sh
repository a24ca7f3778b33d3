#!/usr/bin/env bash
# Runs `rubric-sync changes --check` on a pull request, with the approval that approval.sh found.
set -euo pipefail

# A pull request has passed this gate before it enters a merge queue.
if [[ -z $PULL_REQUEST_HEAD ]]; then
  echo "This is not a pull request, so changes to the bar were not checked."
  exit 0
fi

if ! said=$(git -C "$ROOT" rev-parse HEAD 2>&1); then
  echo "::error::git cannot read the checkout: ${said//$'\n'/ }"
  exit 2
fi

# HEAD^1 is the real base only in the merge commit. Anywhere else, most of the pull request would go unchecked.
if [[ $(git -C "$ROOT" rev-parse --quiet --verify 'HEAD^2') != "$PULL_REQUEST_HEAD" ]]; then
  echo "::error::The pull request's merge commit and its parents are needed. Give actions/checkout 'fetch-depth: 2' and no 'ref'."
  exit 2
fi

# GitHub gives a fork each secret as an empty text.
lacks_credentials() {
  local declared=${ANTHROPIC_API_KEY+1}${CLAUDE_CODE_OAUTH_TOKEN+1}${CODEX_API_KEY+1}
  [[ -n $declared && -z ${ANTHROPIC_API_KEY-}${CLAUDE_CODE_OAUTH_TOKEN-}${CODEX_API_KEY-} ]]
}

changes=(rubric-sync --root="$ROOT" changes 'HEAD^1..HEAD' --check --format github --summary="$GITHUB_STEP_SUMMARY")
if [[ -s $RUNNER_TEMP/rubric-approval ]]; then
  changes+=(--approved-by="$(< "$RUNNER_TEMP/rubric-approval")")
elif [[ -n $READER ]] && lacks_credentials; then
  note="The reader has no credentials here, as on a fork, so each change waits for a person's approval."
  echo "::notice::$note"
  printf '%s\n\n' "$note" >> "$GITHUB_STEP_SUMMARY"
elif [[ -n $READER ]]; then
  changes+=(--with="$READER")
fi
exec "${changes[@]}"
