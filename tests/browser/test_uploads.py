"""Only the owner can use Streamlit's upload route, whatever its path is."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from db.database import Database
from seqlab.server.auth import SESSION_COOKIE
from tests.support.editor_api import create_student_token
from tests.support.server import CLASSROOM_OPTIONS, send_request
from tests.support.sign_in import sign_in_teacher

UPLOADED_FILE = {"name": "corpus.txt", "mimeType": "text/plain", "buffer": "青禾/PROPN".encode()}


@pytest.fixture(scope="module")
def server_options():
    return CLASSROOM_OPTIONS


def build_upload_body(content_type):
    """Return the multipart body of the upload. Chromium does not expose a body with a file."""
    boundary = content_type.partition("boundary=")[2]
    lines = [
        f"--{boundary}",
        f'Content-Disposition: form-data; name="file"; filename="{UPLOADED_FILE["name"]}"',
        "",
        UPLOADED_FILE["buffer"].decode(),
        f"--{boundary}--",
    ]
    return "\r\n".join(lines).encode()


def replay_upload(server, request, cookies):
    """Send the browser's upload `request` again, with `cookies` in place of its own."""
    headers = request.all_headers()
    body = build_upload_body(headers["content-type"])
    headers["content-length"] = str(len(body))
    headers["cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
    return send_request(server, urlsplit(request.url).path, headers, body, request.method)


def test_the_teachers_upload_is_rejected_when_a_student_or_visitor_replays_it(create_user, server):
    teacher = sign_in_teacher(create_user())
    teacher.open_page("annotate?project=zh&view=import")
    with teacher.page.expect_response(lambda response: response.request.method != "GET") as event:
        teacher.page.locator("input[type=file]").set_input_files(UPLOADED_FILE)
    assert event.value.ok
    expect(teacher.page.locator(".word", has_text="青禾")).to_be_visible()

    request = event.value.request
    cookies = {cookie["name"]: cookie["value"] for cookie in teacher.page.context.cookies()}
    status, _body = replay_upload(server, request, cookies)
    assert status == event.value.status

    # Only the session cookie differs, so Streamlit's XSRF check would accept these requests.
    database = Database(server.data_directory)
    student_cookies = cookies | {SESSION_COOKIE: create_student_token(database, "Li Na")}
    database.engine.dispose()
    visitor_cookies = {name: value for name, value in cookies.items() if name != SESSION_COOKIE}
    for other_cookies in (student_cookies, visitor_cookies):
        status, body = replay_upload(server, request, other_cookies)
        assert status == 403
        assert body.startswith(b"seqlab does not allow")
