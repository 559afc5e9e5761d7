"""Who takes part in an exercise, over a term: new names, latecomers, lost links and deleting."""

import csv
import io
import json
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from puzzledrop.classroom import invitations
from puzzledrop.classroom.commands import exercise
from tests.support.page.classroom import Pupil, answers_to, sheet, stored
from tests.support.properties import random_cases
from tests.support.samples import SUSHI


def solve(pupil):
    assert pupil.check(*answers_to(pupil.download())).json()["verdicts"] == ["correct"] * 3


def grades(coach):
    return [(row["name"], len(row["solved"])) for row in coach.board()]


def test_running_it_again_changes_no_input_or_progress(coach):
    ann, bob = coach.enrol("Ann\nBob").values()
    data = ann.download()
    solve(ann)
    again = coach.enrol("Cy\nAnn\nBob", "--revoke=ann")
    assert again["Ann"].download() == data
    assert again["Ann"].verdicts() == ["correct"] * 3
    assert ann.ask("link").status_code == 401
    assert bob.download() == again["Bob"].download()
    assert grades(coach) == [("Ann", 3), ("Bob", 0), ("Cy", 0)]
    assert "still on the board: Bob, Cy" in coach.exercise("Ann").stderr
    assert "no pupil named Di" in coach.exercise("Ann", "--revoke=Di").stderr
    assert "is a pet_snake" in coach.exercise("Di", puzzle="treasure_map").stderr


@pytest.mark.parametrize("with_roster", [True, False])
def test_revoking_ends_links_and_keeps_the_results(coach, with_roster):
    ann, bob = coach.enrol("Ann\nBob").values()
    solve(ann)
    if with_roster:
        coach.exercise("Bob", "--revoke=Ann")
    else:
        coach.run("exercise", "w1", "--revoke=Ann")
    assert ann.ask("link").status_code == 401
    assert bob.ask("link").ok
    assert grades(coach) == [("Ann", 3), ("Bob", 0)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("name,id\nANN  LEE,1", "name,id\nAnn Lee,1"),
        ("name,email\nAnnLee,ann@example.org", "E-mail;Name\nANN@example.org;Ann Lee"),
        ("name,id,email\nAnn Lee,7,a@example.org", "name,id,email\nAnn Lee,7,b@example.org"),
        ("name,id\nAnn Lee,004711", "name,id\nAnn Lee,4711"),
        ("name,id\nAnn Lee,4711", "name,student id\nAnn Lee,4711"),
        ("ann lee", "name,id\nAnn Lee,7"),
        ("name,id\nAnn Lee,7", "Ann Lee"),
    ],
)
def test_a_pupil_is_known_again_by_an_id_or_else_by_name(coach, before, after):
    (ann,) = coach.enrol(before).values()
    solve(ann)
    assert coach.enrol(after)["Ann Lee"].verdicts() == ["correct"] * 3
    assert ann.ask("link").json()["pupil"] == "Ann Lee"
    assert grades(coach) == [("Ann Lee", 3)]


