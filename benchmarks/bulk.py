"""Segment a large file with seqlab and with rjieba: `python -m benchmarks.bulk [MEGABYTES]`."""

import filecmp
import os
import statistics
import sys
import tempfile
from pathlib import Path

from distributed import LocalCluster

from benchmarks.peers import PEERS_DIRECTORY, install_peers
from benchmarks.support.measurement import SEQLAB_COMMAND, measure_command
from benchmarks.support.synthetic_data import write_chinese_text
from benchmarks.support.tables import print_header, print_row

DEFAULT_MEGABYTES = 500
ROUND_COUNT = 5
RJIEBA_STRATEGIES = ["pool_by_line", "pool_by_block", "partitions", "threads"]


def build_tag_command(input_path, model="zh-seg", *options):
    return [*SEQLAB_COMMAND, "tag", model, input_path, *options, "--out"]


def print_costs(label, costs):
    seconds = [cost.seconds for cost in costs]
    time_range = f"{min(seconds):.1f} to {max(seconds):.1f}" if len(costs) > 1 else ""
    peak_megabytes = max(cost.megabytes for cost in costs)
    print_row(label, f"{statistics.median(seconds):.1f}", time_range, f"{peak_megabytes:.0f}")


def main(byte_count, work_directory):
    large_path = write_chinese_text(work_directory / "large.txt", byte_count, seed=1)
    small_path = write_chinese_text(work_directory / "small.txt", byte_count // 10, seed=1)
    output_path = work_directory / "output.txt"
    rjieba_command = [install_peers(), PEERS_DIRECTORY / "rjieba_scripts.py"]

    def measure_run(command, **popen_options):
        output_path.unlink(missing_ok=True)
        os.sync()  # otherwise this run would wait for the previous run's writes
        return measure_command([*command, output_path], **popen_options)

    def time_strategy(strategy):
        return min(measure_run([*rjieba_command, strategy, small_path]).seconds for _ in range(3))

    measure_run(build_tag_command(small_path, "zh"))  # compiles the kernels
    fastest_strategy = min(RJIEBA_STRATEGIES, key=time_strategy)
    fastest_command = [*rjieba_command, fastest_strategy, large_path]
    seqlab_costs = []
    rjieba_costs = []
    for _ in range(ROUND_COUNT):
        rjieba_costs.append(measure_run(fastest_command))
        seqlab_costs.append(measure_run(build_tag_command(large_path)))
    local_output_path = output_path.rename(work_directory / "local.txt")

    print_header(f"{byte_count / 1e6:.0f} MB", "seconds", "range", "memory, MB")
    print_costs("`seqlab tag zh-seg`", seqlab_costs)
    print_costs(f"rjieba, `{fastest_strategy}`", rjieba_costs)
    print_costs("rjieba without its HMM", [measure_run(fastest_command, env={"NO_HMM": "1"})])
    print_costs(
        "`seqlab tag zh-seg`, a tenth of the file", [measure_run(build_tag_command(small_path))]
    )
    print_costs("`seqlab tag zh`, with tags", [measure_run(build_tag_command(large_path, "zh"))])
    cluster_options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=os.process_cpu_count(), **cluster_options) as cluster:
        command = build_tag_command(large_path, "zh-seg", "--scheduler", cluster.scheduler_address)
        print_costs("`seqlab tag zh-seg --scheduler`", [measure_run(command)])
    assert filecmp.cmp(local_output_path, output_path, shallow=False)

    pairs = zip(rjieba_costs, seqlab_costs, strict=True)
    ratios = sorted(rjieba.seconds / seqlab.seconds for rjieba, seqlab in pairs)
    print("\nDask's output is identical. rjieba's time divided by seqlab's, in each round:")
    print(*(f"{ratio:.2f}" for ratio in ratios))


if __name__ == "__main__":
    megabytes = int(sys.argv[1]) if sys.argv[1:] else DEFAULT_MEGABYTES
    with tempfile.TemporaryDirectory() as directory_name:
        main(megabytes * 10**6, Path(directory_name))
