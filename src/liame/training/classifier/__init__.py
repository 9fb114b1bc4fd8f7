"""Training whole-text classifiers, with or without tags."""
