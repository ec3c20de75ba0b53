"""Compute the figure of a link once, for all the sessions that open that link."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import cast

import streamlit as st
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

from seqcore.charts import Figure
from seqcore.i18n import get_language
from seqcore.models.loading import get_custom_models_directory
from seqlab.ui.figure import SerializedFigure, serialize_figure
from seqlab.ui.query_params import QueryParams

_MAX_CACHED_FIGURES = 32


def load_linked_figure(
    params: QueryParams,
    plot: Callable[[], Figure],
    identity: str,
    constraints: Mapping[int, str] = frozendict(),
) -> SerializedFigure:
    """Return the figure of `plot`, which is called only if no session has the same inputs.

    The figure may depend only on the page, the language, the widgets that are bound through
    `params`, and `constraints`. `identity` is the argument of `serialize_figure`.
    """
    page_hash = cast("ScriptRunContext", get_script_run_ctx()).page_script_hash
    inputs = [page_hash, get_language(), params.get_values(), constraints, _list_model_versions()]
    return _serialize_once(repr(inputs), identity, plot)


# Sessions that miss the same key wait for one call. The cache ignores the argument `_plot`.
@st.cache_resource(max_entries=_MAX_CACHED_FIGURES, show_spinner=False)
def _serialize_once(key: str, identity: str, _plot: Callable[[], Figure]) -> SerializedFigure:
    return serialize_figure(_plot(), identity)


def _list_model_versions() -> list[tuple[str, int]]:
    """Return the name and the modification time of each custom model, which training replaces."""
    versions = []
    for directory in get_custom_models_directory().glob("*/"):
        with suppress(OSError):  # it has just been deleted
            versions.append((directory.name, directory.stat().st_mtime_ns))
    return versions
