"""A student's page reruns when the version of the class changes, and only then."""

import time

import pytest

from db.classroom import assignments, classes
from seqlab.server.auth import SESSION_COOKIE
from seqlab.server.identity import CLASS_VERSION_HEADER, IDENTITY_PATH
from seqlab.services import accounts, class_versions
from tests.support.classroom import (
    FIRST_CLASS_ID,
    SHOP_INCORRECT,
    SHOP_TAGGED,
    add_student,
    assign_all_sentences,
    submit_annotations,
)
from tests.support.editor_api import create_student_token
from tests.support.homework import create_problem_set
from tests.support.projects import ProjectDriver

pytestmark = pytest.mark.usefixtures("classroom_mode")


def close_demo_pages(database):
    with database.write() as session:
        classes.set_demo_access(session, FIRST_CLASS_ID, closed=True)


def test_only_the_changes_that_a_student_can_see_change_the_version(database, project):
    principal = add_student(database, "Ann")
    versions = [class_versions.compute_version(principal)]

    def has_changed():
        versions.append(class_versions.compute_version(principal))
        return versions[-1] != versions[-2]

    driver = ProjectDriver(database, project)
    driver.import_text(SHOP_TAGGED, accepted=True)
    assignment = assign_all_sentences(driver)
    assert has_changed()
    submit_annotations(database, assignment, add_student(database, "Bo").student, [SHOP_INCORRECT])
    assert not has_changed()
    [entry] = assignments.list_items(database, assignment)
    assignments.set_answer_keys(database, assignment, {entry.item.id: [[0, 7, "X"]]})
    assert not has_changed()
    assignments.set_state(database, assignment, "released")
    assert has_changed()
    assignments.set_answer_keys(database, assignment, {entry.item.id: SHOP_INCORRECT})
    assert has_changed()
    create_problem_set(database)
    assert has_changed()
    close_demo_pages(database)
    assert has_changed()


@pytest.mark.parametrize("is_student", [True, False])
def test_a_poll_reports_a_change_within_a_second(create_client, database, monkeypatch, is_student):
    token = create_student_token(database, "Ann") if is_student else "unknown"
    client = create_client(cookies={SESSION_COOKIE: token})
    principal = accounts.authenticate_token(database, token)
    old_version = class_versions.compute_version(principal)
    assert client.get(IDENTITY_PATH).headers[CLASS_VERSION_HEADER] == old_version

    close_demo_pages(database)
    get_time = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: get_time() + 1)
    new_version = client.get(IDENTITY_PATH).headers[CLASS_VERSION_HEADER]
    assert new_version == class_versions.compute_version(principal)
    assert new_version != old_version
