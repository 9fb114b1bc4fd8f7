"""Training the RST parser's heads on the frozen encoder."""
