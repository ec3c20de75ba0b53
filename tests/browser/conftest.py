import functools
import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from db import projects
from db.database import Database
from tests.support.browser import TIMEOUT_MILLISECONDS, BrowserUser, find_chromium, launch_browser
from tests.support.empty_database import clear_database
from tests.support.page_pool import PagePool
from tests.support.server import Server

expect.set_options(timeout=TIMEOUT_MILLISECONDS)


@pytest.fixture(scope="package")
def browser():
    """Chromium. A wider scope would leave Playwright's event loop running in other tests."""
    if not find_chromium():
        report_missing = pytest.fail if os.environ.get("CI") else pytest.skip
        report_missing("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield launch_browser(playwright, is_for_tests=True)


@pytest.fixture(scope="package")
def page_pool(browser):
    return PagePool(browser)


@pytest.fixture(scope="package")
def get_empty_server(tmp_path_factory):
    """Return a function from command-line options to a server whose data it has just deleted.

    Test modules share a server, because a browser's caches do not apply to a new port.
    """
    with ExitStack() as exit_stack:

        @functools.cache
        def get_server(options):
            server = Server(tmp_path_factory.mktemp("data"), options=options)
            return exit_stack.enter_context(server)

        def get_empty_server(options=()):
            server = get_server(options)
            clear_database(server.data_directory)
            for directory in server.data_directory.glob("*/"):
                shutil.rmtree(directory)
            return server

        yield get_empty_server


@pytest.fixture(scope="module")
def server_options():
    """The command-line options of `server`. A test module can override this fixture."""
    return ()


@pytest.fixture(scope="module")
def server(get_empty_server, server_options):
    """A server that has no data when the first test of the module starts."""
    return get_empty_server(server_options)


@pytest.fixture
def project_cleanup(server):
    """Delete all projects after the test, with their sentences and what their models learned."""
    yield
    database = Database(server.data_directory)
    for project in projects.list_projects(database):
        projects.delete_project(database, project.id)
    database.engine.dispose()


@pytest.fixture
def create_user(page_pool, server):
    """Return a factory of users, each with their own browser context.

    The test fails if a script throws an error, or if a page requests an external URL.
    """
    exit_stack = ExitStack()
    script_errors = []
    external_urls = []

    def record_external_request(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            external_urls.append(request.url)

    def record_script_error(event):
        script_errors.append(event.error)

    def create_user(locale="en-GB", **context_options):
        page_manager = page_pool.acquire_page(server, locale=locale, **context_options)
        page = exit_stack.enter_context(page_manager)
        # Every external request fails, and listening to all requests would slow each page load.
        listeners = {"weberror": record_script_error, "requestfailed": record_external_request}
        for event_name, listener in listeners.items():
            page.context.on(event_name, listener)
            exit_stack.callback(page.context.remove_listener, event_name, listener)
        return BrowserUser(page, server)

    with exit_stack:
        yield create_user
    assert script_errors == []
    assert external_urls == []


@pytest.fixture
def user(create_user):
    return create_user()
