"""The component with which an open tab polls the server. It is static/session-watcher.js."""

import json
from collections.abc import Collection

from seqlab.frontend.urls import get_url_path
from seqlab.server.auth import get_identity
from seqlab.server.identity import CLASS_VERSION_HEADER, IDENTITY_PATH
from seqlab.server.permissions import Audience, get_page_audience
from seqlab.ui.components import get_component
lazy from seqlab.services import class_versions
lazy from seqlab.services.accounts import Principal

POLL_INTERVAL_SECONDS = 5
PUBLIC_POLL_INTERVAL_SECONDS = 60  # of a teaching page, which shows nothing of its student
_KEY = "session-watcher"


def watch_session(user: Principal, page_name: str, allowed_names: Collection[str]) -> None:
    """Reload the page `page_name` when the sign-in of `user` ends.

    A student's own page, or a teaching page that is not in `allowed_names`, also reruns when the
    teacher changes the class. Call this before the page reads the class, so it misses no change.
    """
    audience = get_page_audience(page_name)
    is_student = user.student is not None
    is_closed = audience is Audience.MODEL_USERS and page_name not in allowed_names
    follows_class = is_closed or (audience is Audience.STUDENTS and is_student)
    if not user.is_signed_in and not follows_class:
        return
    is_public = audience is Audience.MODEL_USERS and is_student and not is_closed
    data = {
        "url": get_url_path(IDENTITY_PATH),
        "intervalSeconds": PUBLIC_POLL_INTERVAL_SECONDS if is_public else POLL_INTERVAL_SECONDS,
        "identity": get_identity(user),
        "classVersion": class_versions.compute_version(user) if follows_class else None,
        "classVersionHeader": CLASS_VERSION_HEADER,
    }
    # Streamlit accepts a trigger only if it has a callback. The rerun itself is the purpose.
    get_component(_KEY)(key=_KEY, data=json.dumps(data).encode(), on_version_change=lambda: None)
