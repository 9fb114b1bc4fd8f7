"""Register the subcommands, and turn errors into one line and exit status 2."""

import io
import sys
from typing import Annotated

import typer

from liame import __version__
from liame.errors import LiameError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"liame {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Tell whether a text in Portuguese or English holds together, and where it breaks."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="liame")
    except (LiameError, OSError) as error:
        print(f"liame: {error}", file=sys.stderr)
        sys.exit(2)
