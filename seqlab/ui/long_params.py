"""Keep a page's URL short enough to load, by storing its longest values on the server.

The URL then has the digest of such a value, as in `corpus_digest=…` in place of `corpus=…`.
"""

import hashlib
from collections.abc import Mapping
from urllib.parse import quote, urlencode

from boltons.cacheutils import LRU

# nginx refuses a request line of over 8 KB, and uvicorn one of over 16 KB.
MAX_QUERY_LENGTH = 7000  # bytes
MAX_VALUE_LENGTH = 200_000  # characters; no page accepts as many
DIGEST_SUFFIX = "_digest"
_DIGEST_LENGTH = 32
_MAX_STORED_VALUE_COUNT = 200

_values_by_digest = LRU(_MAX_STORED_VALUE_COUNT)


def shorten_params(values: Mapping[str, str]) -> dict[str, str]:
    """Return `values` with the longest replaced by digests, until they fit `MAX_QUERY_LENGTH`."""
    params = dict(values)
    for name in sorted(values, key=lambda name: len(quote(values[name])), reverse=True):
        if len(urlencode(params)) <= MAX_QUERY_LENGTH:
            break
        value = params.pop(name)[:MAX_VALUE_LENGTH]
        digest = hashlib.sha256(value.encode()).hexdigest()[:_DIGEST_LENGTH]
        _values_by_digest[digest] = value
        params[name + DIGEST_SUFFIX] = digest
    return params


def expand_params(params: Mapping[str, str]) -> dict[str, str]:
    """Return the values that `shorten_params` made `params` from.

    A digest stays if its value is no longer stored, as after a restart of the server.
    """
    values = dict(params)
    for name, digest in params.items():
        value = _values_by_digest.get(digest)
        if name.endswith(DIGEST_SUFFIX) and value is not None:
            del values[name]
            values[name.removesuffix(DIGEST_SUFFIX)] = value
    return values
