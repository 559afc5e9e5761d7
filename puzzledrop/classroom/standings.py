"""How far each pupil has come, as data, a table and a grade sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from puzzledrop.classroom.tries import Try
from puzzledrop.console import Console
from puzzledrop.report import spreadsheet, table
from puzzledrop.text import some_of
from solver.puzzles import registry


@dataclass(frozen=True)
class Part:
    verdict: str = ""  # correct, wrong or waiting, if it has been tried
    tries: int = 0
    time: str = ""  # of its latest try. A part that is right takes no more
    last_wrong: str = ""
    answer: str = ""

    @property
    def mistake(self) -> str:
        pairs = list(enumerate(zip(self.last_wrong.split(), self.answer.split(), strict=True), 1))
        wrong = [(f"case {n} " * (len(pairs) > 1), a, b) for n, (a, b) in pairs if a != b]
        return some_of([f"{case}said {said} (it is {right})" for case, said, right in wrong], 3)

    def __str__(self) -> str:
        count = f"{self.tries} {'try' if self.tries == 1 else 'tries'}"
        return f"{self.verdict}, {count}, {self.time[5:16]}" if self.tries else "-"


@dataclass(frozen=True)
class Standing:
    name: str
    solved: tuple[int, ...]
    tries: int
    parts: tuple[Part, ...]

    @property
    def mistakes(self) -> list[str]:
        wrong = ((n, part) for n, part in enumerate(self.parts, 1) if part.verdict == "wrong")
        return [f"part {n}: {part.mistake}" for n, part in wrong]


def standing(name: str, puzzle: str, history: Sequence[Try]) -> Standing:
    parts = [_part(n, history) for n in registry.named(puzzle).part_numbers]
    solved = tuple(n for n, part in enumerate(parts, 1) if part.verdict == "correct")
    return Standing(name, solved, len(history), tuple(parts))


def _part(number: int, history: Sequence[Try]) -> Part:
    if not (own := [each for each in history if number in each.parts]):
        return Part()
    last, wrong = own[-1], [each for each in own if each.verdict(number) == "wrong"]
    time = datetime.fromtimestamp(last.at).astimezone().isoformat(" ", "seconds")
    mistake = (wrong[-1].said[number - 1], wrong[-1].answers[number - 1]) if wrong else ()
    return Part(last.verdict(number), len(own), time, *mistake)


def as_table(console: Console, rows: Sequence[Standing]) -> list[str]:
    columns = [["name", *(row.name for row in rows)]]
    columns += [["tries", *(str(row.tries or "not started") for row in rows)]]
    for index in range(len(rows[0].parts)):
        columns += [[f"part {index + 1}", *(str(row.parts[index]) for row in rows)]]
    mistakes = ["; ".join(row.mistakes) for row in rows]
    return table.aligned(console, [*columns, *[["last wrong answer", *mistakes]] * any(mistakes)])


def as_csv(rows: Sequence[Standing]) -> str:
    records = [
        {"name": row.name, "parts_solved": len(row.solved), "tries": row.tries}
        | {f"part{n}_{k}": v for n, part in enumerate(row.parts, 1) for k, v in vars(part).items()}
        for row in rows
    ]
    return spreadsheet.table(list(records[0]), records)
