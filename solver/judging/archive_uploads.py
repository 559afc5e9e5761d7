"""An uploaded archive to its report: its files are one batch."""

from collections.abc import Callable, Sequence

from solver import PuzzleError
from solver.files import Entry, File, limits, unpack_archive
from solver.judging import parcels
from solver.judging.pairing import Case, Role, as_chosen, pair_batch, role_by_name
from solver.judging.single_puzzle import NOT_REACHED, not_reached, solve_file, with_hash
from solver.judging.verdicts import judge_case
from solver.model import TIME_LIMIT
from solver.puzzles import NoTimeLeft, isolated, registry
from solver.results import Archive, Document, Error, Rejected, Report, Source


def judge_archive(
    source: Source,
    data: bytes,
    before_each_puzzle: Callable[[], None],
    is_wrapper: bool,
    puzzle: str | None,
) -> Document:
    source = with_hash(source, data)
    try:
        entries = entries_of(data, is_wrapper)
        _check_amount_of_work(entries)
        paths = {entry: entry.name for entry in entries}
        batch = parcels.packed_batch(entries) or pair_batch(paths)
    except PuzzleError as error:
        return Rejected(source, Error.of(error))
    batch = batch.with_types(puzzle, lambda file: f"{source.name}/{file.name}")

    def judge(case: Case) -> Report:
        try:
            before_each_puzzle()
            return judge_case(solve_file(case.puzzle, upload=source), case)
        except NoTimeLeft:
            return judge_case(not_reached(case.puzzle, source), case)

    report = Report.join([Report(skipped=batch.skipped), *_judge_all(batch.cases, judge)])
    return Archive(source, report.results, tuple(sorted(report.skipped)))


def _judge_all(cases: Sequence[Case], judge: Callable[[Case], Report]) -> list[Report]:
    """Once one file hangs, more may. From there on, those that need no added type go first."""
    reports = []
    for case in cases:
        reports.append(judge(case))
        error = reports[-1].results[0].error
        if error and error.code == TIME_LIMIT:
            break
    rest = cases[len(reports) :]
    with isolated(seconds_left=lambda: 0):
        first_tries = [judge(case) for case in rest]
    for case, report in zip(rest, first_tries, strict=True):
        reports.append(judge(case) if report.results[0].error == NOT_REACHED else report)
    return reports


def entries_of(data: bytes, is_wrapper: bool) -> list[Entry]:
    """Unpacks an upload. A wrapper carries files that were chosen one by one."""
    if not is_wrapper:
        return unpack_archive(data)
    entries = unpack_archive(data, level=-1)  # it does not count as a level of nesting
    return [entry if "/" in entry.name else as_chosen(entry) for entry in entries]


def _check_amount_of_work(entries: list[Entry]) -> None:
    """Each inner archive has its own limits, but one invocation must judge them all."""
    files = [entry for entry in entries if isinstance(entry, File) and _is_named_for_judging(entry)]
    largest = limits.largest_file()
    size = sum(min(file.size, largest) for file in files)
    limits.Budget().spend(entries=len(files), size=size)


def _is_named_for_judging(file: File) -> bool:
    return role_by_name(file.name) is not Role.OTHER or bool(registry.owners_of(file.name))
