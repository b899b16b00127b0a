"""Only this server's own page may talk to it.

Any site that the user visits can send requests to 127.0.0.1, or point a name of its own there. The
first kind carries a foreign Origin, and the second a foreign Host.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")  # any port, so that an ssh tunnel works
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",  # or an upgrade would mix old scripts with new
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"event": "busy" if status == 503 else "error", "message": message}, status)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = self.app
        if scope["type"] != "lifespan" and (fault := _fault(Headers(scope=scope))):
            answer = refusal(403, fault)
        await answer(scope, receive, send_with_headers)


def _fault(headers: Headers) -> str | None:
    host = headers.get("host", "").lower()
    if not OWN_HOST.fullmatch(host):
        return "This server answers only as 127.0.0.1 or localhost."
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return "Requests from another origin are refused."
    return None
