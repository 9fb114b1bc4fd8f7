"""What the benchmarks share. Each takes the folder of corpora as its argument."""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

from liame.text.sentences import split_sentences

DATA = Path(sys.argv[1])
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)
LIAME = [sys.executable, "-m", "liame"]

# A child's peak memory starts from its parent's, so a small process stands between them.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost(*command, env=None):
    """The time and the peak memory of a whole process, on Linux."""
    line = [sys.executable, "-c", _MEASURE, *map(str, command)]
    return Cost(*map(float, subprocess.check_output(line, env=os.environ | (env or {})).split()))


def timed(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def rows(name):
    with gzip.open(DATA / f"{name}.jsonl.gz") as lines:
        return list(map(json.loads, lines))


def save(name, texts):
    (path := SCRATCH / name).parent.mkdir(exist_ok=True)
    lines = (json.dumps({"id": f"{name}:{n}", "text": text}) + "\n" for n, text in enumerate(texts))
    path.write_text("".join(lines))
    return path


def posts(count):
    """Passages of two or three sentences of Portuguese, none overlapping another."""
    random, found = Random(0), []
    for row in rows("school_texts_pt") + rows("machado"):
        text = " ".join(row["text"].split())
        sentences = [text[start:end] for start, end in split_sentences(text, "pt")]
        while len(sentences) >= (size := random.randint(2, 3)):
            found.append(" ".join(sentences[:size]))
            del sentences[:size]
        if len(found) >= max(count, 10_000):
            break
    return random.sample(found, count)


def words_in(texts):
    return sum(len(text.split()) for text in texts)
