import json
import re

from tests.support.samples import ROOT


def test_the_first_puzzle_gets_the_result_that_is_shown(paused):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    puzzle, shown, *_ = re.findall(r"(?s)```\w+\n(.*?)```", readme)
    paused.solve("map.txt", puzzle.encode())
    assert paused.result("map.txt").items() >= json.loads(shown).items()
