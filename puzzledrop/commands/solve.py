import click

from puzzledrop import cores, inputs
from puzzledrop.commands import options
from puzzledrop.output.outputs import Outputs, deliver
from puzzledrop.output.progress import with_progress


@click.command()
@options.paths
@options.answers
@options.hand_in
@options.puzzle_type
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Print this part's answer.")
@options.outputs
def solve(
    paths: tuple[str, ...],
    answers: str | None,
    hand_in: str | None,
    puzzle_type: str | None,
    part: int | None,
    outputs: Outputs,
) -> None:
    """Solve files, folders, archives or - here, without AWS.

    One puzzle prints its bare answer, and more print a table. An answer file, such as NAME.ans
    beside NAME.in, gives a verdict.
    """
    outputs.check([*paths, answers])
    found = inputs.gather(paths, answers, hand_in, outputs.files)
    results = with_progress("Solving", cores.solve_all(found.cases, puzzle_type), len(found.cases))
    reports = found.reports(zip(found.cases, results, strict=True))
    deliver(reports, outputs, found.cases, part)
