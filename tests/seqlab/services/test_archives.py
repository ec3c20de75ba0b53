import io
import tempfile
import zipfile

import pytest
from sqlalchemy import event, func, select

from db import projects, sentences
from db.database import FILE_NAME, DamagedDatabaseError
from db.schema import PROJECT_TABLES
from seqcore.errors import InputError
from seqlab.services import progress, retraining
from seqlab.services.archives import create_archive, restore_archive
from tests.support.damage import DAMAGE_FUNCTIONS, run_sql
from tests.support.projects import SHOP_ANNOTATION, SHOP_TEXT, ProjectDriver, list_history
from tests.support.samples import FRENCH_CONLLU

sqlite_only = pytest.mark.parametrize("database_location", ["sqlite"], indirect=True)


def describe_project(database, project):
    """Return everything about `project` that does not depend on its ids or its name."""
    driver = ProjectDriver(database, project)
    model = driver.load_model()
    rows = [sentence for sentence, _correction in driver.search_rows()]
    history = [entry for row in rows for entry in list_history(database, row.id)]
    return {
        "settings": (project.tags, project.words, project.guidelines, project.version),
        "sentences": [(row.text, row.status, row.comment) for row in rows],
        "history": [(entry.annotation, entry.author, entry.created_at) for entry in history],
        "conllu": driver.export_text("conllu"),
        "progress": progress.measure_progress(model),
        "later_save_count": model.count_since_version(),
        "prediction": model.get_learner().analyze("I can't, nor Ana.\nVu du ciel", confidence=True),
    }


def test_an_archive_restores_the_whole_project(create_driver, database, inputs):
    # An earlier project makes the ids in the database differ from the ids in a new one.
    create_driver("earlier", "zh", "upos").import_text("他/PRON", accepted=True)
    driver = create_driver(
        "<b>p</b>", "en", "upos", tags={"T": "custom"}, guidelines="Be brief.", words="a b"
    )
    driver.import_text((inputs / "empty-nodes.conllu").read_text("utf-8") + FRENCH_CONLLU)
    driver.save_annotation([(0, 17, "T")], 2)
    sentences.set_comment(database, 3, "why?")
    retraining.retrain_project(driver.load_model())
    driver.save_annotation([(0, 10, "T")], 3)
    content = create_archive(database, driver.project)
    expected = describe_project(database, driver.reload_project())

    with pytest.raises(InputError, match="already a project called"):
        restore_archive(database, io.BytesIO(content), "file")
    renamed_project = restore_archive(database, io.BytesIO(content), "file", "copy")
    assert describe_project(database, renamed_project) == expected

    projects.delete_project(database, driver.id)
    restored_project = restore_archive(database, io.BytesIO(content), "file")
    assert describe_project(database, restored_project) == expected


def test_a_file_that_is_not_an_archive_is_rejected(database):
    with pytest.raises(InputError, match="file: expected a project archive"):
        restore_archive(database, io.BytesIO(b"no"), "file")


def get_max_ids(database):
    with database.read() as session:
        return {
            table.name: session.scalar(select(func.max(table.c.id))) or 0
            for table in PROJECT_TABLES
        }


def test_ids_grow_by_the_row_count_in_forty_rounds_of_archive_and_restore(create_driver, database):
    driver = create_driver("round 0", "unspaced", "upos")
    driver.import_text(f"{SHOP_TEXT}。你好。")
    driver.save_annotation([(0, 3, "INTJ")], 2)
    retraining.retrain_project(driver.load_model())
    driver.save_annotation([*SHOP_ANNOTATION, (7, 8, "PUNCT")], 1)
    project = driver.reload_project()
    expected = describe_project(database, project)
    row_counts = get_max_ids(database)

    for round_number in range(1, 41):
        file = io.BytesIO(create_archive(database, project))
        project = restore_archive(database, file, "file", f"round {round_number}")
    assert get_max_ids(database) == {name: 41 * count for name, count in row_counts.items()}
    assert describe_project(database, project) == expected


def test_an_archive_ignores_the_saves_that_are_stored_while_it_is_made(driver, database):
    def save_once(_connection, _cursor, statement, *_details):
        if "sentences.text" in statement and pending_texts:
            driver.import_text(pending_texts.pop(), accepted=True)
            sentences.set_comment(database, 1, "later")

    driver.import_text("一/NUM", accepted=True)
    pending_texts = ["二/NUM"]
    event.listen(database.engine, "before_cursor_execute", save_once)
    content = create_archive(database, driver.project)

    assert pending_texts == []
    project = restore_archive(database, io.BytesIO(content), "file", "copy")
    [(sentence, _correction)] = ProjectDriver(database, project).search_rows()
    assert (sentence.text, sentence.comment) == ("一", "")


