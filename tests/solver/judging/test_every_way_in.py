"""A batch gets the same verdicts and the same status, whichever way it comes in."""

import csv
import gzip
import io
import json
import random
import zipfile

import pytest

from puzzledrop import Client
from puzzledrop.stack.stored import buckets
from puzzledrop.stack.submit import sending
from solver.results import Report
from tests.support.files.exports import MAPS, ONE_WRONG, RIGHT, named
from tests.support.files.packers import as_tar, as_zip
from tests.support.files.random_exports import random_export
from tests.support.properties import random_cases
from tests.support.samples import CONTEST, CYCLE, SNAKE, SUSHI, TYPO, needs_contest, write

CHOSEN_FILES = f"drops/class/{'a' * 20}/20260102-030405-{'b' * 12}/chosen-files.tar.gz"
SETTINGS = b"on_reject: continue\naccept_score: 0\ninput_validator_flags: group=g1 n=3\n"
OWN_PACKAGE = {
    "problem.yaml": b"limit: 1\n",
    "README.md": b"Class: 7\n",
    "LICENSE": b"CC0\n",
    "sample/testdata.yaml": SETTINGS,
    "secret/testdata.yaml": b"range: 0 100\n",
    "secret/g1/testdata.yaml": SETTINGS,
}
for folder in ("sample", "secret/g1"):
    OWN_PACKAGE |= named(folder + "/{}.in", MAPS) | named(folder + "/{}.ans", RIGHT)

FOLDERS = ["", "", "a/", "b/", "a/mine/", "out/", "in/", "7/", "b/tests/"]
PUZZLE_NAMES = ["1.in", "2.in", "input1.txt", "map.txt", "input.txt", "3", "x.dat", "Å ä.in"]
ANSWER_NAMES = ["1.out", "1.ans", "2.out", "output1.txt", "output.txt", "final.out", "3.txt"]
ANSWER_NAMES += ["mine.md", "2 (1).out", "answers.docx", "notes.txt", "testdata.yaml", "a.out"]
PUZZLES = [SUSHI, SUSHI, CYCLE, SNAKE, TYPO, gzip.compress(SUSHI, mtime=0)]
ANSWERS = [b"sushi", b"sushi", b"cykel", b"7", b"7 7 18", b"", b"Class: 7", b"Answer: cykel"]
ANSWERS += [b"no idea", b"\x7fELF\2\1\1\0", b"sushi\n" * 300, b"x" * 70_000]


def random_files(rng):
    """Half are exports of a class, and half are whatever may lie in a folder."""
    if rng.random() < 0.5:
        return random_export(rng, rng.random() < 0.7, with_inputs=True).files
    files = {}
    for names, contents, most in ((PUZZLE_NAMES, PUZZLES, 4), (ANSWER_NAMES, ANSWERS, 5)):
        for _ in range(rng.randint(1, most)):
            files[rng.choice(FOLDERS) + rng.choice(names)] = rng.choice(contents)
    return files


def grades(run):
    """Gives the status, and each puzzle's grade by its own name and its content."""
    found = []
    for document in map(json.loads, run.stdout.splitlines()):
        source = document["source"]
        grade = document.get("verdict", document["status"])
        found.append((source["name"].rpartition("/")[2], source["sha256"] or "", grade))
    return run.exit_code, sorted(found)


def grades_of(report):
    found = []
    for result in report.results:
        source = result.source
        found.append((source.name.rpartition("/")[2], source.sha256 or "", result.grade))
    return int(report.has_failures), sorted(found)


@pytest.fixture
def stored(live, puzzledrop):
    def report(prefix):
        for key in buckets.keys(live.stack, "puzzles", prefix):
            with Client(endpoint_url=live.url) as client:
                client.wait(key)
        return puzzledrop("report", "--json", "--endpoint-url", live.url, "--prefix", prefix)

    return report


@pytest.fixture
def submit(live, puzzledrop, stored):
    """Gives the run of `submit`, and that of `report` on what it stored."""

    def run(*arguments):
        before = buckets.keys(live.stack, "puzzles", "submissions/")
        printed = puzzledrop("submit", "--json", "--endpoint-url", live.url, *arguments)
        key = min(buckets.keys(live.stack, "puzzles", "submissions/").keys() - before)
        return printed, stored("/".join(key.split("/")[:2]))

    return run


@pytest.mark.parametrize("cases", [2, pytest.param(24, marks=pytest.mark.slow)])
def test_random_batches(live, puzzledrop, submit, stored, tmp_path, monkeypatch, cases):
    client = Client(endpoint_url=live.url)
    for seed in range(cases):
        rng = random.Random(seed)
        files = random_files(rng)
        folder = f"b{seed}"
        write(tmp_path / folder, files)
        in_folder = {f"{folder}/{name}": data for name, data in files.items()}
        write(tmp_path, {"all.zip": as_zip(files), "all.tgz": gzip.compress(as_tar(in_folder))})
        solved = puzzledrop("solve", "--json", folder)
        expected = grades(solved)

        for path in (tmp_path / folder, f"./{folder}/../{folder}/", "all.zip", "all.tgz"):
            assert grades(puzzledrop("solve", "--json", path)) == expected, (seed, path)

        monkeypatch.setattr(sending, "MOST_PUZZLES_IN_A_ZIP", rng.choice([1, 2, 1000]))
        printed, reported = submit(rng.choice([folder, "all.zip"]))
        assert grades(printed) == expected, seed
        assert grades(reported) == expected, seed

        assert grades_of(Report.of(client.solve(as_zip(files)))) == expected, seed
        live.upload(CHOSEN_FILES, as_tar(in_folder))
        assert grades_of(Report.of(client.wait(CHOSEN_FILES))) == expected, seed

        for name, data in in_folder.items():
            live.upload(f"loose/{name}", data)
        assert grades(stored(f"loose/{folder}/")) == expected, seed
        from_client = Report(tuple(client.results(f"loose/{folder}/")))
        assert grades_of(from_client)[1] == expected[1], seed


