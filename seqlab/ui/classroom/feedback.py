"""The feedback that a student sees after the teacher has released an assignment."""

from collections.abc import Sequence

import streamlit as st

from db.classroom import assignments
from db.classroom.assignments import ItemSubmissions
from db.classroom.schema import Assignment, Student
from db.schema import Project
from seqcore.i18n import _, ngettext
from seqcore.online import report_keys
from seqcore.text.annotations import find_differences, to_sentence
from seqlab.services import app_state, grading
from seqlab.ui.classroom.score_labels import format_coverage
from seqlab.ui.formatting import format_percentage
from seqlab.ui.sentence_list import SentenceNote, show_sentences
from seqlab.ui.tag_guide import get_project_guide


def show_feedback(project: Project, assignment: Assignment, student: Student) -> None:
    """Draw the scores and the answers of `student` in `assignment`, which belongs to `project`."""
    entries = assignments.list_submissions(app_state.get_database(), assignment, student)
    grade = grading.grade_student(assignment, entries, student)
    if not grade.assigned_count:
        st.info(_("This assignment closed before you joined the class."))
        return
    _show_grade(grade)
    if not grade.answered_count:
        st.info(_("You submitted no answers to this assignment."))
    elif st.button(_("What would a model learn from my answers?")):
        _show_training_effect(project, entries, student)
    _show_answers(project, [entry for entry in entries if entry.student_ids], student)


def _show_grade(grade: grading.Grade) -> None:
    with st.container(horizontal=True):
        coverage = format_coverage(grade.answered_count, grade.assigned_count)
        st.metric(_("Sentences answered"), coverage)
        st.metric(_("Word F1"), format_percentage(grade.overall.word_f1))
        st.metric(_("Tag accuracy"), format_percentage(grade.overall.tag_accuracy))
    if 0 < grade.answered_count < grade.assigned_count:
        message = _(
            "An unanswered sentence counts as 0. On the sentences that you answered, your word F1"
            " is {f1} and your tag accuracy is {accuracy}.",
            f1=format_percentage(grade.answered.word_f1),
            accuracy=format_percentage(grade.answered.tag_accuracy),
        )
        st.caption(message)


def _show_training_effect(
    project: Project, entries: Sequence[ItemSubmissions], student: Student
) -> None:
    """Draw only the scores, because a student must not see the held-out annotations."""
    project_model = app_state.get_project_model(project)
    report = grading.evaluate_training_effect(project_model, entries, student)
    if not report or "held_out" not in report:
        st.info(_("The project has no other annotated sentence to evaluate the model on."))
        return
    held_out = report[report_keys.HELD_OUT]
    message = ngettext(
        "On {count:,} sentence that you did not annotate, the base model needs {before} edits per"
        " 100 words. After training on your answers alone, the model needs {after}.",
        "On {count:,} sentences that you did not annotate, the base model needs {before} edits per"
        " 100 words. After training on your answers alone, the model needs {after}.",
        held_out[report_keys.SENTENCE_COUNT],
        before=held_out[report_keys.BEFORE][report_keys.EDIT_RATE],
        after=held_out[report_keys.AFTER][report_keys.EDIT_RATE],
    )
    st.info(message)


def _show_answers(project: Project, entries: Sequence[ItemSubmissions], student: Student) -> None:
    """List each answer of `student`, followed by the answer key if the two differ.

    An unanswered sentence is listed with its key.
    """
    sentences = []
    notes = []
    for entry in entries:
        annotation = entry.annotations.get(student.id)
        answer_key = entry.item.answer_key
        if not annotation:
            sentences.append(to_sentence(entry.item.text, answer_key or []))
            notes.append(SentenceNote(_("not answered")))
            continue
        sentences.append(to_sentence(entry.item.text, annotation))
        if not answer_key:
            notes.append(SentenceNote(_("your answer")))
            continue
        error_spans = [
            (difference.start, difference.end)
            for difference in find_differences(annotation, answer_key)
        ]
        if not error_spans:
            notes.append(SentenceNote("✓"))
            continue
        notes.append(SentenceNote(_("your answer"), "", error_spans))
        sentences.append(to_sentence(entry.item.text, answer_key))
        notes.append(SentenceNote(_("answer key"), "", error_spans))
    show_sentences(sentences, get_project_guide(project), "feedback", notes=notes)
