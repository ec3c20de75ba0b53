import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient

from db.database import Database
from seqlab.server import routes
from seqlab.server.auth import AuthorizationMiddleware
from seqlab.server.identity import IdentityMiddleware
from seqlab.server.login import join, links
from seqlab.services import app_state, project_management

HTTP_METHODS = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"]


@pytest.fixture(autouse=True)
def database(tmp_path, monkeypatch):
    """An empty SQLite database, which the server uses."""
    database = Database(tmp_path)
    monkeypatch.setattr(app_state, "get_database", lambda: database)
    yield database
    database.engine.dispose()


@pytest.fixture(autouse=True)
def server_options(monkeypatch):
    """The Streamlit options that the server reads. A test may change them."""
    options = {
        "server.address": "127.0.0.1",
        "server.port": 8501,
        "server.baseUrlPath": "",
        "server.disconnectedSessionTTL": 120,
        "server.headless": True,
    }
    monkeypatch.setattr(st, "get_option", options.__getitem__)
    monkeypatch.delenv("SEQLAB_CLASSROOM", raising=False)
    return options


@pytest.fixture(autouse=True)
def _empty_limiters():
    join._wrong_code_limiter.storage.reset()
    links._printing_limiter.storage.reset()


@pytest.fixture
def classroom_mode(server_options, monkeypatch):
    monkeypatch.setenv("SEQLAB_CLASSROOM", "1")


@pytest.fixture
def project(database):
    return project_management.get_standard_project(database, "zh")


def echo_headers(request):
    return JSONResponse(dict(request.headers))


async def accept_websocket(websocket):
    await websocket.accept()
    await websocket.send_text("accepted")
    async for text in websocket.iter_text():
        await websocket.send_text(f"{websocket.headers['x-seqlab-identity']}: {text}")


@pytest.fixture
def create_client(server_options):
    """Return a factory of in-process clients. Two catch-all routes stand in for Streamlit's."""
    app = Starlette(
        routes=[
            *routes.create_routes(),
            Route("/{path:path}", echo_headers, methods=HTTP_METHODS),
            WebSocketRoute("/{path:path}", accept_websocket),
        ],
        middleware=[
            Middleware(AuthorizationMiddleware),
            Middleware(IdentityMiddleware),
            Middleware(routes.NoCompressionMiddleware),
        ],
    )

    def create_client(client_ip="127.0.0.1", base_url="http://localhost", **options):
        return TestClient(app, base_url, client=(client_ip, 1), follow_redirects=False, **options)

    return create_client


@pytest.fixture
def client(create_client):
    return create_client()
