"""How a program gets its case: on standard input, through `{}`, or with `--as-file`."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.samples import posix_only, write
from tests.support.stack.driver import eventually

PYTHON = (sys.executable, "-S", "-B")
SAMPLE = ("check", "pet_snake", "--input=sample.in")
SOLVE = "import mmap, os, sys, pathlib; from right import solve; print(*solve({}))"


def snapshot(folder):
    """Holds all that would show that a file was written, moved or replaced."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {
        path: (path.read_bytes(), path.stat().st_ino, path.stat().st_ctime_ns) for path in files
    }


@pytest.mark.parametrize("program", ["reads_file.py", "reads_argv.py"])
def test_input_that_went_unread_is_named_as_the_cause(puzzledrop, project, program):
    run = puzzledrop("check", "pet_snake", "--", *PYTHON, program)
    assert run.exit_code == 1
    assert "never read its input" in run.stdout
    assert "--as-file" in run.stdout
    assert "{}" in run.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ("--as-file=input.txt", "--", *PYTHON, "reads_file.py"),
        ("--", *PYTHON, "reads_argv.py", "{}"),
    ],
)
def test_a_program_that_opens_a_file_passes_the_hard_cases(puzzledrop, project, arguments):
    before = snapshot(project)
    run = puzzledrop("check", "pet_snake", *arguments)
    assert run.stdout.startswith("All 28 cases pass")
    assert run.exit_code == 0
    assert snapshot(project) == before


@posix_only
@pytest.mark.parametrize(
    "reading",
    [
        "sys.stdin.readline()",
        "open('/dev/stdin').read()",
        "mmap.mmap(0, 0, access=mmap.ACCESS_READ)[:]",
        "os.read(0, 9); os.lseek(0, 0, 0)",
    ],
)
def test_no_way_of_reading_is_taken_for_none(puzzledrop, project, reading):
    run = puzzledrop(*SAMPLE, "--", *PYTHON, "-c", f"import mmap, os, sys; {reading}; print(99)")
    assert "part 1 is 7, and it says 99" in run.stdout
    assert "It never read" not in run.stdout


def test_a_right_answer_without_reading_is_remarked_on(puzzledrop, project):
    run = puzzledrop("check", "pet_snake", "--input=input.txt", "--", *PYTHON, "reads_file.py")
    assert "That may be chance. It never read its input" in run.stdout


def test_a_name_that_the_program_does_not_open_is_named_as_the_cause(puzzledrop, project):
    run = puzzledrop(*SAMPLE, "--as-file=day7.txt", "--", *PYTHON, "reads_file.py")
    assert "never read its input, which was in day7.txt" in run.stdout
    assert run.exit_code == 1


@pytest.mark.parametrize(
    "command",
    [
        (*PYTHON, "-c", "seen = {} ;" + SOLVE.format("open(sys.argv[1][5:]).read()"), "--in={}"),
        pytest.param(("sh", "-c", f"{sys.executable} reads_argv.py {{}} | cat"), marks=posix_only),
    ],
)
def test_braces_are_filled_in_where_they_stand_for_a_path(puzzledrop, project, command):
    assert puzzledrop(*SAMPLE, "--", *command).exit_code == 0


@posix_only
@pytest.mark.parametrize("is_absolute", [False, True])
@pytest.mark.parametrize(
    ("name", "from_source"), [("src/input.txt", "input.txt"), ("input.txt", "../input.txt")]
)
def test_a_program_may_find_its_input_from_its_own_source_file(
    puzzledrop, project, name, from_source, is_absolute
):
    path = f"(pathlib.Path(__file__).resolve().parent / {from_source!r})"
    source = "import sys; sys.path.append('.');" + SOLVE.format(f"{path}.read_text()")
    write(project, {"src/main.py": source.encode(), "src/input.txt": b"mine"})
    main = project / "src/main.py" if is_absolute else "src/main.py"
    run = puzzledrop(*SAMPLE, f"--as-file={name}", "--", *PYTHON, main)
    assert run.exit_code == 0, run.output


