"""The HTTP API and its guards, on a service with no model."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import quote, urlsplit

import httpx
import psutil
import pytest

from browsing import serving_fakes
from fakes import SLOW
from samples import EN, PT, refusal

DROPPED = "A client left before its request had arrived whole.\n"


@pytest.fixture(scope="module")
def service():
    with serving_fakes(body_bytes=100_000, texts=5, queue=2) as running:
        yield running


@pytest.fixture
def client(service):
    with httpx.Client(base_url=service.address, timeout=60, trust_env=False) as opened:
        yield opened


@contextmanager
def unfinished_request(service, route="/v1/score", length=9, body=b"{"):
    """A request whose client leaves at the end of the block."""
    address = urlsplit(service.address)
    with socket.create_connection((address.hostname, address.port)) as connection:
        head = [f"POST {route} HTTP/1.1", f"Host: {address.netloc}", f"Content-Length: {length}"]
        head += ["Content-Type: application/json", "Liame-File: {}", "Expect: 100-continue", "", ""]
        connection.sendall("\r\n".join(head).encode())
        # The service asks for the body only once the request has a place in the queue.
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(body)
        yield


def eventually(holds):
    for _ in range(300):
        if holds():
            return True
        time.sleep(0.1)
    return False


def lines_logged(service, count):
    eventually(lambda: len(service.logged) >= count)
    lines = service.logged.copy()
    service.logged.clear()
    return lines


def test_many_texts_keep_their_order_and_ids(client):
    many = client.post("/v1/score", json={"texts": [PT, None, {"id": "x", "text": EN}]}).json()
    assert [(each["id"], each["status"]) for each in many["results"]] == [
        ("1", "ok"),
        ("2", "empty"),
        ("x", "ok"),
    ]


def test_a_context_holds_for_all_the_texts_but_those_with_their_own(client):
    texts = [PT, EN, {"text": EN, "context": "The library"}, {"text": EN, "context": " "}]
    reply = client.post("/v1/score", json={"texts": texts, "context": "A cidade"}).json()
    assert [each["relevance"] for each in reply["results"]] == [0.9, 0.2, 0.9, None]


def test_a_file_takes_a_context_or_a_column_of_them(client):
    def ask(query):
        table = f'text,asked\n"{EN}",The library\n'
        return client.post(f"/v1/score-file?name=a.csv&{query}", content=table).json()

    assert ask("context_column=asked")["results"][0]["relevance"] == 0.9
    assert ask("context=Football")["results"][0]["relevance"] == 0.2
    missing = ask("context_column=theme")
    assert (missing["code"], missing["details"]["columns"]) == ("missing_column", ["text", "asked"])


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


def test_a_full_queue_gets_429_and_health_still_answers(service, client):
    with unfinished_request(service), unfinished_request(service):
        assert client.post("/v1/score", json={"text": PT}).status_code == 429
        assert client.get("/health").json()["status"] == "ok"
    assert lines_logged(service, 2) == [DROPPED] * 2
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


def test_a_port_in_use_is_one_line(service, cli):
    assert "another --port" in refusal(cli("serve", "--port", urlsplit(service.address).port))


@pytest.mark.parametrize(
    "route", ["/v1/score", "/v1/score-file?name=a.txt", "/page/read", "/page/report"]
)
def test_a_client_that_drops_in_mid_upload_gives_one_line(service, client, route):
    with unfinished_request(service, route):
        pass
    assert lines_logged(service, 1) == [DROPPED]


def test_a_request_whose_client_has_gone_stops_in_mid_text_and_frees_its_place(service, client):
    def status():
        return client.post("/v1/score", json={"text": PT}).status_code

    an_hour_of_work = json.dumps({"text": f"{SLOW}. " * 3600}).encode()
    sent = {"length": len(an_hour_of_work), "body": an_hour_of_work}
    with unfinished_request(service, **sent), unfinished_request(service, **sent):
        assert status() == 429
    assert eventually(lambda: status() == 200)
    with unfinished_request(service):
        assert eventually(lambda: status() == 200), "both places are free"
    assert lines_logged(service, 1) == [DROPPED]


def test_the_page_may_send_one_large_file_at_a_time(service, client):
    def status(size):
        named = {"Liame-File": quote(json.dumps({"path": "a.txt"}))}
        return client.post("/page/read", content=b"a" * size, headers=named).status_code

    assert [status(200_000), status(1_600_001)] == [200, 413]
    with unfinished_request(service, "/page/read", 200_000):
        assert [status(200_000), status(100)] == [429, 200]
    assert lines_logged(service, 1) == [DROPPED]


@pytest.mark.parametrize("route", ["/page/read", "/page/score", "/page/report"])
@pytest.mark.parametrize("body", [b"cidade", b"\xff\xfe\xfd", b'{"entries": ["cidade"]}'])
def test_the_pages_routes_refuse_a_bad_body_without_its_text(client, route, body):
    headers = {"Liame-File": "cidade", "Content-Type": "application/json"}
    reply = client.post(route, content=body, headers=headers)
    assert reply.status_code in (400, 422)
    assert "cidade" not in reply.text


def test_memory_stays_level_under_load(service, client):
    """The second run sends 27 MB, which would show if the service held on to its texts."""

    def megabytes_after(requests):
        def ask(number):
            texts = [{"text": f"{number}. {PT}", "context": f"{number}" + " " * 90_000}]
            return client.post("/v1/score", json={"texts": texts}).status_code

        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(ask, requests)).count(200) > 0.9 * len(requests)
        return psutil.Process(service.pid).memory_info().rss / 2**20

    warm = megabytes_after(range(100))
    assert megabytes_after(range(100, 400)) - warm < 10
