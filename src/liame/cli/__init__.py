"""The `liame` command. Each module is one subcommand, and imports heavy libraries only when run."""

from liame.cli.app import main

__all__ = ["main"]
