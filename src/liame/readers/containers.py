"""The files in a folder or a ZIP archive, under ids that hold no student's name."""

import io
import logging
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from liame.errors import LiameError
from liame.readers.columns import MissingColumnError
from liame.readers.formats import READABLE, TREES, UNSUPPORTED, read_source, unsupported
from liame.readers.moodle import submission_number
from liame.readers.options import ReadOptions
from liame.readers.source import MB, Source, UnreadableError, check_unpacked_size, damage_as
from liame.text.document import Document

log = logging.getLogger(__name__)

MOST_UNPACKED = 2048 * MB
_LARGEST_INNER_ARCHIVE = 256 * MB
_DEEPEST = 2
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")


def files_in(folder: Path) -> list[Path]:
    """The files that may hold texts, in a fixed order."""
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not _CLUTTER.search(path.relative_to(folder).as_posix())
    ]
    wanted = [
        path
        for path in found
        if Source.on_disk(path).suffix in READABLE | UNSUPPORTED or submission_number(str(path))
    ]
    if not wanted:
        raise LiameError(f"{folder} has no file to read. Use: {', '.join(sorted(READABLE))}.")
    if len(found) > len(wanted):
        log.info("Files of other kinds in %s, left out: %d", folder, len(found) - len(wanted))
    return wanted


@dataclass(slots=True)
class Collection:
    """Reads many files in one run. One that fails gets a record, and the rest are read."""

    options: ReadOptions
    unpack_limit: int = MOST_UNPACKED
    _submissions: Counter[str] = field(default_factory=Counter)

    def read_named(self, source: Source, *, alone: bool) -> Iterator[Document]:
        """A file that the user named. If it cannot be read, the run stops.

        A treebank's files are named by the hundred, so among others a bad one gets a record.
        """
        if source.suffix in TREES and not alone:
            yield from self.read_found(source)
            return
        try:
            yield from self._read(self._anonymous(source), alone=alone)
        except UnreadableError as error:
            raise LiameError(f"{source.path}: {error}") from error

    def read_found(self, source: Source, budget: list[int] | None = None) -> Iterator[Document]:
        source = self._anonymous(source)
        try:
            if source.suffix not in READABLE:
                raise unsupported(source)
            yield from self._read(source, budget=budget)
        except MissingColumnError as error:
            raise LiameError(f"{source.id}: {error}") from error
        except UnreadableError as error:
            log.warning("%s: %s", source.id, error)
            fields = {"path": source.path}
            yield Document("", source.id, fields=fields, status="invalid", message=str(error))

    def _read(
        self, source: Source, *, alone: bool = False, budget: list[int] | None = None
    ) -> Iterator[Document]:
        if source.suffix != ".zip":
            yield from read_source(source, self.options, "" if alone else f"{source.id}:")
            return
        if source.path.lower().count(".zip/") >= _DEEPEST:
            raise UnreadableError("It lies too deep in other archives. Unpack it first.")
        with damage_as("a ZIP archive"):
            inner = budget is not None
            stream = io.BytesIO(source.read(_LARGEST_INNER_ARCHIVE)) if inner else source.opener()
        # Archives inside an archive draw on its budget.
        budget = budget or [self.unpack_limit]
        with damage_as("a ZIP archive"), stream, zipfile.ZipFile(stream) as archive:
            budget[0] -= check_unpacked_size(archive, budget[0])
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UnreadableError("It is locked with a password. Unpack it first.")
            for member in _members(source, archive, named=not inner):
                yield from self.read_found(member, budget)

    def _anonymous(self, source: Source) -> Source:
        number = submission_number(source.path)
        if number is None:
            return source
        self._submissions[number] += 1
        count = self._submissions[number]
        return replace(source, id=f"submission-{number}" + f"-{count}" * (count > 1))


def _members(source: Source, archive: zipfile.ZipFile, *, named: bool) -> Iterator[Source]:
    files = [m for m in archive.infolist() if not m.is_dir() and not _CLUTTER.search(m.filename)]
    if not files:
        raise UnreadableError("The archive is empty.")
    for number, member in enumerate(sorted(files, key=lambda each: each.filename), 1):
        # A folder in an archive of essays is named after a student, and often the file is too.
        loose = named and not re.search(r"[/\\]", member.filename)
        id = f"{source.id}/{member.filename}" if loose else f"{source.id}#{number}"
        yield Source(f"{source.path}/{member.filename}", id, partial(archive.open, member))
