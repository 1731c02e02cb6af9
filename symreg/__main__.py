"""`python -m symreg` is the `symreg` command."""

from symreg.cli import main

if __name__ == "__main__":
    main(prog_name="symreg")
