"""The `puzzledrop` command."""

import io
import os
import sys
import traceback
from typing import Any

import click

from puzzledrop.commands import (
    attach,
    backfill,
    board,
    check,
    exercise,
    generate,
    invite,
    redrive,
    report,
    serve,
    show,
    solve,
    status,
    submit,
    wait,
)
from puzzledrop.commands.help import write_groups
from puzzledrop.errors import PuzzledropError
from puzzledrop.text import printable
from solver import NotOffered
from solver.puzzles import registry

_GROUPS = {
    "Solve puzzles, and debug your own solution": (
        solve.solve,
        show.show,
        generate.generate,
        check.check,
    ),
    "Drop files into a bucket": (submit.submit, serve.serve, wait.wait, report.report),
    "Teach a class": (exercise.exercise, board.board, invite.invite),
    "Run a stack": (status.status, backfill.backfill, redrive.redrive, attach.attach),
}
_COMMANDS = [command for group in _GROUPS.values() for command in group]
_EPILOG = """`puzzledrop COMMAND --help` has each command's options and examples.

The exit status is 0 if all is solved and nothing is wrong. It is 1 if a puzzle is rejected, an
answer is wrong, missing or unchecked, or no puzzle was found. It is 2 if the command could not do
its work.
"""
_CLOSED_PIPE = 141  # as a shell reports any other command that SIGPIPE ends


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_groups(formatter, _GROUPS)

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
    commands=_COMMANDS,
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
