"""Locations of the application's own files."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent
_WHEEL_DIRECTORY = _PACKAGE_DIRECTORY / "_app"

# Holds app.py, db and pages: inside the package in a wheel, and beside it in a checkout.
APP_DIRECTORY = _WHEEL_DIRECTORY if _WHEEL_DIRECTORY.is_dir() else _PACKAGE_DIRECTORY.parent
STATIC_DIRECTORY = _PACKAGE_DIRECTORY / "ui" / "static"
