"""A seqlab server in a subprocess, for tests and benchmarks."""

import http.client
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from contextlib import closing, suppress
from http import HTTPStatus

HOST = "127.0.0.1"
CLASSROOM_OPTIONS = ("--classroom", "--host", HOST)
REQUEST_TIMEOUT_SECONDS = 120  # The first request may wait for kernels to compile.
STARTUP_TIMEOUT_SECONDS = 120
POLL_INTERVAL_SECONDS = 0.05


def find_free_port():
    """Return a TCP port on which nothing listens."""
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def send_request(server, path, headers=frozendict(), body=None, method=None):
    """Return the status and the body of the response of `server` to a request for `path`.

    `method` defaults to POST if there is a `body`, and otherwise to GET.
    """
    default_method = "GET" if body is None else "POST"
    connection = http.client.HTTPConnection(HOST, server.port, timeout=REQUEST_TIMEOUT_SECONDS)
    with closing(connection):
        connection.request(method or default_method, path, body, dict(headers))
        response = connection.getresponse()
        if response.status == HTTPStatus.SWITCHING_PROTOCOLS:
            return response.status, b""
        return response.status, response.read()


class Server:
    """Runs `command app` with `options`, on a free port, with its data in `data_directory`.

    As a context manager, it starts the server, and stops it at the end of the block.
    """

    def __init__(self, data_directory, command=(sys.executable, "-m", "seqlab"), options=()):
        self.data_directory = data_directory
        self.command = command
        self.options = options
        self.port = find_free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.log_path = data_directory / f"{self.port}.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_exception_info):
        self.stop()

    def start(self):
        """Start the server, and wait until it responds. A stopped server can start again."""
        options = ["--port", str(self.port), "--data", str(self.data_directory), "--no-browser"]
        self.start_command([*self.command, "app", *options, *self.options])

    def start_command(self, arguments, environment=None):
        """Run `arguments` as the server's process, and wait until it responds on `self.port`."""
        with self.log_path.open("w") as log_file:
            self.process = subprocess.Popen(
                arguments,
                cwd=self.data_directory,
                env=environment,
                stdout=log_file,
                process_group=0,
            )
        self.wait_until_healthy()

    def get_teacher_url(self):
        """Return the last sign-in link that the server printed."""
        return re.findall(r"http\S+/teacher\S+", self.log_path.read_text())[-1]

    def get_health_url(self):
        """Return the URL of Streamlit's health check."""
        return f"{self.url}/_stcore/health"

    def is_running(self):
        """Return whether the process of the started server is alive."""
        return self.process.poll() is None

    def wait_until_healthy(self):
        """Block until the health check succeeds, or raise `TimeoutError`."""
        deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            assert self.is_running(), f"the server exited with {self.process.returncode}"
            with suppress(OSError), urllib.request.urlopen(self.get_health_url()):
                return
            time.sleep(POLL_INTERVAL_SECONDS)
        raise TimeoutError(f"{self.url} did not respond in {STARTUP_TIMEOUT_SECONDS} seconds")

    def stop(self):
        """Kill the server and its subprocesses. No feature may depend on a graceful shutdown."""
        if hasattr(os, "killpg"):
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()

    def query_database(self, sql, *parameters):
        """Run `sql` with `parameters` on the server's SQLite database, and return the rows."""
        path = self.data_directory / "seqlab.sqlite"
        with closing(sqlite3.connect(path, autocommit=True)) as connection:
            return connection.execute(sql, parameters).fetchall()