@posix_only
def test_a_program_finds_what_lies_above_and_below(puzzledrop, project, monkeypatch):
    write(project, {"day7/lib/empty.py": b""})
    monkeypatch.chdir(project / "day7")
    code = "import sys; sys.path.append('..'); import lib.empty;"
    code += SOLVE.format("open('new/deep/in').read()")
    options = ("--input=../sample.in", "--as-file=new/deep/in")
    run = puzzledrop("check", "pet_snake", *options, "--", *PYTHON, "-c", code)
    assert run.exit_code == 0, run.output
    assert not (project / "day7/new").exists()


@posix_only
@pytest.mark.parametrize("name", ["input.txt", "link.txt", "data/in", "linked/in"])
def test_no_file_is_harmed_by_a_program_that_writes(puzzledrop, project, name):
    write(project, {"data/in": b"mine", "output.txt": b"mine"})
    (project / "link.txt").symlink_to("input.txt")
    (project / "linked").symlink_to("data")
    before = snapshot(project)
    code = SOLVE.format(f"open({name!r}).read()")
    code += f"; [open(name, 'w').write('x') for name in ({name!r}, 'output.txt', 'new.txt')]"
    code += f"; os.remove({name!r}); os.symlink({str(project / name)!r}, {name!r})"
    run = puzzledrop(*SAMPLE, "--input=input.txt", f"--as-file={name}", "--", *PYTHON, "-c", code)
    assert run.stdout.startswith("All 2 cases pass"), run.output
    assert snapshot(project) == before


@posix_only
def test_no_file_is_harmed_when_check_is_killed(project, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("temporary")
    started = temporary / "pid"
    code = "import os, time; assert len(open('input.txt').read()) < 999;"
    code += f"print(os.getpid(), file=open({str(started)!r}, 'w'), flush=True); time.sleep(99)"
    arguments = ("check", "pet_snake", "--as-file=input.txt", "--", *PYTHON, "-c", code)
    before = snapshot(project)
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(
        [sys.executable, "-m", "puzzledrop", *arguments], cwd=project, env=environment
    ) as check:
        has_started = eventually(lambda: started.exists() and started.read_text(), seconds=30)
        check.kill()
    assert has_started
    psutil.Process(int(started.read_text())).kill()
    assert snapshot(project) == before


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (str(Path("input.txt").absolute()), "leads out of it"),
        ("../input.txt", "leads out of it"),
        ("a/../../input.txt", "leads out of it"),
        (".", "is a folder"),
        ("", "is a folder"),
        ("new/", "is a folder"),
    ],
)
def test_a_name_that_is_no_file_below_this_folder_is_refused(puzzledrop, project, name, cause):
    run = puzzledrop(*SAMPLE, f"--as-file={name}", "--", *PYTHON, "reads_file.py")
    assert run.exit_code == 2
    assert cause in run.stderr


def test_own_inputs_run_in_their_order_and_are_not_saved_again(puzzledrop, project):
    before = snapshot(project)
    inputs = ("--input=input.txt", "--input=sample.in")
    run = puzzledrop("check", "pet_snake", *inputs, "--", *PYTHON, "half_is_2500.py")
    assert run.stdout.startswith("1 of 2 cases passed")
    assert "sample.in: part 1 is 7, and it says" in run.stdout
    assert "puzzledrop show sample.in" in run.stdout
    assert snapshot(project) == before


@pytest.mark.parametrize(
    ("path", "cause"), [("sample.in", "is no valid treasure_map"), ("gone.in", "no file named")]
)
def test_an_own_input_must_be_a_puzzle_of_that_type(puzzledrop, project, path, cause):
    run = puzzledrop("check", "treasure_map", f"--input={path}", "--", *PYTHON, "right.py")
    assert run.exit_code == 2
    assert cause in run.stderr


@posix_only
@pytest.mark.parametrize(
    ("option", "path"), [("--as-file=input.txt", "'input.txt'"), ("--part=1", "sys.argv[1]")]
)
def test_the_printed_command_saves_a_trace_of_the_failing_case(puzzledrop, project, option, path):
    code = f"import sys; sys.stderr.write(open({path}).read()); print(99)"
    run = puzzledrop(*SAMPLE, option, "--", *PYTHON, "-c", code, "{}")
    (command,) = [line for line in run.stdout.splitlines() if "2> " in line]
    subprocess.run(command.replace("puzzledrop", f"{sys.executable} -m puzzledrop", 1), shell=True)
    assert (project / "trace.txt").read_text() == (project / "sample.in").read_text()
