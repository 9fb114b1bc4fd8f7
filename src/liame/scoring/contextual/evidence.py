"""Gather all that the networks and the wording say of a text, as named signals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from liame.encoders.layers import Floats
from liame.scoring.contextual.close_reader import CloseReading
from liame.scoring.contextual.parts import Part, paragraph_ranges
from liame.scoring.contextual.reader_heads import FAULTS
from liame.scoring.contextual.structure import TextNetwork
from liame.scoring.contextual.vectors import Unit
from liame.scoring.overlap import read_wording
from liame.scoring.repetition import looping
from liame.text.connectives import opening_relation

# Beyond this many sentences, a text's length says no more about any one of them.
_LONG_TEXT = 20
_LONG_PARAGRAPH = 4
_SEEN_BESIDE_NEIGHBOURS = (
    *("stray", "next, alone", "cosine to the last", "cosine, mean"),
    *("follows", "off_topic"),
)
_OF_A_PARAGRAPH = (
    *("stray", "same text", "cosine, mean", "cosine, greatest", "alone in meaning"),
    *("stems in another", "next", "next, alone", "after those before", "opens", "closes"),
    *("stray, against the rest", "cosine, against the rest", "size", "starts", "before it"),
)
_ORDER = (
    *("next", "next, alone", "successor", "predecessor", "after the last", "after those before"),
    *("follows", "in order", "later than those before", "later than the last"),
)
_ORDER_OF_PARAGRAPHS = ("follows", "in order", "later than those before", "after those before")
_QUALITY = ("same text", "cosine to the last", "likeness", "recurring phrases", "flawed", "sound")
# With these to tell a text's faults by, the signals of order are left to rank its orders.
_IN_ANY_ORDER = ("listed", "cosine, greatest", "cosine, mean", "stems in another")


@dataclass(frozen=True, slots=True)
class Evidence:
    sentences: dict[str, Floats]
    """Each signal has an entry for each part."""
    text: dict[str, float]


def gather_evidence(
    parts: Sequence[Part],
    lang: str,
    units: Sequence[Unit],
    closest: Floats,
    network: TextNetwork,
    reading: CloseReading | None,
) -> Evidence:
    signals = network.read(units) | _wording(parts, lang) | {"cosine, closest earlier": closest}
    if reading:
        signals |= reading.signals | dict(zip(FAULTS, reading.faults.T, strict=True))
        signals["sound"] = -np.sqrt(np.logaddexp(0, np.logaddexp.reduce(reading.faults, axis=1)))
    for name in signals.keys() & _SEEN_BESIDE_NEIGHBOURS:
        values = signals[name]
        elsewhere = (values.sum() - values) / max(1, len(values) - 1)
        signals[f"{name}, elsewhere"] = elsewhere
        signals[f"{name}, before"] = np.append(elsewhere[0], values[:-1])
        signals[f"{name}, after"] = np.append(values[1:], elsewhere[-1])
    signals |= _paragraphs(parts, units, network)
    return Evidence(signals, _of_the_text(signals))


def _wording(parts: Sequence[Part], lang: str) -> dict[str, Floats]:
    count, places = len(parts), np.arange(len(parts))
    wording = read_wording([part.text for part in parts])
    relations = [opening_relation(part.text, lang) for part in parts]
    columns = {
        "shared stems": [each.shared**0.5 for each in wording],
        "stems": [np.log1p(min(each.stems, 20)) for each in wording],
        "overlap": [each.overlap for each in wording],
        "likeness": [each.likeness**2 for each in wording],
        "recurring phrases": [each.recurring for each in wording],
        "verbatim": [part.repeats is not None for part in parts],
        "loop": [looping(part.text) for part in parts],
        "listed": [part.is_listed for part in parts],
        "after a gap": [part.after_gap for part in parts],
        "opens with cause or contrast": [each in ("cause", "contrast") for each in relations],
        "opens with a connective": [each is not None for each in relations],
        "first": places == 0,
        "last": places == count - 1,
        "length": [np.log(min(count, _LONG_TEXT))] * count,
    }
    return {name: np.array(values, float) for name, values in columns.items()}


def _paragraphs(
    parts: Sequence[Part], units: Sequence[Unit], network: TextNetwork
) -> dict[str, Floats]:
    """What is said of a paragraph stands at its first sentence, and is zero at the others."""
    signals = {name: np.zeros(len(parts)) for name in _OF_A_PARAGRAPH}
    if ranges := paragraph_ranges(parts):
        merged = [Unit.merged(units[each.start : each.stop]) for each in ranges]
        found = network.read(merged, paragraphs=True) | {"starts": np.ones(len(ranges))}
        found["size"] = np.log([min(len(each), _LONG_PARAGRAPH) for each in ranges])
        found["stray, against the rest"] = (found["stray"] - np.median(found["stray"])).clip(0)
        found["cosine, against the rest"] = found["cosine, mean"] - np.median(found["cosine, mean"])
        found["before it"] = np.append(0, np.logaddexp(0, found["stray"][:-1]))
        found["stray"] = np.logaddexp(0, found["stray"] + 2)
        for name, values in signals.items():
            values[[each.start for each in ranges]] = found[name]
    return {f"paragraph: {name}": values for name, values in signals.items()}


def _of_the_text(signals: Mapping[str, Floats]) -> dict[str, float]:
    """Order is weighed by how many links there are to judge it by, and not at all in lists."""
    running = 1 - signals["listed"][1:]
    links = max(1.0, running.sum())
    strength = np.sqrt(min(links, _LONG_TEXT) / 4)
    text = {
        name: strength * (signals[name][1:] @ running) / links for name in _ORDER if name in signals
    }
    text |= {name: signals[name].mean() for name in _QUALITY if name in signals}
    text |= {f"first {name}": signals[name][0] for name in ("opens", "follows") if name in signals}
    text |= {"last closes": signals["closes"][-1], "strength": strength}
    text |= {name: signals[name].mean() for name in _IN_ANY_ORDER}
    text["greatest stray"] = np.logaddexp(0, signals["stray"].max())
    text["least same text"] = signals["same text"].min()
    text["any repeat"] = max(signals["verbatim"].max(), signals["loop"].max())
    paragraphs = max(1.0, signals["paragraph: starts"].sum())
    for name in ("paragraph: next", "paragraph: after those before", "paragraph: starts"):
        text[name] = signals[name].sum() / paragraphs
    starts = signals["paragraph: starts"][1:] * running
    for name in signals.keys() & _ORDER_OF_PARAGRAPHS:
        text[f"{name}, at paragraphs"] = signals[name][1:] @ starts / np.sqrt(starts.sum().clip(1))
    text["paragraph: opens"] = signals["paragraph: opens"][0]
    last = signals["paragraph: starts"].cumsum().argmax()
    text["paragraph: closes"] = signals["paragraph: closes"][last]
    return {name: float(value) for name, value in text.items()}
