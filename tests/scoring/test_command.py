import gzip
import json
import re
import socket
import subprocess
import sys
import time

import pytest

from liame.modelstore.folder import SHIPPED_MODELS
from samples import (
    BROKEN,
    EN,
    EXAMPLES,
    FAST,
    GERMAN,
    PT,
    RECIPE,
    read_jsonl,
    records,
    refusal,
    stories,
    write_jsonl,
)

SALAD = f"O goleiro defendeu dois pênaltis. {RECIPE} A inflação caiu em maio."


def test_the_readme_command_marks_the_breaks(cli):
    shown = cli("score", EXAMPLES).stdout
    marked = [line for line in shown.splitlines() if line.startswith(" > ")]
    assert len(marked) == 2
    assert "Bata as claras" in marked[0]
    assert "The goalkeeper" in marked[1]


def test_records_match_the_python_api_and_keep_every_row(cli, scorer, tmp_path):
    texts = [BROKEN, "", None, GERMAN, "Concordo.", EN]
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts])
    written = records(cli("score", path, "--format", "jsonl"))
    assert written == [each.to_record() for each in scorer.score_many(texts)]
    assert list(written[0])[:6] == "id lang status score verdict relevance".split()
    assert all(each["message"] for each in written[1:-1])


def test_offsets_count_in_the_file_as_it_is(cli, tmp_path):
    text = f"# 😀 Título\r\n\r\n{BROKEN}\r\n"
    (path := tmp_path / "a.md").write_bytes(text.encode())
    (found,) = records(cli("score", path, "--format", "jsonl"))[0]["breaks"]
    assert text[found["start"] : found["end"]] == RECIPE


@pytest.mark.parametrize("options", [[], ["--input-format", "jsonl"]], ids=["text", "jsonl"])
def test_standard_input_whatever_the_locale(process, scorer, options):
    stdin = json.dumps({"text": PT}) + "\n" if options else PT
    env = {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0"}
    (record,) = records(process("score", "-", *options, "--format", "jsonl", stdin=stdin, env=env))
    assert record["score"] == scorer.score(PT).score


@pytest.mark.parametrize(
    ("text", "status"),
    [(PT, 0), ("Concordo.", 0), (SALAD, 1), ("", 1), (f"```\n{EN}\n```", 1), (GERMAN, 1)],
    ids=["sound", "one sentence", "salad", "empty", "code fence", "German"],
)
def test_the_gate_fails_low_scores_and_what_it_cannot_read(cli, fake_scorer, text, status):
    done = cli("score", "--text", PT, "--text", text, "--fail-under", 0.5)
    assert done.returncode == status
    assert ("The first is 2" in done.stderr) == bool(status)


@pytest.fixture
def replies(tmp_path, fake_scorer):
    asked = ["When does the library close?", "Who scored the penalty?"]
    rows = [{"text": EN, "question": each, "pupil": "Ana Reis"} for each in asked]
    return write_jsonl(tmp_path / "a.jsonl", rows)


def test_a_reply_that_ignores_its_context_fails_the_gate_and_the_filter(cli, replies, tmp_path):
    command = "score", replies, "--context-column", "question"
    assert cli("score", replies, "--fail-under", 0.5).returncode == 0
    assert cli("score", replies, "--fail-under", 0.5, "--context", "Who scored?").returncode == 1
    assert "The first is 2: its relevance" in cli(*command, "--fail-under", 0.5).stderr
    kept = records(cli(*command, "--min-score", 0.5))
    cli(*command, "--min-score", 0.5, "--resume", "-o", tmp_path / "out")
    assert [row["id"] for row in kept] == ["1"]
    assert read_jsonl((tmp_path / "out" / "a.jsonl").read_text()) == kept
    assert "question" in refusal(cli("score", replies, "--context-column", "prompt"))


@pytest.mark.parametrize("options", [[], ["--format", "jsonl"], ["--min-score", 0]])
def test_names_are_written_only_when_asked_for(cli, replies, options):
    command = "score", replies, "--writer-column", "pupil", *options
    assert "Ana Reis" not in cli(*command).stdout
    assert "Ana Reis" in cli(*command, "--names").stdout


def test_a_gate_that_could_not_fail_is_refused(cli):
    assert cli("score", "--text", SALAD, "--fail-under", "nan").returncode == 2
    assert "--sample" in refusal(cli("score", "--text", SALAD, "--fail-under", 1, "--sample", 1))


@pytest.mark.parametrize(
    "command", [["score", *FAST], ["score", *FAST, "--format", "csv"], ["corrupt"]]
)
def test_a_closed_pipe_ends_the_command_quietly(tmp_path, command):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": f"Sim, {n}."} for n in range(5000)])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "liame", *command, path], **pipes) as running:
        running.stdout.readline()
        running.stdout.close()
        assert not re.search(rb"(?i)pipe|error|traceback", running.stderr.read())
    assert running.returncode == 141


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full and a limit on file size")
@pytest.mark.parametrize("target", ["> /dev/full", "-o out.jsonl", "-o out.xlsx"])
def test_a_full_disk_gives_one_line_and_keeps_the_old_output(tmp_path, target):
    write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in stories(30)])
    (old := tmp_path / "out.jsonl").write_text("good")
    command = f"ulimit -f 2; {sys.executable} -m liame corrupt a.jsonl --text-column text {target}"
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert "Free some space" in refusal(done)
    assert done.stderr.count("\n") == 1
    assert (old.read_text(), len(list(tmp_path.iterdir()))) == ("good", 2)


