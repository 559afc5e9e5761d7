"""Each puzzle type's section of the page. Whatever a type's texts hold, they stay text."""

import re
from html import escape

from puzzledrop.practice import GeneratedCase
from solver import NotOffered, PuzzleType
from solver.puzzles import registry


def headings() -> str:
    """Gives "A, B or C" as HTML."""
    *others, last = (kind.heading for kind in registry.types())
    return escape(f"{', '.join(others)} or {last}")


def sections() -> str:
    return "\n".join(_section(kind) for kind in registry.types())


def _section(kind: PuzzleType) -> str:
    attributes = {
        "data-puzzle": kind.name,
        "data-cases": str(kind.cases_in_an_exercise),
        "data-has-hard-cases": "yes" if kind.hard_cases else "",
    }
    paragraphs = kind.rules or (f"This type comes with no rules. A file holds {kind.expected}.",)
    lines = [f"<section {_attributes(attributes)}>", f"<h2>{escape(kind.heading)}</h2>"]
    lines += [f"<p>{_marked_up(paragraph)}</p>" for paragraph in paragraphs]
    if kind.example:
        lines.append(_example_button(kind))
    return "\n".join([*lines, "</section>"])


def _marked_up(paragraph: str) -> str:
    text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(paragraph))
    return re.sub(r"^Part \d+\.", r"<b>\g<0></b>", text)


def _example_button(kind: PuzzleType) -> str:
    try:
        answer = " ".join(GeneratedCase("example", kind.example.encode(), kind.name).parts())
    except NotOffered:  # whoever tries the example is told what is wrong with it
        answer = ""
    attributes = {
        "name": f"example-{kind.name}.txt",
        "data-example": kind.example,
        "data-answer": answer,
    }
    return f'<button type="button" {_attributes(attributes)}>Try an example</button>'


def _attributes(values: dict[str, str]) -> str:
    return " ".join(f'{name}="{escape(value)}"' for name, value in values.items())
