"""Write test texts that the default scorer was neither trained nor calibrated on.

    python experiments/held_out.py DATA runs/held-out

`whole.jsonl` holds texts as the corpora have them. `openings.jsonl` holds the first sentences of
each, since the shuffles of a long text cost much and are easy to tell from it.
"""

import json
import sys
from pathlib import Path
from random import Random

from liame import Document
from liame.corruption.corpus import Original
from liame.training.scorer.calibrate import LENGTH_BANDS
from liame.training.scorer.corpus import corpus_rows, is_wanted, split_of_row
from liame.training.scorer.recipe import Recipe, Source

TEXTS_OF_EACH = 60
OPENING = 7
NEVER_TRAINED_ON = [Source("cstnews_text", 0, "news", ""), Source("fairytales", 0, "tales", "")]


def held_out(data, source):
    rows = [
        row
        for row in corpus_rows(data, source.name)
        if is_wanted(row, source) and (source in NEVER_TRAINED_ON or split_of_row(row) == "test")
    ]
    Random(0).shuffle(rows)
    for row in reversed(rows):
        sentences = Original.of(Document(row["text"], lang=row["lang"])).sentences
        for low, high in LENGTH_BANDS:
            if low <= len(sentences) <= high:
                known = {name: row[name] for name in ("id", "group", "text")}
                traits = {"genre": f"{row['lang']} {source.genre}", "length": f"{low:02} to {high}"}
                yield known | traits, sentences


def main(data, out):
    recipe = Recipe.read(Path(__file__).with_name("scorer.toml"))
    out.mkdir(parents=True, exist_ok=True)
    with (out / "whole.jsonl").open("w") as whole, (out / "openings.jsonl").open("w") as openings:
        for source in [*recipe.sources, *NEVER_TRAINED_ON]:
            for _, (row, sentences) in zip(
                range(TEXTS_OF_EACH), held_out(data, source), strict=False
            ):
                print(json.dumps(row), file=whole)
                if len(sentences) >= 4:
                    print(json.dumps(row | {"text": " ".join(sentences[:OPENING])}), file=openings)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
