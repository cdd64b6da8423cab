"""`python -m maxent_sym`."""

from maxent_sym.cli import main

if __name__ == "__main__":
    main(prog_name="maxent-sym")
