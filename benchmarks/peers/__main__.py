"""Train and time seqlab beside its peers: `python -m benchmarks.peers CORPORA`.

Give `crf-layer` in place of CORPORA to time the neural CRF layer.
"""

import os
import subprocess
import sys

from benchmarks.peers import install_peers

ONE_THREAD = dict.fromkeys(["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")

module = "crf_layer" if sys.argv[1:] == ["crf-layer"] else "compare"
command = [install_peers(), "-m", f"benchmarks.peers.{module}", *sys.argv[1:]]
sys.exit(subprocess.run(command, env=os.environ | ONE_THREAD, check=False).returncode)
