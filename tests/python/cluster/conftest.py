"""A real cluster of three worker processes on loopback, with a current folder of their own."""

import json
import os
import subprocess
from pathlib import Path

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster
from scipy import ndimage

WORKERS = 3


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("workers")
    settings = {
        "distributed.scheduler.allowed-failures": 1,
        "distributed.worker.profile.enabled": False,
    }
    with (
        dask.config.set(settings),
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=2,
            memory_limit="2GiB",
            host="127.0.0.1",
            dashboard_address=None,
            # Even without a dashboard, the scheduler would serve its health on a fixed port.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            worker_dashboard_address=None,
            local_directory=home,
            env={"TMPDIR": str(home)},
            silence_logs=50,
        ) as started,
    ):
        yield started, home


def fill_up(cluster, client):
    """Now and then, Dask's nanny does not restart a worker that was killed."""
    try:
        client.wait_for_workers(WORKERS, timeout=15)
    except TimeoutError:
        cluster.scale(len(cluster.worker_spec) + WORKERS - len(client.nthreads()))
        client.wait_for_workers(WORKERS, timeout=120)


@pytest.fixture
def client(cluster, tmp_path, monkeypatch):
    started, home = cluster
    with Client(started) as connected:
        fill_up(started, connected)
        connected.run(os.chdir, home)
        monkeypatch.chdir(tmp_path)
        yield connected


@pytest.fixture
def blobs():
    def made(shape, seed=0):
        noise = np.random.default_rng(seed).random(shape)
        smooth = ndimage.gaussian_filter(noise, 1.5, axes=range(-min(len(shape), 3), 0))
        return (np.clip(smooth - 0.5, 0, 1) * 40000 + noise * 50).astype(np.uint16)

    return made


@pytest.fixture
def run_locally():
    """`voxloom run`, which gives its report."""

    def run(*arguments):
        command = [os.environ["VOXLOOM"], "run", "--device", "cpu", "--json", *arguments]
        return json.loads(subprocess.run(command, capture_output=True).stdout)

    return run


@pytest.fixture
def files_in():
    """The bytes of all below a folder, hidden files too, but for the records of finished items."""

    def listed(folder):
        return {
            str(path.relative_to(folder)): path.is_file() and path.read_bytes()
            for path in Path(folder).rglob("*")
            if ".voxloom-resume" not in path.parts
        }

    return listed


@pytest.fixture
def define_killer(tmp_path):
    """Defines `killer`, which changes nothing but kills the worker that makes its nth call.

    Gives a function that tells the process that made each call.
    """
    import voxloom

    calls = tmp_path / "calls"
    client_process = os.getpid()

    def define(nth):
        def killer(array):
            with open(calls, "a") as file:
                file.write(f"{os.getpid():9}\n")
                file.flush()
                is_nth = file.tell() == 10 * nth
            if is_nth and os.getpid() != client_process:
                os.kill(os.getpid(), 9)
            return array

        voxloom.define(killer, halo=0)
        return lambda: [int(line) for line in calls.read_text().split()]

    return define
