"""What release 0.2.0 added to the contract.

That release made all that is in `a97c5c8/`, which is named for its commit. Never regenerate it.
"""

import csv
import hashlib
import json
from pathlib import Path

import jsonschema
import pytest

from tests.release.options import defaults_of
from tests.release.test_commands import FLAG, TARGET
from tests.support.page.visitor import Visitor
from tests.support.samples import CYCLE, SNAKE, SUSHI, write
from tests.support.tables import answers_in

HERE = Path(__file__).parent / "a97c5c8"
INVITATION, GENERATED, SCHEMA = (
    json.loads((HERE / f"{name}.json").read_bytes())
    for name in ("invitation", "generated", "result.schema")
)
OPTIONS = {
    "solve": {"--answers": None, "--part": None, "--title": None},
    "submit": {"--answers": None, "--title": None},
    "report": {"--title": None},
    "show": {"--trace": FLAG},
    "generate": {"--seed": 1, "--count": None},
    "serve": {"--page-host": None, "--page-port": None},
    "invite": TARGET | {"--days": 7, "--revoke": FLAG, "--list": FLAG},
    "status": {"--check": FLAG},
    "attach": TARGET,
}
COLUMNS = "name archive status puzzle answer parts expected verdict code message line column notes"


def test_a_stored_invitation_opens_the_page_and_can_be_listed_and_revoked(paused, puzzledrop):
    paused.s3.put_object(
        Bucket=paused.stack.link_bucket, Key=INVITATION["Key"], Body=INVITATION["Body"]
    )
    visitor = Visitor(f"{paused.page_url}#{INVITATION['token']}")
    visitor.drop({"a.in": SUSHI})
    paused.drain()
    target = ("--endpoint-url", paused.url)
    assert answers_in(puzzledrop("report", "--prefix=drops/class-7b/", *target).stdout) == ["sushi"]
    assert puzzledrop("invite", "--list", *target).stdout.startswith("class-7b ")
    assert puzzledrop("invite", "class-7b", "--revoke", *target).exit_code == 0
    assert visitor.ask("link").status_code == 401


@pytest.mark.parametrize("name", OPTIONS)
def test_options_and_their_defaults(name):
    assert OPTIONS[name].items() <= defaults_of(name).items()


def test_hand_ins_in_json_and_csv(puzzledrop, tmp_path):
    files = {"cases/1.in": SUSHI, "cases/2.in": CYCLE, "class/ann/1.out": b"sushi"}
    write(tmp_path, files | {"class/ann/2.out": b"sushi", "class/bob/1.out": b"sushi"})
    run = puzzledrop("solve", "cases", "--answers", "class", "--json", "--csv", "all.csv")
    expected = {
        ("ann", "cases/1.in", "correct"),
        ("ann", "cases/2.in", "wrong"),
        ("bob", "cases/1.in", "correct"),
        ("bob", "cases/2.in", "missing"),
    }
    documents = [json.loads(line) for line in run.stdout.splitlines()]
    for document in documents:
        jsonschema.validate(document, SCHEMA)
    assert {(d["hand_in"], d["source"]["name"], d["verdict"]) for d in documents} == expected
    assert run.exit_code == 1

    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:14] == [*COLUMNS.split(), "hand_in"]
    assert {(row["hand_in"], row["name"], row["verdict"]) for row in rows} == expected


@pytest.mark.parametrize(
    ("data", "part", "header", "last"),
    [
        (SUSHI, 1, "step row column cell", "3 2 3 A"),
        (b">>^^\n\n1,0\n9,9\n", 1, "move x y eaten sushi_x sushi_y", "4 2 2 1 9 9"),
        (b">>^^\n\n1,0\n", 3, "move x y eaten sushi_x sushi_y length bites", "4 2 2 1 - - 2 0"),
    ],
)
def test_a_traces_columns(puzzledrop, data, part, header, last):
    lines = puzzledrop("show", "-", "--trace", "--part", part, input=data).stdout.splitlines()
    assert (lines[0].split("\t"), lines[-1].split("\t")) == (header.split(), last.split())


def test_part_chooses_the_bare_answer(puzzledrop):
    assert puzzledrop("solve", "-", "--part", 3, input=SNAKE).stdout == "18\n"


@pytest.mark.parametrize("line", GENERATED)
def test_a_seed_gives_the_same_files(puzzledrop, tmp_path, line):
    assert puzzledrop("generate", *line.split(), ".").exit_code == 0
    digests = {path.name: hashlib.sha256(path.read_bytes()) for path in tmp_path.iterdir()}
    assert {name: digest.hexdigest()[:16] for name, digest in digests.items()} == GENERATED[line]


def test_the_findings_of_status(paused, puzzledrop):
    run = puzzledrop("status", "--json", "--check", "--endpoint-url", paused.url)
    status = json.loads(run.stdout)
    states = {check["name"]: check["state"] for check in status["checks"] if check["sentence"]}
    fine = dict.fromkeys(["dead_letters", "events", "alarms", "version"], "ok")
    assert states.items() >= (fine | {"trigger": "attention"}).items()
    assert (status["held"], run.exit_code) == (0, 1)
