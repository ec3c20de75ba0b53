"""The secure defaults, for both `seqlab` and `streamlit run app.py`."""

import json
import os
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.server import Server, send_request

pytestmark = pytest.mark.usefixtures("project_cleanup")

APP_PATH = Path(__file__).parents[2] / "app.py"
OPEN_PATH = "/seqlab/editor/open"
UNKNOWN_PROJECT_BODY = '{"project": "unknown"}'
WEBSOCKET_PATH = "/_stcore/stream"
WEBSOCKET_HEADERS = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "A" * 22 + "==",
    "Sec-WebSocket-Version": "13",
}
INVALID_ANNOTATIONS = {
    "no words": [],
    "incomplete": [[0, 1, "X"]],
    "beyond the text": [[0, 9, "X"]],
    "overlapping": [[0, 2, "X"], [1, 2, "X"]],
    "tab in the tag": [[0, 2, "a\tb"]],
}


@pytest.fixture(scope="module", params=["seqlab", "streamlit"])
def server(request, tmp_path_factory, get_empty_server):
    if request.param == "seqlab":
        yield get_empty_server()
        return
    server = Server(tmp_path_factory.mktemp("data"))
    options = [f"--server.port={server.port}", "--server.headless=true"]
    server.start_command(
        [sys.executable, "-m", "streamlit", "run", APP_PATH, *options],
        os.environ | {"SEQLAB_DATA": str(server.data_directory)},
    )
    yield server
    server.stop()


def get_status(server, path, headers=frozendict(), body=None):
    status, _body = send_request(server, path, headers, body)
    return status


def test_the_server_listens_on_one_loopback_address_only(server):
    connections = psutil.Process(server.process.pid).net_connections()
    addresses = [
        connection.laddr for connection in connections if connection.status == psutil.CONN_LISTEN
    ]
    assert addresses == [("127.0.0.1", server.port)]


def test_cross_origin_requests_are_rejected(server):
    assert get_status(server, WEBSOCKET_PATH, WEBSOCKET_HEADERS | {"Origin": server.url}) == 101
    for origin in ("http://other.example", "null"):
        assert get_status(server, WEBSOCKET_PATH, WEBSOCKET_HEADERS | {"Origin": origin}) == 403
        assert get_status(server, OPEN_PATH, {"Origin": origin}, UNKNOWN_PROJECT_BODY) == 403


def test_a_proxied_or_rebound_request_is_not_the_owners(server):
    # The owner passes authorization, and then learns that the project does not exist.
    assert get_status(server, OPEN_PATH, body=UNKNOWN_PROJECT_BODY) == 400
    for headers in (
        {"Host": "other.example", "X-Seqlab-Local": "1"},
        {"X-Forwarded-For": "127.0.0.1"},
        {"Forwarded": "for=192.0.2.1"},
    ):
        assert get_status(server, OPEN_PATH, headers, UNKNOWN_PROJECT_BODY) == 403


def test_a_save_is_stored_only_if_its_annotation_is_valid(user, server):
    user.open_editor("你好")
    [(project_uid,)] = server.query_database("SELECT uid FROM projects WHERE name = 'zh'")
    [(sentence_id,)] = server.query_database("SELECT id FROM sentences WHERE text = '你好'")

    def send_save(annotation):
        save = {"project": project_uid, "sentence": sentence_id, "uid": "u", "words": annotation}
        return get_status(server, "/seqlab/editor/save", body=json.dumps(save))

    for description, annotation in INVALID_ANNOTATIONS.items():
        assert send_save(annotation) == 400, description
    assert user.get_saved_annotations("你好") == []
    assert send_save([[0, 2, "X"]]) == 200
    assert user.get_saved_annotations("你好") == ["你好/X"]


def test_an_error_page_has_no_traceback_and_no_deploy_button(user, server):
    user.tag_text("你好")
    server.query_database("UPDATE projects SET language = 'unknown'")  # causes a KeyError
    try:
        user.open_page("annotate?project=zh&view=project")
        expect(user.page.get_by_text("Something went wrong")).to_be_visible()
        page_text = user.page.locator("body").inner_text()
    finally:  # The cleanup has to load the projects.
        server.query_database("UPDATE projects SET language = 'zh'")
    assert not any(word in page_text for word in ("Traceback", ".py", "SELECT", "Deploy"))
