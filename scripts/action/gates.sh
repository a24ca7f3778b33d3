#!/usr/bin/env bash
# Runs `workflow-lint` and, on a pull request, `rubric-sync changes --check`. Each runs even if the other fails.
set -euo pipefail

# Only the run that the label starts is approved, so a later push needs approval again.
is_approved() {
  [[ $EVENT_ACTION == labeled && -n $APPROVAL_LABEL && $EVENT_LABEL == "$APPROVAL_LABEL" ]] || return 1
  # The agent that lowered the bar may have an app's account, which can add labels too.
  [[ $SENDER != "$AUTHOR" && $SENDER_TYPE == User ]]
}

status=0
workflow-lint --root="$ROOT" --format github || status=$?

if [[ -z $PULL_REQUEST_HEAD ]]; then
  echo "This is not a pull request, so changes to the bar were not checked."
  exit "$status"
fi

# HEAD^1 is the real base only in the merge commit. Anywhere else, most of the pull request would go unchecked.
if [[ $(git -C "$ROOT" rev-parse --quiet --verify 'HEAD^2') != "$PULL_REQUEST_HEAD" ]]; then
  echo "::error::The pull request's merge commit and its parents are needed. Give actions/checkout 'fetch-depth: 2' and no 'ref'."
  exit 2
fi

changes=(rubric-sync --root="$ROOT" changes 'HEAD^1..HEAD' --check)
if is_approved; then
  changes+=(--approved-by="$SENDER")
fi

# The first run writes the summary. The second gives the same findings as annotations, and the verdict.
"${changes[@]}" >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
"${changes[@]}" --format github || status=$?
exit "$status"
