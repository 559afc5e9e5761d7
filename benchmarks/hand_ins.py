"""How the check of a class grows with its size: from the export's bytes to the tallies."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measuring import Row, fastest, ms
from puzzledrop.batch import inputs, process_pool
from puzzledrop.report import tallies
from solver.results import Report
from tests.support.puzzles import generators

_PLACES = {
    "folders": "pupil{0}/",
    "Canvas": "pupil{0}_{0}_9{0}_",
    "Teams": "Submitted files/pupil{0}/Week 3/Version 1/",
}
_OWN_FILES = {"1.out": b"sushi", "2.out": b"cykel", "my_output3.txt": b"cykel"}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        cases = Path(scratch, "cases")
        cases.mkdir()
        for number in (1, 2, 3):
            (cases / f"{number}.in").write_bytes(generators.winding_map(2, 2))
        for layout in _PLACES:
            yield _scaling(cases, layout)


def _scaling(cases: Path, layout: str) -> Row:
    small, large = (_export(cases.parent, layout, pupils) for pupils in (300, 3000))
    check = partial(_check, cases, "teams" if layout == "Teams" else None)
    assert check(large) == 3000
    # Equally long turns: a short one is likelier to fall in a quiet moment.
    ten_small, one_large = fastest(
        lambda: [check(small) for _ in range(10)], partial(check, large), rounds=5
    )
    ratio = one_large / (ten_small / 10)
    measured = f"{ms(one_large)} for 3,000; {ms(ten_small / 10)} for 300"
    what = f"10 times the hand-ins, {layout}"
    return Row(what, measured, f"{ratio:.1f}x time", "12 or less", ratio <= 12)


def _export(folder: Path, layout: str, pupils: int) -> Path:
    files: dict[str, bytes] = {}
    for pupil in range(pupils):
        place = _PLACES[layout].format(pupil)
        files |= {place + name: data for name, data in _OWN_FILES.items()}
    path = folder / f"{layout}-{pupils}.zip"
    path.write_bytes(generators.zip_of(files))
    return path


def _check(cases: Path, layout: str | None, export: Path) -> int:
    """Gives the number of rows in the tallies."""
    found = inputs.gather_inputs([str(cases)], str(export), layout, outputs=())
    results = process_pool.solve_all(found.batch.cases)
    groups = tallies.by_group(
        Report.join(found.reports(zip(found.batch.cases, results, strict=True)))
    )
    return len(groups.rows) if groups else 0
