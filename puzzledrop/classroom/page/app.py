"""The drop page's entry point: it serves the page, signs uploads, and shows their results.

PUZZLE_BUCKET, RESULTS_BUCKET, PUZZLE_PREFIX  as in the stack
LINK_BUCKET                                   where the links' hashes are
UPLOAD_URL, LINKS_END_WITH_SERVE              only for `serve`
"""

from functools import cache
from importlib import resources
from typing import Any

from puzzledrop.classroom.page import pupils, visits, web

_STATIC = resources.files("puzzledrop.classroom.page") / "static"
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}
_FOR_VISITORS = {
    "/api/link": visits.describe_link,
    "/api/sign": visits.sign,
    "/api/result": visits.result,
    "/api/drawing": visits.drawing,
    "/api/download": visits.download,
}
_FOR_PUPILS = {
    "/api/link": pupils.progress,
    "/api/check": pupils.check,
    "/api/input": pupils.own_input,
    "/api/cases": pupils.hard_cases,
}


def handler(event: dict[str, Any], context: object) -> web.Reply:
    request = web.Request.of(event)
    name = request.path[1:] or "page.html"
    if request.method == "GET" and name in _files():
        return web.reply(_files()[name], _TYPES[name.split(".")[-1]], 200, visits.upload_origin())
    try:
        if request.method != "POST" or request.path not in _FOR_VISITORS | _FOR_PUPILS:
            raise web.Refusal(404, "There is nothing here.")
        fields = request.fields()
        visit = visits.admit(fields)
        actions = _FOR_PUPILS if visit.invitation.pupil else _FOR_VISITORS
        if request.path not in actions:
            raise web.Refusal(403, "This link is not for that.")
        return web.as_json(actions[request.path](visit, fields))
    except web.Refusal as refusal:
        return web.as_json({"message": str(refusal)}, refusal.status)


@cache
def _files() -> dict[str, str]:
    files = [
        *_STATIC.iterdir(),
        *(resources.files("puzzledrop.practice") / "static").iterdir(),
        resources.files("puzzledrop.report") / "templates/theme.css",
    ]
    served = (file for file in files if file.name[0] != "." and file.name.endswith(tuple(_TYPES)))
    return {file.name: file.read_text("utf-8") for file in served}
