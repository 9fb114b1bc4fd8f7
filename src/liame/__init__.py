"""Text coherence for Portuguese and English."""

from liame import _privacy  # noqa: F401  (must come before any library that it silences)
from liame._version import __version__
from liame.errors import LiameError
from liame.scoring.result import Break, Result
from liame.scoring.scorer import Scorer, score
from liame.text.document import Document, Span

__all__ = ["Break", "Document", "LiameError", "Result", "Scorer", "Span", "__version__", "score"]
