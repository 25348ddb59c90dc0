"""Classifiers: their settings, training, calibration and files, and the live tagger."""
