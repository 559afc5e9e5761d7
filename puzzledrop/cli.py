"""The `puzzledrop` command."""

import io
import os
import sys
import traceback
from collections.abc import Iterator, Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from puzzledrop.errors import PuzzledropError
from puzzledrop.text import printable
from solver import NotOffered
from solver.puzzles import registry

# Each command, and the folder that exports it as NAME_command. Only this list names the add-ons.
_CORE = "puzzledrop.commands"
_PRACTICE = "puzzledrop.practice"
_CLASSROOM = "puzzledrop.classroom"
_GROUPS = {
    "Drop files into a bucket": {"submit": _CORE, "serve": _CORE, "wait": _CORE, "report": _CORE},
    "Solve without a bucket": {"solve": _CORE, "show": _CORE},
    "Run a stack": {"status": _CORE, "backfill": _CORE, "redrive": _CORE, "attach": _CORE},
    "Debug your own solution": {"check": _PRACTICE, "generate": _PRACTICE},
    "Teach a class": {"exercise": _CLASSROOM, "board": _CLASSROOM, "invite": _CLASSROOM},
}
_FOLDERS = {name: folder for group in _GROUPS.values() for name, folder in group.items()}
_EPILOG = """`puzzledrop COMMAND --help` has each command's options and examples.

The exit status is 0 if all is solved and nothing is wrong. It is 1 if a puzzle is rejected, an
answer is wrong, missing or unchecked, or no puzzle was found. It is 2 if the command could not do
its work.
"""
_CLOSED_PIPE = 141  # as a shell reports any other command that SIGPIPE ends


class _Failure(click.ClickException):
    exit_code = 2


class _LazyCommands(Mapping[str, click.Command]):
    """Imports a command when it is asked for, and leaves out those of an add-on that is absent."""

    def __getitem__(self, name: str) -> click.Command:
        folder = _FOLDERS[name]
        if not find_spec(folder):
            raise KeyError(name)
        command: click.Command = getattr(import_module(folder), f"{name}_command")
        return command

    def __iter__(self) -> Iterator[str]:
        return (name for name, folder in _FOLDERS.items() if find_spec(folder))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Lists the commands under their headings, with all the summaries in one column."""
        widest = max(map(len, self.commands))
        for heading, group in _GROUPS.items():
            names = [name for name in group if name in self.commands]
            rows = [(name.ljust(widest), str(self.commands[name].short_help)) for name in names]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        # Click would give these errors status 1, which is kept for failed puzzles.
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            raise _Failure("Interrupted.") from None
        except (PuzzledropError, NotOffered) as error:
            raise _Failure(printable(str(error))) from error
        except BrokenPipeError:
            _discard_further_output()
            sys.exit(_CLOSED_PIPE)
        except OSError as error:
            raise _Failure(printable(_describe(error))) from error
        except (click.ClickException, click.exceptions.Exit):
            raise
        except MemoryError:
            raise _Failure("There was not enough memory.") from None
        except Exception as error:
            for line in traceback.format_exc().splitlines():
                click.echo(printable(line), err=True)
            raise _Failure("That is a bug in puzzledrop, and no verdict on your files.") from error


def _discard_further_output() -> None:
    """Keeps Python from flushing into a closed pipe once more as it ends."""
    for stream in (sys.stdout, sys.stderr):
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())


def _describe(error: OSError) -> str:
    reason = error.strerror or str(error)
    if error.filename:
        return f"{error.filename}: {reason}"
    return reason


@click.group(
    cls=_Commands,
    commands=_LazyCommands(),
    epilog=_EPILOG,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="puzzledrop", message="puzzledrop %(version)s")
def main() -> None:
    """Solve puzzle files, on this machine or through an S3 bucket."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        click.get_current_context().color = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for failure in registry.failures():
        click.echo(printable(str(failure)), err=True)
