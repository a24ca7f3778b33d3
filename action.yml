name: Rubric
description: Checks twin prompts, pins and agent files, and holds a pull request that changes them for a second look.

inputs:
  root:
    description: The folder that holds .claude/, from the top of the checkout.
    default: .
  reader:
    description: The model that may clear a change - claude, codex or a command. It must be installed. If it is empty, only a person can.
    default: ''
  approval-label:
    description: The label with which a person other than the author approves the changes. If it is empty, no label does.
    default: bar-approved
  token:
    description: The token with which the release is downloaded.
    default: ${{ github.token }}

# Values go to the scripts in `env`, never in `run`, where a shell would read them as code.
runs:
  using: composite
  steps:
    - name: Download the release
      id: release
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        GH_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/download.sh"

    - name: Look for an earlier build
      id: cache
      if: steps.release.outputs.build-key
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/rubric-tools/bin
        key: ${{ steps.release.outputs.build-key }}

    - name: Build
      id: build
      if: steps.release.outputs.build-key && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action/build.sh"

    # Saved now, because the usual step at the end of a job saves nothing after a gate has failed.
    - name: Keep the build
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/rubric-tools/bin
        key: ${{ steps.release.outputs.build-key }}

    # An approval is for one commit on one base. It is kept, so that a run for a new title has it too.
    - name: Look for a new approval
      id: approval
      if: github.event.pull_request
      shell: bash
      env:
        APPROVAL_LABEL: ${{ inputs.approval-label }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.ref }}
        AUTHOR: ${{ github.event.pull_request.user.login }}
        EVENT_ACTION: ${{ github.event.action }}
        EVENT_LABEL: ${{ github.event.label.name }}
        HAS_LABEL: ${{ contains(github.event.pull_request.labels.*.name, inputs.approval-label) }}
        SENDER: ${{ github.event.sender.login }}
        SENDER_TYPE: ${{ github.event.sender.type }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/approval.sh"

    - name: Keep the approval
      if: steps.approval.outputs.save
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/rubric-approval
        key: ${{ steps.approval.outputs.save }}

    - name: Look for an earlier approval
      if: steps.approval.outputs.restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/rubric-approval
        key: ${{ steps.approval.outputs.restore }}

    - name: Check the changes
      id: changes
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
        READER: ${{ inputs.reader }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/changes.sh"

    # A step of its own, since GitHub keeps only ten errors of each step.
    - name: Check twins, pins and rules
      if: ${{ !cancelled() && steps.changes.outcome != 'skipped' }}
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
      run: workflow-lint --root="$ROOT" --format github
