"""py3langid, which tells a language by its letters, kept unpacked in the cache.

Packed, its model takes longer to load than a scorer, and 90 MB of memory.
"""

from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import py3langid
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from liame.cache import built_folder

_TABLES = ("likelihoods", "priors", "languages", "moves", "rows", "features")

_lock = Lock()


def log_likelihoods(text: str) -> dict[str, float]:
    # Threads that came together would each load a model.
    with _lock:
        return dict(identifier().rank(text))


@cache
def identifier() -> Any:
    try:
        folder = built_folder("language identifier", [py3langid.__version__], _unpack)
    except OSError:
        # Splitting a text must not need a disk that can be written to.
        return LanguageIdentifier.from_model_file(MODEL_FILE)
    likelihoods, priors, languages, moves, rows, features = (
        np.load(folder / f"{name}.npy", mmap_mode="r").view(np.ndarray) for name in _TABLES
    )
    return LanguageIdentifier(
        likelihoods, priors, languages.tolist(), moves.data, features.data, tk_row=rows.data
    )


def _unpack(target: Path) -> None:
    for name, table in zip(_TABLES, load_model(MODEL_DIR / MODEL_FILE), strict=True):
        np.save(target / f"{name}.npy", table)
