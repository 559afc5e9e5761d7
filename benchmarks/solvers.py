"""The solvers' speed, and how it scales."""

from collections.abc import Callable, Iterator
from functools import partial

import solver
from benchmarks import baselines
from benchmarks.measuring import Row, fastest, ms, peak_bytes
from solver.judging import uploads
from solver.results import Source
from tests.support.puzzles import generators


def rows() -> Iterator[Row]:
    snake, winding = generators.snake(1), generators.winding_map(100, 100)
    details = solver.solve(snake).details
    assert baselines.snake(snake) == (details["part1"], details["part2"], details["part3"])
    assert baselines.treasure_map(winding) == solver.solve(winding).answer
    yield _against_plain("real-size snake, all three parts", snake, baselines.snake)
    yield _against_plain("100 by 100 map, every cell walked", winding, baselines.treasure_map)

    sizes = {
        "snake": [generators.snake(1, moves) for moves in (15_000, 150_000)],
        "map": [generators.winding_map(rows, 300) for rows in (60, 600)],
    }
    for kind, tidy in (("clean", bytes), ("untidy", generators.untidy)):
        for name, pair in sizes.items():
            yield _scaling(f"{kind} {name}", [tidy(data) for data in pair])
        archives = [{f"{n}.in": tidy(snake) for n in range(count)} for count in (50, 500)]
        yield _scaling(f"{kind} archive", [generators.zip_of(files) for files in archives])
    yield from _members()


def _members() -> Iterator[Row]:
    """Tiny puzzles with answers, so that unpacking and pairing are what is measured."""
    tiny = generators.winding_map(2, 2)

    def pairs(count: int) -> bytes:
        puzzles = {f"input/input{number}.txt": tiny for number in range(count)}
        answers = {f"output/output{number}.txt": b"sushi" for number in range(count)}
        return generators.zip_of(puzzles | answers)

    yield _scaling("members", [pairs(count) for count in (500, 5000)])
    classes = [
        {
            f"{n}/{name}": data
            for n in range(count)
            for name, data in (("1.in", tiny), ("mine/1.out", b"sushi"))
        }
        for count in (500, 5000)
    ]
    yield _scaling("hand-ins", [generators.zip_of(files) for files in classes])
    nested = [{f"{number}.zip": pairs(10) for number in range(count)} for count in (50, 500)]
    yield _scaling("nested members", [generators.zip_of(files) for files in nested])


def _against_plain(what: str, data: bytes, plain: Callable[[bytes], object]) -> Row:
    ours, theirs = fastest(partial(solver.solve, data), partial(plain, data), rounds=500)
    measured = f"{ms(ours)}; plain solution {ms(theirs)}"
    return Row(what, measured, f"{theirs / ours:.1f}x as fast", "3 or more", theirs / ours >= 3)


def _scaling(what: str, pair: list[bytes]) -> Row:
    jobs = [partial(uploads.judge_upload, Source(what), data) for data in pair]
    assert all(job().status != "rejected" for job in jobs)
    # Equally long turns: a short one is likelier to fall in a quiet moment.
    ten_small, large = fastest(lambda: [jobs[0]() for _ in range(10)], jobs[1], rounds=8)
    small = ten_small / 10
    less, more = map(peak_bytes, jobs)
    ratios = f"{large / small:.1f}x time, {more / less:.1f}x memory"
    reached = max(large / small, more / less) <= 13
    return Row(f"10 times the {what}", f"{ms(large)}; {ms(small)}", ratios, "13 or less", reached)
