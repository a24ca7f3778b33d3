#!/usr/bin/env bash
# If this event is an approval, writes the approver's name to a file and sets the output `save`. If an earlier one may
# still hold, sets `restore`. Either is the cache key of that file.
set -euo pipefail

rm -f "$RUNNER_TEMP/rubric-approval"
[[ -n $APPROVAL_LABEL && $HAS_LABEL == true ]] || exit 0

# A new commit or a new base has another key, and so needs approval again. A key cannot hold every branch name.
key=rubric-approval-$PULL_REQUEST-$PULL_REQUEST_HEAD-$(git hash-object --stdin <<< "$PULL_REQUEST_BASE")

# The agent that lowered the bar may have an app's account, which can add labels too.
if [[ $EVENT_ACTION == labeled && $EVENT_LABEL == "$APPROVAL_LABEL" && $SENDER != "$AUTHOR" && $SENDER_TYPE == User ]]; then
  echo "$SENDER" > "$RUNNER_TEMP/rubric-approval"
  echo "save=$key" >> "$GITHUB_OUTPUT"
else
  echo "restore=$key" >> "$GITHUB_OUTPUT"
fi
