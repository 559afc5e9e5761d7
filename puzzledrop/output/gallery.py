"""Chooses and draws the pictures for a report."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress

from handlers import archives, collection
from handlers.documents import Document
from handlers.limits import MAX_PUZZLE_BYTES
from puzzledrop.inputs import Folder, Input
from puzzledrop.output import svg
from solver import PuzzleError, picture

MOST_PICTURES = 50
_MOST_CHARACTERS = 3_000_000


def can_be_drawn(document: Document) -> bool:
    return "answer" in document or document["error"]["code"] == "leaves_grid"


def pictures(documents: list[Document], inputs: list[Input]) -> dict[int, str]:
    """SVGs for the first documents, by their index. Only those files' bytes are kept."""
    chosen = [index for index, item in enumerate(documents) if can_be_drawn(item)][:MOST_PICTURES]
    wanted = {documents[index]["source"]["sha256"] for index in chosen}
    contents = {}
    for data in _contents(inputs):
        if (digest := hashlib.sha256(data).hexdigest()) in wanted:
            contents[digest] = data
        if len(contents) == len(wanted):
            break

    drawn = {}
    room = _MOST_CHARACTERS
    for index in chosen:
        document = documents[index]
        with suppress(KeyError, PuzzleError, picture.CannotDraw):  # changed, or has no drawing
            drawing, _ = picture.draw(
                contents[document["source"]["sha256"]], document.get("puzzle")
            )
            drawn[index] = svg.render(drawing)
            room -= len(drawn[index])
        if room < 0:
            break
    return drawn


def _contents(inputs: list[Input]) -> Iterator[bytes]:
    for item in inputs:
        cases = item.cases if isinstance(item, Folder) else []
        if not isinstance(item, Folder):
            with suppress(OSError, PuzzleError):
                _, data = item.read()
                yield data
                if archives.is_archive(data):
                    cases, _ = collection.sort_out(archives.entries(data))
        for case in cases:
            if case.puzzle.size <= MAX_PUZZLE_BYTES:
                with suppress(OSError, PuzzleError):
                    yield case.puzzle.read()
