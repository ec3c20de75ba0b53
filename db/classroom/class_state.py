"""SQL for everything that a teacher can change on the students' own pages."""

from sqlalchemy import Text, select, type_coerce

from db.classroom.homework_schema import ProblemSet
from db.classroom.schema import Assignment, AssignmentItem, SchoolClass
from db.database import Database


def read_class_state(database: Database, class_id: int | None) -> list[list[tuple[object, ...]]]:
    """Return rows that change whenever the pages of a student of `class_id` should change.

    None stands for a visitor, whose pages depend on the settings of every class.
    """
    classes = select(SchoolClass.id, SchoolClass.is_archived, SchoolClass.is_demo_access_closed)
    if class_id is not None:
        classes = classes.filter_by(id=class_id)
    assignments = select(Assignment.uid, Assignment.state).filter_by(class_id=class_id)
    problem_sets = select(ProblemSet.uid, ProblemSet.state).filter_by(class_id=class_id)
    # Students see a key only after its release. As text, it needs no parsing.
    answer_keys = (
        select(type_coerce(AssignmentItem.answer_key, Text))
        .join(Assignment)
        .where(Assignment.class_id == class_id, Assignment.state == "released")
    )
    queries = [
        classes.order_by(SchoolClass.id),
        assignments.order_by(Assignment.id),
        problem_sets.order_by(ProblemSet.id),
        answer_keys.order_by(AssignmentItem.id),
    ]
    with database.read() as session:
        return [[tuple(row) for row in session.execute(query)] for query in queries]
