"""Running a stack: its status, backfill, dead letters and notifications."""

from puzzledrop.operate.backfilling import backfill_results
from puzzledrop.operate.dead_letters import redrive_dead_letters
from puzzledrop.operate.notifications import attach_notifications
from puzzledrop.operate.stack_status import print_status, print_status_json, read_status

__all__ = [
    "attach_notifications",
    "backfill_results",
    "print_status",
    "print_status_json",
    "read_status",
    "redrive_dead_letters",
]
