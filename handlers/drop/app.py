"""The drop page's entry point: it serves the page, signs uploads, and shows their results.

PUZZLE_BUCKET, RESULTS_BUCKET, PUZZLE_PREFIX  as in the stack
LINK_BUCKET                                   where the links' hashes are
UPLOAD_URL                                    locally, where a form goes in place of S3
"""

from collections.abc import Callable
from functools import cache
from importlib import resources
from typing import Any

from handlers.drop import visits, web
from handlers.drop.visits import Visit

_FILES = {"/": "text/html", "/page.js": "text/javascript", "/page.css": "text/css"}
_ACTIONS: dict[str, Callable[[Visit, dict[str, Any]], dict[str, Any]]] = {
    "/api/link": visits.describe_link,
    "/api/sign": visits.sign,
    "/api/result": visits.result,
    "/api/download": visits.download,
}


def handler(event: dict[str, Any], context: object) -> web.Reply:
    request = web.Request.of(event)
    if request.method == "GET" and request.path in _FILES:
        return web.reply(_file(request.path), _FILES[request.path], 200, visits.upload_origin())
    try:
        if request.method != "POST" or request.path not in _ACTIONS:
            raise web.Refusal(404, "There is nothing here.")
        fields = request.fields()
        return web.as_json(_ACTIONS[request.path](visits.admit(fields), fields))
    except web.Refusal as refusal:
        return web.as_json({"message": str(refusal)}, refusal.status)


@cache
def _file(path: str) -> str:
    own = resources.files("handlers.drop") / "static" / (path[1:] or "page.html")
    shared = [resources.files("solver.pictures") / "theme.css"] if path == "/page.css" else []
    return "".join(file.read_text(encoding="utf-8") for file in [*shared, own])
