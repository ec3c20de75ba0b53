"""Time the command line's start, the first page and the editor.

python -m benchmarks.latency CORPORA
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.support.browser import TIME_EDITOR_KEY
from benchmarks.support.corpora import read_split
from benchmarks.support.measurement import SEQLAB_COMMAND, time_call
from benchmarks.support.tables import format_percentiles, print_header, print_row
from tests.support.browser import BrowserUser, launch_browser
from tests.support.server import Server

FIRST_WORD_STARTS_WITH = """(prefix) =>
    [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
        .some((host) => host.shadowRoot?.querySelector(".word")?.textContent.startsWith(prefix))"""
LONG_TEXT_LENGTH = 199_000  # just below the limit for a paste
REPEAT_COUNT = 5
SAVE_COUNT = 100


def run_tag_command(text):
    command = [*SEQLAB_COMMAND, "tag", "zh"]
    subprocess.run(command, input=text.encode(), capture_output=True, check=True)


def measure_command_line(line, long_text):
    print_row("`seqlab tag zh`, with an empty cache", f"{time_call(run_tag_command, line):.1f} s")
    seconds = statistics.median(time_call(run_tag_command, line) for _ in range(REPEAT_COUNT))
    print_row("`seqlab tag zh`, one line", f"{seconds:.2f} s")
    seconds = time_call(run_tag_command, long_text * 10)
    print_row("`seqlab tag zh`, 2 million characters", f"{seconds:.1f} s")


def time_first_page(browser, server):
    """Return the seconds from the server's start to tagged words in a new browser, and its user."""
    user = BrowserUser(browser.new_page(), server)
    user.page.wait_for_timeout(1000)  # excludes the browser's own start
    start = time.perf_counter()
    server.start()
    user.page.goto(server.url)
    user.page.wait_for_function(FIRST_WORD_STARTS_WITH, arg="小", polling=20, timeout=120_000)
    return time.perf_counter() - start, user


def measure_start(browser, server, line):
    """Print the times to the first page, and return a user of the running server."""
    seconds, user = time_first_page(browser, server)
    print_row("Start to first page, with an empty cache", f"{seconds:.1f} s")
    user.correct_text(line)  # compiles the editor's kernels
    user.press_keys("Enter")
    start_times = []
    for _ in range(REPEAT_COUNT):
        server.stop()
        user.page.close()
        seconds, user = time_first_page(browser, server)
        start_times.append(seconds)
    print_row("Start to first page", f"{statistics.median(start_times):.1f} s")
    return user


def measure_tag_page(user, label, text):
    user.page.get_by_label("Chinese or English text").fill(text)
    start = time.perf_counter()
    user.page.keyboard.press("Control+Enter")
    user.page.wait_for_function(FIRST_WORD_STARTS_WITH, arg=text[0], polling=20)
    print_row(f"Tag page, {label}", f"{time.perf_counter() - start:.2f} s")


def measure_editor(user):
    user.click_element("Correct these sentences")
    user.wait_until_idle()
    edit_times = []
    save_times = []
    for _ in range(SAVE_COUNT):
        edit_times.append(user.editor.evaluate(TIME_EDITOR_KEY, "+"))
        save_times.append(user.editor.evaluate(TIME_EDITOR_KEY, "Enter"))
    print_row("Editor, from an edit to its new decoding", f"{format_percentiles(edit_times)} ms")
    print_row("Editor, from Enter to the next sentence", f"{format_percentiles(save_times)} ms")


def main(corpora_directory, data_directory):
    texts = [sentence.text for sentence in read_split(corpora_directory, "zh_cfl", "test")]
    long_text = "".join(texts * 17)[:LONG_TEXT_LENGTH]
    print_header("operation", "time")
    os.environ["SEQLAB_CACHE"] = str(data_directory / "command-cache")
    measure_command_line(texts[0], long_text)
    os.environ["SEQLAB_CACHE"] = str(data_directory / "app-cache")
    server = Server(data_directory)
    with sync_playwright() as playwright:
        try:
            user = measure_start(launch_browser(playwright), server, texts[0])
            measure_tag_page(user, "one sentence", "甲" + texts[1])
            measure_tag_page(user, f"{LONG_TEXT_LENGTH:,} characters", long_text)
            measure_editor(user)
        finally:
            server.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory_name:
        main(Path(sys.argv[1]), Path(directory_name))
