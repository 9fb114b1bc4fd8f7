"""Texts of our own writing, and helpers to put them in files."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
FAST = "--model", "fast"

RIVER = [
    "O rio que atravessa a cidade transbordou na noite de sábado.",
    "A água invadiu dezenas de casas no bairro do porto, e os moradores dormiram em uma escola.",
    "Na manhã seguinte, o nível começou a baixar.",
    "A prefeitura espera que as famílias voltem para casa até quarta-feira.",
]
LIBRARY = [
    "The town library began to stay open until midnight in March.",
    "The change was meant for students, who had nowhere quiet to work after the cafés closed.",
    "Within a month, though, most of the late visitors were nurses coming off their shifts.",
    "The library now plans to keep the late hours through the summer.",
]
RECIPE = "Bata as claras em neve e leve ao forno por quarenta minutos."
FOOTBALL = "The goalkeeper saved two penalties in the second half."
PT, EN = " ".join(RIVER), " ".join(LIBRARY)
BROKEN = " ".join([*RIVER[:2], RECIPE, *RIVER[2:]])
GERMAN = "Der Zug kam heute zu spät. Deshalb habe ich den Anschluss nach Berlin verpasst."


def known_miss(reason):
    """The test holds the right result, and fails the run once a model gives it."""
    return pytest.mark.xfail(reason=f"a known miss: {reason}", strict=True)


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def read_jsonl(text):
    return [json.loads(line) for line in text.split("\n") if line]


def records(process):
    assert process.returncode == 0, process.stderr
    return read_jsonl(process.stdout)


def refusal(process):
    """The one line of an error."""
    assert process.returncode == 2, process.stderr
    assert "Traceback" not in process.stderr
    return process.stderr.strip().splitlines()[-1]


def stories(count):
    """Short texts that differ from each other, and whose order shows in their words."""
    return [
        f"First the girl found {n} coins. Then she bought {n + 1} apples. At last she was home."
        for n in range(count)
    ]
