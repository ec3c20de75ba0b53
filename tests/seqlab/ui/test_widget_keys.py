"""Streamlit identifies a widget without a key by its label, which a switch of language changes."""

import ast

from seqlab.paths import APP_DIRECTORY, STATIC_DIRECTORY

INPUT_WIDGETS = frozenset(
    "checkbox file_uploader multiselect number_input pills radio segmented_control selectbox"
    " slider text_area text_input toggle".split()
)


def is_unkeyed_widget(node):
    if not isinstance(node, ast.Call) or getattr(node.func, "attr", "") not in INPUT_WIDGETS:
        return False
    # The name of a `**binding` argument is None.
    return not any(keyword.arg in {"key", None} for keyword in node.keywords)


def test_each_input_widget_has_a_key():
    paths = [*APP_DIRECTORY.glob("pages/*.py"), *STATIC_DIRECTORY.parent.rglob("*.py")]
    assert paths
    unkeyed_widgets = [
        f"{path.name}:{node.lineno}"
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if is_unkeyed_widget(node)
    ]
    assert unkeyed_widgets == []
