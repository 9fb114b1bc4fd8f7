"""The client, against a mock that misbehaves and against a real server. Both are on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import urllib3

from liame.errors import LiameError
from liame.evaluation.raters import by_judge
from liame.llm.chat import Prompt, Reply
from liame.llm.endpoint import Endpoint
from liame.stories.corpus import translated
from liame.stories.plots import chunks, prompted_plots
from liame.stories.settings import Settings
from liame.text.document import Document
from samples import EN, LIBRARY, ROOT, read_jsonl, write_jsonl

KEY = "secret-key-123456"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
HELLO = Prompt("", (), "Say hello.", 40)


def completion(text, reason="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": reason}]}


@pytest.fixture
def mock():
    """Answers with `mock.answer(question)`, and keeps each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, dict(self.headers), body))
            status, content = server.answer(body["messages"][-1]["content"])
            with suppress(OSError):
                self.send_response(status)
                self.send_header("Location", f"{server.url}/elsewhere")
                self.end_headers()
                self.wfile.write(json.dumps(content).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(urllib3.Retry, "get_backoff_time", lambda self: 0)
    monkeypatch.setenv("LIAME_API_KEY", KEY)


def ask(mock, *answers, timeout=5):
    script = iter(answers)
    mock.answer = lambda question: next(script, answers[-1])
    return Endpoint(mock.url, "m", 1, timeout).ask([HELLO])[0]


def test_only_the_basic_fields_are_sent(mock):
    assert ask(mock, completion("<think>hm</think> Hello")).text == "Hello"
    path, headers, body = mock.requests[0]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert set(body) == {"model", "messages", "max_tokens", "temperature"}


def test_a_busy_server_is_asked_again_and_at_last_stops_the_run(mock):
    assert ask(mock, (429, {}), (503, {}), completion("Hello")).text == "Hello"
    with pytest.raises(LiameError, match=r"429.*--batch-size"):
        ask(mock, (429, {}))


def test_an_empty_reply_is_asked_again_and_then_fails_alone(mock):
    assert ask(mock, completion(None), completion("Hello")).text == "Hello"
    assert "empty" in ask(mock, completion(" ")).failure
    assert "no chat completion" in ask(mock, (200, {"choices": []})).failure
    assert "did not end" in ask(mock, completion("Hel", "length")).failure


@pytest.mark.parametrize(
    "answer",
    [
        completion("4", "length"),
        completion("4", "content_filter"),
        completion("4", "abort"),
        completion("<think>Perhaps a 4"),
        completion("<think>Perhaps a 4</think>"),
        (200, {"choices": [{"message": {"content": None, "reasoning_content": "Perhaps a 4"}}]}),
        (200, {"choices": [{"message": {"content": "4", "refusal": "I cannot help."}}]}),
    ],
)
def test_a_cut_or_filtered_reply_is_no_grade_and_no_plot(mock, answer):
    mock.answer = lambda question: answer
    model = Endpoint(mock.url, "m", 1, 5)
    assert list(by_judge("m", model, [Document(EN)])) == [{"judge: m": None}]
    (story,) = prompted_plots([{"id": "1", "lang": "en", "sentences": LIBRARY}], model, 800)
    assert set(story) == {"id", "reason"}


def test_a_reasoning_model_gets_room_to_think_and_only_the_parameters_it_takes(mock):
    def answer(question):
        body = mock.requests[-1][2]
        for name in {"max_tokens", "temperature"} & set(body):
            return 400, {"error": {"message": f"Unsupported parameter: '{name}'."}}
        if body["max_completion_tokens"] < 900:
            return completion("<think>First, 2 things", "length")
        return completion("<think>First, 2 things.</think>\n4")

    mock.answer = answer
    assert [reply.text for reply in Endpoint(mock.url, "m", 1, 5).ask([HELLO] * 3)] == ["4"] * 3
    assert len(mock.requests) == 4 + 2


def test_a_reply_in_parts_is_read_without_its_thinking(mock):
    parts = [{"type": "thinking", "thinking": "Is it 2?"}, {"type": "text", "text": "4"}]
    assert ask(mock, completion(parts)).text == "4"


def test_opus_mt_is_told_to_write_brazilian_portuguese():
    class Translator:
        def ask(self, prompts):
            return [Reply(prompt.messages()[0]["content"]) for prompt in prompts]

    story = {"id": "1", "lang": "en", "texts": [{"sentences": ["It rained."]}]}
    (done,) = translated([story], Translator(), Settings().translator)
    assert done["texts"][0]["sentences"] == [">>pob<< It rained."]


def test_a_slow_reply_fails_alone(mock):
    mock.answer = lambda question: (time.sleep(0.6 * (question == "slow")), completion("Hi"))[1]
    slow, quick = Endpoint(mock.url, "m", 2, 0.3).ask([Prompt("", (), "slow", 5), HELLO])
    assert ("timed out" in slow.failure, quick.text) == (True, "Hi")


def test_the_key_follows_no_redirect_and_is_in_no_message(mock):
    for status in (307, 401):
        with pytest.raises(LiameError, match=str(status)) as refusal:
            ask(mock, (status, {"error": f"bad key {KEY}"}))
        assert KEY not in str(refusal.value)
    assert len(mock.requests) == 2


@pytest.mark.parametrize(
    "url", ["localhost:8000", "http://me:pw@127.0.0.1", "http://127.0.0.1?k=pw"]
)
def test_a_bad_address_is_refused_without_being_shown(url):
    with pytest.raises(LiameError, match="--endpoint") as refusal:
        Endpoint(url, "m", 1, 1)
    assert "pw" not in str(refusal.value)


def test_chunks_hold_whole_sentences_within_the_budget(mock):
    model = Endpoint(mock.url, "m", 1, 1)
    found = chunks(LIBRARY, model, 60)
    assert " ".join(found) == " ".join(LIBRARY)
    assert 1 < len(found) < len(LIBRARY)
    assert all(model.count_tokens(each) <= 60 for each in found)
    assert chunks(LIBRARY, model, 16) == []


def test_a_portuguese_corpus_is_written_by_the_endpoint(mock, cli, tmp_path, spacy_pipelines):
    def answer(question):
        if "Marcus" in question:
            return 400, {"error": f"too long for {KEY}"}
        if "||" in question:
            return completion(question.replace(" ||", ".") + ".")
        if question.endswith("?"):
            return completion("fetch the keys")
        return completion(
            question.replace(". ", " || ") if ". " in question else f"Eis: {question}"
        )

    mock.answer = answer
    models = [f"--{job}=llm" for job in ("generator", "event-model", "translator")]
    stories = read_jsonl((ROOT / "docs" / "stories.jsonl").read_text("utf-8"))
    source, out = write_jsonl(tmp_path / "in.jsonl", stories[:6]), tmp_path / "out"
    done = cli(
        *("stories", "build", source, "--out", out, *models),
        *(
            "--llm",
            "m",
            "--endpoint",
            mock.url,
            "--rounds",
            0,
            "--translate",
            "pt",
            "--no-annotate",
        ),
    )
    assert done.returncode == 0, done.stderr
    texts = read_jsonl((out / "train.jsonl").read_text("utf-8"))
    assert {(each["lang"], each["text"][:4]) for each in texts} == {("pt", "Eis:")}
    rejected = read_jsonl((out / "rejects.jsonl").read_text("utf-8"))
    assert [(each["id"], each["stage"]) for each in rejected] == [("story-2", "plots")]
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert KEY.encode() not in written + done.stderr.encode()


def test_a_real_server_extracts_a_plot():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", SMALL_MODEL]
    server = subprocess.Popen(
        [*command, "--host", "127.0.0.1", "--port", str(port)],
        env=os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1"},
    )
    try:
        for _ in range(600):
            assert server.poll() is None
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.5)
        model = Endpoint(f"http://127.0.0.1:{port}/v1", SMALL_MODEL, 1, 200)
        sentences = ["Tom bought a tent.", "A storm tore it open.", "He slept in his car."]
        (story,) = prompted_plots([{"id": "1", "lang": "en", "sentences": sentences}], model, 800)
    finally:
        server.terminate()
        server.wait()
    assert "tent" in story["plot"][0]
