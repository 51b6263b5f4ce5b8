name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, node: 20, script: test }
          - { os: ubuntu-latest, node: 24, script: test }
          - { os: macos-latest, node: 22, script: test }
          - { os: windows-latest, node: 22, script: "test:windows" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests of upgrades build the earlier releases.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: npm run ${{ matrix.script }}
