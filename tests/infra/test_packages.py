"""What is shipped: the Lambda's bundle, the wheel, and an install from a git URL."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from infra import find_python
from infra.sam_local import environment, run
from tests.support import manual, users_project
from tests.support.page.browser import needs_chromium
from tests.support.page.visitor import Visitor
from tests.support.puzzles import authors_page
from tests.support.puzzles.generators import zip_of
from tests.support.samples import EXAMPLES, JUDGE_DATA, ROOT, SNAKE
from tests.support.stack import events
from tests.support.stack.driver import INVOKE, eventually
from tests.support.stack.serving import serve

pytestmark = pytest.mark.slow

DEPENDENCIES = {
    *("aws_lambda_powertools", "botocore", "dateutil", "jmespath", "lazy_loader"),
    *("attr", "attrs", "boto3", "cattr", "cattrs", "filetype", "s3transfer"),
    *("typing_extensions.py", "tzdata", "urllib3"),
}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    run("sam", "build", "--build-dir", folder)
    return folder / "SolverFunction"


def files_in(folder, *packages):
    found = (path for package in packages for path in (folder / package).rglob("*.*"))
    return {path.relative_to(folder) for path in found if path.suffix not in (".pyc", ".typed")}


def test_the_bundle_holds_its_allow_list_and_nothing_else(bundle):
    names = {path.name for path in bundle.iterdir() if path.suffix != ".dist-info"}
    assert names - {"__pycache__"} == {"handlers", "solver", "puzzledrop", *DEPENDENCIES}
    ours = files_in(ROOT, "handlers", "solver", "puzzledrop/store")
    ours |= {Path("solver/puzzles/bundled.py")}
    ours |= {Path("puzzledrop/__init__.py"), Path("puzzledrop/errors.py")}
    assert files_in(bundle, "handlers", "solver", "puzzledrop") == ours
    services = {path.name for path in (bundle / "botocore/data").iterdir() if path.is_dir()}
    assert services == {"s3", "sqs"}
    assert {path.suffix for path in files_in(bundle, "handlers", "solver")} == {".py", ".pyi"}


def test_the_sweeps_bundle_is_the_solvers(bundle):
    assert files_in(bundle.with_name("SweepFunction"), ".") == files_in(bundle, ".")


def test_the_pages_bundle_adds_only_the_classroom_and_what_that_imports(bundle):
    page = bundle.with_name("DropFunction")
    libraries = files_in(page, ".") - files_in(page, "puzzledrop")
    assert libraries == files_in(bundle, ".") - files_in(bundle, "puzzledrop")
    folders = {path.name for path in (page / "puzzledrop").iterdir() if path.is_dir()}
    assert folders - {"__pycache__"} == {
        "classroom",
        "pictures",
        "practice",
        "report",
        "stack",
        "store",
    }


def test_the_pages_bundle_serves_the_page_with_nothing_but_python(bundle, paused):
    program = """
