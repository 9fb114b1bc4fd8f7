import shutil
import subprocess
import venv

import pytest

from samples import PT, ROOT, records, refusal


@pytest.fixture(scope="module")
def installed(tmp_path_factory, need):
    """The base install, from a wheel built out of a git URL, away from the checkout."""
    need(shutil.which("git") and (ROOT / ".git").exists(), "this is not a git checkout")
    home = tmp_path_factory.mktemp("install")
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(home / "env")
    programs = builder.ensure_directories(home / "env").bin_path

    def run(program, *arguments):
        command = [shutil.which(program, path=programs), *arguments]
        return subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")

    run("pip", "wheel", "--no-deps", f"git+{ROOT.as_uri()}").check_returncode()
    run("pip", "install", "--no-compile", next(home.glob("liame-*.whl"))).check_returncode()
    return run


def test_the_base_install_scores_and_parses_without_torch(installed):
    assert installed("python", "-c", "import torch").returncode == 1
    assert (
        records(installed("liame", "score", "--text", PT, "--format", "jsonl"))[0]["verdict"]
        == "coherent"
    )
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
