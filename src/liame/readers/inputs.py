"""What a command reads: paths, standard input and texts typed on the command line."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, cast

from liame.errors import LiameError
from liame.readers.containers import Collection, files_in
from liame.readers.options import ReadOptions
from liame.readers.source import Source
from liame.text.document import Document

STDIN = "-"
# NULs and marks are allowed for, so that UTF-16 is recognised too.
_JSON_LINES = re.compile(rb'[\s\0\xef\xbb\xbf\xfe\xff]*\{[\s\0]*"')
_JSON = re.compile(rb'[\s\xef\xbb\xbf]*(?:(?:\[\s*){1,2}\{\s*"|\{\s*"posts"|\{\s*\n)')


class Inputs:
    """Paths are checked at once, and read on iteration. Files can be read more than once."""

    def __init__(
        self,
        paths: Sequence[str | Path] = (),
        texts: Sequence[str] = (),
        options: ReadOptions | None = None,
    ) -> None:
        self.options = options or ReadOptions()
        self._texts = texts
        self._paths = [Path(path) for path in paths]
        self._alone = len(paths) == 1 and not texts
        self.repeatable = all(path.is_file() or path.is_dir() for path in self._paths)
        for path in self._paths:
            if str(path) != STDIN and not path.exists():
                raise LiameError(f"{path} does not exist. Check the path; for a text, use --text.")
        self._found = {path: files_in(path) for path in self._paths if path.is_dir()}

    @property
    def files(self) -> list[Path]:
        named = [path for path in self._paths if str(path) != STDIN]
        return [file for path in named for file in self._found.get(path, [path])]

    @property
    def folders(self) -> list[Path]:
        return list(self._found)

    @property
    def all_on_disk(self) -> bool:
        return self.repeatable and not self._texts

    def id_of(self, file: Path) -> str:
        """What stands for a file in the ids of its texts."""
        within_the_only_folder = self._alone and self._found
        return (file.relative_to(self._paths[0]) if within_the_only_folder else file).as_posix()

    @property
    def is_one_file(self) -> bool:
        return self._alone and not self._found

    def __iter__(self) -> Iterator[Document]:
        for number, text in enumerate(self._texts, 1):
            yield Document(text, str(number), self.options.lang, self.options.markup)
        collection = Collection(self.options)
        for path in self._paths:
            if path in self._found:
                for file in self._found[path]:
                    yield from collection.read_found(Source.on_disk(file, self.id_of(file)))
            else:
                source = self._standard_input() if str(path) == STDIN else Source.on_disk(path)
                yield from collection.read_named(source, alone=self._alone)

    def _standard_input(self) -> Source:
        stream = cast(Any, sys.stdin.buffer)
        head = stream.peek()
        name = "stdin"
        if head.startswith(b"\x1f\x8b"):
            raise LiameError("Standard input is compressed. Name the file, or unpack it first.")
        if _JSON.match(head):
            name += ".json"
        elif _JSON_LINES.match(head):
            name += ".jsonl"
        elif self.options.text_column or self.options.id_column:
            name += ".csv"
        return Source(name, "stdin", lambda: cast(IO[bytes], stream))


def read_documents(*paths: str | Path, **options: Any) -> Iterator[Document]:
    """The documents in files and folders. `options` are the fields of `ReadOptions`."""
    return iter(Inputs(paths, options=ReadOptions(**options)))
