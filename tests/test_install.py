"""The install commands of the README and the quick start, run in a fresh clone."""

import os
import re
import shutil
import subprocess

import httpx
import pytest

from browsing import serving
from samples import PT, ROOT, records, refusal

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the commands are for a POSIX shell")


@pytest.fixture(scope="module", autouse=True)
def compiled_on_first_use():
    """Most of what pip would compile is never imported."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIP_COMPILE", "false")
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(scope="module")
def home(tmp_path_factory, need):
    need(shutil.which("git") and (ROOT / ".git").exists(), "this is not a git checkout")
    folder = tmp_path_factory.mktemp("install") / "liame"
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    return folder


def run_first_block(page, home):
    [block, *_] = re.findall(r"```sh\n([^`]+)```", (ROOT / page).read_text("utf-8"))
    options = {"capture_output": True, "encoding": "utf-8"}
    done = subprocess.run(["sh", "-ec", block], cwd=home, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(home):
    """The base install, with liame then replaced by a wheel built out of a git URL."""
    assert " incoherent " in run_first_block("README.md", home)

    def run(program, *arguments):
        command = [home / "env" / "bin" / program, *arguments]
        return subprocess.run(command, cwd=home.parent, capture_output=True, encoding="utf-8")

    run("pip", "wheel", "--no-deps", f"git+{ROOT.as_uri()}").check_returncode()
    wheel = next(home.parent.glob("liame-*.whl"))
    run("pip", "install", "--no-deps", "--force-reinstall", wheel).check_returncode()
    return run


def test_the_base_install_scores_and_parses_without_torch(installed):
    assert installed("python", "-c", "import torch").returncode == 1
    for model in ("default", "fast"):
        done = installed("liame", "score", "--text", PT, "--model", model, "--format", "jsonl")
        assert records(done)[0]["verdict"] == "coherent"
    assert records(installed("liame", "parse", "--text", PT))[0]["tree"]
    assert "<h1" in installed("liame", "score", "--text", PT, "--format", "html").stdout


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        (["stories", "build", "a.txt", "--out", "out"], "stories"),
        (["measure", "--text", PT], "train"),
        (["serve"], "serve"),
        (["mix", "--tags", "pos", "--text", PT], "syntax"),
    ],
)
def test_a_missing_extra_names_its_install_command(installed, command, extra):
    assert f'pip install ".[{extra}]"' in refusal(installed("liame", *command))


def test_the_quick_start_adds_the_page(home):
    """It comes last, since it installs an extra."""
    assert " incoerente " in run_first_block("docs/inicio-rapido.md", home)
    with serving("serve", "--port", "0", program=home / "env" / "bin" / "liame") as service:
        assert "<textarea" in httpx.get(service.address, trust_env=False).text
