# Browsers, systems and unpinned packages move on by themselves.
# In a file of its own, since GitHub disables a workflow that has a schedule after 60 idle days.
name: monthly

on:
  schedule:
    - cron: "17 4 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  # The conda, Binder and pip routes take the newest releases, not the lock file's.
  newest:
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
