import sys

import click

from puzzledrop.batch import gather_inputs
from puzzledrop.commands import options
from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.local import target_or_new_stack
from puzzledrop.report import Outputs, deliver_reports
from puzzledrop.stack import Deadline, Target, check_type_name, connect, submit_inputs


@described_command(
    "Upload puzzle files, and print their results.",
    examples=["puzzledrop submit examples/map-loop.in"],
)
@options.paths
@options.target_options
@options.answers
@options.hand_in
@click.option("--puzzle", metavar="TYPE", help="Read as this type; do not detect.")
@options.part
@options.timeout
@options.output_options
def submit_command(
    paths: tuple[str, ...],
    target: Target,
    answers: str | None,
    hand_in: str | None,
    puzzle: str | None,
    part: int | None,
    timeout: float,
    outputs: Outputs,
) -> None:
    """Upload files, folders, archives or -, and await the results.

    With neither --stack nor --endpoint-url, this starts a stack in memory and never reaches AWS.
    """
    outputs.check()
    with target_or_new_stack(target) as await_stack:
        found = gather_inputs(paths, answers, hand_in, outputs.files, part, puzzle)
        reachable = await_stack()
        deadline = Deadline.after(timeout)
        with connect(reachable, deadline=deadline, may_return=reachable is target) as stack:
            check_type_name(stack, puzzle, deadline)
            reports = submit_inputs(stack, found, deadline, TERMINAL)
    exit_status = deliver_reports(
        reports, outputs, cases=found.batch.cases, part=part, console=TERMINAL
    )
    sys.exit(exit_status)
