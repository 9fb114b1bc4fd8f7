"""RST trees, their formats and parser, POS tags, and texts with tags mixed in."""
