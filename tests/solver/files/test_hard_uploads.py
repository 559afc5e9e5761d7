"""Each hard upload has the same, right result through `solve` and through the bucket."""

import json
import os
import sys

import pytest

from tests.support.files import worst_shapes
from tests.support.files.hard_uploads import LATIN, TYPOS, UPLOADS
from tests.support.files.judging import outcome
from tests.support.samples import write


@pytest.fixture
def both_ways(paused, puzzledrop, tmp_path):
    def judge(name, data):
        write(tmp_path, {name: data})
        stored, run = paused.solve(name, data), puzzledrop("solve", "--json", name)
        return stored.get("members", [stored]), list(map(json.loads, run.stdout.splitlines())), run

    return judge


@pytest.mark.parametrize("name", UPLOADS)
def test_as_people_pack_them(both_ways, name):
    data, expected = UPLOADS[name]
    stored, printed, run = both_ways(name, data)
    for results in (stored, printed):
        found = {item["source"]["name"].removeprefix(name): outcome(item) for item in results}
        assert (found, len(results)) == (expected, len(expected))
    is_fine = set(expected.values()) <= {"correct", "sushi", "samuraj"}
    assert run.exit_code == (0 if is_fine else 1)
    assert run.stderr.count("skipped") == (2 if name == "appended.tar" else 0)


@pytest.mark.parametrize("name", TYPOS)
def test_a_typo_gets_a_note(both_ways, name):
    data, place = TYPOS[name]
    (stored,), (printed,), _ = both_ways(name, data)
    assert stored["notes"] == printed["notes"]
    assert stored["notes"][0].startswith(place)


@pytest.mark.slow
def test_the_inputs_that_could_hurt_others(both_ways):
    far_sushi = ("^" * 524_000 + "\n\n" + "1,0\n" * 131_000 + f"{2**61 - 2},0\n").encode()
    for data, expected in ((far_sushi, "0"), (worst_shapes.long_names(1015), "too_large")):
        (stored,), (printed,), _ = both_ways("upload", data)
        assert (outcome(stored), outcome(printed)) == (expected, expected)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take only UTF-8 names")
@pytest.mark.parametrize("command", ["solve", pytest.param("submit", marks=pytest.mark.slow)])
def test_a_folders_names_that_are_not_utf8_stay_apart(puzzledrop, tmp_path, command):
    write(tmp_path, {os.fsdecode(name.encode("latin-1")): data for name, data in LATIN.items()})
    results = map(json.loads, puzzledrop(command, "--json", ".").stdout.splitlines())
    found = {item["source"]["name"]: outcome(item) for item in results}
    assert found == {r"\xe5.in": "correct", r"\xf6.in": "correct"}
    assert "sushi" in puzzledrop("show", r"\xe5.in").stdout
