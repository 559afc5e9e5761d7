"""Checks what each function of a package's type returns. Each gives it back, or raises Unfit."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args

from solver.model import Details, PuzzleError
from solver.pictures import Effect, Event, Fact, Jumps, Layer, Narration, Picture, Style, TraceRow
from solver.puzzles.bugs import Unfit
from solver.puzzles.plugins.validation import is_text
from solver.puzzles.puzzle_type import Confidence

_CASE_NAME = r"\w[\w.-]{0,99}"


def confidence(value: Any) -> Confidence:
    _require(isinstance(value, Confidence), "`confidence` must return a Confidence")
    return Confidence(value)


def solution(value: Any, parts: Sequence[str]) -> tuple[str, Details, list[str]]:
    _require(_is_tuple(value, 3), "`solve` must return an answer, details and notes")
    answer, details, notes = value
    _require(is_text(answer), "the answer must be a string that UTF-8 can hold")
    _require(_all_are(notes, str), "the notes must be a list of strings")
    _require(isinstance(details, dict), "the details must be a dict")
    try:
        # They are then the same here as when they are read from a stored result.
        details = json.loads(json.dumps(details, allow_nan=False, ensure_ascii=False).encode())
    except (TypeError, ValueError):
        raise Unfit("the details must fit in JSON") from None
    for part in parts:
        _require(details.get(part) is not None, f"the details lack the part {part}")
    return answer, details, list(notes)


def acceptance(value: Any) -> bool:
    _require(isinstance(value, bool), "it must return True or False")
    return bool(value)


def is_fit_error(value: PuzzleError) -> bool:
    places = [place for place in (value.line, value.column) if place is not None]
    has_texts = is_text(value.code) and isinstance(value.message, str)
    return has_texts and all(type(place) is int and place > 0 for place in places)


def error(value: PuzzleError) -> None:
    _require(is_fit_error(value), "a PuzzleError takes two strings, and a line and column from 1")


def drawing(value: Any) -> tuple[Picture, list[str]]:
    _require(_is_tuple(value, 2), "it must return a Picture and notes")
    picture, notes = value
    _require(isinstance(picture, Picture), "it must return a Picture and notes")
    _require(_all_are(notes, str), "the notes must be a list of strings")
    size = (picture.width, picture.height)
    _require(_all_are(size, int) and min(size) > 0, "a picture must have at least one cell")
    _require(_are_lines(picture.caption), "the caption must be a list of printable lines")
    _require(_all_are(picture.layers, Layer), "the layers must be a list of Layer")
    _require(_lies_in(picture, picture.focus), "the focus must be a cell of the picture")
    for layer in picture.layers:
        _require(layer.style in get_args(Style), "a layer has an unknown style")
        _require(_are_lines([layer.label]), "a layer's label must be a printable line")
        _require(isinstance(layer.cells, list), "a layer's cells must be a list")
        is_inside = all(_lies_in(picture, cell) for cell in layer.cells)
        _require(is_inside, "a layer's cells must lie in the picture")
    if picture.error is not None:
        error(picture.error)
    return picture, list(notes)


def symbol(value: Any) -> str:
    _require(_are_lines([value]) and len(value) == 1, "a symbol must be one printable character")
    return str(value)


def trace(rows: Iterable[Any]) -> Iterator[TraceRow]:
    remaining = iter(rows)
    header = next(remaining, ())
    is_header = _are_lines(header) and len(header) >= 3
    _require(is_header, "the header must name the move and at least two more columns")
    yield tuple(header)
    move = 0
    for row in remaining:
        _require(_is_tuple(row, len(header)), "each row must be a tuple as long as the header")
        _require(row[0] == move, "the moves must count from 0")
        texts = [value for value in row if type(value) is not int]
        _require(_are_lines(texts), "a row must hold whole numbers and printable strings")
        yield row
        move += 1
    _require(move > 0, "the start must follow the header, as move 0")


def jumps(value: Any) -> Jumps:
    is_fit = isinstance(value, dict) and _are_lines(list(value))
    is_fit = is_fit and all(_all_are(moves, int) for moves in value.values())
    _require(is_fit, "it must return a dict with a list of moves for each event")
    return dict(value)


def narration(value: Any) -> Narration:
    if not isinstance(value, Narration):
        raise Unfit("it must return a Narration")
    _require(_all_are(value.facts, Fact), "the facts must be a tuple of Fact")
    _require(_maps_to(value.events, Event), "the events must be a dict of Event")
    _require(_maps_to(value.legend, str), "the legend must be a dict of strings")
    texts = [value.ending, value.length_column or "", *(value.food_columns or ())]
    for fact in value.facts:
        texts += [fact.text, fact.otherwise]
    for event in value.events.values():
        _require(event.effect in (None, *get_args(Effect)), "an event has an unknown effect")
        texts += [event.button, event.news]
    _require(_are_lines(texts), "its texts must be printable lines")
    return value


def hard_cases(value: Iterable[Any]) -> Iterator[tuple[str, bytes]]:
    cases = list(value)
    _require(cases, "it must yield at least one case")
    for each in cases:
        _require(_is_tuple(each, 2), "it must yield pairs of a name and bytes")
        name, data = each
        is_name = isinstance(name, str) and re.fullmatch(_CASE_NAME, name)
        _require(is_name, "a case's name must be up to 100 letters, digits, dots, - and _")
        case(data)
    names = {name.casefold() for name, _ in cases}
    _require(len(names) == len(cases), "two cases have the same name")
    return iter(cases)


def case(value: Any) -> bytes:
    _require(isinstance(value, bytes), "a case must be bytes")
    return bytes(value)


def sentences(value: Any) -> list[str]:
    _require(_all_are(value, str), "it must return a list of strings")
    return list(value)


def objection(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise Unfit("it must return a string or None")


def _require(condition: object, rule: str) -> None:
    if not condition:
        raise Unfit(rule)


def _is_tuple(value: object, length: int) -> bool:
    return isinstance(value, tuple) and len(value) == length


def _all_are(values: object, kind: type) -> bool:
    return isinstance(values, list | tuple) and all(isinstance(each, kind) for each in values)


def _maps_to(values: object, kind: type) -> bool:
    if not isinstance(values, Mapping):
        return False
    return _all_are(list(values), str) and _all_are(list(values.values()), kind)


def _are_lines(values: Any) -> bool:
    return _all_are(values, str) and all(each.isprintable() for each in values)


def _lies_in(picture: Picture, cell: Any) -> bool:
    if not _is_tuple(cell, 2) or not _all_are(cell, int):
        return False
    return cell[0] in range(picture.width) and cell[1] in range(picture.height)
