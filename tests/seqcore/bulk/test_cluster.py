"""Tagging on a Dask cluster."""

import os

import pytest
from distributed import Client, LocalCluster

from seqcore import InputError, tag_files
from seqcore.bulk import cluster as cluster_module
from tests.support.bulk import CHINESE_TEXT, tag_to_string, write_file

SIGKILL = 9  # Windows has no `signal.SIGKILL`


@pytest.fixture
def client():
    """A client of a new local cluster with two worker processes."""
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.usefixtures("small_blocks")
def test_output_is_unchanged_when_a_worker_is_killed(zh, tmp_path, client):
    text = "".join(f"第{index}行。{CHINESE_TEXT}" for index in range(600))
    path = write_file(tmp_path / "a.txt", text)
    worker_pid = min(client.run(os.getpid).values())
    fractions = []

    def kill_worker_at_block_20(fraction):
        fractions.append(fraction)
        if len(fractions) == 20:
            os.kill(worker_pid, SIGKILL)

    address = client.cluster.scheduler_address
    output = tag_to_string(zh, path, scheduler=address, progress=kill_worker_at_block_20)

    assert output == tag_to_string(zh, path)
    client.wait_for_workers(2)  # Dask restarts the killed worker
    assert worker_pid not in client.run(os.getpid).values()
    assert len(fractions) > 80
    assert fractions[-1] == pytest.approx(1, abs=0.05)
    plugin_names = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "seqlab" not in str(plugin_names)  # the workers have released the model


@pytest.fixture
def thread_cluster(monkeypatch):
    """A cluster with one worker in this process. A run waits only briefly for a new worker."""
    monkeypatch.setattr(cluster_module, "_WORKER_TIMEOUT_SECONDS", 0.2)
    monkeypatch.setattr(cluster_module, "_WORKER_CHECK_INTERVAL_SECONDS", 0.2)
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        dashboard_address=None,
        host="127.0.0.1",
    ) as cluster:
        yield cluster


def remove_workers(cluster):
    for worker in cluster.workers.values():
        cluster.sync(worker.close)


def test_a_run_fails_if_all_workers_leave_before_its_first_task(
    zh, tmp_path, thread_cluster, monkeypatch
):
    register_plugin = Client.register_plugin

    def register_and_remove_workers(*arguments):
        register_plugin(*arguments)
        remove_workers(thread_cluster)

    monkeypatch.setattr(Client, "register_plugin", register_and_remove_workers)
    path = write_file(tmp_path / "a.txt", CHINESE_TEXT)
    with pytest.raises(InputError, match="has no workers"):
        tag_files(zh, path, tmp_path / "output.txt", scheduler=thread_cluster.scheduler_address)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.usefixtures("small_blocks")
def test_a_run_of_several_files_fails_if_all_workers_leave(zh, tmp_path, thread_cluster):
    paths = [write_file(tmp_path / name, CHINESE_TEXT * 600) for name in ("a.txt", "b.txt")]
    with pytest.raises(InputError, match=r"^the Dask scheduler at \S+ has no workers$"):
        tag_files(
            zh,
            paths,
            tmp_path / "output",
            scheduler=thread_cluster.scheduler_address,
            progress=lambda _fraction: remove_workers(thread_cluster),
        )
    assert list((tmp_path / "output").iterdir()) == []


def test_invalid_scheduler_address_is_reported(run_cli):
    status, stdout, stderr = run_cli("tag", "zh", "--scheduler", "nonsense://x", text="你好")
    assert status == 1
    assert stdout == ""
    assert "cannot connect to a Dask scheduler at nonsense://x" in stderr