def test_a_latecomer_of_the_same_name_is_a_pupil_of_their_own(coach):
    (first,) = coach.enrol("name,id\nAnn,17").values()
    solve(first)
    (late,) = coach.enrol("name,id\nAnn,42").values()
    assert late.verdicts() == ["", "", ""]
    assert late.download() != first.download()
    assert [row["ids"] for row in coach.board()] == [{"id": "17"}, {"id": "42"}]
    assert "Ann (42)" in coach.run("board", "w1").stdout
    assert "any of Ann (17), Ann (42)" in coach.run("exercise", "w1", "--revoke=Ann").stderr
    coach.run("exercise", "w1", "--revoke=42")
    assert [pupil.ask("link").status_code for pupil in (first, late)] == [200, 401]


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("name,id\nAnn,1\nBob,2", "name,id\nZed,1", "Zed (1) has the id or address of Ann"),
        (
            "name,id\nAnn Alder,1",
            "name,id\nBob Alder,1",
            "Bob Alder (1) has the id or address of Ann",
        ),
        ("name,id\nAnn,17", "name,student id\nAnn,42", "Ann (42) may or may not be Ann (17)"),
        (
            "name,id\nAnna,1\nAnne,2",
            "name,id\nAnne,1\nAnna,2",
            "Anne (1) has the id or address of Anna",
        ),
        (
            "name,id,email\nAnn,8173,a@b.se",
            "name,id,email\nAnna,8173,c@b.se",
            "has the id or address of Ann",
        ),
        ("name,id\nEmma,1", "name,id\nElla,1", "Ella (1) has the id or address of Emma (1)"),
        ("name,id\nAnn,7B01\nBo,7B02", "name,id\nAl,7B01\nAnn,7B02", "Ann (7B02) has the id"),
        ("name,email\nAnn Lee,lee@x.se", "name,email\nBo Lee,lee@x.se", "add --yes, or first"),
        ("name,email\nAnn,lee@x.se", "name,id,email\nBo,7,lee@x.se", "--rename OLD NEW"),
        (
            "name,id,email\nAnn,1,a@x.se\nAnn,2,b@x.se",
            "name,id,email\nAnn,1,b@x.se\nAnn,2,a@x.se",
            "Ann (1) has the address of Ann (2)",
        ),
        ("name,id\nAnn,1\nAnn,2", "Ann", "Ann may be Ann (1) or Ann (2)"),
        ("Ann", "name,id\nAnn,1\nAnn,2", "Several rows may be Ann"),
    ],
)
def test_a_record_never_passes_to_someone_who_may_be_another(paused, coach, before, after, cause):
    coach.enrol(before)
    kept = stored(paused)
    run = coach.exercise(after)
    assert cause in run.stderr
    assert run.exit_code == 2
    assert stored(paused) == kept


@pytest.mark.parametrize(
    ("is_terminal", "typed", "options", "name"),
    [
        (True, "y\n", [], "Ann Lee"),
        (True, "\n", [], "An Lee"),
        (False, "y\n", [], "An Lee"),
        (False, "", ["--yes"], "Ann Lee"),
    ],
)
def test_a_name_is_corrected_only_if_the_user_says_so(
    coach, monkeypatch, is_terminal, typed, options, name
):
    (ann,) = coach.enrol("name,id\nAn Lee,1").values()
    solve(ann)
    Path("roster.csv").write_text("name,id\nAnn Lee,1")
    keyboard = SimpleNamespace(isatty=lambda: is_terminal, readline=lambda: typed)
    monkeypatch.setattr(exercise, "sys", SimpleNamespace(stdin=keyboard))
    run = coach.run("exercise", "w1", "pet_snake", "--roster=roster.csv", *options)
    assert ("Are they the same people?" in run.stderr) == is_terminal
    assert grades(coach) == [(name, 3)]


def test_the_remedy_gives_a_sibling_a_record_of_their_own(coach):
    (ann,) = coach.enrol("name,email\nAnn,lee@x.se").values()
    solve(ann)
    coach.enrol("name,email\nBo,lee@x.se", "--id-column=name")
    assert grades(coach) == [("Ann", 3), ("Bo", 0)]


@pytest.mark.parametrize("header", ["id", "student id"])
def test_a_renumbered_class_has_its_new_ids_after_the_remedy(coach, header):
    ann, bo, cy = coach.enrol("name,id\nAnn,7B01\nBo,7B02\nCy,7B03").values()
    solve(ann)
    renumbered = f"name,{header}\nAl,7B01\nAnn,7B02\nBo,7B03"
    coach.enrol(renumbered, "--id-column=name")
    assert [row["ids"] for row in coach.board()] == [
        {header: "7B02"},
        {header: "7B03"},
        {},
        {header: "7B01"},
    ]
    coach.run("board", "w1", "--csv=grades.csv")
    assert sheet("grades.csv")[2]["id"] == ""

    assert coach.exercise(renumbered).exit_code == 0
    assert grades(coach) == [("Ann", 3), ("Bo", 0), ("Cy", 0), ("Al", 0)]
    coach.run("exercise", "w1", "--revoke=7B02")
    assert [pupil.ask("link").status_code for pupil in (ann, bo, cy)] == [401, 200, 200]


def test_a_shared_or_emptied_cell_names_nobody_after_the_remedy(coach):
    coach.enrol("name,email\nAnn,lee@x.se\nCy,cy@x.se")
    coach.enrol("name,email\nAnn,lee@x.se\nBo,lee@x.se\nCy,", "--id-column=name")
    assert [row["ids"] for row in coach.board()] == [{}, {}, {}]
    coach.run("board", "w1", "--csv=grades.csv")
    assert [row["email"] for row in sheet("grades.csv")] == ["lee@x.se", "", "lee@x.se"]


