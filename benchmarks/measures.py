"""`liame measure` against the published values, and against the plain baseline's time.

python benchmarks/measures.py DATA
"""

import json
import sys
from pathlib import Path

from common import DATA, LIAME, SCRATCH, cost, rows, save

summaries = {row["id"]: row for row in rows("cstnews_summaries")}
path = save("texts.jsonl", [row["text"] for row in summaries.values()])
baseline = cost(sys.executable, Path(__file__).with_name("baseline.py"), path)
measure = [
    *LIAME,
    "measure",
    DATA / "cstnews_summaries.jsonl.gz",
    "--sentences-column",
    "sentences",
]
one = cost(*measure)
six = cost(
    *measure, "--pooling", "mean,max", "--words", "all,clean,noun", "-o", SCRATCH / "six.jsonl"
)
print(f"baseline {baseline}; one {one}: {baseline.seconds / one.seconds:.2f} times as fast")
print(f"six combinations {six}: {six.seconds / one.seconds:.2f} times the cost of one")

records = list(map(json.loads, (SCRATCH / "six.jsonl").read_text().splitlines()))
for pooling in ("mean", "max"):
    errors = {
        ours["id"]: max(
            abs(ours[metric] / value - 1) for metric, value in published[pooling].items()
        )
        for ours in records
        if (ours["pooling"], ours["words"]) == (pooling, "all")
        and (published := summaries[ours["id"]]["published_mbert"])
    }
    off = {id: f"{error:.2%}" for id, error in errors.items() if error > 1e-3}
    print(f"{pooling}: {len(errors) - len(off)} of {len(errors)} within 0.1%; the others: {off}")
