from pathlib import Path

import click

from puzzledrop import inputs, solving
from puzzledrop.commands import options
from puzzledrop.output.forms import finish
from puzzledrop.results import Results


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.puzzle
@options.forms
def solve(
    paths: tuple[str, ...], puzzle: str | None, as_json: bool, csv: Path | None, html: Path | None
) -> None:
    """Solve files, folders, archives or - here, without AWS.

    One puzzle prints its bare answer, and more print a table. NAME.ans beside NAME.in gives
    a verdict.
    """
    found, skipped = inputs.gather(paths)
    results = Results(skipped=skipped)
    solving.solve(found, puzzle, results)
    finish(results, as_json, csv, html, found)
