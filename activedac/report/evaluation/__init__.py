"""The summary, tables, figures and files of a model's evaluation."""
