PYTHON ?= python3
BIN := .venv/bin

# pip compiles nothing here, so Python must keep what it compiles. Otherwise each process takes three times as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test

demo: .venv/base
	$(BIN)/coelm demo

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist worksteal

.venv/base: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable .
	touch $@

.venv/dev: .venv/base
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[dev]"
	touch $@
