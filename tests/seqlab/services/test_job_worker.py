import os
import subprocess
import sys
from pathlib import Path

import pytest

from seqlab.services.subprocesses import create_environment

AUTOGROUP_PATH = Path("/proc/self/autogroup")
SCRIPT = f"""
import os
from seqlab.services.job_worker import _lower_priority
_lower_priority(10)
print(os.nice(0), open("{AUTOGROUP_PATH}").read().split()[-1])
"""


@pytest.mark.skipif(not AUTOGROUP_PATH.exists(), reason="needs Linux's autogroups")
def test_a_detached_job_has_a_lower_priority_than_the_server():
    command = [sys.executable, "-c", SCRIPT]
    output = subprocess.check_output(command, env=create_environment(), start_new_session=True)
    process_niceness, session_niceness = map(int, output.split())
    assert process_niceness == session_niceness == min(os.nice(0) + 10, 19)
