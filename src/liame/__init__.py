"""Text coherence for Portuguese and English."""

from liame import _privacy
from liame._version import __version__

_privacy.silence_libraries()

__all__ = ["__version__"]
