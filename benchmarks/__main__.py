"""Prints the table. Name some of the groups to run only those."""

import compileall
import platform
import sys

from benchmarks import (
    cold_start,
    command_line,
    exercises,
    function,
    hand_ins,
    many_files,
    problems,
    serving,
    solvers,
    storage,
    sweep,
    waiting,
    whole_bucket,
)
from benchmarks.measuring import PACKAGES, ROOT

GROUPS = {
    "solvers": solvers.rows,
    "hand_ins": hand_ins.rows,
    "command_line": command_line.rows,
    "waiting": waiting.rows,
    "cold_start": cold_start.rows,
    "function": function.rows,
    "problems": problems.rows,
    "serving": serving.rows,
    "burst": serving.burst_rows,
    "lithops": many_files.lithops_rows,
    "grid": many_files.grid_rows,
    "storage": storage.rows,
    "listing": storage.listing_rows,
    "exercises": exercises.rows,
    "sweep": sweep.rows,
    "backfill": whole_bucket.backfill_rows,
    "batch": whole_bucket.batch_rows,
    "bucket_memory": whole_bucket.memory_rows,
}


def _print(*cells: str) -> None:
    print("| {:36} | {:52} | {:30} | {:12} | {:7} |".format(*cells), flush=True)


for package in PACKAGES:  # as in an installed copy
    compileall.compile_dir(ROOT / package, quiet=1)
print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n")
_print("what", "measured", "ratio", "goal", "reached")
_print(*["---"] * 5)
for group in sys.argv[1:] or GROUPS:
    for row in GROUPS[group]():
        verdict = {True: "yes", False: "NO", None: ""}[row.reached]
        _print(row.what, row.measured, row.ratio, row.goal, verdict)
