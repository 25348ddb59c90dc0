"""The calls under /api/. Each checks its input, calls `Project` and replies with JSON or a file."""
