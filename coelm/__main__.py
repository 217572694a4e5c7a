"""Runs the command line as `python -m coelm`, which is how torchrun and accelerate launch it."""

from coelm.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
