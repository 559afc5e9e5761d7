"""Solves a batch through a stack, in parcels, and gives the results that the stack has stored."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from puzzledrop.batch import Inputs
from puzzledrop.console import Console
from puzzledrop.stack.access import Deadline, Stack
from puzzledrop.stack.submit.uploading import round_trips
from puzzledrop.store import is_marker, naming_type
from solver.files import limits
from solver.judging import (
    NOT_REACHED,
    Batch,
    Case,
    Role,
    pack_batch,
    role_by_name,
    split_batch,
    without_verdict,
)
from solver.results import (
    Archive,
    Document,
    NoResult,
    Rejected,
    Report,
    Result,
    Skipped,
    Solved,
    Source,
)

# Zips are small, so that a batch spreads over the function's copies and none nears its timeout.
MOST_PUZZLES_IN_A_ZIP = 200
MOST_BYTES_IN_A_ZIP = 4 << 20
_MOST_BYTES_UNDER_WAY = 128 << 20

_OTHER_RELEASE = "the stack read its files in another way. Deploy this release of puzzledrop."


@dataclass(frozen=True)
class Parcel:
    """One upload: a part of a batch as a zip, or one file as it is."""

    name: str  # its key, below the run's folder
    batch: Batch
    is_zipped: bool = True

    @classmethod
    def of_one_file(cls, number: int, case: Case) -> "Parcel":
        own_name = "stdin" if case.puzzle.name == "-" else case.puzzle.name.rpartition("/")[2]
        # The stack may have a type that the file's folder names.
        folders = [name for name in case.puzzle.choice.folders if re.fullmatch(r"[\w-]+", name)]
        return cls("/".join([str(number), *folders, own_name]), Batch((case,)), is_zipped=False)

    @property
    def description(self) -> str:
        paths = [case.puzzle.path for case in self.batch.cases]
        if len(paths) > 1:
            return f"{len(paths):,} puzzles, {paths[0]} to {paths[-1]}"
        return paths[0] if paths else "the list of skipped files"

    @property
    def size(self) -> int:
        """Says about how much memory it takes to send."""
        files = (case.puzzle for case in self.batch.cases)
        return sum(min(file.size, limits.MAX_PACKED_BYTES) for file in files if not file.error)

    @property
    def metadata(self) -> dict[str, str]:
        """A zip's manifest names the types itself."""
        return {} if self.is_zipped else naming_type(self.batch.cases[0].puzzle.choice.named)

    @property
    def refusal(self) -> Rejected | None:
        if self.is_zipped:
            return None
        file = self.batch.cases[0].puzzle
        return Rejected(Source(file.name, size=file.size), file.error) if file.error else None

    def content(self, compress: bool) -> bytes:
        if self.is_zipped:
            return pack_batch(self.batch, compress)
        return self.batch.cases[0].puzzle.read()


@dataclass(frozen=True)
class Reply:
    parcel: Parcel
    document: Document | NoResult
    later: Mapping[int, Result] = field(default_factory=dict)  # by the id of a case sent again

    def results(self) -> Iterator[tuple[Case, Result | NoResult]]:
        """Yields each case with its stored result. If the parcel has none, that is said once."""
        batch = self.parcel.batch
        document = self.document
        if isinstance(document, Rejected) and self.parcel.is_zipped:
            document = NoResult(self.parcel.description, document.error.message)
        if isinstance(document, NoResult):
            yield from ((case, document) for case in batch.cases[:1])
        elif isinstance(document, Archive):
            by_name: dict[str, deque[Result]] = defaultdict(deque)
            for member in document.members:
                by_name[member.source.name].append(member)
            for case in batch.cases:
                members = by_name[batch.name_of(case.puzzle.path)]
                stored = _as_named_here(members.popleft() if members else None, case, batch)
                yield case, self.later.get(id(case), stored)
        else:
            yield batch.cases[0], _as_named_here(document, batch.cases[0], batch)

    def unreached(self) -> tuple[Case, ...]:
        """Lists the cases for which the function had no time left, because of the others."""
        members = self.document.members if isinstance(self.document, Archive) else ()
        if len(self.parcel.batch.cases) < 2 or not any(map(_was_not_reached, members)):
            return ()
        return tuple(case for case, result in self.results() if _was_not_reached(result))

    def unused_answers(self) -> list[Skipped]:
        """Lists the paired files that proved to be no answers, as a program called `1.out` does."""
        batch = self.parcel.batch
        paths = {batch.name_of(file.path): file.path for one in batch.cases for file in one.answers}
        skipped = self.document.skipped if isinstance(self.document, Archive) else ()
        return [replace(entry, name=paths[entry.name]) for entry in skipped if entry.name in paths]


