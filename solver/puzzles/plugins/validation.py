"""Checks the fields of what a package offers as a puzzle type."""

import re

from solver.puzzles.puzzle_type import LARGEST_MAX_BYTES, PuzzleType, no_solver

_NAME = r"[a-z][a-z0-9_]{0,39}"
_EXTENSION = r"\.[a-z0-9_-]+"
_TEXTS = ("name", "expected", "value", "title", "example")
_TUPLES_OF_TEXTS = ("extensions", "parts", "rules")
_OPTIONAL_FUNCTIONS = (
    *("draw", "trace", "jumps", "narrate", "hard_cases", "random_case"),
    *("unlike_real_inputs", "judges_objection", "confidence", "accepts"),
)


def is_text(value: object) -> bool:
    """Says whether it is a string that UTF-8 can hold."""
    return isinstance(value, str) and not re.search("[\ud800-\udfff]", value)


def fault_in(kind: PuzzleType) -> str | None:
    """Gives a sentence on the first field that is unfit."""
    for name in _TEXTS:
        if not is_text(getattr(kind, name)):
            return f"Its `{name}` must be a string."
    for name in _TUPLES_OF_TEXTS:
        texts = getattr(kind, name)
        if not isinstance(texts, tuple) or not all(map(is_text, texts)):
            return f'Its `{name}` must be a tuple of strings, such as ("one",).'
    for name in ("solve", *_OPTIONAL_FUNCTIONS):
        function = getattr(kind, name)
        is_left_out = function is None and name in _OPTIONAL_FUNCTIONS
        if function is no_solver or not (callable(function) or is_left_out):
            return f"Its `{name}` must be a function."

    if not re.fullmatch(_NAME, kind.name):
        return f"Its name {kind.name!r} must be up to 40 of a-z, 0-9 and _, with a letter first."
    for extension in kind.extensions:
        if not re.fullmatch(_EXTENSION, extension):
            return f'Its extension {extension!r} must be like ".maze": a dot, and lower case.'
    if not isinstance(kind.cases_in_an_exercise, int) or kind.cases_in_an_exercise < 1:
        return "Its `cases_in_an_exercise` must be a whole number from 1."
    if not isinstance(kind.time_limit, int | float) or not kind.time_limit > 0:
        return "Its `time_limit` must be a number of seconds above 0."
    if not isinstance(kind.max_bytes, int) or not 0 < kind.max_bytes <= LARGEST_MAX_BYTES:
        return f"Its `max_bytes` must be a whole number from 1 to {LARGEST_MAX_BYTES:,}, or 32 MiB."
    is_tolerance = isinstance(kind.tolerance, int | float) and 0 <= kind.tolerance < float("inf")
    if kind.tolerance is not None and not is_tolerance:
        return "Its `tolerance` must be a number from 0."
    if kind.accepts and kind.parts:
        return "Its `accepts` judges one whole answer, so it can have no `parts`."
    return fault_in_pattern(kind.value)


def fault_in_pattern(value: str) -> str | None:
    try:
        re.compile(value)
        pattern = re.compile(f"(?:{value})")  # it is always used inside a longer pattern
    except re.error as error:
        return f"Its `value` cannot be part of a regular expression: {error.msg}."
    if pattern.groups:
        return "Its `value` must capture nothing. Write a group as (?:...)."
    if pattern.fullmatch(""):
        return "Its `value` must not match an empty text."
    return None
