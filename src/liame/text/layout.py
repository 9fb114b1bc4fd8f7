"""Find paragraphs, headings, list items and reference lists in lines of plain text."""

import re
from dataclasses import dataclass, replace

from liame.text import rules
from liame.text.document import Role
from liame.text.tidy import tidy

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BULLET = re.compile(r"[\s\ufeff]*(?:[-*+•◦▪·]|\d{1,2}[.)]|[a-z]\))[^\S\r\n]+")
_FINISHED = re.compile(r"[.!?:;][\"')\]]*$")
_LETTER = re.compile(r"[^\W\d_]")
_SHORTEST_WRAPPED_LINE = 50
_LONGEST_HEADING = 90


@dataclass(frozen=True, slots=True)
class Page:
    """Text without markup, and the offsets of the lines that markup declared headings."""

    text: str
    headings: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Block:
    start: int
    end: int
    role: Role


def is_finished(plain: str) -> bool:
    """Whether a tidy passage ends as a sentence does."""
    return bool(_FINISHED.search(plain[-10:]))


def find_blocks(page: Page) -> list[Block]:
    blocks = [b for b in _join_lines(page) if _LETTER.search(page.text, b.start, b.end)]
    in_references = after_farewell = False
    for index, block in enumerate(blocks):
        plain = tidy(page.text[block.start : block.end])
        last = index == len(blocks) - 1
        if block.role == "heading":
            in_references = False
        in_references |= index > 0 and bool(rules.REFERENCES_HEADING.fullmatch(plain))
        after_farewell &= len(plain) <= _LONGEST_HEADING and not is_finished(plain)
        after_farewell |= bool(rules.FAREWELL.fullmatch(plain))
        signed = last and index > 0 and block.role == "prose" and rules.SIGNED_NAME.fullmatch(plain)
        if in_references or after_farewell or signed or rules.REFERENCE_ENTRY.match(plain):
            blocks[index] = replace(block, role="aside")
        elif block.role == "prose" and not last and _looks_like_heading(plain):
            blocks[index] = replace(block, role="heading")
    return blocks


def _join_lines(page: Page) -> list[Block]:
    blocks: list[Block] = []
    previous = ""
    for line in LINE.finditer(page.text):
        plain = tidy(line[0])
        bullet = _BULLET.match(line[0])
        if not plain:
            pass
        elif line.start() in page.headings:
            blocks.append(Block(line.start(), line.end(), "heading"))
            plain = ""
        elif bullet:
            blocks.append(Block(line.start() + bullet.end(), line.end(), "item"))
        elif previous and _is_wrapped(previous, plain):
            blocks[-1] = replace(blocks[-1], end=line.end())
        else:
            blocks.append(Block(line.start(), line.end(), "prose"))
        previous = plain
    return blocks


def _is_wrapped(line: str, following: str) -> bool:
    if len(line) < _LONGEST_HEADING and (
        rules.GREETING.fullmatch(line) or rules.FAREWELL.fullmatch(line)
    ):
        return False
    last_word = line.rpartition(" ")[2]
    if is_finished(line):
        return last_word[:-1].lower() in rules.ABBREVIATIONS or following[0].islower()
    return (
        len(line) >= _SHORTEST_WRAPPED_LINE
        or following[0].islower()
        or last_word in rules.DANGLING_WORDS
        or line.endswith(",")
    )


def _looks_like_heading(plain: str) -> bool:
    return (
        len(plain) <= _LONGEST_HEADING
        and not plain[0].islower()
        and not is_finished(plain)
        and ". " not in plain[5:]
    )
