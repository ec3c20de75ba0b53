"""Segment a file with rjieba on every core: `python rjieba_scripts.py STRATEGY INPUT OUTPUT`."""

import functools
import math
import multiprocessing
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rjieba

CORE_COUNT = os.process_cpu_count()
BLOCK_BYTES = 1 << 16  # the fastest of the powers of four from 4 KB to 4 MB
USE_HMM = not os.environ.get("NO_HMM")  # rjieba's default, which finds unlisted words


def segment_by_line(block):
    lines = block.decode().splitlines()
    return "".join(" ".join(rjieba.cut(line, USE_HMM)) + "\n" for line in lines).encode()


def segment_block(block):
    return " ".join(rjieba.cut(block.decode(), USE_HMM)).replace(" \n ", "\n").encode()


def iter_blocks(input_path, start=0, end=math.inf):
    """Yield blocks of the lines that begin after the offset `start`, and not after `end`."""
    with input_path.open("rb") as file:
        file.seek(start)
        if start:
            file.readline()
        while file.tell() <= end:
            block = file.read(min(BLOCK_BYTES, end - file.tell()))
            if not block:
                return
            yield block + file.readline()


def run_process_pool(segment, input_path, output_path):
    with multiprocessing.Pool(CORE_COUNT) as pool, output_path.open("wb") as file:
        file.writelines(pool.imap(segment, iter_blocks(input_path), 8))


def run_threads(input_path, output_path):
    with ThreadPoolExecutor(CORE_COUNT) as executor, output_path.open("wb") as file:
        file.writelines(executor.map(segment_block, iter_blocks(input_path), buffersize=8))


def segment_partition(input_path, output_path, start, end):
    with output_path.open("wb") as file:
        file.writelines(map(segment_by_line, iter_blocks(input_path, start, end)))


def run_partitions(input_path, output_path):
    """Let each process read and write its own partition, so that no text passes between them."""
    partition_bytes = input_path.stat().st_size // CORE_COUNT + 1
    extra_paths = [output_path.with_suffix(f".{index}") for index in range(1, CORE_COUNT)]
    partitions = [
        (input_path, path, index * partition_bytes, (index + 1) * partition_bytes)
        for index, path in enumerate([output_path, *extra_paths])
    ]
    with multiprocessing.Pool(CORE_COUNT) as pool:
        pool.starmap(segment_partition, partitions)
    with output_path.open("ab") as output_file:
        for path in extra_paths:
            with path.open("rb") as partition_file:
                shutil.copyfileobj(partition_file, output_file)
            path.unlink()


STRATEGIES = {
    "pool_by_line": functools.partial(run_process_pool, segment_by_line),
    "pool_by_block": functools.partial(run_process_pool, segment_block),
    "partitions": run_partitions,
    "threads": run_threads,
}

if __name__ == "__main__":
    multiprocessing.set_start_method("fork")
    STRATEGIES[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
