import sys

from puzzledrop.batch import inputs
from puzzledrop.commands import options
from puzzledrop.commands.help import described_command
from puzzledrop.commands.terminal import TERMINAL
from puzzledrop.local import target_or_new_stack
from puzzledrop.report.delivery import deliver
from puzzledrop.report.outputs import Outputs
from puzzledrop.stack import solve_many
from puzzledrop.stack.connecting import Target, connect
from puzzledrop.stack.deadline import Deadline


@described_command(
    "Upload puzzle files, and print their results.",
    examples=["puzzledrop submit examples/map-loop.in"],
)
@options.paths
@options.target_options
@options.answers
@options.hand_in
@options.part
@options.timeout
@options.output_options
def submit_command(
    paths: tuple[str, ...],
    target: Target,
    answers: str | None,
    hand_in: str | None,
    part: int | None,
    timeout: float,
    outputs: Outputs,
) -> None:
    """Upload files, folders, archives or -, and await the results.

    With neither --stack nor --endpoint-url, this starts a stack in memory and never reaches AWS.
    """
    outputs.check()
    found = inputs.gather(paths, answers, hand_in, outputs.files, part)
    with target_or_new_stack(target) as reachable:
        deadline = Deadline.after(timeout)
        with connect(reachable, deadline=deadline) as stack:
            reports = solve_many.submit(stack, found, deadline, TERMINAL)
    exit_status = deliver(reports, outputs, cases=found.batch.cases, part=part, console=TERMINAL)
    sys.exit(exit_status)
