"""The time and memory of `liame parse`, as whole processes.

python benchmarks/parsing.py DATA
"""

from common import LIAME, cost, rows, save, words_in

words = " ".join(row["text"] for row in rows("school_texts_pt")[:600]).split(" ")
cost(*LIAME, "parse", "--text", "Builds the cache.")
for name, texts in (
    ("140 news articles", [row["text"] for row in rows("cstnews_text")]),
    ("one text", [" ".join(words[:10_000])]),
    ("one text", [" ".join(words[:40_000])]),
):
    spent, size = cost(*LIAME, "parse", save("texts.jsonl", texts)), words_in(texts)
    print(f"{name}, {size:,} words: {spent}; {size / spent.seconds:.0f} words/s")
