"""The report of a multi-task study."""
