"""The error that commands print without a traceback."""


class UserError(ValueError):
    """Something the user can mend. The message names the cause and the remedy in a line or two.

    A message names a setting as Python does, in backticks: `batch_size` or `force=True`. The
    command line prints its option instead.
    """
