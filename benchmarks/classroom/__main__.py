"""Measure a server under a class's load, and check what survives when the server is killed.

python -m benchmarks.classroom CORPORA [load] [overload] [crashes] [downloads]
"""

import asyncio
import functools
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.classroom.client import Classroom
from benchmarks.classroom.crashes import check_crashes
from benchmarks.classroom.downloads import check_downloads
from benchmarks.classroom.load import CLASS_LOADS, OVERLOADS, measure_loads

# Each section has its function, and the number of confirmed sentences in its project.
SECTIONS = {
    "load": (functools.partial(measure_loads, CLASS_LOADS), 2000),
    "overload": (functools.partial(measure_loads, OVERLOADS), 2000),
    "crashes": (check_crashes, 300),
    "downloads": (check_downloads, 300),
}

random.seed(0)
for section in sys.argv[2:] or SECTIONS:
    run_section, confirmed_count = SECTIONS[section]
    with tempfile.TemporaryDirectory() as directory_name:
        classroom = Classroom(Path(sys.argv[1]), Path(directory_name), confirmed_count)
        try:
            asyncio.run(run_section(classroom))
        finally:
            classroom.server.stop()
