"""Every message that a page can show is in the catalogue, with its translation."""

import ast
import string
from pathlib import Path

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from seqcore import i18n

ROOT = Path(__file__).parent.parent
SOURCE_PATTERNS = ("app.py", "db/**.py", "pages/**.py", "seqcore/**.py", "seqlab/**.py")
TRANSLATING_FUNCTIONS = {"_", "ngettext", "N_"}
# Their messages are for programmers, and no page shows them.
PROGRAMMING_ERRORS = {"TypeError", "NotImplementedError", "RuntimeError", "KeyError"}


def get_field_names(message):
    return {name for _, name, _, _ in string.Formatter().parse(message) if name}


def get_last_form(message):
    """Return the plural form of a message that has one. A singular form may omit the count."""
    return message if isinstance(message, str) else message[-1]


def find_untranslated_literals(node):
    """Yield each string literal with a word in it that is outside a translating call."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", None) in TRANSLATING_FUNCTIONS:
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        is_prose = " " in node.value and any(map(str.isalpha, node.value))
        if is_prose:
            yield node
    for child in ast.iter_child_nodes(node):
        yield from find_untranslated_literals(child)


def iter_raised_errors():
    """Yield the path and the node of each call that constructs an error for users."""
    for package in ("db", "pages", "seqcore", "seqlab"):
        for path in (ROOT / package).rglob("*.py"):
            if path.is_relative_to(ROOT / "seqlab" / "cli"):
                continue
            for node in ast.walk(ast.parse(path.read_bytes())):
                name = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
                if name.endswith("Error") and name not in PROGRAMMING_ERRORS:
                    yield path.relative_to(ROOT), node


def extract_messages():
    methods = [(pattern, "python") for pattern in SOURCE_PATTERNS]
    return {get_last_form(entry[2]) for entry in extract_from_dir(ROOT, methods)}


def test_every_message_is_translated_with_the_same_fields():
    with (i18n.LOCALE_DIRECTORY / "zh.po").open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id and not entry.fuzzy]
    catalogue = {get_last_form(entry.id): get_last_form(entry.string) for entry in entries}
    assert set(catalogue) == extract_messages()
    invalid_messages = [
        message
        for message, translation in catalogue.items()
        if not translation or get_field_names(message) != get_field_names(translation)
    ]
    assert invalid_messages == []


def test_every_error_message_is_marked_for_translation():
    untranslated = [
        f"{path}:{literal.lineno}"
        for path, call in iter_raised_errors()
        for literal in find_untranslated_literals(call)
    ]
    assert untranslated == []


def test_no_message_outside_the_command_line_names_an_option():
    assert [message for message in extract_messages() if " --" in message] == []
