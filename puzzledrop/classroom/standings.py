"""How far each pupil has come, as data, a table, a grade sheet and a web page."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from puzzledrop.classroom import exercises
from puzzledrop.classroom.tries import Try
from puzzledrop.console import Console
from puzzledrop.report import html, spreadsheet, table
from puzzledrop.stack.resources import Stack
from puzzledrop.text import some_of
from solver.puzzles import registry


@dataclass(frozen=True)
class Part:
    """One pupil's work on one part. The fields' names are in the JSON and the CSV."""

    verdict: str = ""  # correct, wrong or waiting, if it has been tried
    tries: int = 0
    time: str = ""  # of its latest try. A part that is right takes no more
    last_wrong: str = ""
    answer: str = ""

    @property
    def mistake(self) -> str:
        """Says which values of the last wrong try were wrong, and what they should be."""
        if not self.answer:
            return f"said {self.last_wrong}"
        said = self.last_wrong.split()
        mistakes = []
        for case, (value, right) in enumerate(zip(said, self.answer.split(), strict=True), 1):
            if value != right:
                label = f"case {case} " if len(said) > 1 else ""
                mistakes.append(f"{label}said {value} (it is {right})")
        return some_of(mistakes, 3)

    @property
    def tries_in_words(self) -> str:
        return "1 try" if self.tries == 1 else f"{self.tries} tries"

    @property
    def short_time(self) -> str:
        """Gives the time without its year and seconds, as in `12-24 15:00`."""
        return f"{datetime.fromisoformat(self.time):%m-%d %H:%M}"

    def __str__(self) -> str:
        if not self.tries:
            return "-"
        return f"{self.verdict}, {self.tries_in_words}, {self.short_time}"


@dataclass(frozen=True)
class Standing:
    name: str
    solved: tuple[int, ...]  # the numbers of the parts
    tries: int
    parts: tuple[Part, ...]

    @property
    def mistakes(self) -> list[str]:
        parts = enumerate(self.parts, 1)
        return [f"part {n}: {part.mistake}" for n, part in parts if part.verdict == "wrong"]


def watch(stack: Stack, exercise: str) -> Iterator[list[Standing]]:
    """Gives the standings as they are now, each time that it is asked."""
    for roster, histories in exercises.watch(stack, exercise):
        pupils = zip(roster.pupils, histories, strict=True)
        yield [_standing(pupil.name, roster.puzzle, history) for pupil, history in pupils]


def _standing(name: str, puzzle: str, history: Sequence[Try]) -> Standing:
    parts = tuple(_part(number, history) for number in registry.named(puzzle).part_numbers)
    solved = tuple(number for number, part in enumerate(parts, 1) if part.verdict == "correct")
    return Standing(name, solved, len(history), parts)


def _part(number: int, history: Sequence[Try]) -> Part:
    tries = [each for each in history if number in each.parts]
    if not tries:
        return Part()
    latest = tries[-1]
    local_time = datetime.fromtimestamp(latest.at).astimezone()
    part = Part(latest.verdict(number), len(tries), local_time.isoformat(" ", "seconds"))

    wrong = [each for each in tries if each.verdict(number) == "wrong"]
    if not wrong:
        return part
    last = wrong[-1]
    return replace(part, last_wrong=last.said[number - 1])


def as_table(rows: Sequence[Standing], console: Console) -> list[str]:
    names = [row.name for row in rows]
    tries = [str(row.tries or "not started") for row in rows]
    columns = [["name", *names], ["tries", *tries]]
    for index in range(len(rows[0].parts)):
        cells = [str(row.parts[index]) for row in rows]
        columns.append([f"part {index + 1}", *cells])
    mistakes = ["; ".join(row.mistakes) for row in rows]
    if any(mistakes):
        columns.append(["last wrong answer", *mistakes])
    return table.aligned(columns, console)


def as_csv(rows: Sequence[Standing]) -> str:
    records = [_csv_record(row) for row in rows]
    return spreadsheet.table(list(records[0]), records)


def _csv_record(row: Standing) -> dict[str, object]:
    record = {"name": row.name, "parts_solved": len(row.solved), "tries": row.tries}
    for number, part in enumerate(row.parts, 1):
        for field, value in asdict(part).items():
            record[f"part{number}_{field}"] = value
    return record


def as_html(rows: Sequence[Standing], title: str, refresh_seconds: int | None) -> str:
    part_numbers = range(1, len(rows[0].parts) + 1)
    solvers = {part: sum(part in row.solved for row in rows) for part in part_numbers}
    return html.render(
        "standings",
        "puzzledrop.classroom",
        title=title,
        refresh=refresh_seconds,
        rows=rows,
        started=sum(row.tries > 0 for row in rows),
        solvers_by_part=solvers,
    )
