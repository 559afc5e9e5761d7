"""Running a stack: its status, backfill, dead letters and notifications."""
