name: Rubric
description: Checks twin prompts, pins and agent files, and refuses a pull request that lowers the bar.

inputs:
  root:
    description: The folder that holds .claude/, from the top of the checkout.
    default: .
  approval-label:
    description: The label with which a person other than the author approves a lower bar. If it is empty, no label does.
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

    - name: Run both gates
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
        APPROVAL_LABEL: ${{ inputs.approval-label }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        AUTHOR: ${{ github.event.pull_request.user.login }}
        EVENT_ACTION: ${{ github.event.action }}
        EVENT_LABEL: ${{ github.event.label.name }}
        SENDER: ${{ github.event.sender.login }}
        SENDER_TYPE: ${{ github.event.sender.type }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/gates.sh"
