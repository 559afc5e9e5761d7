"""The drop page's entry point: it serves the page, signs uploads, and shows their results.

PUZZLE_BUCKET, RESULTS_BUCKET, PUZZLE_PREFIX  as in the stack
LINK_BUCKET                                   where the links' hashes are
UPLOAD_URL, LINKS_END_WITH_SERVE              only for `serve`
"""

from typing import Any

from puzzledrop.classroom.page import page_html, pupil_files, pupils, results, uploads, visits, web
from solver import NotOffered
from solver.puzzles.registry import UnknownType

_CANNOT_BE_DONE = 422  # the page would ask again after a 5xx
_FOR_VISITORS = {
    "/api/link": visits.describe_link,
    "/api/sign": uploads.sign,
    "/api/result": results.result,
    "/api/drawing": results.drawing,
    "/api/download": results.download,
}
_FOR_PUPILS = {
    "/api/link": pupils.progress,
    "/api/check": pupils.check,
    "/api/input": pupil_files.own_input,
    "/api/cases": pupil_files.hard_case_files,
}


def handler(event: dict[str, Any], context: object) -> web.Reply:
    request = web.PageRequest.of(event)
    if request.method == "GET" and request.path == "/":
        page = page_html.document()
        return web.reply(page.html, "text/html", allowed=page.policy(uploads.origin()))
    try:
        return web.json_reply(_act(request))
    except web.Refusal as refusal:
        return web.json_reply({"message": str(refusal)}, refusal.status)
    except UnknownType:
        message = "This exercise's puzzle type is not installed here. Tell your teacher."
        return web.json_reply({"message": message}, _CANNOT_BE_DONE)
    except NotOffered as error:
        return web.json_reply({"message": str(error)}, _CANNOT_BE_DONE)


def _act(request: web.PageRequest) -> web.Fields:
    is_action = request.path in _FOR_VISITORS or request.path in _FOR_PUPILS
    if request.method != "POST" or not is_action:
        raise web.Refusal(404, "There is nothing here.")
    fields = request.fields()
    visit = visits.admit(fields)
    allowed = _FOR_PUPILS if visit.invitation.pupil else _FOR_VISITORS
    if request.path not in allowed:
        raise web.Refusal(403, "This link is not for that.")
    action = allowed[request.path]
    return action(visit, fields)
