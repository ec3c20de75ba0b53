"""Homework and the Viterbi quiz, used by a teacher and students."""

import json
from contextlib import closing

import pytest
from playwright.sync_api import expect

from db.classroom import homework, quiz
from db.database import Database
from seqlab.services import accounts, class_management, problem_sets
from tests.support.accessibility import find_serious_violations
from tests.support.browser import COMPILE_TIMEOUT_MILLISECONDS
from tests.support.homework import QUIZ_ATTEMPT, QUIZ_QUESTION, solve_handouts
from tests.support.server import CLASSROOM_OPTIONS
from tests.support.sign_in import set_session_cookie, sign_in_teacher


@pytest.fixture(scope="module")
def server_options():
    return CLASSROOM_OPTIONS


@pytest.fixture
def database(server):
    with closing(Database(server.data_directory)) as database:
        yield database


@pytest.fixture
def school_class(database, request):
    return class_management.create_class(database, request.node.name[:30])


def join_class(user, database, school_class, name):
    """Sign `user` in as a new student of `school_class`, and return that student."""
    code = accounts.open_joining(database, school_class.id).code
    token = accounts.join_class(database, code, name, is_typed=True)
    set_session_cookie(user, token)
    return accounts.authenticate_token(database, token).student


def get_field(user, name):
    return user.page.locator(f'input[name="{name}"]')


def test_a_problem_set_runs_from_its_creation_to_the_worked_solution(
    create_user, database, school_class
):
    user = create_user()
    student = join_class(user, database, school_class, "Li Na")
    frames = []
    user.page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    teacher = sign_in_teacher(create_user())
    teacher.open_page(f"classroom?view=homework&class={school_class.uid}")
    teacher.page.get_by_text("Maximum matching").click()
    teacher.page.get_by_text("Viterbi table").click()
    expect(teacher.page.get_by_role("checkbox", name="Viterbi table")).to_be_checked()
    teacher.click_element("Create the problem set")
    expect(teacher.page.get_by_text("0 of 1 student has started")).to_be_visible()

    api_responses = []

    def record_response(route):
        response = route.fetch()
        api_responses.append(response.json())
        route.fulfill(response=response)

    user.page.route("**/seqlab/homework/*", record_response)
    user.open_page("homework")
    status = user.page.locator(".save-status")
    expect(status).to_contain_text("0 of 13", timeout=COMPILE_TIMEOUT_MILLISECONDS)
    [problem_set] = homework.list_problem_sets(database, school_class.id)
    handouts = problem_sets.get_handouts(database, problem_set, student)
    first_cell = solve_handouts(handouts)["viterbi/cell-1-N"]
    answers = {"viterbi/cell-1-N": first_cell, "viterbi/cell-1-V": "９９％", "viterbi/path": "N"}
    for name, answer in answers.items():
        get_field(user, name).fill(answer)
    get_field(user, "viterbi/path").blur()
    expect(status).to_contain_text("3 of 13")
    expect(user.page.get_by_text("for each blank: _ _ _")).to_be_visible()

    # An answer that the server has not received survives a reload.
    user.page.route("**/seqlab/homework/*", lambda route: route.abort())
    answers["matching/forward"] = "草稿"
    get_field(user, "matching/forward").fill("草稿")
    expect(status).to_contain_text("No connection")
    user.page.reload()
    expect(status).to_contain_text("No connection")
    user.page.route("**/seqlab/homework/*", record_response)
    expect(status).to_contain_text("4 of 13")
    for name, answer in answers.items():
        expect(get_field(user, name)).to_have_value(answer)
    assert find_serious_violations(user.page, f".st-key-{problem_set.uid}") == []

    expect(teacher.page.get_by_text("Most often wrong: δ₁(V), for 1 of 1")).to_be_visible()
    teacher.page.get_by_text("Closed", exact=True).click()
    expect(get_field(user, "viterbi/path")).not_to_be_editable()

    # Short answers would also match the numbers of a statement.
    steps = [step for item in handouts for step in problem_sets.load_problem(item).list_steps()]
    secrets = [step.key.format_answer() for step in steps if step.name in {"forward", "backward"}]
    secrets += [step.working for step in steps if step.working]
    secrets += ["<figure", 'class="mark']
    secrets = [json.dumps(secret)[1:-1].encode() for secret in secrets]
    assert [secret for secret in secrets if secret in b"".join(frames)] == []
    assert {tuple(response) for response in api_responses} == {("answers", "unreadable")}
    assert all(response["answers"].items() <= answers.items() for response in api_responses)

    teacher.click_element("Release")
    teacher.click_element("Release the solutions")
    expect(user.page.get_by_text("Your score is 4.5%")).to_be_visible()
    expect(user.page.get_by_text("✗ Answered: ９９％")).to_be_visible()
    viterbi_figure = user.page.locator(".figure-player").last
    expect(viterbi_figure).to_have_attribute("aria-busy", "false")
    expect(viterbi_figure.locator("svg").first).to_contain_text(first_cell)
    assert [secret for secret in secrets if secret not in b"".join(frames)] == []

    join_class(user, database, school_class, "Late")
    user.open_page("homework")
    expect(user.page.get_by_text("closed before you joined the class")).to_be_visible()

    teacher.click_element("Print")
    with teacher.page.expect_download() as download:
        teacher.click_element("Download the sheet", "link")
    assert "Solutions: Maximum matching · Viterbi table" in download.value.path().read_text("utf-8")


def test_the_quiz_counts_the_first_complete_attempt(create_user, database, school_class):
    user = create_user()
    student = join_class(user, database, school_class, "Li Na")
    for number in range(7):
        quiz.record_answer(database, student, f"question {number}", {"cell": True})
    user.open_page("viterbi?model=ice-cream&quiz=1&lang=中文")
    panel = user.page.locator(".panel")
    panel.get_by_role("button", name="检查").click()
    expect(panel).to_contain_text("请先填完 δ₂(H)")
    for name, answer in QUIZ_ATTEMPT["cells"].items():
        panel.get_by_label(name, exact=True).fill(answer["value"])
        panel.get_by_label(f"{name} 回溯指针").select_option("H")
    panel.get_by_role("button", name="检查").click()
    expect(panel.locator(".feedback")).to_have_text(["✓", "✓"])

    teacher = sign_in_teacher(create_user())
    teacher.open_page(f"classroom?view=quiz&class={school_class.uid}")
    cards = teacher.page.locator(".result-card")
    expect(cards).to_have_count(8)
    expect(cards.first.get_by_role("heading")).to_have_text(QUIZ_QUESTION)
    expect(cards.first.get_by_role("cell")).to_have_text(["δ₂(H)", "1", "δ₂(C)", "1"])
