"""Model folders, the backbone and the ONNX cache."""
