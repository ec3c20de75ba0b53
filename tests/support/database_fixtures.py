"""Fixtures for an empty database and its projects. A test that uses one runs on both engines."""

import os
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import create_engine, make_url

from db import dialects, sentences
from db.database import Database
from seqlab.services import project_management
from tests.support.empty_database import build_empty_database
from tests.support.projects import SHOP_TEXT, ProjectDriver


@pytest.fixture(scope="session", autouse=True)
def _migrate_empty_database_once():
    """Start each new SQLite file as a copy of the first. Every archive is such a file, too."""
    content = build_empty_database()
    create_sqlite_engine = dialects.create_sqlite_engine

    def create_file_and_engine(path):
        if not Path(path).exists():
            Path(path).write_bytes(content)
        return create_sqlite_engine(path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dialects, "create_sqlite_engine", create_file_and_engine)
        yield


@contextmanager
def _create_postgresql_database(template_name="template1"):
    """Yield the URL of a new copy of the database `template_name`, and then drop the copy."""
    server_url = os.environ.get("SEQLAB_TEST_POSTGRESQL")
    if not server_url:
        stop_test = pytest.fail if os.environ.get("CI") else pytest.skip
        stop_test("SEQLAB_TEST_POSTGRESQL is not set")
    url = make_url(server_url)
    database_name = f"seqlab_test_{uuid.uuid4().hex}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {database_name} TEMPLATE {template_name}")
        yield url.set(database=database_name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {database_name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(scope="session")
def migrated_template_name():
    """The name of a PostgreSQL database that has the current schema."""
    with _create_postgresql_database() as url:
        Database(url).close()
        yield make_url(url).database


@pytest.fixture
def postgresql():
    """The URL of a database without tables, on the server that SEQLAB_TEST_POSTGRESQL names."""
    with _create_postgresql_database() as url:
        yield url


@pytest.fixture
def migrated_postgresql(migrated_template_name):
    """The URL of a new PostgreSQL database that has the current schema."""
    with _create_postgresql_database(migrated_template_name) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_location(request, tmp_path):
    if request.param == "postgresql":
        # A test without the `database` fixture may run the migrations itself.
        is_migrated = "database" in request.fixturenames
        return request.getfixturevalue("migrated_postgresql" if is_migrated else "postgresql")
    # The name has characters that are special in URLs and in Alembic's configuration.
    return tmp_path / "100% 数据?"


@pytest.fixture
def database(database_location):
    with closing(Database(database_location)) as database:
        yield database


@pytest.fixture
def create_driver(database):
    """A function that takes the arguments of `create_project`, and returns a `ProjectDriver`."""

    def create_driver(*arguments, **settings):
        project = project_management.create_project(database, *arguments, **settings)
        return ProjectDriver(database, project)

    return create_driver


@pytest.fixture
def driver(database):
    """The driver of the empty built-in Chinese project."""
    return ProjectDriver(database, project_management.get_standard_project(database, "zh"))


@pytest.fixture
def project_model(driver):
    """The model of the project of `driver`, with three new sentences. The first is `SHOP_TEXT`."""
    sentences.add_sentences(driver.database, driver.id, [SHOP_TEXT, "提示：关门", "你好"])
    return driver.load_model()
