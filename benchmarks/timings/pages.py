"""Time the pages in Chromium, from input event to last frame. Memory is the server's peak."""

import functools
import json
import urllib.request

from benchmarks.support.browser import open_app
from benchmarks.support.measurement import Cost, read_megabytes, reset_peak_memory, time_call
from benchmarks.timings.inputs import (
    CLASS_SIZES,
    CORPUS_SIZES,
    SENTENCE_LENGTHS,
    Sizes,
    simulate_annotation,
)
from benchmarks.timings.timed_user import TimedUser
from db import sentence_search, sentences
from db.classroom import roster, submissions
from db.database import Database
from seqlab.services import (
    accounts,
    annotator_import,
    assignment_setup,
    class_management,
    corpus_import,
    project_management,
)
from seqlab.services.project_model import ProjectModel
from tests.support.classroom import FIRST_CLASS_ID, add_student
from tests.support.homework import create_problem_set, submit_solutions
from tests.support.server import CLASSROOM_OPTIONS
from tests.support.sign_in import sign_in_teacher

TITLE = "page"
ASSIGNMENT_SENTENCE_COUNT = 20
HOMEWORK_KINDS = ("scores", "forward")


def iter_features(inputs):
    """Yield each row's title, its sizes, and a function from a size to a `Cost`."""
    data_directory = inputs.work_directory / "single-user"
    data_directory.mkdir()
    with open_app(data_directory, user_class=TimedUser) as user:
        yield from iter_demo_features(user, inputs)
        yield from iter_project_features(user, Database(data_directory), inputs)
        yield from iter_corpus_features(user, Database(data_directory), inputs)
    data_directory = inputs.work_directory / "classroom"
    data_directory.mkdir()
    with open_app(data_directory, CLASSROOM_OPTIONS, TimedUser) as user:
        sign_in_teacher(user)
        yield from iter_classroom_features(user, Database(data_directory), inputs)
        yield from iter_homework_features(user, Database(data_directory))


def iter_demo_features(user, inputs):
    def time_paste(sentence_count):
        text = "".join(inputs.get_texts(sentence_count))
        return user.time_typing("", "Chinese or English", text, "Control+Enter")

    def time_figure(path, length):
        return user.time_typing(path, "Sentence", inputs.get_sentence(length))

    def time_update(length):
        sentence = inputs.get_sentence(length)
        path = f"perceptron?model=zh-seg&text={sentence}"
        return user.time_typing(path, "The right answer", " ".join(sentence))

    def time_counts(sentence_count):
        user.open_and_wait("hmm")
        user.click_element("Edit the corpus")
        corpus = "我们/PRON 研究/VERB 生命/NOUN\n" * sentence_count  # the page allows few words
        user.page.locator("textarea").first.fill(corpus)
        return user.time_action(user.page.keyboard.press, "Control+Enter")

    def time_scoring(sentence_count):
        return user.time_upload("compare", inputs.write_file(sentence_count))

    def time_request(sentence_count):
        body = json.dumps({"model": "zh", "texts": inputs.get_texts(sentence_count)}).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"{user.server.url}/api/v1/analyze", body, headers)
        reset_peak_memory(user.server.process.pid)
        seconds = time_call(lambda: urllib.request.urlopen(request).read())
        return Cost(seconds, read_megabytes(user.server.process.pid))

    yield "Tag", Sizes(1, 700), time_paste
    yield "HTTP API, without a browser", Sizes(1, 500), time_request
    paths = {
        "Dictionary": "dictionary",
        "CRF features": "crf?view=features",
        "Viterbi": "viterbi?model=zh-seg:hmm",
        "Beam search": "beam?model=zh-seg:word-beam",
        "CRF marginals": "marginals",
        "LSTM gates": "gates?model=zh-seg:bilstm-crf",
        "Compare": "compare",
    }
    for title, path in paths.items():
        yield title, SENTENCE_LENGTHS, functools.partial(time_figure, path)
    yield "HMM counts", Sizes(1, 2), time_counts
    yield "Perceptron", SENTENCE_LENGTHS, time_update
    yield "Compare, a gold file", CORPUS_SIZES, time_scoring


