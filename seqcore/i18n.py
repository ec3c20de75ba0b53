"""Translation of messages, for the library and the app. The catalogues are in seqcore/locale."""

import functools
import gettext
import io
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

lazy from babel.messages import mofile, pofile

LANGUAGES = frozendict(en="English", zh="中文")
SOURCE_LANGUAGE = "en"
LOCALE_DIRECTORY = Path(__file__).with_name("locale")

# The language of the current thread or task. It takes precedence over the provider.
language: ContextVar[str | None] = ContextVar("language", default=None)
_language_provider: Callable[[], str | None] | None = None


def set_language_provider(provider: Callable[[], str | None]) -> None:
    """Call `provider` for the language code wherever `language` is not set.

    Streamlit runs callbacks and fragments before any code of the page could set `language`.
    """
    global _language_provider
    _language_provider = provider


def get_language() -> str:
    """Return the code of the language that messages are translated into."""
    code = language.get()
    if code is None and _language_provider:
        code = _language_provider()
    return code or SOURCE_LANGUAGE


@functools.cache
def load_translations(code: str) -> gettext.NullTranslations:
    """Return the catalogue for the language `code`."""
    if code == SOURCE_LANGUAGE:
        return gettext.NullTranslations()
    # Compiling in memory takes milliseconds, and leaves no .mo file that could become stale.
    compiled = io.BytesIO()
    with (LOCALE_DIRECTORY / f"{code}.po").open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(message: str, /, **fields: object) -> str:
    """Return `message` in the current language, formatted with `fields` if any are given."""
    translation = load_translations(get_language()).gettext(message)
    return translation.format(**fields) if fields else translation


def ngettext(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """Return the form for `count` in the current language, formatted with it and `fields`.

    >>> ngettext("{count:,} sentence", "{count:,} sentences", 1200)
    '1,200 sentences'
    """
    translation = load_translations(get_language()).ngettext(singular, plural, count)
    return translation.format(count=count, **fields)


def N_(message: str) -> str:  # noqa: N802
    """Mark `message` for extraction, and return it unchanged. Pass it to `_` for display."""
    return message
