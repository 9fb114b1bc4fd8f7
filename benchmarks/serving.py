"""A running `liame serve`, and clients of it."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from timing import LIAME

CLIENTS = 8


class Service:
    def __init__(self, process):
        self._process = process
        self._address = "http://" + process.stderr.readline().split("//")[1].strip()

    def ask(self, route, text):
        """`text` may be a list of texts."""
        body = json.dumps({"texts" if isinstance(text, list) else "text": text}).encode()
        headers = {"Content-Type": "application/json"}
        request = Request(f"{self._address}/v1/{route}", body, headers)
        with build_opener(ProxyHandler({})).open(request) as reply:
            reply.read()

    def ask_each(self, route, texts):
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(clients.map(lambda text: self.ask(route, text), texts))

    def megabytes(self):
        return self._process.memory_info().rss // 2**20


@contextmanager
def serving(model):
    command = [*LIAME, "serve", "--port", "0", "--model", model]
    process = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        yield Service(process)
    finally:
        process.terminate()
