"""One input file, wherever it lies: on disk, in an archive, on standard input or in memory."""

import gzip
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from liame.errors import LiameError

MB = 2**20
_HEAD = 4 * MB
_COMPRESSED = (".gz", ".zst")


class UnreadableError(LiameError):
    """A file that cannot be read. The message leaves out its name, which may be a student's."""


@dataclass(frozen=True, slots=True)
class Source:
    path: str
    id: str
    opener: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, path: Path, id: str | None = None) -> "Source":
        return cls(path.as_posix(), id or path.as_posix(), lambda: path.open("rb"))

    @property
    def suffix(self) -> str:
        """The format's suffix, under any compression."""
        name = PurePosixPath(self.path.lower())
        return name.with_suffix("").suffix if name.suffix in _COMPRESSED else name.suffix

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        with ExitStack() as stack:
            stream = stack.enter_context(self.opener())
            if self.path.lower().endswith(".gz"):
                stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
            elif self.path.lower().endswith(".zst"):
                import pyarrow

                stream = stack.enter_context(pyarrow.input_stream(stream, compression="zstd"))
            yield io.BufferedReader(cast(Any, stream), _HEAD)

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        """Line ends stay as they are. Bytes that do not decode become lone surrogates."""
        with self.open() as stream:
            yield io.TextIOWrapper(stream, _encoding(stream.peek()), "surrogateescape", "")

    def read(self, limit: int) -> bytes:
        with self.open() as stream:
            content = stream.read(limit + 1)
        if len(content) > limit:
            raise UnreadableError(f"It is over the limit of {limit // MB} MB. Split it into parts.")
        return content


def _encoding(head: bytes) -> str:
    # One line decides, so that a damaged row further on cannot garble all the others.
    line = next((line for line in head.splitlines(keepends=True) if not line.isascii()), b"")
    if not line:
        return "utf_8"
    from charset_normalizer import from_bytes

    whole_units = line.ljust(len(line) + len(line) % 2)
    match = from_bytes(whole_units, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9).best()
    return match.encoding.replace("utf_8", "utf_8_sig") if match else "utf_8"


def refuse_binary(text: str) -> None:
    if "\0" in text:
        raise UnreadableError("It is a binary file, not text. Save it as UTF-8 text.")


@contextmanager
def damage_as(kind: str) -> Iterator[None]:
    """Name the cause of a failure in a format's library. Each has many kinds of error."""
    try:
        yield
    except LiameError:
        raise
    except PermissionError as error:
        raise UnreadableError(
            "It may not be opened. Close it in other programs, or check its permissions."
        ) from error
    except Exception as error:
        cause = "it is not a whole ZIP archive" if isinstance(error, zipfile.BadZipFile) else error
        raise UnreadableError(
            f"It is damaged, locked with a password or not {kind} ({cause}). Save it again."
        ) from error


def check_unpacked_size(
    archive: zipfile.ZipFile, limit: int, parts: tuple[str, ...] = ("",)
) -> int:
    size = sum(each.file_size for each in archive.infolist() if each.filename.endswith(parts))
    if size > limit:
        raise UnreadableError(
            f"It unpacks to {size // MB:,} MB, past the limit of {limit // MB:,} MB. "
            "Split it into parts."
        )
    return size
