"""The version of a class: a hash that changes whenever the teacher changes its students' pages."""

import functools
import hashlib
import time

from db.classroom.class_state import read_class_state
from db.database import Database
from seqlab.services import app_state
from seqlab.services.accounts import Principal

_MAX_CACHED_VERSIONS = 64


def compute_version(principal: Principal) -> str:
    """Return the current version of the class of `principal`, who may be a visitor."""
    return _hash_class_state(app_state.get_database(), _get_class_id(principal))


def get_recent_version(principal: Principal) -> str:
    """Return a result of `compute_version` that is less than a second old.

    Every tab of a class polls the version, and they share one computation in each second.
    """
    second = int(time.monotonic())
    return _get_cached_version(app_state.get_database(), _get_class_id(principal), second)


def _get_class_id(principal: Principal) -> int | None:
    return principal.student.class_id if principal.student else None


@functools.lru_cache(_MAX_CACHED_VERSIONS)
def _get_cached_version(database: Database, class_id: int | None, _second: int) -> str:
    return _hash_class_state(database, class_id)


def _hash_class_state(database: Database, class_id: int | None) -> str:
    state = read_class_state(database, class_id)
    return hashlib.sha256(repr(state).encode()).hexdigest()
