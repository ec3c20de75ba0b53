"""Server start-up: print the URLs, open the browser, and load the models in the background."""

import gc
import logging
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from seqcore.errors import InputError
from seqlab.frontend.urls import get_base_path
from seqlab.server.auth import TEACHER_PATH, is_classroom, is_listening_on_loopback
lazy from seqcore.runtime import jit
lazy from seqlab.frontend import vega
lazy from seqlab.services import accounts, app_state, precompilation

_WILDCARD_HOSTS = frozenset({None, "0.0.0.0", "::"})  # noqa: S104 (compared, not bound)
_DOCUMENTATION_ADDRESS = ("192.0.2.1", 9)  # reserved by RFC 5737, so it takes the default route
_GC_THRESHOLD = 200_000  # Decoding allocates many small objects, and none is in a cycle.
_FIRST_PAGE_SECONDS = 3  # how long the warm-up leaves the CPU to the first page

first_page_event = threading.Event()  # set once the Tag page's models are loaded, or cannot be
ready_event = threading.Event()  # set once the other pages' kernels are compiled too
compiling_event = threading.Event()  # set if a kernel is missing from the cache
_owner_key = ""  # of the last printed link; the database has only its hash


def get_server_url() -> str:
    """Return the server's URL, with a host that other computers can use if they can connect."""
    host = st.get_option("server.address")
    if host in _WILDCARD_HOSTS:
        host = _find_network_host()
    if ":" in host:
        host = f"[{host}]"
    return f"http://{host}:{st.get_option('server.port')}{get_base_path()}"


def _find_network_host() -> str:
    """Return the IP address of the default route's interface, or else the host name."""
    with socket.socket(type=socket.SOCK_DGRAM) as udp_socket:
        try:
            # Connecting a UDP socket selects a route, and sends no packet.
            udp_socket.connect(_DOCUMENTATION_ADDRESS)
        except OSError:
            return socket.gethostname()
        return str(udp_socket.getsockname()[0])


@asynccontextmanager
async def run_lifespan(_app: st.App) -> AsyncIterator[None]:
    """Start the warm-up, print the URLs and open the browser. This is the ASGI lifespan."""
    # torch's threads would compete with the threads of the sessions.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    gc.set_threshold(_GC_THRESHOLD)
    # The browser fetches the page while the models load.
    threading.Thread(target=_warm_up_models, daemon=True).start()

    url = get_server_url()
    print(f"seqlab is at {url} (Ctrl+C stops it)", flush=True)
    if _needs_owner_link():
        url = _print_owner_link_or_exit()
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _needs_owner_link() -> bool:
    return is_classroom() or not is_listening_on_loopback()


def print_owner_link() -> str:
    """Print a single-use link that signs the owner in, and return it.

    An unused link is printed again, so a stranger who asks for a link cannot invalidate it.
    """
    global _owner_key
    database = app_state.get_database()
    if not accounts.find_link(database, _owner_key, "link"):
        _owner_key = accounts.issue_teacher_key(database)
    url = f"{get_server_url()}{TEACHER_PATH}?key={_owner_key}"
    role = "teacher" if is_classroom() else "owner"
    print(f"The {role}'s sign-in link (secret; it works once, within 12 hours): {url}", flush=True)
    return url


def _print_owner_link_or_exit() -> str:
    try:
        return print_owner_link()
    except (InputError, OSError) as error:
        print(f"seqlab: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # The server would print an exception with its traceback.


def _announce_compilation() -> None:
    if not compiling_event.is_set():
        print(jit.COMPILATION_NOTICE, flush=True)
    compiling_event.set()


def _warm_up_first_page() -> None:
    app_state.warm_up_tagging()
    first_page_event.set()


def _warm_up_models() -> None:
    try:
        accounts.revoke_orphaned_teacher_keys(app_state.get_database())
        jit.on_first_compile(_announce_compilation)
        if precompilation.list_pending_tasks():
            _announce_compilation()
        precompilation.compile_kernels(on_first_page_ready=_warm_up_first_page)
        ready_event.set()
        if not compiling_event.is_set():
            time.sleep(_FIRST_PAGE_SECONDS)
        app_state.warm_up_editing()
        vega.get_vega_module()
    except (InputError, OSError) as error:  # The page raises the same error, and displays it.
        logging.getLogger(__name__).error("seqlab: %s", error)
    finally:
        first_page_event.set()
        ready_event.set()
