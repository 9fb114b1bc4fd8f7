"""A cache of parses, so that repeated training runs parse once. It holds offsets, and no text."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from liame._version import __version__
from liame.cache import cache_root
from liame.discourse.parse import Parse, given_parse
from liame.discourse.parser import Parser
from liame.text.document import Document
from liame.text.prose import read_prose


def cached_parses(parser: Parser, documents: Sequence[Document]) -> Iterator[Parse]:
    """Each document's parse, in order."""
    keys = [_key(parser, document) for document in documents]
    with closing(sqlite3.connect(cache_root() / "parses.sqlite", timeout=60)) as store:
        store.execute("PRAGMA synchronous = NORMAL")
        store.execute("CREATE TABLE IF NOT EXISTS parses (key TEXT PRIMARY KEY, parse TEXT)")
        query = "SELECT parse FROM parses WHERE key = ?"
        known = [store.execute(query, [key]).fetchone() for key in keys]
        fresh = parser.parse_many(d for d, row in zip(documents, known, strict=True) if not row)
        new = []
        for document, key, row in zip(documents, keys, known, strict=True):
            parse = _restore(document, row[0]) if row else next(fresh)
            if not row and parse.tree:
                record = parse.to_record()
                new.append((key, json.dumps({"edus": record["edus"], "tree": record["tree"]})))
            if len(new) >= 200 or key == keys[-1]:
                with store:
                    store.executemany("INSERT OR IGNORE INTO parses VALUES (?, ?)", new)
                new.clear()
            yield parse


def _key(parser: Parser, document: Document) -> str:
    read = (__version__, parser.digest, document.text, document.lang, document.markup)
    return hashlib.sha256(json.dumps(read).encode()).hexdigest()


def _restore(document: Document, stored: str) -> Parse:
    text = read_prose(document, min_sentences=1).text
    parse = given_parse(replace(document, text=text, fields=json.loads(stored)))
    assert parse is not None
    return parse
