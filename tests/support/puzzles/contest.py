"""Small problems of the kinds that real contests have, and types for the judges' own."""

from tests.support.samples import CONTEST

SOLVERS = """
def numbers(text):
    return [int(word) for word in text.split()[1:]]

def totals(text):
    return "\\n".join(map(str, __import__("itertools").accumulate(numbers(text))))

def largest(text):
    return str(max(numbers(text)))

def mean(text):
    return f"{sum(numbers(text)) / len(numbers(text)):.6f}"

def call(text):
    return f"sum({', '.join(text.split()[1:])})"

def any_order(text):
    return " ".join(text.split()[1:])
"""
FIELDS = {
    "totals": "max_bytes=2 << 20",
    "largest": "",
    "mean": "tolerance=1e-4",
    "call": "",
    "any_order": "accepts=lambda text, ours, theirs: "
    "sorted(map(int, ours.split())) == sorted(map(int, theirs.split()))",
}
NUMBERS = b"3\n4\n1\n5\n"
ANSWERS = {
    "totals": b"4\n5\n10\n",
    "largest": b"5\n",
    "mean": b"3.33333333333333348\n",
    "call": b"sum(4, 1, 5)\n",
    "any_order": b"1 4 5\n",
}
# Every problem has the same input, so only its folder can tell them apart.
OWN_CONTEST = {}
for _name, _answer in ANSWERS.items():
    OWN_CONTEST[f"{_name}/sample/1.in"] = NUMBERS
    OWN_CONTEST[f"{_name}/sample/1.ans"] = _answer
    OWN_CONTEST[f"{_name}/sample/testdata.yaml"] = b"accept_score: 0\n"

JUDGES_FIELDS = {
    "byaldsten": "max_bytes=4 << 20",
    "tornbygge2": "",
    "lisp2c": "",
    "teleportgang": "tolerance=0.01",
}


def problem(name: str, fields: str | None = None, solvers: str = SOLVERS) -> str:
    """Gives the source of a module whose type wraps the function of this name."""
    fields = FIELDS[name] if fields is None else fields
    solve = f"lambda text: ({name}(text.source), {{}}, [])"
    return (
        f"{solvers}\nfrom solver import *\nPUZZLE = PuzzleType({name!r}, solve={solve}, {fields})\n"
    )


def install_own_problems(packages):
    for name in FIELDS:
        packages.install(name, problem(name))


def install_judges_problems(packages):
    solvers = (CONTEST / "solvers.py").read_text(encoding="utf-8")
    for name, fields in JUDGES_FIELDS.items():
        packages.install(name, problem(name, fields, solvers))
