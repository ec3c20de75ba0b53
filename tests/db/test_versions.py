import pytest
from sqlalchemy import select

from db import versions
from db.schema import VERSION_WITH_CORPUS, Version
from seqcore import InputError


def add_version(driver):
    version = Version(
        kind=VERSION_WITH_CORPUS,
        sentence_count=0,
        correction_ids=[],
        base_fingerprint="",
        packed_model=b"model",
        weights=b"weights",
    )
    versions.add_version(driver.database, driver.id, version)
    return version.number


def list_numbers(driver):
    return [version.number for version in versions.list_versions(driver.database, driver.id)]


def test_a_deleted_version_frees_its_weights_but_not_its_number(driver, database):
    assert [add_version(driver), add_version(driver)] == [1, 2]
    versions.delete_versions(database, driver.id, [2, 2])
    assert versions.get_version_sizes(database, driver.id) == {1: 12}
    with database.read() as session:
        query = select(Version.weights, Version.packed_model).filter_by(number=2)
        assert session.execute(query).all() == [(b"", None)]
    assert add_version(driver) == 3
    assert list_numbers(driver) == [3, 1]


def test_another_process_cannot_activate_or_rewrite_a_deleted_version(driver, database):
    version = versions.get_version(database, driver.id, add_version(driver))
    versions.delete_versions(database, driver.id, [1])
    with pytest.raises(InputError, match="no version 1"):
        versions.set_active_version(database, driver.id, 1, 0)
    version.weights = b"refitted"
    versions.update_version(database, version)
    assert list_numbers(driver) == []


def test_no_version_is_deleted_if_one_cannot_be(driver, database):
    add_version(driver)
    versions.set_active_version(database, driver.id, add_version(driver), 0)
    messages = {0: "the base model", 2: "version 2 is in use", 3: "no version 3"}
    for version_number, message in messages.items():
        with pytest.raises(InputError, match=message):
            versions.delete_versions(database, driver.id, [1, version_number])
    assert list_numbers(driver) == [2, 1]
