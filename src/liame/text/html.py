"""Take the author's own prose out of HTML."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

from liame.text.layout import Page

_TAGS = "a|b|blockquote|body|div|em|h[1-6]|html|i|li|ol|p|pre|span|strong|table|u|ul"
_OPENS_AS_HTML = re.compile(rf"\s*<(?:!doctype|\?xml|img|(?:{_TAGS})[\s>])", re.IGNORECASE)
_HOLDS_HTML = re.compile(rf"</(?:{_TAGS})>|<br ?/?>", re.IGNORECASE)
_MARKDOWN_SIGNS = re.compile(r"`|^#{1,6} ", re.MULTILINE)

# A block quotation in a post is someone else's text.
_NOT_PROSE = frozenset(
    "blockquote button head iframe math nav noscript pre script select style svg template".split()
)
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6 caption figcaption th".split())
_BLOCKS = _HEADINGS | frozenset(
    "address article aside dd div dt footer header hr li main ol p section table td tr ul".split()
)
DEEPEST_NESTING = 5000
# The tags left out here need no closing.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:br|hr|img|li|p|td|th|tr|input|option|meta|link)\b)([a-z]\w*)"
)
_SPACE = re.compile(r"\s+")
_FILE_PLACEHOLDER = re.compile(r"@@PLUGINFILE@@\S*")


def looks_like_html(text: str) -> bool:
    if _OPENS_AS_HTML.match(text.removeprefix("\ufeff")):
        return True
    return bool(_HOLDS_HTML.search(text)) and not _MARKDOWN_SIGNS.search(text)


def nests_too_deeply(source: str) -> bool:
    """An HTML parser's time grows with the square of the depth."""
    opened: Counter[str] = Counter()
    depth = 0
    for closing, name in _NESTING_TAG.findall(source.lower()):
        step = -min(1, opened[name]) if closing else 1
        opened[name] += step
        if (depth := depth + step) > DEEPEST_NESTING:
            return True
    return False


def read_html(source: str) -> Page:
    """Return plain text with a blank line between paragraphs and `- ` before list items."""
    paragraphs: list[str] = []
    headings = set()
    size = 0
    for kind, content in _paragraphs(LexborHTMLParser(source.removeprefix("\ufeff")).body):
        lines = _FILE_PLACEHOLDER.sub("", content).split("\n")
        paragraph = "\n".join(" ".join(line.split()) for line in lines).strip()
        if paragraph:
            if kind in _HEADINGS:
                headings.add(size)
            paragraphs.append("- " + paragraph if kind == "li" else paragraph)
            size += len(paragraphs[-1]) + 2
    return Page("\n\n".join(paragraphs), frozenset(headings))


def _paragraphs(body: LexborNode | None) -> list[tuple[str, str]]:
    """Each run of inline content, with the tag that gives it its role."""
    runs: list[tuple[str, list[str]]] = [("p", [])]
    # A stack, not recursion: pasted HTML can nest deeply. None marks the end of a block.
    pending: list[tuple[LexborNode | None, str]] = [(body, "p")]
    while pending:
        node, kind = pending.pop()
        if node is None or node.tag in _NOT_PROSE:
            runs.append((kind, []))
        elif node.is_text_node:
            runs[-1][1].append(_SPACE.sub(" ", node.text_content or ""))
        elif node.tag == "br":
            runs[-1][1].append("\n")
        else:
            if node.tag in _BLOCKS:
                pending.append((None, kind))
                kind = node.tag if node.tag == "li" or node.tag in _HEADINGS else kind
                runs.append((kind, []))
            pending += [(child, kind) for child in node.iter(include_text=True)][::-1]
    return [(kind, "".join(parts)) for kind, parts in runs]
