import gzip
import sys
import time

import psutil
import pyarrow.parquet
import pytest

from samples import FAST, read_jsonl, records, refusal, stories, write_jsonl


@pytest.fixture
def shards(tmp_path):
    (folder := tmp_path / "shards").mkdir()
    rows = [{"text": text} for text in stories(600)]
    for number in range(4):
        write_jsonl(folder / f"part-{number}.jsonl", rows[number::6])
    lines = write_jsonl(tmp_path / "lines", rows[4::6]).read_bytes()
    (folder / "part-4.jsonl.gz").write_bytes(gzip.compress(lines))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows[5::6]), folder / "part-5.parquet")
    return folder


def outputs(folder):
    return [row for file in sorted(folder.glob("*.jsonl")) for row in read_jsonl(file.read_text())]


def start_and_wait_for_work(shards, out):
    options = ["--cluster", "local", "--threads", "2", "-o", out, *FAST]
    driver = psutil.Popen([sys.executable, "-m", "liame", "score", shards, *options])
    while not list(out.glob(".*.jsonl.*.partial")):
        assert driver.poll() is None
        time.sleep(0.01)
    return driver, [each for each in driver.children() if "spawn_main" in " ".join(each.cmdline())]


def test_a_cluster_on_loopback_survives_a_killed_worker(cli, shards, tmp_path):
    driver, workers = start_and_wait_for_work(shards, out := tmp_path / "out")
    sockets = [each for process in (driver, *workers) for each in process.net_connections()]
    workers[0].kill()
    assert driver.wait() == 0
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert outputs(out) == records(cli("score", shards, "--format", "jsonl", *FAST))
    assert len(list(out.iterdir())) == 7


def test_a_run_resumes_without_a_cluster_after_its_driver_is_killed(cli, shards, tmp_path):
    driver, workers = start_and_wait_for_work(shards, out := tmp_path / "out")
    while not list(out.glob("*.jsonl")):
        time.sleep(0.01)
    driver.kill()
    driver.wait()
    finished = {file: file.stat().st_mtime_ns for file in out.glob("*.jsonl")}
    assert len(finished) < 6
    assert "--resume" in refusal(cli("score", shards, "-o", out, *FAST))
    assert cli("score", shards, "-o", out, "--resume", *FAST).returncode == 0
    assert outputs(out) == records(cli("score", shards, "--format", "jsonl", *FAST))
    assert finished == {file: file.stat().st_mtime_ns for file in finished}
    assert all(not each.is_running() or each.status() == "zombie" for each in workers)


def test_resume_refuses_what_changed(cli, tmp_path):
    shard = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in stories(2)])
    resume = "score", shard, "--resume", "-o", (out := tmp_path / "out")
    assert cli(*resume).returncode == 0
    assert "'min_score' changed" in refusal(cli(*resume, "--min-score", 0.5))
    write_jsonl(shard, [{"text": text} for text in stories(2)[::-1]])
    assert "a.jsonl changed" in refusal(cli(*resume))
    manifest = out / "_run.json"
    manifest.write_text(manifest.read_text().replace("model:scorer-", "model:other-"))
    assert "signature changed" in refusal(cli(*resume))


def test_a_run_keeps_its_context_and_model_but_stores_no_text(cli, scorer, tmp_path, monkeypatch):
    models = []
    monkeypatch.setattr(
        "liame.cluster.shards.shared_scorer", lambda model, *_: models.append(model) or scorer
    )
    shard = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in stories(2)])
    resume = "score", shard, "--resume", "-o", tmp_path / "out", "--model", "fast", "--context"
    assert cli(*resume, "What did she buy?").returncode == 0
    assert set(models) == {"fast"}
    assert "she buy" not in (tmp_path / "out" / "_run.json").read_text()
    assert "'context' changed" in refusal(cli(*resume, "Who won?"))


def test_a_shard_is_scored_whatever_its_name_starts_with(cli, fake_scorer, tmp_path):
    shard = write_jsonl(tmp_path / "_a.jsonl", [{"text": text} for text in stories(2)])
    assert cli("score", shard, "--resume", "-o", tmp_path / "out").returncode == 0
    assert len(outputs(tmp_path / "out")) == 2


def test_a_damaged_shard_fails_alone(cli, fake_scorer, tmp_path):
    (folder := tmp_path / "shards").mkdir()
    whole = write_jsonl(folder / "b.jsonl", [{"text": text} for text in stories(3)]).read_bytes()
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(whole)[:-20])
    assert "1 of 2 shards failed" in refusal(
        cli("score", folder, "--resume", "-o", tmp_path / "out")
    )
    assert [file.name for file in (tmp_path / "out").glob("*.jsonl")] == ["b.jsonl"]


def test_sample_estimates_and_writes_nothing(cli, fake_scorer, shards, tmp_path):
    assert (
        "Scored 10 of 600 texts"
        in cli("score", shards, "--sample", 10, "-o", tmp_path / "out").stdout
    )
    assert not (tmp_path / "out").exists()
