"""An empty SQLite database. Copying it is much faster than running all migrations again."""

import functools
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from db.database import FILE_NAME, Database


@functools.cache
def build_empty_database():
    """Return the content of the file that the migrations create."""
    with tempfile.TemporaryDirectory() as directory_name:
        Database(Path(directory_name)).close()
        return Path(directory_name, FILE_NAME).read_bytes()


def clear_database(directory):
    """Make the database in `directory` empty. Other processes may keep it open."""
    with tempfile.TemporaryDirectory() as source_directory:
        source_path = Path(source_directory, FILE_NAME)
        source_path.write_bytes(build_empty_database())
        with (
            closing(sqlite3.connect(source_path)) as source,
            closing(sqlite3.connect(directory / FILE_NAME)) as target,
        ):
            source.backup(target)
