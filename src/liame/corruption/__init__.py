"""Shuffles and other edits that make a text incoherent."""
