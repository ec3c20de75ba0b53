"""What the handlers of all modes have in common."""

import functools
from collections.abc import Callable
from typing import Any, ClassVar, Protocol, get_type_hints

from seqlab.server.editor_api.requests import Request
from seqlab.server.editor_api.responses import Response
from seqlab.services.accounts import Principal

# A handler's method. Its annotations declare the types of the request and the response.
type ActionMethod = Callable[[Any, Any], Response]


class ForbiddenError(Exception):
    """The principal may not use this handler. The request may succeed after signing in again."""


class Handler(Protocol):
    """Serves one request in one mode of the editor."""

    ACTIONS: ClassVar[frozendict[str, ActionMethod]]  # by the action's name in the URL

    def __init__(self, principal: Principal, target_uid: str) -> None:
        """Load the project or assignment `target_uid` for `principal`, or raise ForbiddenError."""


@functools.cache
def get_request_type(method: ActionMethod) -> type[Request]:
    """Return the model of the `request` parameter of `method`."""
    request_type: type[Request] = get_type_hints(method)["request"]
    return request_type


def get_response_type(method: ActionMethod) -> type[Response]:
    """Return the model that `method` returns."""
    response_type: type[Response] = get_type_hints(method)["return"]
    return response_type
