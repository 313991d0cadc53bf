# Keeps one pull request up to date with InferenceX's AgentX lanes, and stays quiet while nothing changes.
name: AgentX sync

on:
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:
    inputs:
      overlay:
        description: InferenceX pull requests to overlay, separated by spaces
        type: string
      drop:
        description: Overlays to drop, separated by spaces
        type: string
      force:
        description: Accept a mass drop of points
        type: boolean

concurrency:
  group: agentx-sync
  cancel-in-progress: false

permissions: {}

env:
  STANDING_BRANCH: agentx-mirror/sync

defaults:
  run:
    shell: bash

jobs:
  # This job evaluates other people's pull requests, so its token can only read.
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: read
    outputs:
      base: ${{ steps.checkout.outputs.commit }}
    steps:
      - id: checkout
        uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false

      - name: Install agentx-mirror
        run: |
          mkdir "$RUNNER_TEMP/tool"
          tar -xzf .github/agentx-mirror.tar.gz -C "$RUNNER_TEMP/tool"
          node "$RUNNER_TEMP/tool/dist/cli.js" --version

      - uses: actions/cache@v5
        with:
          path: ~/.cache/agentx-mirror
          key: agentx-mirror-${{ github.run_id }}
          restore-keys: agentx-mirror-

      - name: Restore the state of the standing branch
        run: |
          standing="refs/remotes/origin/$STANDING_BRANCH"
          state=(output/v1 ':(glob)output/report.*' ':(glob)snapshots/*.json')
          if ! git show-ref --quiet --verify "$standing"; then
            echo "There is no standing branch yet."
          elif git diff --quiet "$standing...HEAD" -- "${state[@]}"; then
            git restore --source="$standing" -- "${state[@]}"
          else
            echo "The default branch holds a newer state than the standing branch."
          fi

      - name: Sync
        env:
          GITHUB_TOKEN: ${{ github.token }}
          OVERLAY: ${{ inputs.overlay }}
          DROP: ${{ inputs.drop }}
          FORCE: ${{ inputs.force }}
        run: |
          options=(--discover --base HEAD)
          read -ra overlays <<<"${OVERLAY//,/ }"
          for pr in "${overlays[@]}"; do options+=("--overlay=$pr"); done
          read -ra drops <<<"${DROP//,/ }"
          for pr in "${drops[@]}"; do options+=("--drop-overlay=$pr"); done
          if [[ "$FORCE" == true ]]; then options+=(--force); fi

          # 1 means written, with something to read. Publishing points out what of that is new.
          code=0
          node "$RUNNER_TEMP/tool/dist/cli.js" sync "${options[@]}" || code=$?
          if ((code > 1)); then exit "$code"; fi

      - name: Check what changed
        run: |
          timeout 10m node "$RUNNER_TEMP/tool/dist/cli.js" check --changed || (($? == 1)) ||
            echo "::warning::The checks could not be made."
          head -c 1000000 output/report.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        with:
          name: state
          path: |
            output
            snapshots
          overwrite: true
          retention-days: 3

  # This job can write. It takes only data from the other, and shares no cache with it.
  publish:
    needs: sync
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ needs.sync.outputs.base }}
          persist-credentials: false

      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false

      - name: Install agentx-mirror
        run: |
          mkdir "$RUNNER_TEMP/tool"
          tar -xzf .github/agentx-mirror.tar.gz -C "$RUNNER_TEMP/tool"
          node "$RUNNER_TEMP/tool/dist/cli.js" --version

      - uses: actions/download-artifact@v8
        with:
          name: state
          path: ${{ runner.temp }}/state

      - name: Publish
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          rm -rf output snapshots
          cp -R "$RUNNER_TEMP/state/output" "$RUNNER_TEMP/state/snapshots" .
          node "$RUNNER_TEMP/tool/dist/cli.js" publish --branch "$STANDING_BRANCH"
