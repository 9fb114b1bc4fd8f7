"""Training and calibrating the pair scorer."""