from puzzledrop.classroom.page.app import handler
reply = handler({"rawPath": "/", "requestContext": {"http": {"method": "GET"}}}, None)
print(reply["statusCode"], "<textarea" in reply["body"])
"""
    page = bundle.with_name("DropFunction")
    assert (
        subprocess.check_output([sys.executable, "-BS", "-c", program], cwd=page) == b"200 True\n"
    )


@pytest.mark.skipif(not find_python.find(), reason="there is no Python 3.13")
def test_the_bundle_has_bytecode_for_lambdas_python(bundle):
    compiled = {path.parents[1] / path.name for path in bundle.rglob("*.pyc")}
    assert compiled == {path.with_suffix(".cpython-313.pyc") for path in bundle.rglob("*.py")}


@pytest.mark.skipif(sys.version_info[:2] == (3, 13), reason="the build would find its own Python")
def test_without_that_python_sam_build_warns_and_still_builds(tmp_path):
    (tmp_path / "make").symlink_to(shutil.which("make"))
    bare = {"PATH": str(tmp_path), "PYENV_ROOT": str(tmp_path), "PYTHON": sys.executable}
    built = subprocess.run(
        [shutil.which("sam"), "build", "SolverFunction", "--build-dir", tmp_path / "build"],
        cwd=ROOT,
        env=environment() | bare,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert built.returncode == 0, built.stderr
    assert "WARNING: THE BUNDLE HAS NO BYTECODE" in built.stderr
    assert (tmp_path / "build/SolverFunction/handlers/app.py").exists()


def test_the_bundle_works_with_nothing_but_python(bundle, paused):
    paused.upload("a", zip_of({"a.in": SNAKE}))
    subprocess.run(
        [sys.executable, "-BS", "-c", INVOKE],
        input=json.dumps(events.s3("a")).encode(),
        cwd=bundle,
        check=True,
    )
    assert paused.result("a")["members"][0]["answer"] == "7"


def wheel(scratch):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", scratch, ROOT)
    return next(scratch.glob("*.whl"))


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return [needed.partition(",")[0].replace(">=", "==") for needed in project["dependencies"]]


WHEEL = "a wheel, with the lowest versions"
INSTALLS = {
    WHEEL: lambda scratch: [wheel(scratch), *lowest_versions()],
    "a git URL, with the newest": lambda scratch: [f"git+{ROOT.as_uri()}"],
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Gives a function that makes each kind of installation once, and returns its folder."""

    @cache
    def venv_of(install):
        scratch = tmp_path_factory.mktemp("install")
        run(sys.executable, "-m", "venv", scratch / "venv")
        run(scratch / "venv/bin/pip", "install", "--quiet", *INSTALLS[install](scratch))
        return scratch / "venv"

    return venv_of


@pytest.mark.parametrize("install", INSTALLS)
def test_a_plain_install_works_from_any_folder(tmp_path, installed, install):
    venv = installed(install)
    for package in ("solver", "puzzledrop"):
        assert any(venv.glob(f"lib/*/site-packages/{package}/py.typed"))
    inputs = [
        path.with_suffix(".in") for top in (EXAMPLES, JUDGE_DATA) for path in top.rglob("*.ans")
    ]

    program = (venv / "bin/python", "-m", "puzzledrop")
    command = [*program, "submit", "--json", "--html=r.html", *inputs]
    lines = subprocess.check_output(command, cwd=tmp_path).splitlines()
    assert [json.loads(line)["verdict"] for line in lines] == ["correct"] * len(inputs)
    assert '"header":["move","x","y",' in (tmp_path / "r.html").read_text(encoding="utf-8")

    example = manual.block("programs", "client.solve")
    assert subprocess.check_output([program[0], "-c", example], cwd=tmp_path) == b"solved sushi\n"

    with serve(program=program, cwd=tmp_path) as server:
        visitor = Visitor(server.link)
        document = requests.get(visitor.page, timeout=30).text
        for sign in ("<textarea", "function openLink", "function player", ".replay"):
            assert sign in document
        (upload,) = visitor.drop({"a.in": SNAKE})
        eventually(lambda: visitor.ask("result", id=upload).json().get("parts") == ["7", "7", "18"])

        def typed(*words):
            command = [*program, *words, "--endpoint-url", server.url]
            return subprocess.check_output(command, cwd=tmp_path, input="Ann", text=True)

        pupil = Visitor(typed("exercise", "w1", "pet_snake", "--roster=-").split('"')[-2])
        assert pupil.ask("check", parts=["0"]).ok
        assert "wrong (1)" in typed("board", "w1", "--html=b.html")
        for verb in (["status", "--check"], ["backfill"], ["report"], ["redrive"]):
            typed(*verb)


