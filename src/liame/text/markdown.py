"""Hide what is not prose in Markdown, leaving every other character at its offset."""

import re
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from liame.text.layout import LINE, Page
from liame.text.tidy import HIDDEN

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_NOT_PROSE = {"fence", "code_block", "table_open", "blockquote_open", "hr", "definition"}
_BLOCK_SIGNS = re.compile(r"[#>|=]|```|~~~|--|\*\*\*|___|\]:")
_FRONT_MATTER = re.compile(r"\A---\r?\n\w+:.{0,2000}?\n---(?=\r?\n)", re.DOTALL)
_DISPLAYED = re.compile(r"\$\$[^$]{1,2000}\$\$|\\\[[^\[\]]{1,2000}\\\]|<!--[^<>]{0,2000}-->")
_HEADING_MARKS = re.compile(r"^ {0,3}#+|^ {0,3}(?:=+|-+)(?=\s*$)")
# Each pattern hides its match, apart from the group `keep`. Bounds keep the search linear.
_INLINE = [
    re.compile(pattern)
    for pattern in (
        r"!\[[^\[\]\n]{0,300}\]\([^()\n]{0,2000}\)",
        r"\[(?P<keep>[^\[\]]{1,300})\]\((?:[^()\n]|\([^()\n]{0,100}\)){0,2000}\)",
        r"\[\^\w{1,20}\]",
        r"(?m)^\[[^\[\]\n]{1,200}\](?=[ \r]*$)",  # An image, as Moodle's plain export has it.
        r"(?<![\w$])\$(?=[^\s\d])[^$\n]{1,200}(?<=\S)\$(?!\d)|\\\([^\n]{1,200}?\\\)",
        r"`(?P<keep>[^`\n]{1,200})`",
        r"(?<![\w*])(\*{1,3})(?P<keep>[^\s*](?:[^*]{0,500}[^\s*])?)\1(?![\w*])",
        r"(?<!\w)(_{1,3})(?P<keep>[^\s_](?:[^_]{0,500}[^\s_])?)\1(?!\w)",
        r"</?(?:a|b|br|div|em|i|img|kbd|p|span|strong|sub|sup|u)\b[^<>\n]{0,500}>",
    )
]


def read_markdown(source: str, *, indented_code: bool) -> Page:
    """Read Markdown. In a text that only may be Markdown, an indent starts a paragraph."""
    text = _FRONT_MATTER.sub(lambda match: _blank(match[0]), source)
    lines = LINE.findall(text)
    starts = [0, *accumulate(map(len, lines))]
    headings = set()
    if indented_code or _BLOCK_SIGNS.search(text):
        for token in _parser(indented_code).parse(text.removeprefix("\ufeff")):
            for number in range(*token.map) if token.map else ():
                if token.type in _NOT_PROSE:
                    lines[number] = _blank(lines[number])
                elif token.type == "heading_open":
                    line = lines[number].replace("\ufeff", " ")
                    lines[number] = _HEADING_MARKS.sub(lambda match: _blank(match[0]), line)
                    headings.add(starts[number])
    text = _DISPLAYED.sub(lambda match: _blank(match[0]), "".join(lines))
    for pattern in _INLINE:
        text = pattern.sub(_hide, text)
    return Page(text, frozenset(headings))


@cache
def _parser(indented_code: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "inline_definitions": True})
    return parser.enable("table").disable(["inline"] if indented_code else ["inline", "code"])


def _blank(markup: str) -> str:
    return re.sub(r"[^\r\n]", " ", markup)


def _hide(match: re.Match[str]) -> str:
    if "keep" not in match.groupdict():
        return HIDDEN * len(match[0])
    start, end = match.span("keep")
    return HIDDEN * (start - match.start()) + match["keep"] + HIDDEN * (match.end() - end)
