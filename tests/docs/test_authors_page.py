"""The page for authors shows the example. `tests/infra/test_packages.py` types its commands."""

import ast
import dataclasses

import solver
from tests.support.puzzles import authors_page
from tests.support.samples import PENGUIN_PACKAGE


def test_the_pages_files_add_up_to_the_example(tmp_path):
    for block in authors_page.blocks(authors_page.PENGUIN):
        if block.file:
            authors_page.save(block, tmp_path)
    authors_page.assert_is_the_example(tmp_path)


def test_the_page_has_a_row_for_every_field():
    page = authors_page.SHORT_WAY + authors_page.PENGUIN
    for field in dataclasses.fields(solver.PuzzleType):
        assert f"\n| `{field.name}` |" in page


def test_the_example_imports_only_the_solvers_public_names():
    imported = set()
    for path in PENGUIN_PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                imported |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
    ours = {name for name in imported if name.startswith(("solver", "handlers", "puzzledrop"))}
    assert "solver.PuzzleType" in ours
    assert ours <= {f"solver.{name}" for name in solver.__all__}
