"""The drop page's function. Start reading at `app.py`."""

from puzzledrop.classroom.page.uploads import signing_s3
from puzzledrop.classroom.page.web import LARGEST_REQUEST, PageRequest, Refusal, json_reply

__all__ = ["LARGEST_REQUEST", "PageRequest", "Refusal", "json_reply", "signing_s3"]