def in_parcels(batch: Batch, number: int = 1) -> list[Parcel]:
    """A lone puzzle goes as it is, so that its result is a plain one. `number` names the folder."""
    if len(batch.cases) == 1 and not batch.skipped and _can_go_alone(batch.cases[0]):
        return [Parcel.of_one_file(number, batch.cases[0])]
    return _in_zips(batch, MOST_PUZZLES_IN_A_ZIP, number)


def _in_zips(batch: Batch, most_cases: int, number: int = 1) -> list[Parcel]:
    parts = split_batch(batch, most_cases, MOST_BYTES_IN_A_ZIP)
    return [Parcel(f"{number}/part-{n}.zip", part) for n, part in enumerate(parts, 1)]


def send_parcels(
    stack: Stack,
    parcels: Iterable[Parcel],
    new_deadline: Callable[[], Deadline],
    console: Console,
    share: Callable[[Parcel], float] = lambda parcel: parcel.size / _MOST_BYTES_UNDER_WAY,
) -> Iterator[Reply]:
    """Yields the replies in order. `share` is a parcel's part of what may be under way at once."""
    for parcel, document in round_trips(stack, parcels, share, new_deadline, console):
        reply = Reply(parcel, document)
        if unreached := reply.unreached():
            # Half of what one invocation managed leaves room to spare.
            most_cases = max((len(parcel.batch.cases) - len(unreached)) // 2, 1)
            smaller = _in_zips(replace(parcel.batch, cases=unreached, skipped=()), most_cases)
            again = send_parcels(stack, smaller, new_deadline, console, share)
            reply = replace(reply, later=_results_by_id(again))
        yield reply


def _was_not_reached(result: Result | NoResult) -> bool:
    return isinstance(result, Rejected) and result.error == NOT_REACHED


def _results_by_id(replies: Iterable[Reply]) -> dict[int, Result]:
    pairs = (pair for reply in replies for pair in reply.results())
    return {id(case): result for case, result in pairs if not isinstance(result, NoResult)}


def submit_inputs(
    stack: Stack, inputs: Inputs, deadline: Deadline, console: Console
) -> Iterator[Report]:
    """Solves the paths of a command line. The stack is no longer needed once this returns."""
    parcels = in_parcels(inputs.batch)
    arriving = send_parcels(stack, parcels, lambda: deadline, console)
    replies = list(console.progress("Solving", arriving, len(parcels)))
    if not inputs.hand_ins:
        return _as_stored(inputs.remarks, replies)
    # The hand-ins stay on this machine, so they are compared here.
    results = (pair for reply in replies for pair in reply.results())
    return inputs.reports((case, _unjudged(result)) for case, result in results)


def _can_go_alone(case: Case) -> bool:
    """Its name must make it a puzzle in the bucket too."""
    file = case.puzzle
    if case.answers or case.unpaired or file.error or file.size > limits.MAX_PUZZLE_BYTES:
        return False
    if is_marker(file.name, file.size):
        return False
    is_hidden = file.name.rpartition("/")[2].startswith(".")
    return role_by_name(file.name) in (Role.PUZZLE, Role.PLAIN) and not is_hidden


def _as_stored(remarks: Report, replies: Sequence[Reply]) -> Iterator[Report]:
    yield remarks
    for reply in replies:
        yield Report(skipped=tuple(reply.unused_answers()))
        for _, result in reply.results():
            yield Report(no_result=(result,)) if isinstance(result, NoResult) else Report((result,))


def _unjudged(result: Result | NoResult) -> Result | NoResult:
    return result if isinstance(result, NoResult) else without_verdict(result)


def _as_named_here(stored: Result | None, case: Case, batch: Batch) -> Result | NoResult:
    """The stack knows each file by its name below the batch's root, and the user by its path."""
    if not stored or stored.unpaired != tuple(map(batch.name_of, case.unpaired)):
        return NoResult(case.puzzle.path, _OTHER_RELEASE)
    if isinstance(stored, Solved) and case.puzzle.choice.named not in (None, stored.puzzle):
        return NoResult(case.puzzle.path, _OTHER_RELEASE)
    source = replace(stored.source, name=case.puzzle.name, archive=case.puzzle.archive)
    result = replace(stored, source=source, unpaired=case.unpaired)
    if not isinstance(result, Solved) or not result.verdict:
        return result

    own_paths = (*(file.path for file in case.answers), *case.unpaired)
    paths = {batch.name_of(path): path for path in own_paths}
    if not all(file.name in paths for file in result.answer_files):
        return NoResult(case.puzzle.path, _OTHER_RELEASE)
    files = tuple(replace(file, name=paths[file.name]) for file in result.answer_files)
    reason = result.reason
    for name, path in paths.items():
        if result.reason and result.reason.startswith(f"{name}: "):
            reason = path + result.reason.removeprefix(name)
    return replace(result, answer_files=files, reason=reason)
