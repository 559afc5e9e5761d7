"""Solves a folder of snakes with Lithops on this machine, in one chunk for each core.

It runs in `.venv-lithops`. Its arguments are the folder, and `ours` or `plain` for the solution.
"""

import os
import sys
from pathlib import Path

import lithops


def solve_chunk(chunk: list[bytes], solution: str) -> list[str]:
    if solution == "plain":
        from benchmarks import baselines

        return [str(baselines.snake(data)[0]) for data in chunk]
    import solver

    return [solver.solve(data).answer for data in chunk]


if __name__ == "__main__":
    folder, solution = sys.argv[1:]
    inputs = [path.read_bytes() for path in sorted(Path(folder).iterdir())]
    cores = len(os.sched_getaffinity(0))
    step = -(-len(inputs) // cores)
    chunks = [(inputs[start : start + step], solution) for start in range(0, len(inputs), step)]
    # The cleaner would run on after the job, and slow whatever is timed next.
    config = {
        "lithops": {
            "backend": "localhost",
            "storage": "localhost",
            "data_limit": False,
            "data_cleaner": False,
        },
        "localhost": {"runtime": sys.executable, "worker_processes": cores},
    }
    with lithops.FunctionExecutor(config=config, log_level=None) as executor:
        # The workers find the solutions on PYTHONPATH, so nothing has to be shipped.
        executor.map(solve_chunk, chunks, include_modules=None)
        for answers in executor.get_result(show_progressbar=False):
            print(*answers, sep="\n")
