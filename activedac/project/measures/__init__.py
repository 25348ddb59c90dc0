"""Shares, differences and ratios by groups of utterances, with intervals that can be published."""