def test_it_says_how_many_are_new_and_who_was_known(coach):
    coach.enrol("Emma\nBob")
    said = coach.exercise("Emma\nCy\nDi").stderr
    assert "2 pupils are new." in said
    assert "Known already, with the same input and tries: Emma." in said


def test_a_pupil_who_is_left_out_gives_status_1_and_the_remedy(coach):
    run = coach.exercise("name,id\nAnn,1\nBob,")
    assert 'Line 3, "Bob", is left out' in run.stderr
    assert "If it is a pupil, give them one" in run.stderr
    assert run.exit_code == 1
    assert "Ann" in run.stdout


def random_roster(random):
    """Names, ids and addresses are drawn from so few that they often change hands."""
    titles = ["name", *random.sample(["id", "email", "student id"], random.randint(0, 2))]
    names = random.sample(["Emma", "Ella", "Emma Lee", "Emmy", "Bo"], random.randint(1, 3))
    numbers = {title: random.sample("1234", len(names)) for title in titles}
    forms = {"id": "{}", "student id": "7B0{}", "email": "home{}@example.org"}
    lines = [",".join(titles)]
    for place, name in enumerate(names):
        ids = [forms[title].format(numbers[title][place]) for title in titles[1:]]
        lines.append(",".join([random.choice([name, name.upper()]), *ids]))
    return "\n".join(lines)


@random_cases(11)
def test_no_pupils_tries_ever_show_under_another_name(coach, wait, cases):
    for seed in range(cases):
        random = Random(seed)
        name_by_try = {}
        for _ in range(5):
            roster = random_roster(random)
            options = random.choice([[], ["--id-column=name"]])
            enrolled = coach.enrol(roster, *options, name=f"s{seed}")
            for name, pupil in enrolled.items():
                guess = str(100_000 + len(name_by_try))
                if pupil.check(guess).ok:  # one who has tried already must pause
                    name_by_try[guess] = name.casefold()
            lines = coach.run("board", f"s{seed}", "--json").stdout.splitlines()
            rows = [json.loads(line) for line in lines]
            shown = {row["parts"][0]["last_wrong"]: row["name"].casefold() for row in rows}
            assert shown == name_by_try, seed
            if options and enrolled:
                for name, *ids in csv.reader(roster.splitlines()[1:]):
                    for each in ids:
                        owners = [row["name"] for row in rows if each in row["ids"].values()]
                        assert owners == [name], seed


def test_renaming_keeps_the_record_and_the_link(coach):
    ann, _ = coach.enrol("An\nBob").values()
    solve(ann)
    assert coach.run("exercise", "w1", "--rename", "an", " Ann ").stdout == "An is now Ann.\n"
    assert ann.ask("link").json()["pupil"] == "Ann"
    assert grades(coach) == [("Ann", 3), ("Bob", 0)]
    assert "A name has 1 to" in coach.run("exercise", "w1", "--rename", "Ann", " ").stderr


@pytest.mark.parametrize("who_tried", ["An", "Ann"])
def test_the_hint_after_a_corrected_name_keeps_the_results(coach, who_tried):
    pupils = coach.enrol("An\nBob")
    run = coach.exercise("Ann\nBob")
    assert "`exercise w1 --rename OLD NEW`" in run.stderr
    pupils["Ann"] = Pupil(next(csv.DictReader(io.StringIO(run.stdout)))["link"])
    solve(pupils[who_tried])

    assert coach.run("exercise", "w1", "--rename", "An", "Ann").exit_code == 0
    assert sorted(grades(coach)) == [("Ann", 3), ("Bob", 0)]
    assert pupils["An"].verdicts() == pupils["Ann"].verdicts() == ["correct"] * 3
    coach.run("exercise", "w1", "--revoke=Ann")
    assert not pupils["An"].ask("link").ok
    assert not pupils["Ann"].ask("link").ok


