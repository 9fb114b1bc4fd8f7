"""Eight clients for a minute, beside the command on the same texts.

python benchmarks/service.py DATA
"""

import http.client
import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles

import psutil

from common import LIAME, cost, posts, save, timed

CLIENTS, SECONDS = 8, 60


def ask(connection, body):
    method, path = ("POST", "/v1/score") if body else ("GET", "/health")
    connection.request(
        method, path, body and json.dumps(body), {"Content-Type": "application/json"}
    )
    reply = connection.getresponse()
    reply.read()
    return reply.status


def connect():
    return http.client.HTTPConnection(address)


def client(_):
    connection, answers = connect(), []
    while time.perf_counter() < deadline:
        answers.append(timed(lambda: ask(connection, {"text": next(unsent)})))
    return answers


texts = posts(10_000)
unsent = iter(texts)
server = psutil.Popen([*LIAME, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True)
try:
    address = server.stderr.readline().split("//")[1].strip()
    ask(connect(), None)
    deadline, memory = time.perf_counter() + SECONDS, []
    with ThreadPoolExecutor(CLIENTS) as pool:
        work = pool.map(client, range(CLIENTS))
        for _ in range(6):
            time.sleep(SECONDS / 6)
            memory.append(server.memory_info().rss // 2**20)
        statuses, waits = zip(*(answer for answers in work for answer in answers), strict=True)

        long, checks = pool.submit(ask, connect(), {"text": "\n\n".join(texts[:400])}), []
        while not long.done():
            checks.append(timed(lambda: ask(connect(), None))[1])
            time.sleep(0.1)
finally:
    server.terminate()

command = cost(*LIAME, "score", save("posts.jsonl", texts[: len(waits)]), "--format", "jsonl")
p50, p95 = (1000 * quantiles(waits, n=100)[at] for at in (49, 94))
print(
    f"{len(waits)} requests, {len(waits) - statuses.count(200)} errors, "
    f"p50 {p50:.0f} ms, p95 {p95:.0f} ms"
)
print(f"{len(waits) / SECONDS:.1f} texts/s: {command.seconds / SECONDS:.0%} of the command's rate")
print("MB every ten seconds:", memory)
print(f"slowest of {len(checks)} health checks during a long request: {1000 * max(checks):.0f} ms")
