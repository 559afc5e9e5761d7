"""The commands of release 0.1.0. Later ones may add options, fields and columns."""

import csv
import json
from pathlib import Path

import click
import jsonschema
import pytest

from puzzledrop.cli import main
from tests.support.samples import CYCLE, SNAKE, SUSHI, TYPO, write
from tests.support.stack import events
from tests.support.tables import answers_in

SCHEMA = json.loads((Path(__file__).parent / "result.schema.json").read_bytes())
FLAG = "a flag that is off"
FORMS = {"--json": FLAG, "--csv": None, "--html": None}
TARGET = dict.fromkeys(["--stack", "--endpoint-url", "--region", "--profile"])
OPTIONS = {
    "solve": FORMS | {"--puzzle": None},
    "submit": FORMS | TARGET | {"--timeout": 600},
    "show": {"--step": None, "--part": 1, "--svg": None, "--puzzle": None},
    "serve": {"--port": 4566, "--host": "127.0.0.1", "--lambda-url": None, "--no-trigger": FLAG},
    "status": TARGET | {"--limit": 100, "--json": FLAG},
    "report": FORMS | TARGET | {"--prefix": None},
    "backfill": TARGET | {"--prefix": None, "--dry-run": FLAG},
    "redrive": TARGET,
}
FILES = {"map.in": SUSHI, "snake.in": SNAKE, "typo.in": TYPO, "none/readme.md": b"Hello\n"}
FILES |= {"set/a.in": SNAKE, "set/a.ans": b"7\n7\n18\n", "set/b.in": CYCLE, "set/b.ans": b"sushi"}


@pytest.fixture(autouse=True)
def _files(tmp_path):
    write(tmp_path, FILES)


@pytest.mark.parametrize("name", OPTIONS)
def test_options_and_their_defaults(puzzledrop, name):
    found = {}
    for parameter in main.get_command(click.Context(main), name).params:
        info = parameter.to_info_dict()
        default = info["default"] or (FLAG if info.get("is_flag") else None)
        found |= dict.fromkeys(info["opts"], "required" if info["required"] else default)
    assert OPTIONS[name].items() <= found.items()
    assert puzzledrop(name, "-h").exit_code == puzzledrop(name, "--help").exit_code == 0


@pytest.mark.parametrize(
    ("line", "status", "answer"),
    [
        ("solve map.in", 0, "sushi\n"),
        ("solve -", 0, "cykel\n"),
        ("solve snake.in --puzzle pet_snake", 0, "7\n"),
        ("solve snake.in --puzzle treasure_map", 1, ""),
        ("solve map.in snake.in", 0, None),
        ("solve typo.in", 1, ""),
        ("solve set", 1, None),
        ("solve none", 1, ""),
        ("solve absent.in", 2, ""),
        ("solve map.in --puzzle chess", 2, ""),
        ("submit map.in", 0, "sushi\n"),
        ("show map.in --step 1", 0, None),
        ("show snake.in --part 3 --svg snake.svg", 0, None),
        ("show typo.in", 1, None),
        ("show absent.in", 2, ""),
        ("--version", 0, None),
    ],
)
def test_exit_statuses_and_bare_answers(puzzledrop, line, status, answer):
    result = puzzledrop(*line.split(), input=CYCLE)
    assert result.exit_code == status
    assert answer in (None, result.stdout)


@pytest.mark.parametrize("command", ["solve", "submit"])
def test_json_and_csv(puzzledrop, command):
    result = puzzledrop(command, "set", "typo.in", "--json", "--csv", "all.csv")
    documents = [json.loads(line) for line in result.stdout.splitlines()]
    for document in documents:
        jsonschema.Draft202012Validator(SCHEMA).validate(document)
    found = {
        each["source"]["name"]: (each.get("answer"), each.get("verdict")) for each in documents
    }
    assert result.exit_code == 1
    assert found == {
        "set/a.in": ("7", "correct"),
        "set/b.in": ("cykel", "wrong"),
        "typo.in": (None, None),
    }

    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    columns = "name,archive,status,puzzle,answer,parts,expected,verdict,code,line,column,notes"
    assert sorted(",".join(row[column] for column in columns.split(",")) for row in rows) == [
        "set/a.in,,solved,pet_snake,7,7 7 18,7 7 18,correct,,,,",
        "set/b.in,,solved,treasure_map,cykel,cykel,sushi,wrong,,,,",
        "typo.in,,rejected,,,,,,malformed,4,2,",
    ]
    assert [row["name"] for row in rows if row["message"]] == ["typo.in"]


def test_the_commands_that_operate_a_stack(paused, puzzledrop):
    def run(*arguments, status=0):
        result = puzzledrop(*arguments, "--endpoint-url", paused.url)
        assert result.exit_code == status
        return result.stdout

    def counts():
        found = json.loads(run("status", "--json"))
        return [found[field] for field in ("waiting", "in_flight", "dead", "dead_keys")]

    paused.mute()
    run("report", status=1)
    paused.upload("dead/a.in", SUSHI)
    paused.upload("missed/b.in", CYCLE)
    letter = json.dumps(events.s3("dead/a.in"))
    paused.stack.sqs.send_message(QueueUrl=paused.stack.dead_letter_url, MessageBody=letter)
    run("report", status=2)
    assert "missed/b.in" in run("backfill", "--dry-run")
    assert counts() == [0, 0, 1, ["dead/a.in"]]
    run("redrive")
    run("backfill", "--prefix", "missed/")
    assert counts() == [2, 0, 0, []]
    paused.drain()
    assert answers_in(run("report", "--prefix", "dead/")) == ["sushi"]
    assert answers_in(run("report", "--prefix", "missed/")) == ["cykel"]
    run("submit", "map.in", "--timeout", 0, status=2)
