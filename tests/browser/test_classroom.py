"""A server in classroom mode, used by a teacher, students and visitors."""

import json
import urllib.parse
from contextlib import closing
from http import HTTPStatus

import openpyxl
import pytest
from playwright.sync_api import expect

from db import sentences
from db.classroom import assignments, classes, roster
from db.database import Database
from seqlab.services import accounts, project_management
from tests.support.browser import COMPILE_TIMEOUT_MILLISECONDS
from tests.support.classroom import FIRST_CLASS_ID, SHOP_TEXT
from tests.support.server import CLASSROOM_OPTIONS, Server, send_request
from tests.support.sign_in import sign_in_teacher

MAX_WRONG_CODE_COUNT = 10


@pytest.fixture(scope="module")
def server_options():
    return CLASSROOM_OPTIONS


@pytest.fixture
def teacher(create_user):
    return sign_in_teacher(create_user())


@pytest.fixture
def join_code(server):
    """The code of a class that has no students and no assignments."""
    with closing(Database(server.data_directory)) as database:
        yield accounts.open_joining(database, FIRST_CLASS_ID).code
        clear_class(database)


def clear_class(database):
    for student in roster.list_students(database, FIRST_CLASS_ID):
        roster.delete_student(database, student.id)
    for assignment in assignments.list_assignments(database, FIRST_CLASS_ID):
        assignments.delete_assignment(database, assignment)
    with database.write() as session:
        classes.set_demo_access(session, FIRST_CLASS_ID, closed=False)


def join_class(user, code, name):
    """Join with `code` as `name` in the browser of `user`, and return `user`."""
    user.page.goto(f"{user.server.url}/join")
    user.page.locator("input[name=code]").fill(code)
    user.page.get_by_label("Your name").fill(name)
    user.click_element("Join")
    return user


def test_an_assignment_runs_from_joining_to_a_retrained_model(teacher, join_code, create_user):
    teacher.open_page("annotate?project=zh")
    teacher.page.get_by_label("Text to correct").fill(f"你好。\n{SHOP_TEXT}")
    teacher.page.get_by_role("button", name="Add", exact=True).click()
    teacher.wait_for_text("你好。")
    students = [join_class(create_user(), join_code, name) for name in ("=1+1", "<b>乙</b>", "丙")]
    expect(students[1].page.get_by_text("<b>乙</b>")).to_be_visible()
    teacher.open_page("classroom?view=set")
    teacher.click_element("Create the assignment")

    key_sequences = [["4", *"propn"], ["4", *"propn"], ["x"]]
    for student, keys in zip(students, key_sequences, strict=True):
        student.wait_for_text("你好。")
        student.editor.focus()
        student.press_keys("Enter", *keys, " ", "Enter")
        expect(student.editor).to_contain_text("You have annotated all your sentences")
    students[0].page.reload()
    expect(students[0].editor).to_contain_text("2 saved")

    expect(teacher.page.get_by_text("6 of 6 answers")).to_be_visible()
    expect(teacher.page.get_by_text("33%").first).to_be_attached()
    expect(teacher.page.get_by_text("丙")).to_have_count(0)
    teacher.select_view("Agreement")
    kappa_row = teacher.page.get_by_role("row", name="Cohen’s κ")
    expect(kappa_row.get_by_role("cell").first).to_contain_text("0.8")

    teacher.select_view("Adjudicate")
    expect(teacher.page.locator(".vote strong")).to_have_text(
        ["2 of 3 students", "1 of 3 students"]
    )
    teacher.editor.focus()
    teacher.press_keys("Enter")
    assert teacher.get_saved_annotations(SHOP_TEXT)[0].startswith("青禾书店/PROPN")

    teacher.click_element("Review the changes")
    teacher.click_element("Change the key")
    expect(teacher.page.get_by_role("dialog")).to_have_count(0)

    teacher.select_view("Results")
    with teacher.page.expect_download() as download:
        teacher.click_element("results.xlsx", "link")
    with download.value.path().open("rb") as file:
        rows_by_name = {row[0].value: row for row in openpyxl.load_workbook(file)["students"]}
    name_cell, _allocated_cell, _submitted_cell, f1_cell, *_other_cells = rows_by_name["=1+1"]
    assert name_cell.data_type == "s"  # a string, not a formula
    assert f1_cell.value == 100
    teacher.page.get_by_text("Feedback released").click()
    expect(students[2].page.get_by_text("answer key")).to_be_visible()

    teacher.click_element("Retrain or download the model", "link")
    teacher.page.get_by_role("button", name="Retrain", exact=True).click()
    score_row = teacher.page.get_by_role("row", name="Fully correct sentences")
    expect(score_row).to_contain_text("0.0%100.0%100.0%", timeout=COMPILE_TIMEOUT_MILLISECONDS)


