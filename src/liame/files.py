"""Write files so that an interrupted run leaves the old one or the new one, never a part."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from liame.errors import LiameError


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and rename it to `path` if the block succeeds."""
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_json(path: Path, content: object) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8", newline="\n")


def read_description(path: Path, newest_version: int) -> dict[str, Any]:
    """Read a JSON file of ours that carries a `format_version`."""
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
        newer = stored["format_version"] > newest_version
    except (ValueError, KeyError, TypeError) as error:
        raise LiameError(f"{path} is damaged ({error}). Restore it, or make it again.") from error
    if newer:
        raise LiameError(f"{path} was written by a newer liame. Upgrade liame to use it.")
    return stored
