"""Set up `.venv`, then run the linters, the type checker and the tests.

Arguments go to pytest, as in `python check.py -k readers`.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")

STEPS = [
    ["pip", "install", "-q", "torch==2.13.0"],
    ["pip", "install", "-q", "-e", ".[dev]"],
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["lint-imports"],
    ["mypy"],
    ["pytest", *sys.argv[1:]],
]

if not PROGRAMS.is_dir():
    venv.create(PROGRAMS.parent, with_pip=True)
for program, *arguments in STEPS:
    print("==>", program, *arguments, flush=True)
    if status := subprocess.call([PROGRAMS / program, *arguments], cwd=ROOT):
        sys.exit(status)
