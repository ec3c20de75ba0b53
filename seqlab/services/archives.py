"""A whole project in one file: a zipped SQLite database that holds only that project.

An old archive therefore opens through the same migrations as an old database.
"""

import errno
import io
import lzma
import tempfile
import zipfile
import zlib
from compression import zstd
from contextlib import closing
from pathlib import Path
from typing import IO

from db import projects
from db.database import FILE_NAME, DamagedDatabaseError, Database
from db.project_copy import copy_project
from db.schema import Project
from seqcore.errors import InputError
from seqcore.i18n import _
from seqlab.services import base_models, project_management

EXTENSION = "seqlab"
MAX_UNPACKED_BYTES = 4_000_000_000
_ZIP_SIGNATURE = b"PK"
# A damaged header can name any compression method, or encryption, or an impossible offset.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    EOFError,
    OverflowError,
    RuntimeError,
    ValueError,
)


def create_archive(database: Database, project: Project) -> bytes:
    """Return the content of an archive of `project`."""
    output = io.BytesIO()
    with tempfile.TemporaryDirectory() as directory:
        with closing(Database(Path(directory))) as target:
            _copy_under_name(database, project, target, project.name)
            _check_copy(target, database)
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(Path(directory, FILE_NAME), FILE_NAME)
    return output.getvalue()


def _check_copy(copy: Database, source: Database) -> None:
    """Raise `DamagedDatabaseError` for `source` if a restore would reject `copy`.

    Checking only the copy lets a user archive the intact projects of a damaged database.
    """
    try:
        copy.check_integrity()
    except DamagedDatabaseError:
        source.check_integrity()
        raise


def restore_archive(
    database: Database, file: IO[bytes], file_name: str, name: str | None = None
) -> Project:
    """Add the project in the archive `file` to `database`, and return it.

    `name` replaces the project's name. A name that is in use raises `InputError`, as does an
    invalid archive, and `database` is then unchanged. `file_name` is for error messages.
    """
    with tempfile.TemporaryDirectory() as directory:
        _extract_database(file, file_name, directory)
        temporary_path = str(Path(directory, FILE_NAME))
        try:
            with closing(Database(Path(directory))) as source:
                project = _get_valid_project(source, file_name)
                new_name = project_management.normalize_name(name or project.name)
                _copy_under_name(source, project, database, new_name)
        except DamagedDatabaseError as error:
            if error.database_name != temporary_path:
                raise
            raise _create_damage_error(file_name, error.cause) from None
        except InputError as error:
            raise InputError(str(error).replace(temporary_path, file_name)) from None
    return project_management.get_project_by_name(database, new_name)


def _extract_database(file: IO[bytes], file_name: str, directory: str) -> None:
    file.seek(0)
    if file.read(len(_ZIP_SIGNATURE)) != _ZIP_SIGNATURE:
        raise _create_file_type_error(file_name)
    try:
        with zipfile.ZipFile(file) as archive:
            _check_unpacked_size(archive.getinfo(FILE_NAME).file_size, file_name)
            archive.extract(FILE_NAME, directory)
    except InputError:
        raise
    except KeyError:
        raise _create_file_type_error(file_name) from None
    except _ZIP_ERRORS as error:
        raise _create_damage_error(file_name, error) from None
    except OSError as error:
        # Invalid bzip2 data has no errno, and a negative offset has EINVAL.
        if error.errno in {None, errno.EINVAL}:
            raise _create_damage_error(file_name, error) from None
        raise


def _check_unpacked_size(size: int, file_name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        message = _("{name}: expected at most {limit:,} bytes after unpacking, got {size:,}")
        raise InputError(message.format(name=file_name, limit=MAX_UNPACKED_BYTES, size=size))


def _get_valid_project(source: Database, file_name: str) -> Project:
    """Return the only project in `source`, the database of the archive `file_name`."""
    source.check_integrity()
    stored_projects = projects.list_projects(source)
    if len(stored_projects) != 1:
        cause = _("expected 1 project, got {count}", count=len(stored_projects))
        raise _create_damage_error(file_name, cause)
    [project] = stored_projects
    is_language_known = project.language in base_models.LANGUAGES
    if not is_language_known or project.tag_set not in project_management.STANDARD_TAGS:
        cause = _(
            "unknown language {language!r} or tag set {tag_set!r}",
            language=project.language,
            tag_set=project.tag_set,
        )
        raise _create_damage_error(file_name, cause)
    return project


def _create_file_type_error(file_name: str) -> InputError:
    message = _("{name}: expected a project archive, got another kind of file")
    return InputError(message.format(name=file_name))


def _create_damage_error(file_name: str, cause: object) -> InputError:
    message = _("{name}: the archive is damaged or incomplete ({cause}), so nothing was restored")
    return InputError(message.format(name=file_name, cause=cause))


def _copy_under_name(source: Database, project: Project, target: Database, name: str) -> None:
    with target.write() as session:
        project_management.reserve_name(session, name, project)
        copy_project(source, session, project.id, name)
