"""How far each pupil has come, in one exercise or in several."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from puzzledrop.classroom import tries
from puzzledrop.classroom.exercises.stored_exercise import Exercise
from puzzledrop.classroom.rosters import match_people, person_labels
from puzzledrop.classroom.stored_rosters import Pupil
from puzzledrop.classroom.tries import Try
from puzzledrop.errors import CommandError
from puzzledrop.stack import buckets, in_order
from puzzledrop.text import counted, some_of
from solver.puzzles import registry


@dataclass(frozen=True)
class Part:
    """One pupil's work on one part."""

    verdict: str = ""  # correct or wrong, if it has been tried
    tries: int = 0
    time: str = ""  # of its latest try. A part that is right takes no more
    last_wrong: str = ""
    answer: str = ""  # only if the right answers were asked for
    tolerance: float | None = None  # with which the answer is compared

    @property
    def fields(self) -> dict[str, object]:
        """Gives what the JSON and the CSV say, under their names."""
        return {name: value for name, value in asdict(self).items() if name != "tolerance"}

    @property
    def tries_in_words(self) -> str:
        return counted(self.tries, "try", "tries")

    @property
    def short_time(self) -> str:
        """Gives the time without its year and seconds, as in `12-24 15:00`."""
        return f"{datetime.fromisoformat(self.time):%m-%d %H:%M}"

    @property
    def answer_and_mistake(self) -> str:
        """Gives the right answer, and what is wrong in the last try if the part is unsolved."""
        if self.verdict != "wrong":
            return self.answer
        said = self.last_wrong.split()
        if len(said) == 1:
            return f"{self.answer}, but said {self.last_wrong}"
        cases = tries.wrong_cases(self.last_wrong, self.answer, self.tolerance)
        mistakes = [f"case {case} said {said[case - 1]}" for case in cases]
        return f"{self.answer}, but {some_of(mistakes, 3)}"


@dataclass(frozen=True)
class Standing:
    """One pupil's work on one exercise."""

    solved: tuple[int, ...]  # the numbers of the parts
    tries: int
    parts: tuple[Part, ...]

    @property
    def fields(self) -> dict[str, object]:
        """Gives what the JSON says, under its names."""
        return {**asdict(self), "parts": [part.fields for part in self.parts]}


@dataclass(frozen=True)
class BoardRow:
    pupil: Pupil
    standings: Mapping[str, Standing]  # by exercise, of those that the pupil takes part in

    @property
    def parts_solved(self) -> int:
        return sum(len(standing.solved) for standing in self.standings.values())

    @property
    def tries(self) -> int:
        return sum(standing.tries for standing in self.standings.values())


@dataclass(frozen=True)
class Board:
    part_numbers: Mapping[str, Sequence[int]]  # by exercise
    rows: tuple[BoardRow, ...]

    @property
    def only_exercise(self) -> str | None:
        first, *others = self.part_numbers
        return None if others else first

    @property
    def labels(self) -> list[str]:
        return person_labels([row.pupil for row in self.rows])

    def solvers(self, exercise: str, part: int) -> int:
        return sum(part in row.standings[exercise].solved for row in self.rows)


def watch_board(exercises: Sequence[Exercise], show_answers: bool) -> Iterator[Board]:
    """Gives the board as it is now, each time that it is asked."""
    watchers = [_watch_one(exercise, show_answers) for exercise in exercises]
    for board, *others in zip(*watchers, strict=True):
        for other in others:
            board = _joined(board, other)
        yield board


def _watch_one(exercise: Exercise, show_answers: bool) -> Iterator[Board]:
    """A round reads only the records that changed."""
    known: dict[tuple[str, buckets.ListedObject | None], Standing] = {}

    def row_of(pupil: Pupil) -> BoardRow:
        record = records.get(pupil.id)
        if (pupil.id, record) not in known:
            history = exercise.history(pupil) if record else []
            answers = ("",) * len(part_numbers)
            tolerance = None
            if show_answers:
                tolerance = registry.named(roster.puzzle).tolerance
                answers = exercise.right_answers(pupil, roster.puzzle)
            known[pupil.id, record] = _standing(history, answers, tolerance)
        return BoardRow(pupil, {exercise.name: known[pupil.id, record]})

    while True:
        roster = exercise.roster()
        records = exercise.records()
        part_numbers = roster.part_numbers
        if show_answers and not registry.find(roster.puzzle):
            raise CommandError(f"--show-answers needs the type {roster.puzzle} installed here.")
        yield Board({exercise.name: part_numbers}, tuple(in_order(row_of, roster.pupils)))


def _joined(board: Board, later: Board) -> Board:
    """A pupil who cannot be told for sure gets a row of their own."""
    rows = list(board.rows)
    matches = match_people([row.pupil for row in later.rows], [row.pupil for row in rows])
    for place, row in enumerate(later.rows):
        if place not in matches.places:
            rows.append(row)
            continue
        earlier = rows[matches.places[place]]
        pupil = earlier.pupil.updated(row.pupil.name, row.pupil.ids, row.pupil.columns)
        rows[matches.places[place]] = BoardRow(pupil, {**earlier.standings, **row.standings})
    return Board({**board.part_numbers, **later.part_numbers}, tuple(rows))


def _standing(history: Sequence[Try], answers: Sequence[str], tolerance: float | None) -> Standing:
    parts = []
    for number, answer in enumerate(answers, 1):
        parts.append(replace(_part(number, history), answer=answer, tolerance=tolerance))
    solved = tuple(number for number, part in enumerate(parts, 1) if part.verdict == "correct")
    return Standing(solved, len(history), tuple(parts))


def _part(number: int, history: Sequence[Try]) -> Part:
    tried = [each for each in history if number in each.parts]
    if not tried:
        return Part()
    latest = tried[-1]
    local_time = datetime.fromtimestamp(latest.at).astimezone().isoformat(" ", "seconds")
    wrong = [each.said[number - 1] for each in tried if number not in each.right]
    return Part(latest.verdict(number), len(tried), local_time, wrong[-1] if wrong else "")
