"""Kill the server during saves and retraining, and check that nothing acknowledged is lost."""

import asyncio
import collections
import contextlib
import functools
import json
import random

import psutil

from benchmarks.classroom.client import ASSIGNMENT_SENTENCE_COUNT
from db import projects, sentences
from seqlab.services.project_model import ProjectModel

KILL_COUNT = 20
STUDENT_COUNT = 4


async def save_until_killed(classroom, token, handler, project_uid):
    """Save each waiting sentence, and then repeat them in turn, because each has a save limit."""
    open_sentence = functools.partial(
        classroom.post_request, token, f"{handler}/open", project=project_uid
    )
    saved_ids = collections.deque()
    with contextlib.suppress(OSError, json.JSONDecodeError):
        while True:
            view = await open_sentence()
            if not view["sentence"]:
                view = await open_sentence(sentence=saved_ids.popleft())
            saved_ids.append(view["sentence"]["id"])
            await classroom.save_sentence(token, handler, project_uid, view)
            await asyncio.sleep(0.1)


async def wait_for_progress(classroom, fraction):
    while True:
        job = classroom.find_running_job()
        if not job or job.progress >= fraction:
            return
        await asyncio.sleep(0.01)


def kill_server(server):
    """Kill the server and its jobs, which run in their own process groups."""
    for child in psutil.Process(server.process.pid).children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            child.kill()
    server.stop()


async def run_crash_trial(classroom, trial_index):
    """Start the server, kill it at a random time, and return whether it was retraining."""
    # The teacher may have saved every sentence in the earlier trials.
    texts = [f"{trial_index} {text}" for text in classroom.texts[:ASSIGNMENT_SENTENCE_COUNT]]
    sentences.add_sentences(classroom.database, classroom.project.id, texts)
    classroom.server.start()
    classroom.server.query_database("DELETE FROM jobs")  # the killed job's claim has not expired
    assignment = classroom.create_assignment()
    project_uid = classroom.project.uid
    await classroom.post_request(classroom.teacher_token, "editor/open", project=project_uid)
    clients = [save_until_killed(classroom, classroom.teacher_token, "editor", project_uid)]
    for _ in range(STUDENT_COUNT):
        token = classroom.add_student()
        work_uid = classroom.get_work_uid(assignment, token)
        clients.append(save_until_killed(classroom, token, "student", work_uid))
    saving = asyncio.gather(*clients)
    async with classroom.open_session(classroom.teacher_token) as session:
        await session.start_retraining()
    # Half of the kills happen during training, and half while the new version is stored.
    await wait_for_progress(classroom, min(random.uniform(0.1, 2), 1))
    await asyncio.sleep(random.uniform(0, 0.3))
    was_retraining = classroom.find_running_job() is not None
    kill_server(classroom.server)
    await saving
    return was_retraining


async def check_crashes(classroom):
    retraining_count = 0
    for trial_index in range(KILL_COUNT):
        retraining_count += await run_crash_trial(classroom, trial_index)
        classroom.check_saves()
        assert classroom.server.query_database("PRAGMA integrity_check") == [("ok",)]
        project = projects.get_project(classroom.database, classroom.project.id)
        model = ProjectModel(classroom.database, project)
        assert model.wait_until_synchronized().learner.analyze("我们来了")
    print(
        f"{KILL_COUNT} kills, {retraining_count} of them during a retraining: all"
        f" {classroom.check_saves()} acknowledged saves were stored once, and the model loaded."
    )
