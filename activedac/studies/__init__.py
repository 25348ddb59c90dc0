"""Folds, trials, sweeps, metrics and result files."""
