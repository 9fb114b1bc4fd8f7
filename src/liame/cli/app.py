"""Register the subcommands, and set up the streams that they write to."""

import atexit
import gc
import io
import logging
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from liame._version import __version__
from liame.cli.endings import clean_ending
from liame.cli.options import flattened
from liame.reports.escaping import printable

# Each is a function in the module of its name. `stories` is a group.
_COMMANDS = "score serve corrupt evaluate measure parse mix train download stories".split()


def _application(asked: Sequence[str]) -> typer.Typer:
    """With the one command that is asked for, if any, since each takes time to set up."""
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [each for each in asked if each in _COMMANDS] or _COMMANDS:
        module = import_module(f"liame.cli.{name}")
        if name == "stories":
            app.add_typer(module.app, name=name)
        else:
            app.command()(flattened(getattr(module, name)))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"liame {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Tell whether a text in Portuguese or English holds together, and where it breaks."""


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(" ".join(record.getMessage().splitlines())), file=sys.stderr)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    log = logging.getLogger("liame")
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Ending by an exception lets a half-written output be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # Python would search all that it loads for garbage: often as it starts, and again as it ends.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    with clean_ending():
        _application(sys.argv[1:2])(prog_name="liame")
