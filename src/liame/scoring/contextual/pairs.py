"""Read a sentence once more, beside the one that it may contradict or repeat."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from liame.encoders.layers import Floats
from liame.scoring.contextual.close_reader import CloseReader, CloseReading
from liame.scoring.contextual.parts import Part
from liame.scoring.contextual.reader_heads import FAULTS

# A sentence is read again beside one outside its window if their cosine is this or more.
_CLOSE = 0.6
# Two sentences alone lack what reconciles them, so their log odds of a fault count for less.
_DISCOUNT_WHEN_APART = 1.0
_CONTRADICTION = FAULTS.index("contradiction")
_AT_A_DISTANCE = [_CONTRADICTION, FAULTS.index("repetition")]
# In log odds. A contradiction that is likelier than this gets a second reading.
_SUSPECTED = -2.5


def read_in_pairs(
    reader: CloseReader,
    parts: Sequence[Part],
    reading: CloseReading,
    closest: Sequence[int],
    cosines: Floats,
) -> tuple[CloseReading, list[int]]:
    """The reading with what the pairs add to it, and each part's antecedent."""
    found: dict[tuple[int, int], Floats] = {}

    def read(pairs: list[tuple[int, int]]) -> list[Floats]:
        new = [pair for pair in pairs if pair not in found]
        texts = [(parts[earlier].text, parts[later].text) for earlier, later in new]
        found.update(zip(new, reader.read_pairs(texts), strict=True))
        return [found[pair] for pair in pairs]

    faults = reading.faults.copy()
    antecedents = [
        max(logits, key=lambda each: logits[each] + (each == closest[at]), default=0)
        for at, logits in enumerate(reading.antecedents)
    ]
    close: list[int] = np.flatnonzero(cosines >= _CLOSE).tolist()
    far = [(closest[at], at) for at in close if closest[at] not in reading.antecedents[at]]
    for (earlier, at), of_pair in zip(far, read(far), strict=True):
        apart = of_pair[_AT_A_DISTANCE] - _DISCOUNT_WHEN_APART
        if apart.max() > faults[at, _AT_A_DISTANCE].max():
            faults[at, _AT_A_DISTANCE], antecedents[at] = apart, earlier

    # The other sentences of a window blur a clash.
    again = faults[:, _CONTRADICTION].clip(min=_SUSPECTED)
    suspects = [at for at in range(2, len(parts)) if again[at] > _SUSPECTED]
    again[suspects] = [
        each[_CONTRADICTION] for each in read([(antecedents[n], n) for n in suspects])
    ]
    signals = reading.signals | {"contradiction, read again": again}
    return replace(reading, faults=faults, signals=signals), antecedents
