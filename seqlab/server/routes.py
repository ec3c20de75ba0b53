"""The routes that seqlab adds to Streamlit's server."""

from collections.abc import Callable, Collection
from http import HTTPStatus
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from seqlab.frontend.urls import get_url_path
from seqlab.paths import STATIC_DIRECTORY
from seqlab.server.auth import (
    ANALYZE_PATH,
    EDITOR_API_PATH,
    INVITATION_PATH,
    JOIN_PATH,
    SIGN_OUT_PATH,
    TEACHER_PATH,
    identify_principal,
    is_local,
)
from seqlab.server.downloads import DOWNLOAD_PATH, serve_download
from seqlab.server.identity import IDENTITY_PATH, serve_identity
from seqlab.server.language import set_request_language
from seqlab.server.request_queue import request_queue
lazy from seqlab.frontend import offline, vega
lazy from seqlab.server import editor_api, login, request_body
lazy from seqlab.server.api import endpoint, schema
lazy from seqlab.server.login.form_page import FormPage, serve_form

# Streamlit's socket uses Nagle's algorithm, which delays a short body by 40 ms unless the
# connection closes.
_NO_DELAY_HEADERS = frozendict({"Connection": "close"})
MAX_BODY_BYTES = 1 << 20  # several times the size of a save of the longest sentence


class _RevalidatedStaticFiles(StaticFiles):
    """Makes browsers revalidate each file, so they never mix scripts from two releases."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


class NoCompressionMiddleware:
    """Disables compression for local requests, for which it takes longer than the transfer."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and is_local(HTTPConnection(scope)):
            del MutableHeaders(scope=scope)["Accept-Encoding"]
        await self.app(scope, receive, send)


def create_routes() -> list[BaseRoute]:
    """Return the routes for static files, figures, downloads, the two APIs and signing in."""
    return [
        _create_route("/seqlab/static/vega.js", _serve_vega),
        Mount(get_url_path("/seqlab/static"), _RevalidatedStaticFiles(directory=STATIC_DIRECTORY)),
        _create_route("/seqlab/figure.html", _serve_blank_figure_document),
        _create_route(DOWNLOAD_PATH, serve_download),
        _create_route(EDITOR_API_PATH, _serve_editor_api, ["POST"]),
        # A GET would otherwise reach Streamlit, and get a page.
        _create_route(ANALYZE_PATH, _serve_analysis, ["GET", "POST"]),
        _create_route("/api/v1/openapi.json", _serve_openapi_description),
        _create_route(IDENTITY_PATH, serve_identity),
        _create_form_route(JOIN_PATH, lambda: login.JoinPage),
        _create_form_route(TEACHER_PATH, lambda: login.OwnerLinkPage),
        _create_form_route(INVITATION_PATH, lambda: login.InvitationPage),
        _create_form_route(SIGN_OUT_PATH, lambda: login.SignOutPage),
    ]


def _create_route(
    path: str, serve_request: Callable[[Request], Any], methods: Collection[str] = ("GET",)
) -> Route:
    # Streamlit adds the base path only to its own routes.
    return Route(get_url_path(path), serve_request, methods=methods)


def _serve_vega(_request: Request) -> Response:
    return Response(vega.get_vega_module(), media_type="text/javascript")


def _serve_blank_figure_document(_request: Request) -> Response:
    return HTMLResponse(offline.render_blank_figure_document())


def _serve_openapi_description(_request: Request) -> Response:
    return JSONResponse(schema.build_openapi_description())


async def _serve_analysis(request: Request) -> Response:
    set_request_language(request)
    # The first use of `endpoint` imports the models, which takes too long for the event loop.
    serve_analysis = await run_in_threadpool(lambda: endpoint.serve_analysis)
    response = await serve_analysis(request)
    if response.status_code == HTTPStatus.OK:
        response.headers.update(_NO_DELAY_HEADERS)
    return response


def _create_form_route(path: str, get_page_type: Callable[[], type[FormPage]]) -> Route:
    """Return the route of a plain HTML page. `get_page_type` defers the import of its module."""

    async def serve_form_page(request: Request) -> Response:
        set_request_language(request)
        return await serve_form(request, get_page_type())

    return _create_route(path, serve_form_page, ["GET", "POST"])


async def _serve_editor_api(request: Request) -> Response:
    set_request_language(request)
    try:
        body = await request_body.read_body(request, MAX_BODY_BYTES)
    except request_body.BodyTooLargeError as error:
        return JSONResponse({"error": str(error)}, HTTPStatus.CONTENT_TOO_LARGE)
    return await run_in_threadpool(_call_editor_api, request, body)


@request_queue.run_in_order()
def _call_editor_api(request: Request, body: bytes) -> Response:
    principal = identify_principal(request.headers)
    status, content = editor_api.handle_request(
        principal, request.path_params["mode"], request.path_params["action"], body
    )
    return JSONResponse(content, status, _NO_DELAY_HEADERS)
