"""Plots and HTML, made from results."""
