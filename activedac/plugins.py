"""Users' own parts, named as `module:name`."""

import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from activedac.errors import UserError


def load_plugin(name: str) -> Any:
    """Import `module:name`, looking in the current folder as `python -m` would."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(
            f"Can't load {name!r}: {error}. Give it as module:name, with the module installed "
            "or in the current folder."
        ) from error
