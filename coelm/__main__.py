"""`python -m coelm`, which is also what torchrun and accelerate launch."""

from coelm.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
