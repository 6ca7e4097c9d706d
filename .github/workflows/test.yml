name: test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 1 * *" # monthly: browsers, systems and unpinned packages move on by themselves
  workflow_dispatch:

permissions:
  contents: read

jobs:
  locked:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: macos-latest, python: "3.12" }
          - { os: windows-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install a font for Chinese
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq fonts-noto-cjk
      - name: Install the course
        run: python run.py --version
      - name: Install Chromium
        run: .uv/bin/uv run --frozen playwright install chromium
        shell: bash
      - name: Check style and types
        if: runner.os == 'Linux'
        run: |
          .uv/bin/uv run --frozen ruff check
          .uv/bin/uv run --frozen ruff format --check
          .uv/bin/uv run --frozen mypy
      - name: Run the tests
        run: python run.py test
        env:
          PCALAB_NO_SKIPS: "1"

  # The conda, Binder and pip routes take the newest releases, not the lock file's.
  newest:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq fonts-noto-cjk
      - run: python -m pip install .
      - run: python -m pytest notebooks
