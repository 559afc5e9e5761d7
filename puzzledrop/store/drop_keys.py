"""Where the drop page's uploads and records lie in a stack's buckets.

`classroom/` writes them. They are named here, since whatever lists a bucket meets them too.
"""

import re

DROPS = "drops/"  # what comes through the drop page
# In the results bucket. No record's key ends in `.json`, so no upload can forge one.
INVITATIONS = "drops/.links/"
USAGE = "drops/.usage/"  # apart, as the page's function may write here, but may make no link
EXERCISES = "drops/.exercises/"  # in the puzzle bucket, this has the tries
RECORDS = (INVITATIONS, USAGE, EXERCISES)
TRY = re.compile(rf"{re.escape(EXERCISES)}[\w-]+/tries/[0-9a-f]+/\d+\.zip(?:\.json)?")

CHOSEN_FILES = "chosen-files.tar.gz"  # in which the page sends files that were chosen together
# The folder of one drop, which only the page makes: drops/LINK/VISITOR/TIME-ID/
_DROP_FOLDER = (
    r"(?:.*?/)??drops/(?P<link>[\w-]+)/(?P<visitor>[0-9a-f]{20})/"
    r"(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-[0-9a-f]{12}/"
)
_CHOSEN_FILES_KEY = re.compile(_DROP_FOLDER + re.escape(CHOSEN_FILES))
# The start of a key that came through the drop page.
DROPPED = re.compile(rf"{_DROP_FOLDER}(?:{re.escape(CHOSEN_FILES)}/)?")


def readable(path: str) -> str:
    """A dropped file by its link's name, its time and its own name."""
    found = DROPPED.match(path)
    return found.expand(r"\1, \3-\4-\5 \6:\7:\8 UTC, ") + path[found.end() :] if found else path


def is_chosen_files(key: str) -> bool:
    return _CHOSEN_FILES_KEY.fullmatch(key) is not None