def iter_project_features(user, database, inputs):
    """Each size has its own project, which the first row creates and the second row fills."""

    def get_view_path(size, view):
        return f"annotate?project=p{size}&view={view}"

    def time_preview(size):
        project_management.create_project(database, f"p{size}", "zh", "upos")
        return user.time_upload(get_view_path(size, "import"), inputs.write_file(size))

    def time_import(size):
        user.time_upload(get_view_path(size, "import"), inputs.write_file(size))
        user.page.get_by_text("The annotations are correct").click()
        return user.time_action(user.page.locator(".st-key-store button").click)

    def time_save(size):
        project = project_management.get_project_by_name(database, f"p{size}")
        sentences.add_sentences(database, project.id, [text[1:] for text in inputs.get_texts(50)])
        user.open_and_wait(get_view_path(size, "correct"))
        user.editor.focus()
        costs = [user.time_action(user.page.keyboard.press, "Enter") for _ in range(3)]
        return sorted(costs)[1]

    def time_training(size):
        user.time_upload("train?from=corpus", inputs.write_file(size))
        user.page.get_by_label("Name", exact=True).fill(f"m{size}")
        return user.time_action(user.click_element, "Start training")

    measurements = {
        "Import, the preview": time_preview,
        "Import, storing": time_import,
        "Train, Retrain": lambda size: user.time_click(f"train?project=p{size}", "Retrain"),
        "Correct, save to next": time_save,
        "Sentences, a search": lambda size: user.time_typing(
            get_view_path(size, "sentences"), "Search", "朋友"
        ),
        "Consistency": lambda size: user.time_click(
            get_view_path(size, "consistency"), "Check the annotations"
        ),
        "Progress": lambda size: user.time_view(get_view_path(size, "export"), "Progress"),
        "Export": lambda size: user.time_click(get_view_path(size, "export"), "Prepare the file"),
        "Train, from a corpus": time_training,
    }
    for title, measure_cost in measurements.items():
        yield title, CORPUS_SIZES, measure_cost


def iter_corpus_features(user, database, inputs):
    """Each size has its own project, which the owner and a colleague have annotated."""

    @functools.cache
    def create_team_project(size):
        project = project_management.create_project(database, f"team{size}", "zh", "upos")
        upload = corpus_import.read_file(project, inputs.write_file(size))
        corpus_import.store_uploads(database, project.id, [upload], "benchmark", accepted=True)
        upload = corpus_import.read_file(project, inputs.write_colleague_file(size))
        annotator_import.import_annotations(database, project.id, "Li", [upload])
        return project

    def open_view(size, view):
        user.open_and_wait(f"annotate?project={create_team_project(size).name}&view={view}")

    def time_concordance(size):
        open_view(size, "sentences")
        user.page.get_by_text("Concordance", exact=True).click()
        user.page.get_by_label("Words or tags, separated by spaces").fill("很 *")
        return user.time_action(user.page.keyboard.press, "Enter")

    def time_section(view, section, size):
        open_view(size, view)
        return user.time_action(user.page.get_by_text(section, exact=True).click)

    yield "Sentences, Concordance", CORPUS_SIZES, time_concordance
    for view, section in [
        ("sentences", "Frequencies"),
        ("team", "Agreement"),
        ("team", "Adjudicate"),
    ]:
        yield (
            f"{view.title()}, {section}",
            CORPUS_SIZES,
            functools.partial(time_section, view, section),
        )


def iter_classroom_features(user, database, inputs):
    project = project_management.get_standard_project(database, "zh")
    gold = inputs.get_gold(ASSIGNMENT_SENTENCE_COUNT)
    upload = corpus_import.read_file(project, inputs.write_file(ASSIGNMENT_SENTENCE_COUNT))
    corpus_import.store_uploads(database, project.id, [upload], "benchmark")
    rows = sentence_search.search_sentences(
        database, project.id, sentence_search.SentenceFilter(), 0, len(gold)
    )
    join_code = accounts.open_joining(database, FIRST_CLASS_ID).code

    @functools.cache
    def create_answered_assignment(student_count):
        model = ProjectModel(database, project)
        assignment = assignment_setup.create_assignment(
            model, FIRST_CLASS_ID, "benchmark", rows, is_blind=False
        )
        for index in range(len(roster.list_students(database, FIRST_CLASS_ID)), student_count):
            accounts.join_class(database, join_code, str(index), is_typed=True)
        for student in roster.list_students(database, FIRST_CLASS_ID):
            items = assignment_setup.list_student_items(database, assignment, student)
            for item, sentence in zip(items, gold, strict=True):
                annotation = simulate_annotation(sentence, student.id)
                submissions.submit_annotation(database, assignment, item, "save", annotation)
        return assignment

    def time_class_view(view, student_count):
        assignment = create_answered_assignment(student_count)
        return user.time_view(f"classroom?view=quiz&assignment={assignment.uid}", view)

    for view in ("Board", "Agreement", "Adjudicate", "Results"):
        yield f"Class, {view}", CLASS_SIZES, functools.partial(time_class_view, view)


def iter_homework_features(user, database):
    """Each size has its own class, whose students have answered one problem set."""

    @functools.cache
    def create_answered_class(student_count):
        school_class = class_management.create_class(database, str(student_count))
        problem_set = create_problem_set(database, HOMEWORK_KINDS, school_class.id)
        for index in range(student_count):
            student = add_student(database, str(index), school_class.id).student
            submit_solutions(database, problem_set, student, {"scores/f1": "0"})
        return school_class

    def time_class_view(view, student_count):
        school_class = create_answered_class(student_count)
        return user.time_view(f"classroom?view=quiz&class={school_class.uid}", view)

    for view in ("Homework", "Gradebook"):
        yield f"Class, {view}", CLASS_SIZES, functools.partial(time_class_view, view)