@sqlite_only
def test_a_deleted_project_cannot_be_archived(driver, database):
    projects.delete_project(database, driver.id)
    with pytest.raises(InputError, match="the project has been deleted"):
        create_archive(database, driver.project)


@pytest.fixture
def archive_content(create_driver, database):
    driver = create_driver("original", "unspaced", "upos")
    driver.import_text("一/NUM 二/NUM\n三/NUM", accepted=True)
    return create_archive(database, driver.project)


@pytest.fixture
def assert_rejected(database, tmp_path, monkeypatch):
    """A function that checks that restoring some bytes fails, and leaves no row and no file."""
    temporary_directory = tmp_path / "temporary"
    temporary_directory.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary_directory))

    def assert_rejected(content, message=r"^a\.seqlab: the archive is damaged or incomplete \("):
        max_ids = get_max_ids(database)
        with pytest.raises(InputError, match=message):
            restore_archive(database, io.BytesIO(content), "a.seqlab", "copy")
        assert get_max_ids(database) == max_ids
        assert list(temporary_directory.iterdir()) == []

    return assert_rejected


def edit_database(archive_content, directory, edit_file):
    """Return `archive_content` after `edit_file` has changed the path of its database."""
    with zipfile.ZipFile(io.BytesIO(archive_content)) as archive:
        archive.extract(FILE_NAME, directory)
    edit_file(directory / FILE_NAME)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.write(directory / FILE_NAME, FILE_NAME)
    return output.getvalue()


@sqlite_only
@pytest.mark.parametrize("damage", DAMAGE_FUNCTIONS)
def test_an_archive_with_a_damaged_database_is_rejected(
    archive_content, assert_rejected, tmp_path, damage
):
    assert_rejected(edit_database(archive_content, tmp_path, DAMAGE_FUNCTIONS[damage]))


@sqlite_only
@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (
            "DELETE FROM sentences WHERE id = 2",
            "row 2 of the table corrections refers to a missing",
        ),
        ("UPDATE projects SET language = 'xx'", "unknown language 'xx'"),
        (
            "UPDATE sentences SET position = 'x'",
            "row 1 of the table sentences has the invalid posi",
        ),
    ],
)
def test_the_error_names_an_invalid_row(
    archive_content, assert_rejected, tmp_path, statement, message
):
    content = edit_database(archive_content, tmp_path, lambda path: run_sql(path, statement))
    assert_rejected(content, message)


@sqlite_only
def test_a_damaged_zip_file_is_rejected(archive_content, assert_rejected, tmp_path):
    assert_rejected(archive_content[:-200])
    assert_rejected(archive_content[:100] + bytes(50) + archive_content[150:])
    assert_rejected(archive_content[:100] + archive_content[150:])
    assert_rejected(edit_database(archive_content, tmp_path, lambda path: path.write_bytes(b"")))
    method_offset = archive_content.rindex(b"PK\x01\x02") + 10
    for method in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD, 200):
        content = bytearray(archive_content)
        content[method_offset] = method
        assert_rejected(content)


@sqlite_only
def test_only_the_intact_projects_of_a_damaged_database_can_be_archived(
    driver, create_driver, database, database_location
):
    driver.import_text("一/NUM")
    run_sql(database_location / FILE_NAME, "UPDATE corrections SET answer = '[[0]]'")
    with pytest.raises(DamagedDatabaseError, match="invalid answer") as error:
        create_archive(database, driver.project)
    assert error.value.database_name == database.name

    intact_driver = create_driver("intact", "unspaced", "upos")
    intact_driver.import_text("二/NUM")
    file = io.BytesIO(create_archive(database, intact_driver.project))
    project = restore_archive(database, file, "file", "copy")
    assert ProjectDriver(database, project).list_sentences() == [("二/NUM", "new")]


@sqlite_only
def test_damage_in_the_live_database_is_not_attributed_to_the_archive(
    archive_content, database, database_location
):
    run_sql(database_location / FILE_NAME, "DROP TABLE corrections")
    [project] = projects.list_projects(database)
    with pytest.raises(DamagedDatabaseError) as archive_error:
        create_archive(database, project)
    with pytest.raises(DamagedDatabaseError) as restore_error:
        restore_archive(database, io.BytesIO(archive_content), "file", "copy")
    assert archive_error.value.database_name == database.name
    assert restore_error.value.database_name == database.name
