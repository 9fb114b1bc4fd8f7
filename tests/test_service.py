import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import pytest

from samples import BROKEN, EN, PT, RECIPE, refusal

LIMITS = ["--max-body", "100000", "--max-texts", "5", "--max-queue", "2"]


@pytest.fixture(scope="module")
def server():
    command = [sys.executable, "-m", "liame", "serve", "--port", "0", *LIMITS]
    with subprocess.Popen(
        command, stderr=subprocess.STDOUT, stdout=subprocess.PIPE, text=True
    ) as running:
        address = next(line.split()[-1] for line in running.stdout if line.startswith("Serving"))
        try:
            yield address
        finally:
            running.terminate()
        logged = [line for line in running.stdout if not line.startswith("Preparing the parser")]
        assert not logged, "the service logs nothing of its requests"


@pytest.fixture
def client(server):
    with httpx.Client(base_url=server, timeout=60, trust_env=False) as opened:
        yield opened


@contextmanager
def unfinished_request(server):
    address = urlsplit(server)
    with socket.create_connection((address.hostname, address.port)) as connection:
        head = f"POST /v1/score HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: 9\r\n\r\n"
        connection.sendall(head.encode())
        time.sleep(0.2)
        yield
    time.sleep(0.2)


def test_one_text_or_many_give_the_commands_records(server, client, scorer):
    assert server.startswith("http://127.0.0.1:")
    assert (
        client.post("/v1/score", json={"text": BROKEN}).json() == scorer.score(BROKEN).to_record()
    )
    many = client.post("/v1/score", json={"texts": [PT, None, {"id": "x", "text": EN}]}).json()
    assert [(each["id"], each["status"]) for each in many["results"]] == [
        ("1", "ok"),
        ("2", "empty"),
        ("x", "ok"),
    ]


@pytest.mark.parametrize(
    "body", [{}, {"texts": [PT] * 6}, {"text": PT, "lang": "de"}, {"text": PT, "texts": []}, [PT]]
)
def test_a_bad_request_gets_422_without_its_text(client, body):
    reply = client.post("/v1/score", json=body)
    assert reply.status_code == 422
    assert "cidade" not in reply.json()["detail"]


def test_a_large_body_gets_413_with_or_without_a_length(client):
    assert client.post("/v1/score", json={"text": "a" * 100_001}).status_code == 413
    assert client.post("/v1/score", content=iter([b" " * 60_000] * 2)).status_code == 413


def test_a_full_queue_gets_429_and_health_still_answers(server, client):
    with unfinished_request(server), unfinished_request(server):
        assert client.post("/v1/score", json={"text": PT}).status_code == 429
        assert client.get("/health").json()["status"] == "ok"
    assert client.post("/v1/score", json={"text": PT}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "other.example", "Origin": "http://other.example"},
    ],
)
def test_another_site_is_refused(client, headers):
    assert client.post("/v1/score", json={"text": PT}, headers=headers).status_code == 403


def test_a_damaged_upload_gets_its_cause(client):
    reply = client.post("/v1/score-file?name=a.xlsx", content=b"not a workbook")
    assert (reply.status_code, "damaged" in reply.json()["detail"]) == (422, True)


def test_a_port_in_use_is_one_line(server, cli):
    assert "another --port" in refusal(cli("serve", "--port", urlsplit(server).port))


def test_the_page_shows_breaks_a_tree_and_a_file_with_no_outside_asset(server, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(server)
    page.fill("#draft", BROKEN)
    page.click("#check")
    assert page.inner_text("mark") == RECIPE
    page.click("article button")
    page.locator(".tree img").evaluate("image => image.decode()")

    table = f'id;texto\na;"{PT}"\nb;"{BROKEN}"\n'
    drop = """table => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([table], "Ana Melo.csv"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, table)
    page.wait_for_selector("#histogram:visible")
    assert page.locator("article").count() == 2

    page.click("text=API")
    assert "/v1/score" in page.inner_text("main")
    assert all(url.startswith((server, "data:")) and "Melo" not in url for url in asked)
