"""`python -m seqlab`, which is equivalent to the `seqlab` command."""

from seqlab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
