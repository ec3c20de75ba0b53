"""Store the files that a user of this release would have, for later releases to open.

Run `python -m tests.support.releases NAME` once after a stored format changes. Add `--with-models`
if the model format has changed. `describe_release` summarizes the files in a user's terms, and
every later release must produce the same summary.
"""

import argparse
import json
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import seqcore
from db import annotators, jobs, sentences, versions
from db.classroom import approvals, assignments, classes, homework, roster, submissions
from db.database import Database
from seqcore import formats
from seqcore.features.lexicon import Lexicon
from seqcore.models.tagger import Tagger
from seqcore.text.annotations import to_token_spans
from seqlab.services import (
    accounts,
    archives,
    assignment_setup,
    class_export,
    class_management,
    problem_sets,
    project_management,
    shares,
    team_adjudication,
    teams,
)
from seqlab.services.problem_results import SetResults
from seqlab.services.retraining_job import run_retraining
from tests.support.classroom import (
    FIRST_CLASS_ID,
    add_student,
    assign_all_sentences,
    submit_annotations,
)
from tests.support.homework import create_problem_set, submit_solutions
from tests.support.projects import SHOP_TEXT, ProjectDriver, list_history
from tests.support.samples import INPUTS

RELEASES_DIRECTORY = INPUTS.parent / "releases"
ARCHIVE_NAME = "essays.seqlab"
MODEL_WORDS = ["小林", "在", "青禾", "书店", "看", "了", "三", "本", "书", "。"]
MODEL_INPUT = "".join(MODEL_WORDS)
CUSTOM_TAG_ANNOTATION = [(0, 4, "SHOP"), (4, 6, "VERB"), (6, 7, "PART")]  # of SHOP_TEXT
SMALL_NETWORK_SETTINGS = {"hidden": 8, "char_size": 4, "epochs": 4, "rate": 0.05}


def load_expected_summary(release_directory):
    """Return the summary that was stored in `release_directory`, as `normalize_summary` does."""
    return normalize_summary(json.loads((release_directory / "expected.json").read_bytes()))


def normalize_summary(value):
    """Return the summary `value` with each CoNLL-U export reduced to its texts, words and tags."""
    if isinstance(value, list):
        return list(map(normalize_summary, value))
    if not isinstance(value, dict):
        return value
    fields = {name: normalize_summary(field) for name, field in value.items()}
    if "conllu" in fields:
        fields["conllu"] = formats.parse_text(fields["conllu"], "export.conllu")
    return fields


def describe_release(directory):
    """Return the summary of the release in `directory`, which must be a copy of the fixture."""
    with closing(Database(directory)) as database:
        summary = describe_database(database, directory / ARCHIVE_NAME)
    model_paths = sorted(directory.glob("models/*"))
    summary["models"] = {path.name: describe_model(seqcore.load(path)) for path in model_paths}
    return summary


def describe_database(database, archive_path):
    """Restore `archive_path` into `database`, and return its projects and class as JSON values."""
    with archive_path.open("rb") as file:
        archives.restore_archive(database, file, "archive", "restored")
    summary = {
        "projects": [describe_project(database, name) for name in ("essays", "restored", "small")],
        "class": describe_class(database),
    }
    all_classes = classes.list_classes(database)
    if len(all_classes) > 1:
        summary["classes"] = [describe_results(database, other) for other in all_classes]
    for problem_set in homework.list_problem_sets(database, FIRST_CLASS_ID):
        results = SetResults(database, problem_set)
        rows = [*results.iter_score_rows(), *results.iter_answer_rows()]
        summary.setdefault("homework", []).append([problem_set.title, problem_set.state, rows])
    return json.loads(json.dumps(summary))


def describe_model(model):
    """Return the words, tags and confidences that `model` predicts. Confidences check weights."""
    if isinstance(model, Tagger):  # its segmenter is a starter, which a later release may replace
        [sentence] = model.retag([seqcore.Sentence.from_words(MODEL_WORDS)], confidence=True)
    else:
        [sentence] = model.analyze(MODEL_INPUT, confidence=True)
    return [[token.text, token.tag, round(token.confidence, 2)] for token in sentence.tokens]


