"""The command that starts someone's program: its `{}`, and what to type if it does not start."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

_WORD = re.compile(r"(-[\w-]+=)?\{\}")
_IN_A_SCRIPT = re.compile(r"""(?<![^\s<])(["']?)\{\}\1(?![^\s;|&)])""")
_SHELLS = ("sh", "bash", "dash", "zsh")
_SHELL_SIGNS = re.compile(r"[|&;<>$*]")
_RUNNERS = {
    ".py": ["python3" if os.name == "posix" else "python"],
    ".js": ["node"],
    ".mjs": ["node"],
    ".rb": ["ruby"],
    ".pl": ["perl"],
    ".php": ["php"],
    ".lua": ["lua"],
    ".sh": ["sh"],
    ".java": ["java"],
    ".jar": ["java", "-jar"],
    ".go": ["go", "run"],
}


def with_path(command: Sequence[str], path: str) -> list[str]:
    """Fills in `{}` as a word, in `--in={}`, or in a shell's script. Other code keeps its own."""
    is_a_shell = Path(command[0]).name in _SHELLS
    words = []
    for word in command:
        if _WORD.fullmatch(word):
            words.append(word.replace("{}", path))
        elif is_a_shell:
            words.append(_IN_A_SCRIPT.sub(lambda _: shlex.quote(path), word))
        else:
            words.append(word)
    return words


def takes_a_path(command: Sequence[str]) -> bool:
    return with_path(command, "path") != list(command)


def shown(command: Sequence[str]) -> str:
    """Gives the command as one would type it."""
    return " ".join(word if _WORD.fullmatch(word) else shlex.quote(word) for word in command)


def why_it_does_not_start(command: Sequence[str], error: OSError) -> str:
    program, *arguments = command
    if os.path.isfile(program):  # noqa: PTH113 (Path.is_file raises for a long word)
        return _how_to_start_a_file(program, arguments, error)
    if len(program.split()) > 1:
        finding = f'"{program}" is in quotes, so it was taken for the name of one program.'
        return f"{finding} {_type([*_unquoted(program), *arguments])}"
    if not isinstance(error, FileNotFoundError):
        return f"{program} cannot be started: {error.strerror}."
    finding = f"There is no program named {program}."
    if shutil.which(f"{program}3"):
        return f"{finding} {_type([f'{program}3', *arguments])}"
    return f"{finding} After --, type the command that you run your program with."


def _how_to_start_a_file(program: str, arguments: Sequence[str], error: OSError) -> str:
    runner = _RUNNERS.get(Path(program).suffix.lower())
    if runner:
        return f"{program} does not start by itself. {_type([*runner, program, *arguments])}"
    if not os.access(program, os.X_OK):
        return (
            f"{program} is not executable. Compile it and name the result, "
            "or put the program that runs it in front."
        )
    if Path(program).name == program:
        finding = f"{program} is not looked for in the current folder."
        return f"{finding} {_type([f'./{program}', *arguments])}"
    return f"{program} cannot be started: {error.strerror}. If it is a script, check its #! line."


def _unquoted(line: str) -> list[str]:
    if _SHELL_SIGNS.search(line):
        return ["sh", "-c", line]
    try:
        return shlex.split(line)
    except ValueError:  # a quote is left open
        return line.split()


def _type(command: Sequence[str]) -> str:
    return f"Type: -- {shown(command)}"