def test_two_who_have_both_tried_are_never_made_one(paused, coach):
    for pupil in coach.enrol("Ann\nBob").values():
        solve(pupil)
    kept = stored(paused)
    assert "Both Ann and Bob" in coach.run("exercise", "w1", "--rename", "Ann", "Bob").stderr
    assert stored(paused) == kept


def test_two_from_one_roster_are_never_made_one(paused, coach):
    ann, _ = coach.enrol("Ann\nBob").values()
    solve(ann)
    coach.enrol("Bob")
    kept = stored(paused)
    assert "two pupils" in coach.run("exercise", "w1", "--rename", "Ann", "Bob").stderr
    assert stored(paused) == kept


def test_a_pupil_whose_address_has_changed_can_be_made_one_again(coach):
    (ann,) = coach.enrol("name,email\nAnn,old@example.org").values()
    solve(ann)
    coach.enrol("name,email\nAnn,new@example.org")
    coach.run("exercise", "w1", "--rename", "old@example.org", "new@example.org")
    assert grades(coach) == [("Ann", 3)]
    assert coach.board()[0]["ids"] == {"email": "new@example.org"}


def test_removing_a_pupil_deletes_all_that_is_theirs_and_nothing_else(paused, coach):
    paused.s3.put_bucket_versioning(
        Bucket=paused.stack.link_bucket, VersioningConfiguration={"Status": "Enabled"}
    )
    ann, zed = coach.enrol("Ann\nZed").values()
    solve(ann)
    hers = stored(paused)
    solve(zed)
    ((record, _),) = stored(paused).keys() - hers.keys()

    run = coach.run("exercise", "w1", "--remove=zed", input="y\n")
    assert "This deletes Zed with their links, input and 1 try." in run.stderr
    assert zed.ask("link").status_code == 401
    assert grades(coach) == [("Ann", 3)]
    assert "Zed" not in str(stored(paused))
    assert record.split("/")[-1] not in str(stored(paused))

    coach.run("exercise", "w1", "--remove=Ann", "--yes")
    assert coach.run("board", "w1", "--csv=a.csv", "--html=a.html").stdout.startswith("name")


ACCIDENTS = [  # the options, what is typed, and the cause that is named
    ("--delete", "", "the links and inputs of 2 pupils, and the tries of 1"),
    ("--delete", "n\n", "add --yes"),
    ("--remove Ann", "\n", "Nothing was deleted"),
    ("--remove Ann --remove Cy --yes", "", "no pupil named Cy"),
    ("--revoke Ann --delete --yes", "", "--revoke does not go with --delete"),
    ("--remove Ann --delete --yes", "", "--remove does not go with --delete"),
    ("pet_snake --delete --yes", "", "PUZZLE does not go with --delete"),
    ("--delete --csv a.csv --yes", "", "--csv does not go with --delete"),
    ("--list --delete --yes", "", "does not go with --list"),
    ("pet_snake --roster - --remove Ann --yes", "Bob", "does not go with --remove"),
    ("--rename Ann Anna --revoke Ann", "", "--revoke does not go with --rename"),
    ("--roster -", "Cy", "Give either a PUZZLE and --roster"),
    ("--yes", "", "Give either a PUZZLE and --roster"),
]


def test_nothing_is_destroyed_by_accident(paused, coach, subtests):
    ann, _ = coach.enrol("Ann\nBob").values()
    solve(ann)
    kept = stored(paused)
    for options, typed, cause in ACCIDENTS:
        with subtests.test(options):
            run = coach.run("exercise", "w1", *options.split(), input=typed)
            assert cause in run.stderr
            assert run.exit_code == 2
    assert stored(paused) == kept


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_no_command_replaces_a_file_of_links(coach, puzzledrop, encoding):
    links = Path("links.csv")
    coach.exercise("Ann", "--csv=links.csv")
    links.write_text(links.read_text("utf-8-sig"), encoding)
    kept = links.read_bytes()
    Path("a.in").write_bytes(SUSHI)
    for run in (
        coach.exercise("Bob", "--csv=links.csv"),
        coach.run("board", "w1", "--csv=links.csv"),
        coach.run("board", "w1", "--html=links.csv"),
        coach.run("report", "--csv=links.csv"),
        puzzledrop("solve", "a.in", "--csv=links.csv"),
        puzzledrop("show", "a.in", "--svg=links.csv"),
    ):
        assert "Refusing to replace links.csv: it holds links" in run.stderr
    assert links.read_bytes() == kept
    assert grades(coach) == [("Ann", 0)]


