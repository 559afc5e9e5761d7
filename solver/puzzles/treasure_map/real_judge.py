"""What the contest's own judge asks of a program, and what its maps leave untried."""

from solver.puzzles.treasure_map import reader
from solver.puzzles.treasure_map.walk import Ending, walk
from solver.reading import Text

_WORDS = (Ending.SUSHI.value, Ending.SAMURAI.value, Ending.CYCLE.value)
_LONGEST_REAL_WALK = 68


def objection(output: str) -> str | None:
    words = output.split()
    if len(words) == 1 and words[0] in _WORDS:
        return None
    spellings = f"{_WORDS[0]}, {_WORDS[1]} or {_WORDS[2]}"
    if len(words) == 1 and words[0].isalpha():
        return f"The judge's spelling is Swedish, and must be exact: {spellings}."
    return (
        f"The judge wants the one word alone: {spellings}. "
        "Print prompts and anything else on standard error."
    )


def differences(text: Text) -> list[str]:
    rows, _ = reader.read(text)
    steps = walk(rows).steps
    found = []
    if len(rows) == 1 or len(rows[0]) == 1:
        line = "row" if len(rows) == 1 else "column"
        found.append(f"It has only one {line}. The statement allows that, but no real map has it.")
    if steps > _LONGEST_REAL_WALK:
        found.append(
            f"Its walk has {steps:,} steps. The statement allows that, "
            f"but the longest in a real map has {_LONGEST_REAL_WALK}."
        )
    return found
