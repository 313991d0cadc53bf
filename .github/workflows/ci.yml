name: CI

on:
  push:
    branches: [main]
  pull_request:

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    # .ci/run installs Debian's chromium, as root.
    container: node:${{ matrix.node }}-bookworm
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Let git read the checkout, which the runner's user owns
        run: git config --global safe.directory '*'
      - run: bash .ci/run
