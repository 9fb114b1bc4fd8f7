"""Write GUM and CSTNews as parse records, each tree placed in its untokenised text.

    python experiments/treebanks.py DATA runs/treebanks

`train.jsonl` holds the training and validation trees, and `test.jsonl` the test trees.
`test-flat.jsonl` has the same trees over their EDUs alone, without paragraphs.
"""

import csv
import gzip
import json
import sys
import tarfile
import tempfile
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from pathlib import Path

from liame.readers import read_documents

TREEBANKS = {
    "gum": ("rs4", "en", "Zeldes 2017. Trees CC BY 4.0; texts: {text_licence}"),
    "cstnews": ("rs3", "pt", "Cardoso et al. 2011. None stated; available for research"),
}


def placed(edus, text):
    """The EDUs' offsets in `text`, matching the two by all but their whitespace."""
    offsets = [at for at, character in enumerate(text) if not character.isspace()]
    theirs, bare = "".join(text.split()), ["".join(edu.split()) for edu in edus]
    cuts = list(accumulate(map(len, bare), initial=0))
    if (ours := "".join(bare)) != theirs:
        blocks = SequenceMatcher(None, ours, theirs).get_matching_blocks()
        cuts = [
            next(b + max(0, c - a) for a, b, size in blocks if c < a + size or not size)
            for c in cuts
        ]
        cuts = [0, *cuts[1:-1], len(theirs)]
    if any(start >= end for start, end in pairwise(cuts)):
        return None
    return [{"start": offsets[start], "end": offsets[end - 1] + 1} for start, end in pairwise(cuts)]


def records(data, name):
    form, lang, terms = TREEBANKS[name]
    with gzip.open(data / f"{name}_text.jsonl.gz") as lines:
        texts = {row["id"]: row for row in map(json.loads, lines)}
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(data / f"{name}_rst.tar.gz") as tar:
        tar.extractall(scratch, filter="data")
        root = Path(scratch, f"{name}_rst")
        index = (root / "index.tsv").read_text(encoding="utf-8").splitlines()
        about = {row["doc"]: row for row in csv.DictReader(index, delimiter="\t")}
        for document in read_documents(root / form):
            if document.status != "ok":
                continue
            id = Path(document.id).stem
            fields, raw = document.fields, texts[id]
            flat = {"id": id, "lang": lang, "source": name, "split": about[id]["split"]}
            flat |= {"group": raw["group"], "terms": terms.format(**about[id])}
            flat |= {"text": document.text, "edus": fields["edus"], "tree": fields["tree"]}
            edus = placed([document.text[e["start"] : e["end"]] for e in flat["edus"]], raw["text"])
            yield flat, (flat | {"text": raw["text"], "edus": edus} if edus else flat)


def main(data, out):
    pairs = [pair for name in TREEBANKS for pair in records(data, name)]
    files = {
        "train": [raw for _, raw in pairs if raw["split"] in ("train", "dev")],
        "test": [raw for _, raw in pairs if raw["split"] == "test"],
        "test-flat": [flat for flat, _ in pairs if flat["split"] == "test"],
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (out / f"{name}.jsonl").write_text(lines, encoding="utf-8")
    print(f"{len(pairs)} trees; without their raw text: {sum(a is b for a, b in pairs)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
