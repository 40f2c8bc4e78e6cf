"""``python -m nx_commval`` is ``nx-commval``."""

from nx_commval.cli import main

if __name__ == "__main__":
    main()
