"""The time and memory of `liame score`, as whole processes.

python benchmarks/scoring.py DATA
"""

import sys
from itertools import pairwise
from pathlib import Path

from common import LIAME, SCRATCH, cost, posts, rows, save


def score(*arguments, env=None):
    return cost(*LIAME, "score", *arguments, "--format", "jsonl", env=env)


summaries = rows("cstnews_summaries")
one = "--text", summaries[0]["text"]
print("first use, download apart:", score(*one, env={"LIAME_CACHE": str(SCRATCH / "cache")}))
print("one text, median of 5:", sorted(score(*one) for _ in range(5))[2])

pairs = [pair for row in summaries for pair in pairwise(row["sentences"])]
print(f"sentence pairs that recur among the summaries: {1 - len(set(pairs)) / len(pairs):.0%}")
for name, texts in (
    ("249 summaries", [row["text"] for row in summaries]),
    ("500 posts", posts(500)),
):
    path = save("texts.jsonl", texts)
    theirs, ours = cost(sys.executable, Path(__file__).with_name("baseline.py"), path), score(path)
    print(f"{name}: {ours}; baseline {theirs}; {theirs.seconds / ours.seconds:.1f} times as fast")

stories = [row["text"] for row in rows("rocstories_cased")]
for count in (200, 2000):
    print(f"{count} stories:", score(save("stories.jsonl", stories[:count])))

words = " ".join(row["text"] for row in rows("wikipedia_en")[:1000]).split()
for count in (1000, 10_000, 100_000):
    print(f"one text of {count} words:", score(save("long.jsonl", [" ".join(words[:count])])))
