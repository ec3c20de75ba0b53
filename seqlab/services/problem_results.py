"""The scores of a problem set, and the steps that its students got wrong."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from db.classroom import homework, roster
from db.classroom.homework_schema import Handout, ProblemSet
from db.classroom.schema import Student
from db.database import Database
from seqcore.i18n import _
from seqlab.problems.registry import KINDS
from seqlab.services.problem_sets import generate_handouts, load_problem

type Row = Sequence[str | float]


class StepSummary(NamedTuple):
    """The results at one step, of the students who have started its problem."""

    title: str
    wrong_count: int
    first_mistake_count: int  # of students who have no wrong answer at an earlier step
    blank_count: int


class ProblemSummary(NamedTuple):
    """The results of a class at one problem."""

    title: str
    student_count: int  # who have answered any step
    steps: list[StepSummary]

    @property
    def hardest_step(self) -> StepSummary | None:
        """The earliest step with the most wrong answers, or None if no answer is wrong."""
        wrong_steps = [step for step in self.steps if step.wrong_count]
        return max(wrong_steps, key=lambda step: step.wrong_count, default=None)


def compute_score(handouts: Sequence[Handout]) -> float:
    """Return the percentage for one student's `handouts`, each of which counts equally."""
    fractions = [statistics.fmean(handout.marks.values()) for handout in handouts]
    return round(100 * statistics.fmean(fractions), 1) if fractions else 0.0


class SetResults:
    """The stored answers and marks of all students in `problem_set`."""

    def __init__(self, database: Database, problem_set: ProblemSet) -> None:
        self.problem_set = problem_set
        self.kinds = problem_set.kinds
        self.students = roster.list_students(database, problem_set.class_id)
        with database.read() as session:
            self.handouts = homework.list_handouts(session, problem_set)
        # By the student's id. A student who has never opened the set has none.
        self.student_handouts = defaultdict[int, list[Handout]](list)
        for handout in self.handouts:
            self.student_handouts[handout.student_id].append(handout)

    def compute_scores(self) -> dict[int, float | None]:
        """Return the percentage of each student by their id, or None if they joined too late."""
        handouts = self.student_handouts
        return {
            student.id: compute_score(handouts[student.id]) if self._is_assigned(student) else None
            for student in self.students
        }

    def _is_assigned(self, student: Student) -> bool:
        return not student.has_joined_after(self.problem_set.closed_at)

    def count_answers(self) -> Counter[int]:
        """Return the number of answered steps of each student who has any, by their id."""
        return Counter(handout.student_id for handout in self.handouts for _step in handout.answers)

    def compute_coverage(self) -> dict[int, tuple[int, int]]:
        """Return the numbers of answered steps and of all steps, by each student's id."""
        step_count = sum(len(item.marks) for item in generate_handouts(self.problem_set, None))
        answer_counts = self.count_answers()
        return {
            student.id: (answer_counts[student.id], step_count if self._is_assigned(student) else 0)
            for student in self.students
        }

    def summarize_problems(self) -> list[ProblemSummary]:
        """Return a summary of each problem that a student has started."""
        summaries = []
        for kind in self.kinds:
            handouts = [item for item in self.handouts if item.kind == kind and item.answers]
            if handouts:
                title = _(KINDS[kind].TITLE)
                summaries.append(ProblemSummary(title, len(handouts), _summarize_steps(handouts)))
        return summaries

    def iter_score_rows(self) -> Iterator[Row]:
        """Yield a header, then the percentages of each student: in all, and by kind."""
        yield "student", "answered_steps", "score", *self.kinds
        answer_counts = self.count_answers()
        for student in self.students:
            handouts = self.student_handouts[student.id]
            kind_scores = {handout.kind: compute_score([handout]) for handout in handouts}
            scores = [compute_score(handouts), *(kind_scores.get(kind, 0) for kind in self.kinds)]
            cells = scores if self._is_assigned(student) else [""] * len(scores)
            yield student.name, answer_counts[student.id], *cells

    def iter_answer_rows(self) -> Iterator[Row]:
        """Yield a header, then each step that was handed out to a student."""
        yield "student", "problem", "step", "question", "answer", "expected", "correct"
        for student in self.students:
            for handout in self.student_handouts[student.id]:
                for step in load_problem(handout).list_steps():
                    answers = handout.answers.get(step.name, ""), step.key.format_answer()
                    mark = int(handout.marks[step.name])
                    yield student.name, handout.kind, step.name, step.label, *answers, mark


def _summarize_steps(handouts: Sequence[Handout]) -> list[StepSummary]:
    steps = load_problem(handouts[0]).list_steps()
    wrong_counts = Counter[str]()
    first_mistake_counts = Counter[str]()
    for handout in handouts:
        answered_names = [step.name for step in steps if step.name in handout.answers]
        wrong_names = [name for name in answered_names if not handout.marks[name]]
        wrong_counts.update(wrong_names)
        first_mistake_counts.update(wrong_names[:1])
    return [
        StepSummary(
            step.title or step.label,
            wrong_counts[step.name],
            first_mistake_counts[step.name],
            sum(step.name not in handout.answers for handout in handouts),
        )
        for step in steps
    ]
