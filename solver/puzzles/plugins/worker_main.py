"""What a worker process runs: it loads the added types, and answers one call after another."""

import os
import pickle
import signal
import sys
import threading
import traceback
from dataclasses import dataclass
from typing import Any, NamedTuple

from solver.model import PuzzleError
from solver.puzzles import registry
from solver.puzzles.bugs import Unfit, cause_of
from solver.reading import Text


@dataclass(frozen=True)
class TextArgument:
    source: str | None  # None for the same text as before: each type is asked about it in turn
    size: int


class Request(NamedTuple):
    puzzle_type: str
    function: str
    arguments: tuple[object, ...]


class WorkerFault(Unfit):
    """A function raised in its worker, or the worker died. Only `traceback` may quote the file."""

    def __init__(
        self,
        cause: str,
        exception_class: str | None = None,
        frames: tuple[tuple[str, int, str], ...] = (),
        traceback: str = "",
    ) -> None:
        super().__init__(cause)
        self.exception_class = exception_class  # None if the worker died
        self.frames = frames  # each one's file, line and function, the outermost first
        self.traceback = traceback


_shown: set[tuple[object, ...]] = set()


def show_traceback(fault: BaseException | None) -> None:
    """Prints each bug once. A message may quote the file, so AWS's log gets only the frames."""
    if not isinstance(fault, WorkerFault) or not fault.frames or fault.exception_class == "Unfit":
        return
    if (fault.exception_class, fault.frames) in _shown:
        return
    _shown.add((fault.exception_class, fault.frames))
    lines = fault.traceback.splitlines()
    if os.environ.get("AWS_LAMBDA_FUNCTION_NAME") and not os.environ.get("AWS_SAM_LOCAL"):
        places = [f"{file}:{line} in {function}" for file, line, function in fault.frames]
        lines = [f"{fault.exception_class} at {' > '.join(places)}"]
    escaped = (line if line.isprintable() else ascii(line)[1:-1] for line in lines)
    sys.stderr.write("".join(f"{line}\n" for line in escaped))
    sys.stderr.flush()


def main(lifeline: int) -> None:
    """Takes pickled requests on standard input, and replies on standard output."""
    _end_with_parent(lifeline)
    # The type's own `input` and `print` must not reach these two.
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        registry.added()

        text = Text("")
        reply = None  # the first one says that the worker is ready
        while True:
            pickle.dump(reply, replies)
            replies.flush()
            try:
                request = pickle.load(requests)
            except EOFError:
                return
            arguments = []
            for argument in request.arguments:
                if isinstance(argument, TextArgument):
                    text = text if argument.source is None else Text(argument.source, argument.size)
                    argument = text
                arguments.append(argument)
            reply = _outcome(request, arguments)


def _outcome(request: Request, arguments: list[object]) -> Any:
    try:
        return getattr(registry.named(request.puzzle_type), request.function)(*arguments)
    except PuzzleError as error:  # a subclass might not survive pickling
        return PuzzleError(error.code, error.message, error.line, error.column)
    except BaseException as error:
        places = traceback.extract_tb(error.__traceback__)
        frames = tuple((place.filename, place.lineno or 0, place.name) for place in places)
        formatted = "".join(traceback.format_exception(error))
        return WorkerFault(cause_of(error), type(error).__name__, frames, formatted)


def _end_with_parent(lifeline: int) -> None:
    """Only the parent holds the other end of the `lifeline`, which is a pipe on Linux."""
    if sys.platform == "linux":
        import fcntl

        # When it closes, SIGIO ends this process group, even in the middle of a call into C.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    else:
        import psutil

        def watch(parent: psutil.Process) -> None:
            parent.wait()
            os._exit(1)

        threading.Thread(target=watch, args=(psutil.Process(os.getppid()),), daemon=True).start()
