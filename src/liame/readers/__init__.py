"""Read texts from the files that people have: one module a format or corpus."""

from liame.readers.inputs import Inputs, read_documents
from liame.readers.options import ReadOptions

__all__ = ["Inputs", "ReadOptions", "read_documents"]
