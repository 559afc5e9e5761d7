import hashlib
import json

import solver
from tests.support.samples import CASES, EXAMPLES, EXPECTED

# If a result changes, raise solver.__version__ and add its line. Never edit an old one.
RESULTS_BY_VERSION = {
    "0.1.0": "c0d85bfef448b7c5",
}


def test_the_version_rises_when_a_result_changes():
    results = []
    for path in sorted(EXAMPLES.glob("*.in")) + [CASES / name for name in sorted(EXPECTED)]:
        try:
            solution = solver.solve(path.read_bytes())
            results.append([solution.puzzle, solution.answer, solution.details, solution.notes])
        except solver.PuzzleError as error:
            results.append([error.code, error.message, error.line, error.column])
    digest = hashlib.sha256(json.dumps(results).encode()).hexdigest()
    assert digest[:16] == RESULTS_BY_VERSION[solver.__version__]
