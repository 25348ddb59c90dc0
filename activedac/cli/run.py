def command() -> None:
    """Compare query strategies with cross-validated learning curves."""
