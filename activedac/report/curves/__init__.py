"""The report of a learning-curve study."""
