"""An uploaded archive to its report: its files become cases, and each case is judged."""

from collections.abc import Callable
from dataclasses import replace

from solver import PuzzleError
from solver.files import Entry, File, archives, limits
from solver.judging import cases, pairing, roles, verdicts
from solver.judging.roles import Role
from solver.puzzles import registry
from solver.results import Archive, Document, Error, Rejected, Report, Source


def judge(
    source: Source, data: bytes, before_each_puzzle: Callable[[], None], is_wrapper: bool
) -> Document:
    source = verdicts.with_hash(source, data)
    try:
        entries = entries_of(data, is_wrapper)
        _check_amount_of_work(entries)
        batch = pairing.pair_files(entries)
    except PuzzleError as error:
        return Rejected(source, Error.of(error))
    reports = [Report(skipped=batch.skipped)]
    for case in batch.cases:
        before_each_puzzle()
        result = verdicts.solve_file(case.puzzle, upload=source)
        reports.append(cases.judge(result, case))
    report = Report.join(reports)
    return Archive(source, report.results, tuple(sorted(report.skipped)))


def entries_of(data: bytes, is_wrapper: bool) -> list[Entry]:
    """Unpacks an upload. Files that were chosen together are all judged, whatever their names."""
    if not is_wrapper:
        return archives.unpack(data)
    # A wrapper does not count as a level of nesting.
    return [_as_chosen(entry) for entry in archives.unpack(data, level=-1)]


def _as_chosen(entry: Entry) -> Entry:
    if not isinstance(entry, File) or "/" in entry.name:  # it came in a folder or an archive
        return entry
    if roles.role_of(entry) is Role.OTHER:
        return replace(entry, always_judged=True)
    return entry


def _check_amount_of_work(entries: list[Entry]) -> None:
    """Each inner archive has its own limits, but one invocation must judge them all."""
    files = [entry for entry in entries if isinstance(entry, File) and _is_named_for_judging(entry)]
    size = sum(min(file.size, limits.MAX_PUZZLE_BYTES) for file in files)
    limits.Budget().spend(entries=len(files), size=size)


def _is_named_for_judging(file: File) -> bool:
    return roles.role(file.name) is not Role.OTHER or bool(registry.owners_of(file.name))
