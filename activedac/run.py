"""`python -m activedac.run` is `activedac run`."""

import sys

from activedac.cli import main

if __name__ == "__main__":
    main(["run", *sys.argv[1:]])
