"""Where the drop page's uploads and records lie in a stack's buckets.

`classroom/` writes them. They are named here, since whatever lists a bucket meets them too.
"""

import re

from handlers import chosen_files

DROPS = "drops/"  # what comes through the drop page
# In the results bucket. No record's key ends in `.json`, so no upload can forge one.
INVITATIONS = "drops/.links/"
USAGE = "drops/.usage/"  # apart, as the page's function may write here, but may make no link
EXERCISES = "drops/.exercises/"  # in the puzzle bucket, this has the tries
RECORDS = (INVITATIONS, USAGE, EXERCISES)
TRY = re.compile(rf"{re.escape(EXERCISES)}[\w-]+/tries/[0-9a-f]+/\d+\.zip(?:\.json)?")

# The start of a key that came through the drop page.
DROPPED = re.compile(rf"{chosen_files.DROP_FOLDER}(?:{re.escape(chosen_files.NAME)}/)?")


def readable(path: str) -> str:
    """A dropped file by its link's name, its time and its own name."""
    found = DROPPED.match(path)
    return found.expand(r"\1, \3-\4-\5 \6:\7:\8 UTC, ") + path[found.end() :] if found else path
