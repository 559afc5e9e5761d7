name: checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # the upgrade test deploys the last release from the history
      # The last one becomes `python3`. The bundle's bytecode and MiniStack need 3.13 in either case.
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.13
            ${{ matrix.python }}
      - run: make demo
      - run: make lint
      - run: make test
      - run: make test-slow
      - run: make test-deploy
      - run: make test-sam

  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -r requirements/dev.txt -e .
      - run: python -m puzzledrop submit examples/*.in
      - run: python -m pytest -n 2 --ignore tests/infra --ignore tests/release
