"""The `puzzledrop` command. Each subcommand's module is imported only when it is run."""

import errno
import gc
import importlib
import io
import sys
from typing import Any

import click

from puzzledrop.errors import CommandError

_MODULES = {
    "solve": "solve",
    "submit": "submit",
    "show": "show",
    "serve": "serve",
    "status": "operate",
    "report": "operate",
    "backfill": "operate",
    "redrive": "operate",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        # Imports make no garbage, and looking for it among them takes a tenth of a short run.
        gc.disable()
        module = importlib.import_module(f"puzzledrop.commands.{_MODULES[cmd_name]}")
        gc.freeze()
        gc.enable()
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Status 1 is for puzzles, so click may not use it for these.
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            raise CommandError("Interrupted.") from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="puzzledrop", message="puzzledrop %(version)s")
def main() -> None:
    """Solve Treasure Map and Pet Snake puzzles, here or through an S3 bucket.

    Exit status: 0 if all is solved and nothing is wrong; 1 if a puzzle is rejected or wrong,
    or none was found; 2 if the command could not do its work.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
