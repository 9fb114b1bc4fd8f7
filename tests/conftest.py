import logging
import os
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

import liame  # Switches off telemetry before any test imports a library.
from fakes import FakeScorer
from liame.scoring.scorer import shared_scorer
from samples import ROOT, stories

# The test networks are tiny, and on a busy machine torch's threads only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def need():
    """Skip a test whose optional resource is absent; in CI, fail it."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def data(need):
    folder = Path(os.environ.get("LIAME_DATA", ROOT.parent / "shared" / "data"))
    need(folder.is_dir(), "the corpora are absent: set LIAME_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def spacy_pipelines(need):
    for name in ("pt_core_news_md", "en_core_web_sm"):
        need(find_spec(name), f"run: python -m spacy download {name}")


@pytest.fixture(scope="session")
def scorer():
    return shared_scorer(None, None, "cpu")


@pytest.fixture
def fake_scorer(monkeypatch):
    """Commands that run in this process load no model."""
    for name in ("cli.score.Scorer", "cluster.shards.shared_scorer"):
        monkeypatch.setattr(f"liame.{name}", FakeScorer)


@pytest.fixture(scope="session")
def process():
    """Run `liame` in a process of its own, as a user would."""

    def run(*arguments, stdin="", env=None, cwd=None):
        return subprocess.run(
            [sys.executable, "-m", "liame", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
            cwd=cwd,
        )

    return run


@pytest.fixture(scope="session", autouse=True)
def shipped_scorers_load_once():
    """For the commands that run in this process."""

    def load(model, threads, device):
        if model in (None, "fast"):
            return shared_scorer(model, threads, device)
        return liame.Scorer(model, threads=threads, device=device)

    with pytest.MonkeyPatch.context() as patch:
        for command in ("score", "evaluate"):
            patch.setattr(f"liame.cli.{command}.Scorer", load)
        yield


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `liame` in this process, which spares each test the import of torch."""
    from liame.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["liame", *map(str, arguments)])
        monkeypatch.setattr(logging.getLogger("liame"), "handlers", [])
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with pytest.raises(SystemExit) as ended:
            main()
        return subprocess.CompletedProcess(arguments, ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Makes a folder with a small random encoder of a real architecture."""
    import tokenizers
    import transformers

    def make(kind):
        folder = tmp_path_factory.getbasetemp() / f"tiny-{kind}"
        if folder.exists():
            return folder
        names = ("cls_token", "pad_token", "sep_token", "unk_token")
        special = dict(zip(names, ("<s>", "<pad>", "</s>", "<unk>"), strict=True))
        splitter = tokenizers.pre_tokenizers.BertPreTokenizer()
        words = {word for text in stories(60) for word, _ in splitter.pre_tokenize_str(text)}
        vocabulary = {word: id for id, word in enumerate([*special.values(), *sorted(words)])}
        backend = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="<unk>"))
        backend.pre_tokenizer = splitter
        transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **special).save_pretrained(
            folder
        )
        shape = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
        shape |= {"num_hidden_layers": 2, "max_position_embeddings": 66, "initializer_range": 0.2}
        shape |= {"attention_window": 8} if kind == "longformer" else {}
        config = transformers.AutoConfig.for_model(
            kind, vocab_size=len(vocabulary), pad_token_id=1, **shape
        )
        transformers.set_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def chromium(need):
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    need(program, "Chromium is not installed")
    quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def page(chromium):
    """A browser tab. A script's error or a breach of the page's policy fails the test."""
    tab = chromium.new_page(locale="en-GB")
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield tab
    tab.close()
    assert not faults