def describe_class(database):
    student_names = {
        student.id: student.name for student in roster.list_students(database, FIRST_CLASS_ID)
    }
    summary = []
    for assignment in assignments.list_assignments(database, FIRST_CLASS_ID):
        for entry in assignments.list_submissions(database, assignment):
            annotations = {
                student_names[student_id]: annotation
                for student_id, annotation in entry.annotations.items()
            }
            summary.append([assignment.title, entry.item.text, annotations])
    return summary


def describe_results(database, school_class):
    """Return the settings of `school_class`, and the keys and the scores of its assignments."""
    results = []
    for assignment in assignments.list_assignments(database, school_class.id):
        entries = assignments.list_items(database, assignment)
        result = {
            "state": assignment.state,
            "keys": [[entry.item.answer_key, entry.approved] for entry in entries],
            "scores": list(class_export.iter_student_rows(database, assignment)),
        }
        results.append(result)
    return [school_class.name, school_class.is_archived, results]


def describe_history(database, sentence_id):
    history = list_history(database, sentence_id)
    return [[entry.author, entry.annotation, entry.reverted] for entry in history]


def describe_project(database, name):
    project = project_management.get_project_by_name(database, name)
    driver = ProjectDriver(database, project)
    rows = [sentence for sentence, _correction in driver.search_rows()]
    [prediction] = driver.load_model().wait_until_synchronized().learner.analyze(SHOP_TEXT)
    summary = {
        "settings": [project.tags, project.words, project.guidelines, project.version],
        "sentences": [[row.text, row.status, row.comment] for row in rows],
        "history": [describe_history(database, row.id) for row in rows],
        "versions": [version.number for version in versions.list_versions(database, project.id)],
        "conllu": driver.export_text("conllu"),
        "model": prediction.tags,
    }
    flagged_texts = [row.text for row in rows if row.is_flagged]
    if flagged_texts:
        summary["flagged"] = flagged_texts
    metadata = driver.list_metadata()
    if any(metadata):
        summary["metadata"] = metadata
    team = annotators.list_annotators(database, project.id)
    if team:
        summary["team"] = describe_team(driver, team)
    job = jobs.get_latest_job(database, project.id)
    if job:
        summary["job"] = [job.key, job.status, job.config]
    return summary


def describe_team(driver, team):
    """Return the progress and the export of the owner, and of each annotator in `team`."""
    workspace_ids = {teams.OWNER_NAME: driver.id}
    workspace_ids |= {annotator.name: annotator.workspace_id for annotator in team}
    return {
        name: [
            shares.measure_share(driver.database, workspace_id),
            driver.export_corpus("slash", annotator=name, lossy=True).files[""].decode(),
        ]
        for name, workspace_id in workspace_ids.items()
    }


def store_database(directory):
    """Store a database with two projects and two classes, and an archive, in `directory`."""
    with closing(Database(directory)) as database:
        project = store_retrained_project(database)
        store_team(ProjectDriver(database, project))
        store_class(database)
        (directory / ARCHIVE_NAME).write_bytes(archives.create_archive(database, project))


def store_retrained_project(database):
    project = project_management.create_project(
        database,
        "essays",
        "zh",
        "upos",
        tags={"SHOP": "商店"},
        words="三本书",
        guidelines="Names stay whole.",
    )
    driver = ProjectDriver(database, project)
    driver.import_text((INPUTS / "tagged.conllu").read_text("utf-8"), "a.conllu", accepted=True)
    driver.import_text(f"{SHOP_TEXT}\n他们还没有来。", "b.txt")
    driver.save_annotation([(0, 7, "X")], 4, uid="mistake")
    driver.undo_step("mistake")
    driver.save_annotation(CUSTOM_TAG_ANNOTATION, 4)
    sentences.set_comment(database, 5, "ask the author")
    sentences.set_flag(database, 4, is_flagged=True)
    driver.split_sentence(5, 2)
    project_management.set_word_tag(database, project.id, "他们", "PRON")
    run_retraining(driver.load_model(), with_corpus=False)
    driver.import_with_metadata({"明天见。": {"id": "7", "体裁": "对话"}})
    driver.split_sentence(1, 2, uid="refit")
    driver.load_model().wait_until_synchronized()  # refits the version without that sentence
    return project


