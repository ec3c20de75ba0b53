"""Measure latency while students save and draw figures, and a project is retrained repeatedly."""

import asyncio
import contextlib
import itertools
import random
import time
from typing import NamedTuple

import psutil

from benchmarks.support.tables import format_percentiles, print_header, print_row
from seqlab.ui.session_watcher import POLL_INTERVAL_SECONDS, PUBLIC_POLL_INTERVAL_SECONDS

DURATION_SECONDS = 30
SAVE_INTERVAL_SECONDS = 4
FIGURE_INTERVAL_SECONDS = 10
SENTENCE_LENGTH = 15
DEMO_MODELS = {"viterbi": "zh-seg:hmm", "beam": "zh-seg:word-beam", "marginals": "zh-seg:crf"}


class Load(NamedTuple):
    saver_count: int
    viewer_count: int  # half of them follow the teacher's links, and half type their own sentences


CLASS_LOADS = [Load(30, 30), *[Load(100, 100)] * 3]
OVERLOADS = [Load(150, 150), Load(200, 200)]


async def record_duration(milliseconds, awaitable):
    """Await `awaitable`, append its duration to `milliseconds`, and return its result."""
    start = time.perf_counter()
    result = await awaitable
    milliseconds.append(1000 * (time.perf_counter() - start))
    return result


async def iter_ticks(interval_seconds):
    """Yield every `interval_seconds`, from a random offset, until the measurement ends."""
    start = time.perf_counter()
    for due_time in itertools.count(random.random() * interval_seconds, interval_seconds):
        if max(due_time, time.perf_counter() - start) >= DURATION_SECONDS:
            return
        await asyncio.sleep(start + due_time - time.perf_counter())
        yield


async def poll_session(classroom, token, interval_seconds):
    async for _ in iter_ticks(interval_seconds):
        await classroom.check_sign_in(token)


async def simulate_saving(classroom, assignment, barrier, milliseconds):
    token = classroom.add_student()
    work_uid = classroom.get_work_uid(assignment, token)
    async with classroom.open_session(token) as session, asyncio.TaskGroup() as group:
        await session.run_page("")
        view = await classroom.post_request(token, "student/open", project=work_uid)
        await barrier.wait()
        group.create_task(poll_session(classroom, token, POLL_INTERVAL_SECONDS))
        async for _ in iter_ticks(SAVE_INTERVAL_SECONDS):
            save = classroom.save_sentence(token, "student", work_uid, view)
            view = await record_duration(milliseconds, save)


def choose_link(classroom, generator):
    """Return the page and the query parameters of a figure that `generator` chooses."""
    page, model = generator.choice(list(DEMO_MODELS.items()))
    text = generator.choice(classroom.texts)[:SENTENCE_LENGTH]
    return page, {"model": model, "text": text}


async def simulate_viewing(classroom, barrier, milliseconds, *, follows_teacher):
    """Request figures. Steps are drawn in the browser, at no server cost."""
    token = classroom.add_student()
    async with classroom.open_session(token) as session, asyncio.TaskGroup() as group:
        page, query_params = choose_link(classroom, random)
        await session.run_page(page, **query_params)
        await barrier.wait()
        group.create_task(poll_session(classroom, token, PUBLIC_POLL_INTERVAL_SECONDS))
        async for _ in iter_ticks(FIGURE_INTERVAL_SECONDS):
            generator = random
            if follows_teacher:  # who shows a new link in each interval
                generator = random.Random(time.monotonic() // FIGURE_INTERVAL_SECONDS)
            page, query_params = choose_link(classroom, generator)
            await record_duration(milliseconds, session.run_page(page, **query_params))


async def retrain_repeatedly(classroom, barrier):
    async with classroom.open_session(classroom.teacher_token) as session:
        await session.run_page("train", project="zh")
        await barrier.wait()
        async for _ in iter_ticks(1):
            if not classroom.find_running_job():
                await session.start_retraining()


def measure_bytes(server):
    """Return the resident memory of `server`, plus what its jobs do not share with it."""
    job_bytes = sum(job.memory_full_info().uss for job in server.children())
    return server.memory_info().rss + job_bytes


async def measure_server(pid, barrier):
    """Return the server's CPU use in percent, and its peak resident memory with its jobs, in MB."""
    server = psutil.Process(pid)
    await barrier.wait()
    server.cpu_percent()
    peak_bytes = 0
    async for _ in iter_ticks(1):
        with contextlib.suppress(psutil.Error):  # a job has just exited
            peak_bytes = max(peak_bytes, await asyncio.to_thread(measure_bytes, server))
    return round(server.cpu_percent()), round(peak_bytes / 1e6)


async def run_load(classroom, load):
    barrier = asyncio.Barrier(load.saver_count + load.viewer_count + 2)
    assignment = classroom.create_assignment()
    save_times = []
    figure_times = []
    savers = [
        simulate_saving(classroom, assignment, barrier, save_times) for _ in range(load.saver_count)
    ]
    viewers = [
        simulate_viewing(classroom, barrier, figure_times, follows_teacher=index % 2 == 0)
        for index in range(load.viewer_count)
    ]
    server_usage, *_ = await asyncio.gather(
        measure_server(classroom.server.process.pid, barrier),
        retrain_repeatedly(classroom, barrier),
        *savers,
        *viewers,
    )
    percentiles = [format_percentiles(save_times), format_percentiles(figure_times)]
    print_row(sum(load), *percentiles, *server_usage)


async def measure_loads(loads, classroom):
    classroom.server.start()
    await asyncio.sleep(8)  # for the server to load its models
    print_header("sessions", "save, ms", "figure, ms", "server CPU, %", "peak memory, MB")
    for load in loads:
        await run_load(classroom, load)
    query = "SELECT count(*) FROM versions WHERE kind = 'retrained'"
    [(retraining_count,)] = classroom.server.query_database(query)
    save_count = classroom.check_saves()
    print(f"\n{save_count} saves, each stored once, during {retraining_count} retrainings.")