def test_download_prepares_the_models_named(cli, monkeypatch, tmp_path):
    prepared = []
    monkeypatch.setattr("liame.cli.download.Scorer", prepared.append)
    monkeypatch.setattr("liame.discourse.parser.Parser", lambda *_: prepared.append("parser"))
    assert cli("download").returncode == 0
    assert cli("download", "--model", "fast", "--model", SHIPPED_MODELS / "parser").returncode == 0
    assert prepared == [None, "fast", "parser", "fast", "parser"]
    assert "not a model folder" in refusal(cli("download", "--model", tmp_path))


def test_errors_are_one_line_and_leave_files_alone(cli, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": PT}])
    (good := tmp_path / "out.jsonl").write_text("good")
    before = path.read_bytes()
    assert "does not exist" in refusal(cli("score", tmp_path / "missing.txt"))
    assert "no column 'body'" in refusal(cli("score", path, "--text-column", "body", "-o", good))
    assert "one of the inputs" in refusal(cli("score", path, "-o", path))
    assert "one of the inputs" in refusal(cli("score", tmp_path, "-o", path))
    assert "not a model folder" in refusal(cli("score", path, "--model", tmp_path))
    assert (path.read_bytes(), good.read_text()) == (before, "good")
    assert len(list(tmp_path.iterdir())) == 2


def test_a_gzipped_output(cli, tmp_path, fake_scorer):
    cli("score", "--text", PT, "-o", tmp_path / "out.jsonl.gz")
    assert read_jsonl(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode())[0][
        "score"
    ]


def test_an_interrupted_run_keeps_the_old_output(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in stories(3000)])
    (out := tmp_path / "out.jsonl").write_text("good")
    running = subprocess.Popen([sys.executable, "-m", "liame", "score", path, "-o", out, *FAST])
    while running.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*partial")):
        time.sleep(0.05)
    running.terminate()
    assert running.wait() != 0
    assert out.read_text() == "good"


def test_a_damaged_cache_is_named(cli, process, tmp_path, monkeypatch):
    monkeypatch.setenv("LIAME_CACHE", str(tmp_path))
    assert cli("download", *FAST).returncode == 0
    [copy] = tmp_path.glob("sentence-encoder-*/")
    with (copy / "encoder.onnx").open("r+b") as file:
        file.seek(4_000_000)
        file.write(b"damage")
    assert f"Delete {copy}" in refusal(process("score", "--text", PT, *FAST))


def test_first_use_with_no_network_says_so(process, tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        env = {"LIAME_CACHE": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": hub}
        assert "needs a network" in refusal(process("score", "--text", PT, env=env))


def test_with_a_built_cache_there_is_no_socket_no_hub_and_no_torch(scorer):
    program = f"""
import os, sys
def forbid(event, _):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(forbid)
import liame.cli
liame.score({PT!r})
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
print(*(name for name in ("torch", "spacy", "huggingface_hub", "onnx") if name in sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""
