import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import liame  # noqa: F401  (switches off telemetry before any test imports a library)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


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
def cli():
    """Run `liame` in a process of its own, as a user would."""

    def run(*arguments, stdin=None, env=None, cwd=None):
        return subprocess.run(
            [sys.executable, "-m", "liame", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
            cwd=cwd,
        )

    return run
