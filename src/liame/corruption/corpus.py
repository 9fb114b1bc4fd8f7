"""Make a labelled corpus from sound texts."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from random import Random
from typing import Any, cast

from liame.corruption.edits import Kind, Material, Variant, corrupt
from liame.corruption.orderings import Order, block_shuffles
from liame.errors import LiameError
from liame.readers.labels import field_of, group_of
from liame.readers.rows import list_of_texts
from liame.text.document import Document, Language, Prose
from liame.text.prose import read_prose, typed_sentences

COLUMNS = ("id", "text", "label", "group", "manipulations", "edits", "status", "message")

# Intruders come from this many texts on either side, so that a corpus can be streamed.
_NEIGHBOURS = 200


@dataclass(frozen=True, slots=True)
class Original:
    document: Document
    prose: Prose
    group: str
    sentences: tuple[str, ...]
    """The running text. Headings, greetings and references have no place in an order."""

    @classmethod
    def of(cls, document: Document) -> "Original":
        prose = read_prose(document)
        typed = list(zip(prose.sentences, typed_sentences(prose), strict=True))
        body = [text for sentence, text in typed if sentence.role in ("prose", "item")]
        if len(body) < 2:
            body = [text for sentence, text in typed if sentence.role != "aside"]
        return cls(document, prose, group_of(document), tuple(body) if prose.status == "ok" else ())

    def reordered(self, orders: Iterable[Order]) -> list[tuple[str, ...]]:
        """The sentences in each order, leaving out any that reads as the original does."""
        readings = (tuple(self.sentences[index] for index in order) for order in orders)
        return [each for each in readings if each != self.sentences]

    def reading(self, sentences: Iterable[str]) -> Document:
        """This text or a variant of it, as a document that needs no splitting."""
        given, lang = tuple(sentences), cast(Language, self.prose.lang)
        return replace(
            self.document, text=" ".join(given), sentences=given, lang=lang, markup="plain"
        )


def with_variants(
    documents: Iterable[Document], kinds: Sequence[Kind], count: int, seed: int, block_size: int = 2
) -> Iterator[tuple[Original, list[tuple[Kind, Variant]]]]:
    """Each text with up to `count` variants of each kind."""
    originals = map(Original.of, documents)
    reach = _NEIGHBOURS if {"intruder", "splice"} & set(kinds) else 0
    ahead = deque(islice(originals, reach + 1))
    behind: deque[Original] = deque(maxlen=reach)
    while ahead:
        original = ahead.popleft()
        strangers = _strangers(original, [*behind, *ahead])
        variants: dict[tuple[str, ...], tuple[Kind, Variant]] = {}
        for kind in kinds if original.sentences else ():
            random = Random(f"{seed}:{kind}:{original.document.id}")
            material = Material(
                original.sentences, random, block_size, strangers, original.prose.lang or "en"
            )
            for variant in corrupt(kind, material, count):
                variants.setdefault(variant.sentences, (kind, variant))
        yield original, list(variants.values())
        behind.append(original)
        ahead.extend(islice(originals, 1))


def _strangers(original: Original, others: Sequence[Original]) -> list[tuple[str, Sequence[str]]]:
    """Texts of other groups in its language: those of its `genre`, if there are any."""
    unrelated = [
        other
        for other in others
        if other.sentences
        and other.group != original.group
        and other.prose.lang == original.prose.lang
    ]
    genre = original.document.fields.get("genre")
    alike = [other for other in unrelated if other.document.fields.get("genre") == genre]
    return [(other.document.id, other.sentences) for other in alike or unrelated]


def with_orderings(
    document: Document, count: int, seed: int, block_size: int = 1
) -> tuple[Original, list[Order]]:
    """A text with the orderings that its corpus supplies, or else with `count` random ones."""
    supplied = field_of(document, "permutations")
    if supplied is None or block_size > 1:
        original = Original.of(document)
        random = Random(f"{seed}:shuffle:{document.id}")
        return original, block_shuffles(original.sentences, block_size, count, random)
    sentences = document.sentences or list_of_texts(field_of(document, "sentences")) or None
    original = Original.of(replace(document, sentences=sentences))
    whole = list(range(len(original.sentences)))
    if whole and not all(isinstance(order, list) and sorted(order) == whole for order in supplied):
        raise LiameError(f"Text {document.id}: 'permutations' must hold orders of its sentences.")
    return original, [tuple(order) for order in supplied if whole]


def labelled_records(
    original: Original, variants: Sequence[tuple[Kind, Variant]]
) -> Iterator[dict[str, Any]]:
    """The original, laid out as its variants are so that layout gives nothing away, then each."""
    id, prose = original.document.id, original.prose

    def record(id: str, variant: Variant, kinds: list[Kind]) -> dict[str, Any]:
        sentences = variant.sentences
        starts = list(accumulate((len(each) + 1 for each in sentences), initial=0))
        edits = [
            {
                "kind": kinds[0],
                "sentence": at,
                "start": starts[at],
                "end": starts[at + 1] - 1,
                **origin,
            }
            for at, origin in variant.edits.items()
        ]
        return {
            "id": id,
            "text": " ".join(sentences),
            "label": int(not kinds),
            "group": original.group,
            "manipulations": kinds,
            "edits": edits,
            "lang": prose.lang,
            "sentences": list(sentences),
            "status": prose.status,
        }

    if prose.status != "ok":
        yield record(id, Variant((), {}), []) | {"label": None, "message": prose.message}
        return
    yield record(id, Variant(original.sentences, {}), [])
    for number, (kind, variant) in enumerate(variants, 1):
        yield record(f"{id}/{kind}-{number}", variant, [kind])
