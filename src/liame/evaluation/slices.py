"""Break a result down by the values of a corpus's fields."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from liame.readers.labels import field_of
from liame.text.document import Document


def traits_of(document: Document, names: Sequence[str], lang: str | None) -> dict[str, Any]:
    return {name: lang if name == "lang" else field_of(document, name) for name in names}


def slices(traits: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, list[int]]]:
    """All items, then those of each value. A list counts under each entry and under its length."""
    yield "all", list(range(len(traits)))
    for name in dict.fromkeys(name for each in traits for name in each):
        members: defaultdict[str, list[int]] = defaultdict(list)
        for index, each in enumerate(traits):
            value = each.get(name)
            if isinstance(value, list):
                members[f"number of {name}: {len(value)}"].append(index)
            for entry in set(map(str, value if isinstance(value, list) else [value])) - {"None"}:
                members[f"{name}: {entry}"].append(index)
        yield from (each for each in sorted(members.items()) if len(each[1]) < len(traits))
