"""Parse an algorithm's settings from NAME=VALUE pairs or from TOML."""

import tomllib
from pathlib import Path

from seqcore.errors import InputError
from seqcore.formats.files import read_text
from seqcore.i18n import _
from seqcore.models.hyperparameters import Settings


def parse_setting(text: str) -> tuple[str, str]:
    """Return the name and the value in `text`, which has the form NAME=VALUE."""
    name, separator, value = text.partition("=")
    if not separator:
        raise InputError(_("expected NAME=VALUE, as in epochs=20, got {text!r}", text=text))
    return name.strip(), value.strip()


def parse_settings(text: str, source_name: str) -> Settings:
    """Return the settings in the TOML `text`. Error messages start with `source_name`."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        message = _('{name}: expected lines such as epochs = 20 or chars = "cnn" ({error})')
        raise InputError(message.format(name=source_name, error=error)) from None


def read_settings(path: Path) -> Settings:
    """Return the settings in the TOML file at `path`."""
    return parse_settings(read_text(path), str(path))
