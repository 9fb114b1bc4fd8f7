"""Compare sentence splitters and language identifiers on the corpora.

pip install syntok yasbd-lib lingua-language-detector pycld2
python benchmarks/text_libraries.py DATA
"""

import gzip
import json
import sys
import time
import unicodedata
from itertools import accumulate
from pathlib import Path

import py3langid
import pycld2
import sentencex
from lingua import LanguageDetectorBuilder
from syntok import segmenter
from yasbd import BoundaryDetector

from liame.text.language import identify
from liame.text.sentences import split_sentences


def rows(name):
    with gzip.open(Path(sys.argv[1]) / f"{name}.jsonl.gz") as lines:
        return [
            row for row in map(json.loads, lines) if not row.get("split", "").startswith("test")
        ]


def syntok_split(text, _lang):
    paragraphs = segmenter.analyze(text)
    starts = [sentence[0].offset for paragraph in paragraphs for sentence in paragraph]
    return [text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False)]


def boundaries(sentences):
    return set(list(accumulate(len("".join(sentence.split())) for sentence in sentences))[:-1])


def compare_splitters(splitters):
    for name in ("bosque_text", "ewt_text", "gum_text"):
        # Headlines have no final mark and run into the body, which no splitter can see.
        texts = [
            ([s for s in row["sentences"] if s.rstrip("\"”»')")[-1:] in ".!?"], row["lang"])
            for row in rows(name)
        ]
        for label, split in splitters.items():
            start, shared, total = time.perf_counter(), 0, 0
            for gold, lang in texts:
                found, wanted = boundaries(split(" ".join(gold), lang)), boundaries(gold)
                shared += len(found & wanted)
                total += len(found) + len(wanted)
            seconds = time.perf_counter() - start
            print(f"{name:12} {label:10} F1 {2 * shared / total:.3f} {seconds:5.1f} s")


def compare_identifiers(identifiers):
    for name in ("bosque_text", "ewt_text"):
        # Twelve words in lower case and without accents stand in for a hurried post.
        texts = [(" ".join(row["text"].lower().split()[:12]), row["lang"]) for row in rows(name)]
        texts = [(unicodedata.normalize("NFD", t).encode("ascii", "ignore"), g) for t, g in texts]
        for label, guess in identifiers.items():
            start = time.perf_counter()
            right = sum(guess(text.decode()) == lang for text, lang in texts) / len(texts)
            print(f"{name:12} {label:10} right {right:.3f} {time.perf_counter() - start:5.1f} s")


def main():
    yasbd = {lang: BoundaryDetector(lang) for lang in ("pt", "en")}
    compare_splitters(
        {
            "sentencex": lambda text, lang: sentencex.segment(lang, text),
            "yasbd": lambda text, lang: list(yasbd[lang].segment(text)),
            "syntok": syntok_split,
            "liame": lambda text, lang: [text[a:b] for a, b in split_sentences(text, lang)],
        }
    )
    lingua = LanguageDetectorBuilder.from_all_languages_with_latin_script().build()
    codes = {"PORTUGUESE": "pt", "ENGLISH": "en"}
    compare_identifiers(
        {
            "liame": identify,
            "py3langid": lambda text: py3langid.classify(text)[0],
            "cld2": lambda text: pycld2.detect(text, bestEffort=True)[2][0][1],
            "lingua": lambda text: codes.get(getattr(lingua.detect_language_of(text), "name", "")),
        }
    )


if __name__ == "__main__":
    main()
