"""Keep an open tab from outliving the sign-in that it was opened with."""

from collections.abc import Mapping
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seqlab.server.auth import get_identity, identify_principal, read_tokens
lazy from db.database import StorageError
lazy from seqlab.services import class_versions

IDENTITY_PATH = "/seqlab/identity"
CLASS_VERSION_HEADER = "X-Seqlab-Class-Version"

# `server.trustedUserHeaders` names this header, so Streamlit resumes a session only for its user.
_IDENTITY_HEADER = "x-seqlab-identity"
_UNKNOWN_IDENTITY = "unknown"


class IdentityMiddleware:
    """Closes a WebSocket whose user has changed, before Streamlit receives its next message.

    Streamlit runs a widget's callback and a fragment without the page's own checks. The browser
    reconnects with its current cookie, and gets a new session that has neither.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self.app(scope, receive, send)
            return
        headers = MutableHeaders(scope=scope)
        identity = await run_in_threadpool(_find_identity, headers)
        headers[_IDENTITY_HEADER] = identity

        async def receive_from_same_user() -> Message:
            message = await receive()
            if message["type"] != "websocket.receive":
                return message
            if await run_in_threadpool(_find_identity, headers) == identity:
                return message
            await send({"type": "websocket.close", "code": WS_1008_POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": WS_1008_POLICY_VIOLATION}

        await self.app(scope, receive_from_same_user if read_tokens(headers) else receive, send)


def serve_identity(request: Request) -> Response:
    """Return the identity of the sender of `request`, and their class's version in a header.

    An open tab polls this route, and compares both values with its own.
    """
    headers = {"Cache-Control": "no-store"}
    try:
        principal = identify_principal(request.headers)
        headers[CLASS_VERSION_HEADER] = class_versions.get_recent_version(principal)
    except StorageError:
        return PlainTextResponse(_UNKNOWN_IDENTITY, HTTPStatus.SERVICE_UNAVAILABLE, headers)
    return PlainTextResponse(get_identity(principal), headers=headers)


def _find_identity(headers: Mapping[str, str]) -> str:
    try:
        return get_identity(identify_principal(headers))
    except StorageError:  # The page reports it.
        return _UNKNOWN_IDENTITY
