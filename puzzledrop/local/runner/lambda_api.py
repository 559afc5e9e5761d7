"""The Lambda calls that `status`, `backfill` and `invite` make, for a local stack."""

import json
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Request, Response

from puzzledrop.local.runner.function import Invoke
from puzzledrop.store import VERSION_REQUEST


def lambda_application(
    invoke: Invoke, queue_arn: str, has_trigger: bool, page_url: str, variables: dict[str, str]
) -> WSGIApplication:
    def reply_to(request: Request) -> dict[str, Any] | None:
        if request.path.rstrip("/").endswith("/event-source-mappings") and request.method == "GET":
            state = "Enabled" if has_trigger else "Disabled"
            return {"EventSourceMappings": [{"EventSourceArn": queue_arn, "State": state}]}
        if request.path.endswith("/url") and request.method == "GET":
            return {"FunctionUrl": page_url}
        if request.path.endswith("/configuration") and request.method == "GET":
            # Anyone may ask, and the link bucket's alias is the owner's secret.
            public = {name: value for name, value in variables.items() if name != "LINK_BUCKET"}
            return {"Environment": {"Variables": public}}
        if request.get_json(force=True, silent=True) == VERSION_REQUEST:
            return dict(invoke(VERSION_REQUEST))
        return None

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        reply = reply_to(Request(environ))
        if reply is None:
            response = Response(json.dumps({"message": "puzzledrop serves only S3 and SQS."}), 400)
        else:
            response = Response(json.dumps(reply))
        return response(environ, start_response)

    return serve
