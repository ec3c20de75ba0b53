"""Locations of the user's data."""

import os
from pathlib import Path

import platformdirs


def get_data_directory() -> Path:
    """Return the directory of the database, the trained models and the downloaded corpora."""
    default_directory = platformdirs.user_data_dir("seqlab", appauthor=False)
    return Path(os.environ.get("SEQLAB_DATA") or default_directory)


def get_corpora_directory() -> Path:
    """Return the default directory of the downloaded corpora."""
    return get_data_directory() / "corpora"
