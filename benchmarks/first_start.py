"""Time `make run` in a fresh clone with empty caches, until a browser shows a tagged sentence.

python -m benchmarks.first_start COMMIT [COMMIT ...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.latency import FIRST_WORD_STARTS_WITH
from benchmarks.support.tables import print_header, print_row
from tests.support.browser import launch_browser
from tests.support.server import Server

REPOSITORY = Path(__file__).parent.parent
CACHE_VARIABLES = ("PIP_CACHE_DIR", "UV_CACHE_DIR", "SEQLAB_CACHE")
TIMEOUT_MILLISECONDS = 120_000


def create_environment(directory):
    """Return the variables of a user whose caches are empty directories in `directory`."""
    environment = os.environ | {name: str(directory / name) for name in CACHE_VARIABLES}
    environment.pop("PYTHONPATH", None)
    return environment


def measure_gigabytes(directory):
    return sum(path.lstat().st_size for path in directory.rglob("*")) / 1e9


def measure_commit(page, commit, directory):
    clone = directory / "clone"
    environment = create_environment(directory)
    server = Server(directory)
    start = time.perf_counter()
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", REPOSITORY, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", commit], check=True)
    # This is the first step of `make run`.
    install_command = ["make", "-C", clone, ".venv/installed"]
    subprocess.run(install_command, env=environment, stdout=subprocess.DEVNULL, check=True)
    installed_at = time.perf_counter()
    options = f"--port {server.port} --data {directory} --no-browser"
    try:
        server.start_command(["make", "-C", clone, "run", f"ARGS={options}"], environment)
        page.goto(server.url)
        page.wait_for_function(FIRST_WORD_STARTS_WITH, arg="小", timeout=TIMEOUT_MILLISECONDS)
        end = time.perf_counter()
    finally:
        server.stop()
    seconds = [installed_at - start, end - installed_at, end - start]
    size = measure_gigabytes(clone / ".venv")
    print_row(commit, *(f"{value:.1f}" for value in seconds), f"{size:.1f}")


def main(commits):
    print_header("commit", "install, s", "first page, s", "total, s", "installed, GB")
    with sync_playwright() as playwright:
        browser = launch_browser(playwright)
        for commit in commits:
            with tempfile.TemporaryDirectory() as directory_name, browser.new_page() as page:
                measure_commit(page, commit, Path(directory_name))


if __name__ == "__main__":
    main(sys.argv[1:])