@pytest.mark.parametrize("role", ["student", "visitor"])
def test_owner_pages_and_actions_are_denied_to_other_roles(join_code, create_user, server, role):
    user = create_user()
    if role == "student":
        join_class(user, join_code, "student")
    user.open_page("annotate?view=export")  # access_table.txt lists the other closed pages
    expect(user.page.locator(".st-key-closed-page")).to_contain_text("Only the teacher")
    user.page.goto(f"{server.url}/perceptron?project=zh&update=1-tags")
    expect(user.page.get_by_text("Only the teacher")).to_be_visible()

    user.open_page("compare")
    expect(user.page.get_by_role("button", name="PNG")).to_be_visible()
    expect(user.page.locator("input[type=file]")).to_have_count(0)
    user.click_element("Tag", "link")
    expect(user.page.get_by_role("button", name="Download")).to_be_visible()
    for label in ("Correct these sentences", "Use my corrections"):
        expect(user.page.get_by_text(label)).to_have_count(0)

    response = user.page.request.put(f"{server.url}/_stcore/upload_file/a/b")
    assert response.status == HTTPStatus.FORBIDDEN
    assert response.text().startswith("seqlab")  # not Streamlit's own refusal
    response = user.page.request.post(f"{server.url}/seqlab/editor/open", data={"project": "p"})
    assert response.status == HTTPStatus.FORBIDDEN


def test_an_unknown_teacher_key_is_forbidden(server):
    status, _body = send_request(server, "/teacher?key=unknown")
    assert status == HTTPStatus.FORBIDDEN


def test_the_teacher_can_close_and_reopen_the_demo_pages(teacher, join_code, create_user):
    student = join_class(create_user(), join_code, "student")
    expect(student.page.get_by_role("link", name="Course")).to_be_visible()
    teacher.open_page("classroom")
    teacher.page.get_by_text("Close the demo pages").click()
    # The student's own page learns of the change, and removes the demo pages from its menus.
    expect(student.page.get_by_role("link", name="Course")).to_have_count(0)
    student.open_page("viterbi")
    expect(student.page.get_by_text("The teacher has closed this page")).to_be_visible()
    expect(student.page.get_by_text("Page not found")).to_have_count(0)
    teacher.page.get_by_text("Close the demo pages").click()
    expect(student.page.get_by_role("button", name="PNG")).to_be_visible()


def test_wrong_codes_are_rate_limited_for_each_client_ip(join_code, server):
    def post_code(client_ip, code):
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Forwarded-For": client_ip,
        }
        body = urllib.parse.urlencode({"name": client_ip, "code": code})
        status, _body = send_request(server, "/join", headers, body)
        return status

    for _attempt in range(MAX_WRONG_CODE_COUNT):
        assert post_code("192.0.2.1", "WRONG") == HTTPStatus.FORBIDDEN
    assert post_code("192.0.2.1", "WRONG") == HTTPStatus.TOO_MANY_REQUESTS
    assert post_code("192.0.2.1", join_code) == HTTPStatus.TOO_MANY_REQUESTS
    assert post_code("192.0.2.2", join_code) == HTTPStatus.SEE_OTHER


def test_two_processes_on_one_postgresql_database_learn_the_same_corrections(postgresql, tmp_path):
    database = Database(postgresql)
    project = project_management.get_standard_project(database, "zh")
    texts = [SHOP_TEXT, f"{SHOP_TEXT}吗"]
    corrected_id, similar_id = sentences.add_sentences(database, project.id, texts)
    database.engine.dispose()
    writer = Server(tmp_path, options=["--database", postgresql])
    reader = Server(tmp_path, options=["--database", postgresql])

    def call_api(server, action, **fields):
        request_body = json.dumps({"project": project.uid, **fields})
        _status, response_body = send_request(server, f"/seqlab/editor/{action}", body=request_body)
        return json.loads(response_body)

    def predict_first_word():
        return call_api(reader, "open", sentence=similar_id)["sentence"]["proposed"][0]

    corrected_word = [0, 4, "PROPN"]
    try:
        writer.start()
        reader.start()
        assert predict_first_word() != corrected_word
        words = [corrected_word, [4, 7, "VERB"]]
        call_api(writer, "save", sentence=corrected_id, uid="save", words=words)
        assert predict_first_word() == corrected_word
    finally:
        writer.stop()
        reader.stop()
