# Install with: .venv/bin/pre-commit install
# The hooks use the tools in .venv, so they have the versions that `make test` has.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types: [python]
      - id: api
        name: docs/api.md follows the docstrings
        entry: make api
        language: system
        files: ^coelm/.*\.py$
        pass_filenames: false
