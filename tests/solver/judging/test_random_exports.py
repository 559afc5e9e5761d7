"""No wrong answer passes, and no right one is wrong.

For a long run, set PUZZLEDROP_EXPORTS=3000 and pass `-m slow`.
"""

import json
import os
import random

import pytest

from tests.support.files.exports import named
from tests.support.files.packers import as_zip
from tests.support.files.random_exports import PUZZLES, random_export
from tests.support.properties import random_cases
from tests.support.samples import write

EXPORTS = int(os.environ.get("PUZZLEDROP_EXPORTS", "150"))
both_ways = pytest.mark.parametrize("with_inputs", [False, True], ids=["--answers", "folders"])


@pytest.fixture
def judged(puzzledrop, tmp_path):
    write(tmp_path, named("cases/{}.in", PUZZLES))

    def judge(export, with_inputs):
        write(tmp_path, {"export": as_zip(export.files)})
        arguments = ["export"] if with_inputs else ["cases", "--answers=export", *export.options]
        run = puzzledrop("solve", "--json", *arguments)
        return run, [json.loads(line) for line in run.stdout.splitlines()]

    return judge


def files_named_in(result):
    names = [file["name"] for file in result.get("answer_files", [])] + result.get("unpaired", [])
    if result["status"] == "rejected":
        names.append(f"export/{result['source']['name']}")
    return names


@both_ways
@random_cases(EXPORTS)
def test_one_wrong_answer_shows_in_the_status_and_in_its_owners_results(judged, with_inputs, cases):
    for seed in range(cases):
        export = random_export(random.Random(seed), True, with_inputs)
        run, results = judged(export, with_inputs)
        assert run.exit_code == 1, seed

        path = f"export/{export.wrong_path}"
        showing = [result for result in results if path in files_named_in(result)]
        assert all(result.get("verdict") != "correct" for result in showing), seed
        # A rejected puzzle does not list the answers that it took.
        has_rejected = any(result["status"] == "rejected" for result in results)
        assert showing or has_rejected or f"{path}: unchecked" in run.stderr, seed

        if with_inputs and not export.wrong_place.endswith(("/", ".zip")):
            continue  # without --answers, only a folder or an archive has a row
        own = results_of(f"export/{export.wrong_place}", results)
        assert own or with_inputs, seed
        assert {result.get("verdict") for result in own} != {"correct"}, seed


def results_of(place, results):
    """Gives the results that name a file from this place, and the others of their hand-ins."""
    naming = []
    for result in results:
        if any(name.startswith(place) for name in files_named_in(result)):
            naming.append(result)
    hand_ins = {result["hand_in"] for result in naming if "hand_in" in result}
    return naming + [result for result in results if result.get("hand_in") in hand_ins]


@both_ways
@random_cases(EXPORTS)
def test_with_only_right_answers_no_verdict_is_wrong(judged, with_inputs, cases):
    for seed in range(cases):
        _, results = judged(random_export(random.Random(seed), False, with_inputs), with_inputs)
        assert results, seed
        assert all(result.get("verdict") != "wrong" for result in results), seed
