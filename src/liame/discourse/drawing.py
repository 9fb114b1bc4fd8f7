"""Draw a tree as SVG: the EDUs down the left, and the tree growing to the right."""

import textwrap

from liame.discourse.parse import Parse
from liame.discourse.rs3 import xml_text

_LINE, _GAP, _STEP = 18, 12, 88
_CHARACTERS, _TEXT_WIDTH = 52, 420
_STYLE = (
    "svg text{font:13px system-ui,sans-serif;fill:#1f2430}"
    "svg path{fill:none;stroke:#1d6f8b;stroke-width:2.5}"
    "svg .satellite{stroke:#5c6473;stroke-width:1;stroke-dasharray:4 3}"
    "svg .note{font-size:11px;fill:#5c6473;text-anchor:end}"
)


def draw(parse: Parse) -> str:
    """Thick lines lead to nuclei. Dashed ones lead to satellites, and bear the relation."""
    assert parse.tree is not None
    shapes = []
    places: dict[tuple[int, int], tuple[float, float]] = {}
    top = _LINE
    for index, edu in enumerate(parse.edu_texts):
        lines = textwrap.wrap(" ".join(edu.split()), _CHARACTERS) or [""]
        shapes.append(f'<text class="note" x="24" y="{top + 13}">{index + 1}</text>')
        for row, line in enumerate(lines):
            shapes.append(f'<text x="32" y="{top + 13 + row * _LINE}">{xml_text(line)}</text>')
        places[index, index + 1] = _TEXT_WIDTH, top + len(lines) * _LINE / 2
        top += len(lines) * _LINE + _GAP

    for split in reversed(parse.tree.splits):
        children = [(node, *places[node.start, node.end]) for node in split.children]
        x = max(child_x for _, child_x, _ in children) + _STEP
        y = sum(child_y for _, _, child_y in children) / 2
        places[split.start, split.end] = x, y
        for node, child_x, child_y in children:
            role = "nucleus" if node.is_nucleus else "satellite"
            shapes.append(f'<path class="{role}" d="M{child_x} {child_y:.1f}H{x}V{y:.1f}"/>')
            if node.label != "span":
                place = f'x="{x - 4}" y="{child_y - 5:.1f}"'
                shapes.append(f'<text class="note" {place}>{node.label}</text>')

    width = max(x for x, _ in places.values()) + _GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}">'
        f"<style>{_STYLE}</style>{''.join(shapes)}</svg>"
    )