@random_cases(300)
def test_any_spelling_of_a_folder_gives_the_same_rows(puzzledrop, tmp_path, monkeypatch, cases):
    for seed in range(cases):
        folder = write(tmp_path / str(seed) / "output", random_files(random.Random(seed)))
        monkeypatch.chdir(folder)
        expected = grades(puzzledrop("solve", "--json", "."))
        assert grades(puzzledrop("solve", "--json", folder)) == expected, seed
        assert grades(puzzledrop("solve", "--json", "../output")) == expected, seed


def test_an_unpaired_answer_is_stored_with_the_puzzle_that_it_puts_in_doubt(submit, tmp_path):
    write(tmp_path / "work", {"1.in": SUSHI, "1.out": b"sushi", "final.out": b"cykel"})
    for run in submit("work"):
        assert json.loads(run.stdout)["verdict"] == "unchecked"
        assert run.exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "verdict"), [(["1.in"], "correct"), (["1.in", "--part=3"], "missing")]
)
def test_a_named_file_is_stored_with_its_verdict(submit, tmp_path, arguments, verdict):
    write(tmp_path, {"1.in": SNAKE, "1.out": b"7"})
    for run in submit(*arguments):
        assert json.loads(run.stdout)["verdict"] == verdict


def test_submit_prints_all_that_solve_does(live, puzzledrop, tmp_path, monkeypatch):
    monkeypatch.setattr(sending, "MOST_PUZZLES_IN_A_ZIP", 1)
    files = named("w/{}.in", MAPS) | {"w/1.out": b"?", "w/2.out": b"\x7fELF\0", "w/x/3.md": b"7"}
    files |= {"w/3.out": b"cykel", "w/big.in": bytes(2 << 20), "w/bad.zip": b"PK\3\4"}
    write(tmp_path, files | {".hidden.in": SUSHI, "a\\b.in": SUSHI})
    arguments = ["w", ".hidden.in", "a\\b.in", "w/1.in"]
    solved = puzzledrop("solve", *arguments)
    submitted = puzzledrop("submit", "--endpoint-url", live.url, *arguments)
    assert "8 puzzles" in solved.stdout
    assert submitted.stdout == solved.stdout
    assert submitted.stderr == solved.stderr


def test_a_zip_that_submit_made_is_paired_afresh_once_its_files_have_changed(
    live, puzzledrop, submit, tmp_path
):
    write(tmp_path / "w", {"1.in": SUSHI, "1.out": b"sushi", "2.in": CYCLE, "x.md": b"cykel"})
    printed, _ = submit("w")
    (key,) = buckets.keys(live.stack, "puzzles", "")
    packed = buckets.content(live.stack, "puzzles", key)
    write(tmp_path, {"same.zip": packed})
    assert grades(puzzledrop("solve", "--json", "same.zip")) == grades(printed)

    changed = io.BytesIO(packed)
    with zipfile.ZipFile(changed, "a") as archive:
        archive.writestr("2.out", "sushi")
    members = live.solve("changed.zip", changed.getvalue())["members"]
    assert [member["verdict"] for member in members] == ["correct", "wrong"]


def test_the_counts_the_rows_the_csv_and_the_status_agree(puzzledrop, tmp_path):
    write(tmp_path / "h", {"ann/1.in": SUSHI, "ann/1.out": b"sushi", "bob/1.in": CYCLE})
    run = puzzledrop("solve", "h", "--csv=r.csv")
    rows, counts, _ = run.stdout.split("\n\n")
    assert rows.splitlines()[-1].split()[:2] == ["solved", "h/bob/1.in"]
    header, _, bob = map(str.split, counts.splitlines())
    assert [title for title, count in zip(header, bob, strict=True) if count == "1"] == ["solved"]
    *_, row = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert row["status"] == "solved"
    assert row["verdict"] == ""
    assert run.exit_code == 0


def test_report_can_show_only_what_is_unchecked(paused, puzzledrop):
    paused.solve("a.zip", as_zip(named("{}.in", MAPS) | named("{}.out", ONE_WRONG | {"3": b"?"})))
    run = puzzledrop("report", "--endpoint-url", paused.url, "--json", "--status=unchecked")
    assert json.loads(run.stdout)["source"]["name"] == "3.in"


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "tar.gz"])
@pytest.mark.parametrize("whose", ["ours", pytest.param("the judges'", marks=needs_contest)])
def test_a_problem_package_is_all_correct(puzzledrop, submit, tmp_path, whose, packed):
    path = write(tmp_path / "own", OWN_PACKAGE) if whose == "ours" else CONTEST / "skattkarta"
    files = {each.relative_to(path.parent).as_posix(): each for each in path.rglob("*")}
    count = sum(name.endswith(".in") for name in files)
    if packed:
        contents = {name: each.read_bytes() for name, each in files.items() if each.is_file()}
        path = write(tmp_path, {"p.tar.gz": gzip.compress(as_tar(contents))}) / "p.tar.gz"
    for run in (puzzledrop("solve", "--json", path), *submit(path)):
        status, found = grades(run)
        assert [grade for *_, grade in found] == ["correct"] * count
        assert status == 0
