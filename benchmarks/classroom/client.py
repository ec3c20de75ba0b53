"""A classroom server, and clients that call it as browsers do."""

import asyncio
import contextlib
import itertools
import json
import urllib.parse
import uuid

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import seqcore
from benchmarks.support.corpora import read_split
from db import jobs, sentence_search, sentences
from db.database import Database
from seqlab.server.identity import IDENTITY_PATH
from seqlab.services import accounts, assignment_setup, corpus_import, project_management
from seqlab.services.project_model import ProjectModel
from tests.support.classroom import FIRST_CLASS_ID
from tests.support.server import CLASSROOM_OPTIONS, Server

MAX_CONFIRMED_COUNT = 2000
PENDING_COUNT = 1000
ASSIGNMENT_SENTENCE_COUNT = 40
TABLES_BY_HANDLER = {"student": "submissions", "editor": "corrections"}


class Classroom:
    """A server whose project has `confirmed_count` confirmed sentences, and more that are new."""

    def __init__(self, corpora_directory, data_directory, confirmed_count):
        self.database = Database(data_directory)
        self.server = Server(data_directory, options=CLASSROOM_OPTIONS)
        self.project = project_management.get_standard_project(self.database, "zh")
        gold = read_split(corpora_directory, "zh_gsdsimp", "train")
        content = seqcore.write(gold[:confirmed_count], "conllu").encode()
        upload = corpus_import.parse_upload(self.project, content, "gold")
        corpus_import.store_uploads(
            self.database, self.project.id, [upload], "benchmark", accepted=True
        )
        self.texts = list(dict.fromkeys(sentence.text for sentence in gold[MAX_CONFIRMED_COUNT:]))
        sentences.add_sentences(self.database, self.project.id, self.texts[:PENDING_COUNT])
        self.model = ProjectModel(self.database, self.project)
        teacher_key = accounts.issue_teacher_key(self.database)
        self.teacher_token = accounts.sign_in_teacher(self.database, teacher_key)
        self._join_code = accounts.open_joining(self.database, FIRST_CLASS_ID).code
        self._student_names = map(str, itertools.count())
        self._acknowledged_uids = {table: [] for table in TABLES_BY_HANDLER.values()}

    def create_assignment(self):
        sentence_filter = sentence_search.SentenceFilter(statuses=["new"])
        rows = sentence_search.search_sentences(
            self.database, self.project.id, sentence_filter, 0, ASSIGNMENT_SENTENCE_COUNT
        )
        return assignment_setup.create_assignment(
            self.model, FIRST_CLASS_ID, "benchmark", rows, is_blind=False
        )

    def add_student(self):
        """Return the session token of a new student."""
        name = next(self._student_names)
        return accounts.join_class(self.database, self._join_code, name, is_typed=True)

    def get_work_uid(self, assignment, token):
        """Return the value that a student's editor sends as its `project`."""
        student = accounts.authenticate_token(self.database, token).student
        return f"{assignment.uid}.{student.uid}"

    def find_running_job(self):
        job = jobs.get_latest_job(self.database, self.project.id)
        return job if job and job.is_running else None

    async def send_request(self, token, method, path, body=b""):
        """Return the body of the response to one HTTP request, which must succeed."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        header_lines = [
            f"{method} {path} HTTP/1.0",
            "Host: 127.0.0.1",
            f"Cookie: seqlab={token}",
            f"Content-Length: {len(body)}",
        ]
        with contextlib.closing(writer):
            writer.write("\r\n".join([*header_lines, "", ""]).encode() + body)
            response_header, _, response_body = (await reader.read()).partition(b"\r\n\r\n")
        if not response_body:
            raise ConnectionError
        assert response_header.split()[1] == b"200", response_body
        return response_body

    async def post_request(self, token, path, **fields):
        body = json.dumps(fields).encode()
        return json.loads(await self.send_request(token, "POST", f"/seqlab/{path}", body))

    async def check_sign_in(self, token):
        """Send the request with which an open tab polls for changes of its sign-in and class."""
        await self.send_request(token, "GET", IDENTITY_PATH)

    async def save_sentence(self, token, handler, project_uid, view):
        """Save the sentence in `view` unchanged, and return the next view."""
        sentence = view["sentence"]
        uid = uuid.uuid4().hex
        words = [[word["start"], word["end"], word["tag"]] for word in sentence["words"]]
        fields = {"sentence": sentence["id"], "uid": uid, "words": words, "shown": words}
        next_view = await self.post_request(token, f"{handler}/save", project=project_uid, **fields)
        self._acknowledged_uids[TABLES_BY_HANDLER[handler]].append(uid)
        return next_view

    def check_saves(self):
        """Assert that each acknowledged save is stored exactly once, and return their count."""
        for table, uids in self._acknowledged_uids.items():
            query = f"SELECT uid, count(*) FROM {table} GROUP BY uid"  # noqa: S608
            counts = dict(self.server.query_database(query))
            assert all(counts.get(uid) == 1 for uid in uids), table
        return sum(map(len, self._acknowledged_uids.values()))

    @contextlib.asynccontextmanager
    async def open_session(self, token):
        """Yield a Streamlit session, as one browser tab holds it."""
        async with websockets.connect(
            f"ws://127.0.0.1:{self.server.port}/_stcore/stream",
            additional_headers={"Cookie": f"seqlab={token}"},
            ping_interval=None,
            max_size=None,
            compression=None,
        ) as socket:
            yield StreamlitSession(socket)


class StreamlitSession:
    def __init__(self, socket):
        self.socket = socket
        self.download_urls = set()
        self._button_ids = {}

    async def run_page(self, page, button=None, **query_params):
        """Rerun `page`, with a click on the `button` label if given, and wait for the run's end."""
        request = BackMsg()
        request.rerun_script.page_name = page
        request.rerun_script.query_string = urllib.parse.urlencode(query_params)
        if button:
            widgets = request.rerun_script.widget_states.widgets
            widgets.add(id=self._button_ids[button], trigger_value=True)
        await self.socket.send(request.SerializeToString())
        async for data in self.socket:
            response = ForwardMsg.FromString(data)
            element = response.delta.new_element
            self._button_ids[element.button.label] = element.button.id
            if element.HasField("link_button"):
                self.download_urls.add(element.link_button.url)
            assert element.alert.format != element.alert.ERROR, element.alert.body
            assert not response.HasField("page_not_found")
            was_interrupted = response.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if response.HasField("script_finished") and not was_interrupted:
                return

    async def start_retraining(self):
        await self.run_page("train", project="zh")
        await self.run_page("train", "Retrain", project="zh")
