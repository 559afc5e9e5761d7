"""Recognises the archive in which the drop page sends files that were chosen together."""

import re

NAME = "chosen-files.tar.gz"
# The folder of one drop, which only the page makes: drops/LINK/VISITOR/TIME-ID/
DROP_FOLDER = (
    r"(?:.*?/)??drops/(?P<link>[\w-]+)/(?P<visitor>[0-9a-f]{20})/"
    r"(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-[0-9a-f]{12}/"
)
_KEY = re.compile(DROP_FOLDER + re.escape(NAME))


def is_their_archive(key: str) -> bool:
    return _KEY.fullmatch(key) is not None
