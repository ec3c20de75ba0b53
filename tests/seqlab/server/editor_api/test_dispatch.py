from unittest.mock import Mock

import pytest
from sqlalchemy import literal, update

from db import sentences
from db.base import Base
from db.database import StorageError
from seqlab.server.editor_api import handle_request
from seqlab.server.editor_api.adjudication import AdjudicationHandler
from seqlab.server.editor_api.project import ProjectHandler
from seqlab.server.editor_api.quiz import QuizHandler
from seqlab.server.editor_api.student import StudentHandler
from seqlab.services import accounts
from tests.support.editor_api import OWNER, VISITOR, EditorClient, create_student_token
from tests.support.projects import ProjectDriver


@pytest.mark.parametrize(
    ("mode", "action"), [("other", "open"), ("editor", "_load_project"), ("student", "undo")]
)
def test_an_unknown_mode_or_action_returns_404(mode, action):
    EditorClient(OWNER, mode, "uid").call_action(action, 404)


@pytest.mark.parametrize(("body", "field"), [(b"{", "body"), (b"{}", "project")])
def test_an_invalid_body_returns_400_with_the_field_name(body, field):
    status, content = handle_request(OWNER, "editor", "open", body)
    assert status == 400
    assert f"field {field}:" in content["error"]


@pytest.mark.parametrize("mode", ["editor", "adjudication"])
def test_an_unknown_target_returns_400(mode):
    assert "'missing'" in EditorClient(OWNER, mode, "missing").call_action("open", 400)["error"]


def test_every_action_returns_403_for_the_wrong_principal(database, project):
    student = accounts.authenticate_token(database, create_student_token(database, "Li Na"))
    for mode, handler, forbidden_principal in [
        ("editor", ProjectHandler, student),
        ("adjudication", AdjudicationHandler, student),
        ("student", StudentHandler, OWNER),
        ("quiz", QuizHandler, OWNER),
    ]:
        for action in handler.ACTIONS:
            EditorClient(forbidden_principal, mode, project.uid).call_action(action, 403)
            EditorClient(VISITOR, mode, project.uid).call_action(action, 403)


def test_a_storage_error_returns_503(project, monkeypatch):
    monkeypatch.setattr(sentences, "count_by_status", Mock(side_effect=StorageError("disk full")))
    content = EditorClient(OWNER, "editor", project.uid).call_action("open", 503)
    assert content == {"error": "disk full"}


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("corrections", "answer", "[[0]]"),
        ("corrections", "answer", "5"),
        ("corrections", "answer", '{"a": 1}'),
        ("corrections", "answer", '[["a", "b", 3]]'),
        ("sentence_metadata", "fields", "[1]"),
        ("sentence_metadata", "fields", '{"id": 1}'),
    ],
)
def test_stored_json_of_the_wrong_shape_is_reported_as_damage(
    database, project, table, column, value
):
    driver = ProjectDriver(database, project)
    driver.import_with_metadata({"坏了。": {"id": "1"}})
    sentence, _correction = driver.search_rows()[-1]
    driver.save_annotation([(0, 3, "X")], sentence.id)
    with database.engine.begin() as connection:
        connection.execute(update(Base.metadata.tables[table]).values({column: literal(value)}))
    client = EditorClient(OWNER, "editor", project.uid)
    message = client.call_action("open", 503, sentence=sentence.id)["error"]
    assert f"of the table {table} has the invalid {column}" in message
