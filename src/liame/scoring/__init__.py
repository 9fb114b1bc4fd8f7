"""Scores, breaks and their calibration."""
