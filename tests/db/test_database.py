from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, func, make_url, select

from db import projects, sentences
from db.database import DamagedDatabaseError, Database, StorageError
from seqcore.errors import InputError
from seqlab.services import project_management
from tests.support.projects import ProjectDriver

sqlite_only = pytest.mark.parametrize("database_location", ["sqlite"], indirect=True)


@sqlite_only
def test_sqlite_uses_a_write_ahead_log(database):
    with database.engine.begin() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_database_with_an_unknown_revision_is_rejected(database, database_location):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(InputError, match="newer seqlab"):
        Database(database_location)


def test_a_connection_error_names_the_url_without_its_password(tmp_path):
    with pytest.raises(InputError, match="postgresql") as error:
        Database(f"postgresql://me:secret@/school?host={tmp_path}")
    assert "secret" not in str(error.value)


def test_a_location_string_must_be_a_postgresql_url():
    with pytest.raises(InputError, match="expected a database URL"):
        Database("school.db")


@sqlite_only
def test_a_full_disk_raises_storage_error_and_rolls_back(driver, database):
    def forbid_growth(connection, _record):
        connection.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the current size

    driver.import_text("一/NUM", accepted=True)
    database.close()
    event.listen(database.engine, "connect", forbid_growth)
    with pytest.raises(StorageError, match="could not be stored: database or disk is full"):
        driver.import_text("\n".join(f"第{i}句。" for i in range(2000)))
    assert driver.list_sentences() == [("一/NUM", "accepted")]

    event.remove(database.engine, "connect", forbid_growth)
    database.close()
    assert sentences.add_sentences(database, driver.id, ["二" * 2000]) == [2]


def test_opening_and_exporting_do_not_wait_for_a_writer(driver, database, database_location):
    driver.import_text("一/NUM")
    with ThreadPoolExecutor() as executor, database.write() as session:
        projects.update_settings(session, driver.id, {"guidelines": "uncommitted"})
        opening = executor.submit(Database, database_location)
        with closing(opening.result(timeout=10)) as other_database:
            project = project_management.get_project_by_name(other_database, "zh")
            assert project.guidelines == ""
            assert ProjectDriver(other_database, project).export_text("slash") == "一/NUM\n"


def test_connection_options_select_the_schema(postgresql, monkeypatch):
    with closing(Database(postgresql)) as database, database.engine.begin() as connection:
        connection.exec_driver_sql("CREATE SCHEMA in_url; CREATE SCHEMA in_variable")
    monkeypatch.setenv("PGOPTIONS", "-c search_path=in_variable -c timezone=Asia/Shanghai")
    url = make_url(postgresql).update_query_dict({"options": "-c search_path=in_url"})
    locations = {"in_url": url.render_as_string(hide_password=False), "in_variable": postgresql}

    for schema, location in locations.items():
        with closing(Database(location)) as database:
            assert projects.list_projects(database) == []
            project_management.get_standard_project(database, "zh")
            with database.read() as session:
                assert session.scalar(select(func.current_schema())) == schema
                assert session.scalar(select(func.current_setting("timezone"))) == "UTC"


@sqlite_only
def test_a_deleted_project_leaves_no_text_in_the_files(create_driver, database, database_location):
    deleted = create_driver("deleted", "spaced", "upos")
    kept = create_driver("kept", "spaced", "upos")
    for index in range(20):
        sentences.add_sentences(database, deleted.id, [f"secret {index} " * 20])
        sentences.add_sentences(database, kept.id, [f"public {index} " * 20])
    projects.delete_project(database, deleted.id)

    content = b"".join(path.read_bytes() for path in database_location.iterdir())
    assert b"public" in content
    assert b"secret" not in content


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("ALTER TABLE corrections RENAME TO other", "corrections"),
        ("ALTER TABLE corrections DROP COLUMN author", "author"),
        ("UPDATE corrections SET answer = '[[0,'", "the table corrections has an invalid value"),
    ],
)
def test_damage_is_reported_with_the_name_of_the_database(driver, database, statement, cause):
    driver.import_text("一/NUM")
    with database.engine.begin() as connection:
        connection.exec_driver_sql(statement)
    with pytest.raises(DamagedDatabaseError, match=cause) as error:
        driver.list_sentences()
    assert str(error.value).startswith(f"{database.name}: the database is damaged (")
    assert "\n" not in str(error.value)


@sqlite_only
def test_an_error_in_an_intact_database_is_not_reported_as_damage(driver, database):
    driver.import_text("一/NUM")
    with pytest.raises(ValueError, match="invalid literal"), database.read():
        int("x")
