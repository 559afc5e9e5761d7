"""A bug in a puzzle type costs only the file that met it."""

import json
from dataclasses import replace

import pytest

import solver
from handlers import telemetry
from solver.puzzles import registry
from tests.support.puzzles.generators import zip_of
from tests.support.samples import CYCLE, SNAKE, SUSHI

CLASS = zip_of({f"{number:03}.in": CYCLE if number == 57 else SUSHI for number in range(200)})


def plant(monkeypatch, field, error):
    """Makes the map's `solve` or `confidence` raise on one map."""
    maps, *others = registry.BUILT_IN

    def faulty(text):
        if text.source == CYCLE.decode():
            raise error
        return getattr(maps, field)(text)

    monkeypatch.setattr(registry, "BUILT_IN", [replace(maps, **{field: faulty}), *others])


@pytest.mark.parametrize("field", ["solve", "confidence"])
def test_the_other_members_are_answered_and_it_is_logged_and_counted(
    paused, monkeypatch, capsys, field
):
    logged = []
    plant(monkeypatch, field, IndexError("a secret from the file"))
    with monkeypatch.context() as patches:
        patches.setenv("POWERTOOLS_METRICS_DISABLED", "false")
        patches.setattr(telemetry.logger, "error", lambda _, extra: logged.append(extra))
        document = paused.solve("class.zip", CLASS)

    assert document["summary"]["solved"] == 199
    error = document["members"][57]["error"]
    assert error["code"] == "internal_error"
    assert "treasure_map has a bug: IndexError at test_internal_errors.py:" in error["message"]
    assert "secret" not in error["message"]
    (line,) = logged
    assert line["exception"] == f"057.in: {error['message']}"
    assert json.loads(capsys.readouterr().out)["InternalErrors"] == [1]


def test_a_later_solver_version_redoes_it(paused, monkeypatch, puzzledrop):
    paused.mute()
    with monkeypatch.context() as patches:
        plant(patches, "solve", IndexError())
        assert paused.solve("a", CYCLE)["error"]["code"] == "internal_error"
    monkeypatch.setattr(solver, "__version__", "9.9.9")
    puzzledrop("backfill", "--endpoint-url", paused.url)
    paused.drain()
    assert paused.result("a")["answer"] == "cykel"


def test_a_type_that_cannot_even_look_at_a_file_takes_none_from_another(monkeypatch):
    maps, snakes = registry.BUILT_IN
    monkeypatch.setattr(registry, "BUILT_IN", [replace(maps, confidence=None), snakes])
    assert solver.solve(SNAKE).answer == "7"
    with pytest.raises(solver.PuzzleError, match="no sushi list"):
        solver.solve(">>^^\n")


def test_solve_does_not_give_it_the_status_of_a_wrong_answer(puzzledrop, monkeypatch):
    plant(monkeypatch, "solve", IndexError())
    assert puzzledrop("solve", "-", input=CYCLE).exit_code == 2


def test_a_lack_of_memory_is_retried_and_is_no_result(paused, monkeypatch):
    plant(monkeypatch, "solve", MemoryError())
    paused.upload("a", CYCLE)
    assert paused.notify("a") == ["a"]
