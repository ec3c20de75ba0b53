"""Run the app, and time it from inside a Chromium page."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.browser import BrowserUser, launch_browser
from tests.support.server import Server

# Resolves with the milliseconds from a key press in the editor to the frame that shows its result.
TIME_EDITOR_KEY = """(editor, key) => new Promise((resolve) => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
        if (editor.ariaBusy !== "false") return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - start));
    }).observe(editor, { attributeFilter: ["aria-busy"] });
    editor.dispatchEvent(new KeyboardEvent("keydown", { key }));
})"""
WARM_UP_MILLISECONDS = 6000  # for the server to load its models


@contextmanager
def open_app(data_directory, server_options=(), user_class=BrowserUser):
    """Start a server on `data_directory`, and yield a user with an English browser."""
    server = Server(data_directory, options=server_options)
    server.start()
    try:
        with sync_playwright() as playwright:
            yield user_class(launch_browser(playwright).new_page(locale="en"), server)
    finally:
        server.stop()
