"""The state that all sessions of one server share: the database, and each project's model."""

import functools
import threading

from db import projects
from db.database import Database
from db.schema import Annotator, Project
from seqcore import Learner, load
from seqcore.annotation.constrained_decoding import suggest_annotation
from seqcore.text.annotations import TokenSpan
from seqlab.services import project_management, teams
from seqlab.services.annotation_queue import AnnotationQueue
from seqlab.services.concordance.token_index import TokenIndex
from seqlab.services.project_model import ProjectModel

_lock = threading.RLock()
# The keys are uids, since the id of a deleted project can be reused.
_queues_by_project: dict[str, AnnotationQueue] = {}


@functools.cache
def _open_database() -> Database:
    return Database()


def get_database() -> Database:
    """Return the server's database, which is opened on first use."""
    with _lock:
        return _open_database()


def get_project(name: str) -> Project:
    """Return the project called `name` from the server's database, or raise `InputError`."""
    return project_management.get_project_by_name(get_database(), name)


def get_queue(project: Project) -> AnnotationQueue:
    """Return the annotation queue of `project`. The first call loads the project's base model."""
    with _lock:
        if project.uid not in _queues_by_project:
            _queues_by_project[project.uid] = AnnotationQueue(ProjectModel(get_database(), project))
        return _queues_by_project[project.uid]


def get_project_model(project: Project) -> ProjectModel:
    """Return the shared model of `project`."""
    return get_queue(project).model


def get_token_index(project: Project) -> TokenIndex:
    """Return the concordance's index of `project`. Only the last used project keeps its index."""
    return _create_token_index(get_project_model(project))


@functools.lru_cache(maxsize=1)
def _create_token_index(model: ProjectModel) -> TokenIndex:
    return TokenIndex(model)


def delete_project(project: Project) -> None:
    """Delete `project` with its annotators, and release their models. Assignments prevent that."""
    project_management.check_is_deletable(get_database(), project)
    projects.delete_project(get_database(), project.id)
    _release_deleted_models()


def delete_annotator(annotator: Annotator) -> None:
    """Delete `annotator` and their annotations from the database, and release their model."""
    teams.delete_annotator(get_database(), annotator)
    _release_deleted_models()


def _release_deleted_models() -> None:
    for uid in list(_queues_by_project):
        if projects.find_project(get_database(), uid=uid) is None:
            _queues_by_project.pop(uid, None)
    _create_token_index.cache_clear()


def warm_up_tagging() -> None:
    """Load the model and the kernels that the Tag page needs."""
    get_project_model(get_project("zh")).get_learner().analyze("你好", confidence=True)


def warm_up_editing() -> None:
    """Load the editor's kernels and the English model, so that no key press waits for them."""
    learner = Learner(load("zh"))
    learner.learn(["你", "好"], ["X", "X"])
    suggest_annotation(learner, "你好", [TokenSpan(0, 1)])
    get_project_model(get_project("en")).get_learner()
