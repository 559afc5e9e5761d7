"""The empty objects with which tools mark a folder, or the end of a job. They are no uploads.

Most are known by their names, and get no result. One that only its content type gives away looks
like a file in a listing. So the function stores `MARKED_AS_A_FOLDER` as its result, and nobody
waits for it.
"""

from solver.files import is_named_as_marker
from solver.results import Error

MARKED_AS_A_FOLDER = Error("empty", "The object is an empty marker of a folder, and no file.")

_CONTENT_TYPES = ("application/x-directory", "httpd/unix-directory")


def is_marker(key: str, size: int | None, content_type: str = "") -> bool:
    if size:
        return False
    return is_named_as_marker(key) or content_type.lower().startswith(_CONTENT_TYPES)
