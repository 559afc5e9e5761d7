"""Says when the sweep last finished and what it found, or why it is not running."""

import re
import time
from datetime import UTC, datetime

from puzzledrop.operate.findings import Check, Finding
from puzzledrop.operate.stack_resources import disabled_rule
from puzzledrop.stack import Stack
from puzzledrop.store import RoundFindings, read_sweep_record

SWEEP = Check("sweep", "the sweep is running", "its record and its rule")

_RATE = re.compile(r"rate\((?P<count>\d+) (?P<unit>minute|hour|day)s?\)")
_SECONDS = {"minute": 60, "hour": 3600, "day": 86400}
_LONGEST_ROUND = 900
_LONGEST_CRON_PAUSE = 7 * 86400


def examine_sweep(stack: Stack) -> Finding:
    if not stack.name:
        return SWEEP.ok("A local stack has no sweep. It compares its buckets at each start.")
    if not stack.sweep_schedule:
        return SWEEP.notice(
            "The sweep is off, so an upload whose event is lost waits for `puzzledrop backfill`. "
            "Deploy with a SweepSchedule to turn it on."
        )
    rule = disabled_rule(stack, "SweepRule")
    if rule:
        advice = f"Run `aws events enable-rule --name {rule}`."
        return SWEEP.attention(f"The sweep's schedule is disabled. {advice}")

    record = read_sweep_record(stack.results, stack.prefix)
    if record.is_damaged:
        return SWEEP.attention(
            "The sweep's record is damaged, so its next round begins afresh. "
            "Run `puzzledrop backfill`."
        )
    state = record.content
    last_round = state.last_round if state else None
    facts = _describe(last_round) if last_round else "The sweep has not finished a round yet."
    if state and state.cursor:
        facts += " The bucket takes several rounds."
    if _is_overdue(stack, last_round):
        return SWEEP.attention(f"{facts} It is overdue. The runbook says what to do.")
    if state and state.trouble:
        return SWEEP.attention(f"{facts} {state.trouble}")
    return SWEEP.ok(facts)


def _describe(found: RoundFindings) -> str:
    when = datetime.fromtimestamp(found.finished_at, UTC)
    return (
        f"The sweep last finished at {when:%Y-%m-%d %H:%M} UTC. It checked {found.checked:,} "
        f"uploads, and queued {found.missing:,} with no result, {found.stale:,} with a stale one "
        f"and {found.clashes:,} with a clash."
    )


def _is_overdue(stack: Stack, last_round: RoundFindings | None) -> bool:
    """A deploy may have turned the sweep on, so the time counts from the last deploy too."""
    deployed_at = stack.deployed_at.timestamp() if stack.deployed_at else 0
    finished_at = last_round.finished_at if last_round else 0
    return time.time() - max(deployed_at, finished_at) > _patience(stack.sweep_schedule)


def _patience(schedule: str) -> int:
    rate = _RATE.fullmatch(schedule)
    if not rate:
        return _LONGEST_CRON_PAUSE + _LONGEST_ROUND
    return 2 * int(rate["count"]) * _SECONDS[rate["unit"]] + _LONGEST_ROUND
