"""The error that commands print without a traceback."""


class UserError(ValueError):
    """Something the user can mend. The message names the cause and the remedy in a line or two."""
