"""Reads the table that `report` prints."""

import re


def answers_in(output):
    """Gives the `answer` column of the first table in the output."""
    table = re.search(r"(?ms)^result .*?\n\n", output)[0]
    header, *rows = (re.split(" {2,}", line) for line in table.strip().splitlines())
    return [row[header.index("answer")] for row in rows]
