"""`python -m activedac.run` is `activedac run`."""

import sys

from activedac.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "run")
    main()