def test_the_local_bucket_works_on_the_oldest_moto(tmp_path):
    (oldest,) = [pin.replace("[s3]", "") for pin in lowest_versions() if pin.startswith("moto")]
    run(
        sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path, oldest
    )
    variables = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}
    says_version = [sys.executable, "-c", "import moto; print(moto.__version__)"]
    assert subprocess.check_output(says_version, env=variables, text=True).strip() in oldest
    tests = ["tests/local/emulator/s3", "tests/local/storage/test_buckets.py"]
    subprocess.run([sys.executable, "-m", "pytest", *tests], cwd=ROOT, env=variables, check=True)


@pytest.fixture
def author(installed, tmp_path):
    """Someone who has installed the wheel, and is in an empty folder."""
    venv = installed(WHEEL)
    variables = os.environ | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    variables.pop("PYTHONPATH", None)
    yield authors_page.Author(tmp_path, variables)
    run(venv / "bin/pip", "uninstall", "--quiet", "--yes", "hungry-penguin", "my-contest")


def test_the_short_way_leads_from_an_empty_folder_to_a_verdict(author):
    for step in authors_page.blocks(authors_page.SHORT_WAY, until="puzzledrop submit"):
        author.follow(step)
    assert "correct" in author.run("puzzledrop solve totals 2>&1")


@needs_chromium
def test_the_authors_page_leads_from_an_empty_folder_to_an_exercise(author, browser):
    *steps, exercise = authors_page.blocks(authors_page.PENGUIN, until="puzzledrop exercise")
    for step in steps:
        author.follow(step)
    authors_page.assert_is_the_example(author.folder)

    _, enrol, board = exercise.text.splitlines()
    with serve(program=["puzzledrop"], cwd=author.folder, env=author.variables) as server:
        author.run(f"{enrol} --endpoint-url {server.url}")
        page = browser.new_page()
        page.goto(re.search(r'http[^"\s]+', (author.folder / "links.csv").read_text("utf-8"))[0])
        expect(page.get_by_text("After each push it slides")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_text("Download your input").click()
        answers = author.run(f"python first_try.py < {download.value.path()}").split()
        page.get_by_label("Part 1").fill(answers[0])
        page.get_by_label("Part 2").fill(answers[1])
        page.keyboard.press("Enter")
        expect(page.locator("#parts .badge")).to_have_text(["correct"] * 2, timeout=30_000)
        rows = author.run(f"{board} --json --endpoint-url {server.url}").splitlines()
        assert [json.loads(row)["solved"] for row in rows] == [[1, 2], []]


@pytest.fixture(scope="module")
def users_pytest(installed):
    """The command of someone who has installed only the wheel and pytest."""
    venv = installed(WHEEL)
    run(venv / "bin/pip", "install", "--quiet", "pytest")
    return venv / "bin/pytest"


@pytest.mark.parametrize("init", [{}, {"handlers/__init__.py": ""}], ids=["plain", "with-init"])
def test_the_manuals_tests_with_the_fixture_pass_in_a_new_project(tmp_path, users_pytest, init):
    readmes = {"test_readme.py": manual.block("README", "puzzle_stack")}
    files = users_project.AS_IN_THE_MANUAL | init | readmes
    assert "2 passed in" in users_project.run_tests(tmp_path, files, users_pytest)


def test_the_readmes_plain_test_passes_in_a_new_project(tmp_path, users_pytest):
    files = {"test_plain.py": manual.block("README", "@mock_aws")}
    assert "1 passed in" in users_project.run_tests(tmp_path, files, users_pytest)


def test_a_hundred_tests_with_the_fixture_pass(tmp_path, users_pytest):
    copies = {f"test_{number}.py": users_project.MANUALS_TEST for number in range(99)}
    output = users_project.run_tests(
        tmp_path, users_project.AS_IN_THE_MANUAL | copies, users_pytest
    )
    print(output.splitlines()[-1])  # `make test-slow` shows the time
    assert "100 passed in" in output


def test_the_installed_plug_in_leaves_other_projects_alone(tmp_path, users_pytest):
    files = users_project.WITHOUT_THE_FIXTURE
    assert "1 passed in" in users_project.run_tests(tmp_path, files, users_pytest)
