"""Solves many cases through a stack, and finds each one's result by the hash of its bytes."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from puzzledrop.batch import disk
from puzzledrop.batch.inputs import Inputs
from puzzledrop.console import Console
from puzzledrop.stack import packing
from puzzledrop.stack.deadline import Deadline
from puzzledrop.stack.packing import Parcel
from puzzledrop.stack.resources import Stack
from puzzledrop.stack.upload_and_wait import Outgoing, upload_and_wait
from solver import PuzzleError
from solver.files import File
from solver.judging import verdicts
from solver.judging.cases import Case
from solver.results import Document, NoResult, Rejected, Report, Result


@dataclass(frozen=True)
class Reply:
    parcel: Parcel
    document: Document | NoResult | None  # None if the parcel was not worth sending

    def results(self) -> Iterator[tuple[Case, Result | NoResult]]:
        """Yields each case with its result. If the whole parcel has none, that is said once."""
        cases = self.parcel.cases
        if isinstance(self.document, NoResult):
            yield cases[0], self.document
        elif isinstance(self.document, Rejected) and self.parcel.is_archive:
            yield cases[0], NoResult(self.parcel.description, self.document.error.message)
        else:
            stored = Report.of(self.document).results if self.document else ()
            by_hash = {result.source.sha256: result for result in stored}
            for case in cases:
                yield case, _result_of(case.puzzle, by_hash)


def solve_many(
    stack: Stack, parcels: Sequence[Parcel], deadline: Deadline, console: Console
) -> list[Reply]:
    outgoing = [
        Outgoing(parcel.name, parcel.description, parcel.size, parcel.content)
        for parcel in parcels
        if parcel.is_worth_sending
    ]
    documents = upload_and_wait(stack, outgoing, deadline, console)
    return [Reply(parcel, documents.get(parcel.name)) for parcel in parcels]


def submit(stack: Stack, inputs: Inputs, deadline: Deadline, console: Console) -> Iterator[Report]:
    """Solves the paths of a command line. The stack is no longer needed once this returns."""
    replies = solve_many(stack, _parcels_of(inputs), deadline, console)
    return inputs.reports(pair for reply in replies for pair in reply.results())


def _parcels_of(inputs: Inputs) -> list[Parcel]:
    """A file that was named goes as it is, and a folder as zips."""
    case_of = {case.puzzle: case for case in inputs.cases}
    parcels = []
    for number, path in enumerate(inputs.paths, 1):
        files = [entry for entry in path.entries if isinstance(entry, File)]
        cases = [case_of[file] for file in files if file in case_of]
        if path.single_file and cases:
            parcels.append(packing.as_it_is(number, path.single_file, cases))
        else:
            parcels += packing.as_zips(number, cases, folder=path.name)
    return parcels


def _result_of(file: File, by_hash: Mapping[str | None, Result]) -> Result | NoResult:
    """Gives the stack's result for this file's bytes, under the name that the user knows."""
    try:
        data = file.read_as_puzzle()
    except PuzzleError:  # it was not sent
        return verdicts.solve_file(file)
    except OSError as error:
        return disk.no_result(file.path, error)
    result = by_hash.get(hashlib.sha256(data).hexdigest())
    if not result:
        return NoResult(file.path, "it changed meanwhile")
    source = replace(result.source, name=file.name, archive=file.archive)
    return replace(verdicts.without_verdict(result), source=source)