def test_a_link_opens_if_a_later_release_has_stored_more_about_the_pupil(paused, coach):
    (ann,) = coach.enrol("Ann").values()
    place = {"Bucket": paused.stack.link_bucket, "Key": "drops/.exercises/w1/roster"}
    roster = json.load(paused.s3.get_object(**place)["Body"])
    roster["pupils"][0]["nickname"] = "Annie"
    paused.s3.put_object(**place, Body=json.dumps(roster))
    assert ann.ask("link").json()["pupil"] == "Ann"


def test_the_rosters_columns_go_on_to_the_links_and_the_grades(coach):
    roster = "Name;Vorname;E-Mail;=Nr;Note\nLee;Ann;ann@example.org;=7;1"
    coach.exercise(roster, "--id-column==Nr", "--csv=links.csv")
    coach.run("board", "w1", "--csv=grades.csv")
    theirs = {"roster Name": "Lee", "Vorname": "Ann", "E-Mail": "ann@example.org", "'=Nr": "'=7"}
    (link,) = sheet("links.csv")
    (grade,) = sheet("grades.csv")
    assert link == {"name": "Ann Lee", "link": link["link"], **theirs}
    assert list(grade)[:2] == ["name", "parts_solved"]
    assert grade.items() >= theirs.items()


def test_a_grade_sheet_for_canvas_starts_with_its_columns(coach):
    header = "Student,ID,SIS User ID,SIS Login ID,Section"
    run = coach.exercise(f'{header},Quiz\nPoints Possible,,,,,10\n"Lee, Ann",11,s11,ann,7b,9')
    assert '"Points Possible", is left out' in run.stderr
    assert run.exit_code == 0
    for _ in range(2):
        assert coach.run("board", "w1", "--csv=grades.csv").exit_code == 0
    assert list(sheet("grades.csv")[0])[:6] == [*header.split(","), "name"]


def test_it_says_when_links_could_not_open_on_another_device(coach, monkeypatch):
    assert "only on this computer" in coach.exercise("Ann").stderr
    monkeypatch.setattr(invitations, "page_url", lambda *_: "http://192.0.2.7:4567/drop/")
    moved = coach.exercise("Bob").stderr
    assert "only on this computer" not in moved
    assert "to http://192.0.2.7:4567/drop/, so earlier links may no longer open" in moved
    assert "moved" not in coach.exercise("Cy").stderr


def test_the_exercises_are_listed(coach):
    assert "no exercises" in coach.run("exercise", "--list").stderr
    ann, _ = coach.enrol("Ann\nBob").values()
    solve(ann)
    coach.enrol("Cy", puzzle="treasure_map", name="maps")
    assert [line.split() for line in coach.run("exercise", "--list").stdout.splitlines()] == [
        ["name", "puzzle", "pupils", "started"],
        ["maps", "treasure_map", "1", "0"],
        ["w1", "pet_snake", "2", "1"],
    ]


def test_names_stay_text_and_out_of_keys_and_deleting_leaves_nothing(paused, coach, caplog):
    names = ["<img src=x>Zed", "=Zed()", "Zed\x1b[2J", "علی\u200cرضا"]
    enrolled = list(coach.enrol("\n".join(names)).values())
    enrolled[0].check("1")
    run = coach.run("board", "w1", "--csv=b.csv", "--html=b.html", color=True)
    names_in_sheet = [row["name"] for row in sheet("b.csv")]
    assert names_in_sheet == [names[0], "'=Zed()", "Zed\\x1b[2J", names[3]]
    assert "\x1b[2J" not in run.stdout
    assert "<img" not in Path("b.html").read_text("utf-8")
    assert "&lt;img src=x&gt;Zed" in Path("b.html").read_text("utf-8")

    assert "Zed" not in str(list(stored(paused)))
    assert "Zed" not in str([pupil.token for pupil in enrolled])
    assert "Zed" not in str([vars(record) for record in caplog.records])
    assert [coach.run("exercise", "w1", "--delete", "--yes").exit_code for _ in range(2)] == [0, 2]
    paused.drain()
    assert list(stored(paused)) == []
    assert enrolled[0].ask("link").status_code == 401
