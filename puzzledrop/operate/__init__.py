"""Running a stack: its status, waiting for a batch, backfill, dead letters and notifications."""

from puzzledrop.operate.awaiting import await_batch, await_keys, some_of
from puzzledrop.operate.backfilling import backfill_results
from puzzledrop.operate.dead_letters import redrive_dead_letters
from puzzledrop.operate.forcing import plan_solving_again, solve_again
from puzzledrop.operate.notifications import attach_notifications
from puzzledrop.operate.stack_status import print_status, print_status_json, read_status

__all__ = [
    "attach_notifications",
    "await_batch",
    "await_keys",
    "backfill_results",
    "plan_solving_again",
    "print_status",
    "print_status_json",
    "read_status",
    "redrive_dead_letters",
    "solve_again",
    "some_of",
]
