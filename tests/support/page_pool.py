"""Browser pages that tests use one after another.

A new context must download and compile all of Streamlit's JavaScript, which doubles the CPU time
of a page load. A reused page keeps only its caches.
"""

from collections import defaultdict
from contextlib import contextmanager

from tests.support.browser import TIMEOUT_MILLISECONDS, create_stable_page

DEFAULT_VIEWPORT = frozendict(width=1280, height=720)
# The app's scripts run until the page unloads, and must not write to the storage again.
_CLEAR_STORAGE_SCRIPT = """() => {
    Storage.prototype.setItem = () => {};
    localStorage.clear();
    sessionStorage.clear();
}"""


class PagePool:
    """The idle pages of `browser`. Each page has its own context."""

    def __init__(self, browser):
        self._browser = browser
        self._pages_by_options = defaultdict(list)

    @contextmanager
    def acquire_page(self, server, viewport=DEFAULT_VIEWPORT, color_scheme="light", **options):
        """Yield a blank page for `server`, with no cookies, no stored values and no routes.

        `viewport`, `color_scheme` and `options` are arguments of Playwright's `new_context`.
        """
        idle_pages = self._pages_by_options[frozendict(options)]
        page = idle_pages.pop() if idle_pages else self._create_page(options)
        page.set_viewport_size(dict(viewport))
        page.emulate_media(color_scheme=color_scheme)
        yield page
        if page.is_closed() or not server.is_running():
            page.context.close()
        else:
            _reset_page(page, server)
            idle_pages.append(page)

    def _create_page(self, options):
        context = self._browser.new_context(**options)
        context.set_default_timeout(TIMEOUT_MILLISECONDS)
        return create_stable_page(context)


def _reset_page(page, server):
    for other_page in page.context.pages:
        if other_page is not page:
            other_page.close()
    if not page.url.startswith(server.url):
        page.goto(server.get_health_url())
    page.evaluate(_CLEAR_STORAGE_SCRIPT)
    page.goto("about:blank")
    page.unroute_all(behavior="ignoreErrors")
    page.context.clear_cookies()
    page.mouse.move(0, 0)
