import sys

from puzzledrop.batch import gather_inputs, solve_all
from puzzledrop.commands import options
from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.report import Outputs, deliver_reports


@described_command(
    "Solve puzzle files on this machine.",
    examples=[
        "puzzledrop solve examples/snake-sample.in --part 3",
        "puzzledrop solve examples/map-loop.in --csv results.csv",
    ],
)
@options.paths
@options.answers
@options.hand_in
@options.puzzle_type
@options.part
@options.output_options
def solve_command(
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
    outputs.check()
    found = gather_inputs(paths, answers, hand_in, outputs.files, part, puzzle_type)
    results = solve_all(found.batch.cases)
    results = TERMINAL.progress("Solving", results, len(found.batch.cases))
    reports = found.reports(zip(found.batch.cases, results, strict=True))
    exit_status = deliver_reports(
        reports, outputs, cases=found.batch.cases, part=part, console=TERMINAL
    )
    sys.exit(exit_status)
