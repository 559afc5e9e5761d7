"""A local stack's threads report their faults through `logging`, by default to standard error."""

import logging

from puzzledrop.text import printable


def warn(text: str) -> None:
    logging.getLogger("puzzledrop.local").warning(printable(text))
