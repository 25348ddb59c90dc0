"""Sparse features of utterances in their dialogue."""
