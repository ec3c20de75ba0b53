"""Serve the files that a page offers, to the user whose tab shows that page.

Streamlit's own download button stores a generated file without a reference to its session, so the
reruns of other sessions can delete the file before the browser requests it. Here, the request
itself generates the file, and nothing stores it.
"""

import mimetypes
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import quote, urlencode

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from seqcore import i18n
from seqcore.errors import InputError
from seqcore.i18n import _
from seqlab.frontend.urls import get_url_path
from seqlab.server.auth import get_identity, identify_principal
from seqlab.server.language import set_request_language
from seqlab.server.permissions import can_open_page
lazy from db.database import StorageError
lazy from seqlab.services.accounts import Principal

DOWNLOAD_PATH = "/seqlab/download"

_DEFAULT_MEDIA_TYPE = "application/octet-stream"
_NO_STORE_HEADERS = frozendict({"Cache-Control": "no-store"})

type ContentFactory = Callable[[], str | bytes]

_registries: dict[str, DownloadRegistry] = {}  # by the uid in their URLs


class _Download(NamedTuple):
    file_name: str
    create_content: ContentFactory
    language: str
    page_name: str
    identity: str  # of the user who sees the page


class DownloadRegistry:
    """The files that one browser tab offers."""

    def __init__(self, is_connected: Callable[[], bool]) -> None:
        """`is_connected` returns whether the tab has a connection to its session."""
        self._is_connected = is_connected
        self._disconnected_since: float | None = None
        self._uid = secrets.token_urlsafe()
        self._downloads: dict[str, _Download] = {}
        self._offered_keys: set[str] = set()
        self._page_name = ""
        self._identity = ""

    @contextmanager
    def track_run(self, page_name: str, principal: Principal) -> Iterator[None]:
        """Run the page `page_name` for `principal`, then remove the files that it did not offer.

        The earlier files stay during the run, and after an interrupted one, as their links do.
        """
        _release_closed_tabs()
        self._page_name = page_name
        self._identity = get_identity(principal)
        self._offered_keys = set()
        yield
        for key in self._downloads.keys() - self._offered_keys:
            self._downloads.pop(key, None)  # an interrupted run may still be finishing

    def add_file(self, key: str, file_name: str, create_content: ContentFactory) -> str:
        """Offer the result of `create_content` as `file_name`, and return its URL.

        `key` identifies the download, and gives the same URL in every run, so
        a click during a rerun succeeds.
        """
        _registries[self._uid] = self  # not earlier, because every run checks every registry
        self._offered_keys.add(key)
        self._downloads[key] = _Download(
            file_name, create_content, i18n.get_language(), self._page_name, self._identity
        )
        query = urlencode({"tab": self._uid, "key": key})
        return get_url_path(f"{DOWNLOAD_PATH}?{query}")

    def find_file(self, key: str) -> _Download | None:
        """Return the download that has `key`, or None."""
        return self._downloads.get(key)

    def release_if_closed(self, now: float) -> None:
        """Remove all files if the tab can no longer reconnect at the monotonic time `now`."""
        if self._is_connected():
            self._disconnected_since = None
        elif self._disconnected_since is None:
            self._disconnected_since = now
        elif now - self._disconnected_since > st.get_option("server.disconnectedSessionTTL"):
            _registries.pop(self._uid, None)
            self._downloads.clear()


def _release_closed_tabs() -> None:
    # A download can hold a whole corpus, and its closed session may wait long to be collected.
    now = time.monotonic()
    for registry in _registries.copy().values():
        registry.release_if_closed(now)


def serve_download(request: Request) -> Response:
    """Generate the file that the query of `request` names, or return why that is not possible."""
    set_request_language(request)
    key = request.query_params.get("key", "")
    registry = _registries.get(request.query_params.get("tab", ""))
    download = registry.find_file(key) if registry else None
    if download is None:
        message = _("The page no longer offers this file. Reload the page, and try again.")
        return _create_error_response(message, HTTPStatus.GONE)

    i18n.language.set(download.language)
    try:
        if not _can_download(identify_principal(request.headers), download):
            message = _("You may no longer download this file. Reload the page to see why.")
            return _create_error_response(message, HTTPStatus.FORBIDDEN)
        content = download.create_content()
    except StorageError as error:
        return _create_error_response(str(error), HTTPStatus.SERVICE_UNAVAILABLE)
    except InputError as error:
        return _create_error_response(str(error), HTTPStatus.BAD_REQUEST)
    media_type, _encoding = mimetypes.guess_file_type(download.file_name)
    disposition = f"attachment; filename*=UTF-8''{quote(download.file_name, safe='')}"
    headers = _NO_STORE_HEADERS | {"Content-Disposition": disposition}
    return Response(content, headers=headers, media_type=media_type or _DEFAULT_MEDIA_TYPE)


def _can_download(principal: Principal, download: _Download) -> bool:
    is_same_user = get_identity(principal) == download.identity
    return is_same_user and can_open_page(principal, download.page_name)


def _create_error_response(message: str, status: HTTPStatus) -> Response:
    return PlainTextResponse(message, status, _NO_STORE_HEADERS)