def store_team(driver):
    """Store shares, a removed annotator who has joined two sentences, and an adjudication."""
    database = driver.database
    driver.import_text("天晴了。\n出发吧。\n再见。", "c.txt")
    first = teams.add_annotator(database, driver.project, "Ann")
    second = teams.add_annotator(database, driver.project, "李")
    for annotator, tag in [(first, "VERB"), (second, "NOUN")]:
        workspace = ProjectDriver(database, teams.load_workspace(database, annotator))
        [(sentence, _correction)] = workspace.search_rows(text="天晴了")
        joined_id = workspace.join_sentences(sentence.id)
        workspace.save_annotation([(0, 4, "X"), (4, 8, tag)], joined_id)
    teams.set_membership(database, second, is_member=False)
    shares.set_division(database, driver.id, 20, owner_has_share=False)
    team_adjudication.accept_undisputed(database, driver.id, "owner")


def store_class(database):
    project = project_management.create_project(database, "small", "unspaced", "own")
    driver = ProjectDriver(database, project)
    driver.import_text("青禾书店/SHOP 开门/VERB 了/PART", accepted=True)
    model = driver.load_model()
    assignment = assignment_setup.create_assignment(
        model, FIRST_CLASS_ID, "1", driver.search_rows(), is_blind=False
    )
    accounts.join_class(
        database, accounts.open_joining(database, FIRST_CLASS_ID).code, "student 1", is_typed=True
    )
    [student] = roster.list_students(database, FIRST_CLASS_ID)
    [item] = assignment_setup.list_student_items(database, assignment, student)
    words = to_token_spans(CUSTOM_TAG_ANNOTATION)
    submissions.submit_annotation(database, assignment, item, "submission", words)
    problem_set = create_problem_set(database)
    submit_solutions(database, problem_set, student, {"scores/f1": "１％"})
    problem_sets.set_state(database, problem_set, "closed")
    add_student(database, "late student")
    store_archived_class(driver)


def store_archived_class(driver):
    """Store a class with a name of the first class, and an approval that is not in the key."""
    database = driver.database
    school_class = class_management.create_class(database, "二班")
    assignment = assign_all_sentences(driver, school_class.id)
    student = add_student(database, "student 1", school_class.id).student
    annotation = [(0, 4, "SHOP"), (4, 7, "VERB")]
    submit_annotations(database, assignment, student, [annotation])
    [entry] = assignments.list_items(database, assignment)
    approvals.add_approval(database, entry.item.id, "approval", annotation)
    class_management.set_archived(database, school_class.id, is_archived=True)


def store_models(directory):
    """Store a small model of each family of algorithms, and a pipeline, in `directory`."""
    gold = seqcore.read(INPUTS / "tagged.conllu") * 3
    tasks_by_algorithm = dict.fromkeys(["perceptron", "hmm", "crf", "bilstm-crf"], ("seg", "upos"))
    tasks_by_algorithm["word-beam"] = ("seg",)
    settings_by_algorithm = {"bilstm-crf": SMALL_NETWORK_SETTINGS}
    for algorithm, tasks in tasks_by_algorithm.items():
        for task in tasks:
            options = seqcore.Options(Lexicon.of({"图书馆": "n"}))
            options.settings = dict(settings_by_algorithm.get(algorithm, {}))
            model = seqcore.train(algorithm, task, gold, options=options)
            seqcore.save(model, directory / f"{algorithm}-{task}")
    segmenter_path = directory / "crf-seg"
    pipeline = seqcore.load(directory / "crf-upos", segmenter=segmenter_path, words=["青禾书店"])
    seqcore.save(pipeline, directory / "pipeline")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the release's version number")
    parser.add_argument("--with-models", action="store_true", help="also store trained models")
    arguments = parser.parse_args()
    directory = RELEASES_DIRECTORY / arguments.name
    directory.mkdir(parents=True)  # fails for a release that is stored already
    store_database(directory)
    if arguments.with_models:
        store_models(directory / "models")
    with tempfile.TemporaryDirectory() as temporary_directory:
        summary = describe_release(shutil.copytree(directory, Path(temporary_directory, "copy")))
    (directory / "expected.json").write_text(json.dumps(summary, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main()
