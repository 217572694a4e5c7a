PYTHON ?= python3
BIN := .venv/bin

# These tests need no model and no network.
FAST_TESTS := tests/reading tests/words tests/parser tests/patterns tests/matching tests/inventory tests/corpus \
	tests/studies tests/cli/test_help.py tests/cli/test_match.py tests/cli/test_search.py tests/test_layout.py

# pip compiles nothing here, so Python must keep what it compiles. Otherwise each process takes three times as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test types test-usual test-slow test-fast lint format api gpu-check

demo: .venv/base
	$(BIN)/coelm demo

test: lint
	$(MAKE) --jobs 2 types test-usual

types: .venv/dev
	$(BIN)/mypy

test-usual: .venv/dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not slow"

test-slow: .venv/dev
	$(BIN)/pytest --numprocesses 2 -m slow

test-fast: lint
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal -m "not slow" $(FAST_TESTS)

gpu-check: .venv/base
	$(BIN)/python -m benchmarks.gpu

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

format: .venv/dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

api: .venv/dev
	$(BIN)/griffe2md coelm --output docs/api.md

.venv/base: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable .
	touch $@

.venv/dev: .venv/base
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	touch $@
