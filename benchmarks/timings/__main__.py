"""Time every feature through each interface: `python -m benchmarks.timings CORPORA [WORD…]`.

The output of a full run is the file benchmarks/timings.md. With words, only the rows that contain
one of the words are run. A row about a project needs that project's import row too.
"""

import gc
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

from benchmarks.support.tables import print_header, print_row
from benchmarks.timings import commands, library, pages
from benchmarks.timings.inputs import Inputs

INTRODUCTION = """\
# Timings of every feature

`python -m benchmarks.timings CORPORA > benchmarks/timings.md` generates this file.
Hardware: {core_count} cores of {processor}, with Python {python_version}.

The inputs are copies of the zh_cfl essays, with one word in ten replaced. Each feature runs on a
small input, a typical input, and an input ten times the typical size. Growth is the third time
divided by the second. Most cells are a single run, and a small input can include loading a library.

Memory is given for the typical and the large input. It is what a Python call adds, the sum over a
command's processes, or the server's peak, which includes PyTorch from the gates page on. Commands
include their start-up. Pages are timed in Chromium from the key press or click to the last frame.

Two features take more than linear time. The beam figure finds the word-based model's exact best
path, which is cubic in the sentence's length. Cohen's κ compares every pair of students."""


def format_duration(seconds):
    if seconds < 0.01:
        return f"{seconds * 1000:.2g} ms"
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s"


def print_introduction():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    print(
        INTRODUCTION.format(
            core_count=os.process_cpu_count(),
            processor=processor,
            python_version=platform.python_version(),
        )
    )


def main(inputs, filter_words):
    def is_selected(title):
        return not filter_words or any(word in title for word in filter_words)

    print_introduction()
    for interface in (library, commands, pages):
        print_header(interface.TITLE, "sizes", "small", "typical", "large", "growth", "memory, MB")
        for name, sizes, measure_cost in interface.iter_features(inputs):
            if not is_selected(f"{interface.TITLE} {name}"):
                continue
            small, typical, large = map(measure_cost, sizes.counts)
            print_row(
                name,
                sizes,
                *(format_duration(cost.seconds) for cost in (small, typical, large)),
                f"{large.seconds / typical.seconds:.1f}",
                f"{typical.megabytes:.0f} → {large.megabytes:.0f}",
            )
    print_header(f"{commands.TITLE}, without an input", "time", "memory, MB")
    for name, measure_cost in commands.iter_fixed_commands(inputs):
        if is_selected(f"{commands.TITLE} {name}"):
            cost = measure_cost()
            print_row(name, format_duration(cost.seconds), f"{cost.megabytes:.0f}")


if __name__ == "__main__":
    gc.set_threshold(200_000)  # as the app and the command line do
    with tempfile.TemporaryDirectory() as directory_name:
        os.environ["SEQLAB_DATA"] = directory_name
        main(Inputs(Path(sys.argv[1]), Path(directory_name)), sys.argv[2:])
