name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm  # Debian has Chromium as a plain package.
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Let git read a checkout that another user owns
        run: git config --global --add safe.directory '*'
      - name: Install what the tests need, and run make test
        run: .ci/run
