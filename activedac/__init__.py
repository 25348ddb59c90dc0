"""Active learning for dialogue act classification."""

__version__ = "0.1.0"
