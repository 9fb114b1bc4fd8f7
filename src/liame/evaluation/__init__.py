"""Splits, metrics, baselines and plots."""
