"""The cache of models made ready to load. No text and no score is ever kept in it."""

import hashlib
import json
import logging
import os
import shutil
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_cache_path

from liame.errors import LiameError

log = logging.getLogger(__name__)

# Raise it whenever a build would write other files for the same key.
_BUILD_VERSION = 4
_CHECKSUMS = "checksums.json"


def cache_root() -> Path:
    return Path(os.environ.get("LIAME_CACHE") or user_cache_path("liame", appauthor=False))


def built_folder(name: str, key: Sequence[object], build: Callable[[Path], None]) -> Path:
    """The folder in the cache for `key`, which `build` fills if this is its first use."""
    digest = hashlib.sha256(repr((_BUILD_VERSION, *key)).encode()).hexdigest()
    folder = cache_root() / f"{name.replace(' ', '-')}-{digest[:16]}"
    if not folder.exists():
        _build_once(name, folder, build)
    try:
        stored = json.loads((folder / _CHECKSUMS).read_bytes())
        intact = all(_checksum(folder / name) == stored[name] for name in stored)
    except (OSError, ValueError):
        intact = False
    if not intact:
        raise LiameError(f"The model cache is damaged. Delete {folder} and run again.")
    return folder


def _build_once(name: str, folder: Path, build: Callable[[Path], None]) -> None:
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        log.info("Preparing the %s for its first use, in %s", name, folder.parent)
        scratch = folder.with_suffix(".partial")
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        build(scratch)
        checksums = {file.name: _checksum(file) for file in scratch.iterdir()}
        (scratch / _CHECKSUMS).write_text(json.dumps(checksums), encoding="utf-8")
        scratch.rename(folder)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
