"""Two Dask workers against one process, undisturbed and with a worker or the driver killed.

python benchmarks/cluster.py DATA
"""

import json
import subprocess
import time

import psutil

from common import LIAME, SCRATCH, cost, posts, save, words_in

SHARDS = 12

texts = posts(720)
for number in range(SHARDS):
    save(f"shards/{number:02}.jsonl", texts[number::SHARDS])
score = [*LIAME, "score", SCRATCH / "shards"]
alone = cost(*score, "-o", SCRATCH / "alone.jsonl")
expected = (SCRATCH / "alone.jsonl").read_text().splitlines()
print(f"one process: {alone}; {words_in(texts) / alone.seconds:.0f} words/s")

for victim in ("nothing", "a worker", "the driver"):
    out, started = SCRATCH / victim, time.perf_counter()
    command = [*score, "--cluster", "local", "--threads", "2", "-o", out]
    driver = psutil.Popen(command)
    while len(list(out.glob("*.jsonl"))) < SHARDS // 3:
        time.sleep(0.3)
    if victim == "a worker":
        next(each for each in driver.children() if "spawn_main" in " ".join(each.cmdline())).kill()
    elif victim == "the driver":
        driver.kill()
    if driver.wait():
        subprocess.run([*command, "--resume"], check=True)
    lines = [line for file in sorted(out.glob("*.jsonl")) for line in file.read_text().splitlines()]
    ids = {json.loads(line)["id"] for line in lines}
    print(
        f"{victim} killed: {time.perf_counter() - started:.1f} s, {len(lines)} records, "
        f"{len(ids)} ids, same as one process: {lines == expected}"
    )
