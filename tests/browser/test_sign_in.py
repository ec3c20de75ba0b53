"""Signing in and out, on a server below a base path."""

import os
from contextlib import ExitStack
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import find_serious_violations
from tests.support.browser import COMPILE_TIMEOUT_MILLISECONDS, BrowserUser, create_stable_page
from tests.support.server import CLASSROOM_OPTIONS, Server
from tests.support.sign_in import sign_in_teacher

BASE_PATH = "/school/lab"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server whose `url` has the base path."""
    server = Server(tmp_path_factory.mktemp("data"), options=CLASSROOM_OPTIONS)
    server.url += BASE_PATH
    with patch.dict(os.environ, STREAMLIT_SERVER_BASE_URL_PATH=BASE_PATH):
        server.start()
    yield server
    server.stop()


@pytest.fixture
def create_user(create_user, server):
    """Return a factory of users. A request outside the base path fails the test."""
    urls = []

    def record_request(request):
        urls.append(request.url)

    def create_recorded_user():
        user = create_user()
        user.page.context.on("request", record_request)
        exit_stack.callback(user.page.context.remove_listener, "request", record_request)
        return user

    with ExitStack() as exit_stack:
        yield create_recorded_user
    assert [url for url in urls if not url.startswith((server.url, "data:", "blob:"))] == []


def sign_out(user):
    user.click_element("Sign out")
    expect(user.page.locator("h1")).to_have_text("You are signed out")


def test_a_lesson_works_from_the_printed_link_to_signing_out(create_user, server):
    teacher = create_user()
    teacher.open_page("teacher")
    teacher.click_element("Print a new link")
    expect(teacher.page.get_by_text("Open the last link")).to_be_visible()
    teacher.page.goto(server.get_teacher_url())
    assert find_serious_violations(teacher.page, "main") == []
    teacher.page.get_by_role("button", name="Sign in").dblclick()
    join_url = teacher.page.locator(".st-key-join-url")
    expect(join_url).to_contain_text(f"{BASE_PATH}/join", timeout=COMPILE_TIMEOUT_MILLISECONDS)
    join_code = teacher.page.locator(".st-key-join-code").inner_text().strip()
    cookie_paths = {cookie["name"]: cookie["path"] for cookie in teacher.page.context.cookies()}
    assert cookie_paths["seqlab"] == BASE_PATH

    editor_tab = BrowserUser(create_stable_page(teacher.page.context), server)
    editor_tab.correct_text("你好。")
    editor_tab.editor.focus()
    editor_tab.press_keys("Enter")
    assert len(editor_tab.get_saved_annotations("你好。")) == 1
    editor_tab.select_view("Export")
    with editor_tab.page.expect_download() as download:
        editor_tab.click_element("Download the archive", "link")
    assert download.value.suggested_filename == "zh.seqlab"

    teacher.click_element("Tag", "link")  # the header's sign-out link must not cover the menus
    expect(teacher.page.get_by_label("Chinese or English text")).to_be_visible()
    teacher.click_element("Sign out", "link")
    sign_out(teacher)
    expect(editor_tab.page.locator(".st-key-closed-page")).to_contain_text("Only the teacher")
    teacher.page.goto(server.get_teacher_url())
    expect(teacher.page.get_by_role("alert")).to_contain_text("has been used")

    student = teacher  # the next user of the same computer
    student.page.goto(f"{server.url}/join")
    student.page.locator("input[name=code]").fill(join_code)
    student.page.get_by_label("Your name").fill("Li Na")
    student.click_element("Join")
    expect(student.page.get_by_text("Li Na")).to_be_visible()
    student.open_page("course?chapter=evaluation")
    app_link = student.page.get_by_role("link", name="Score any segmenter")
    expect(app_link).to_have_attribute("href", f"{BASE_PATH}/compare?view=scores&lang=en")


def test_an_ended_sign_in_cannot_use_the_buttons_that_it_still_shows(create_user, server):
    forgotten_browser = sign_in_teacher(create_user())
    teacher = sign_in_teacher(create_user())
    # Without this request, the page cannot learn that its sign-in has ended.
    forgotten_browser.page.route("**/seqlab/identity", lambda route: route.abort())
    for user in (forgotten_browser, teacher):
        user.open_page("sign_ins")
        expect(user.page.get_by_text("This browser", exact=True)).to_be_visible()

    teacher.page.get_by_role("button", name="End", exact=True).click()
    expect(teacher.page.get_by_role("button", name="Ended")).to_be_disabled()
    stale_button = forgotten_browser.page.get_by_role("button", name="End", exact=True)
    with forgotten_browser.page.expect_websocket():  # The server closes the first one.
        stale_button.click()
    app = forgotten_browser.page.get_by_test_id("stApp")
    expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
    stale_button.click()
    expect(forgotten_browser.page.locator(".st-key-closed-page")).to_be_visible()
    assert teacher.page.request.get(f"{server.url}/seqlab/identity").text() == "owner"
