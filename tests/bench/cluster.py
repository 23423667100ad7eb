"""What a tiled run on a cluster costs: the figures of docs/clusters.md.

It runs the tasks of one volume on one thread, and prints the processor time and the bytes that each
kind of task leaves. Then it plans a 10 TB volume, and times empty tasks through Dask.
"""

import collections
import json
import os
import re
import tempfile
import time
from pathlib import Path

import numpy as np
import voxloom
import voxloom.cluster
from distributed import Client, LocalCluster
from voxloom import _native

PIPELINE = """
inputs: {image: in.zarr}
steps:
  - {id: smooth, op: gaussian, sigma: 2}
  - {id: mask, op: threshold_otsu}
  - {id: objects, op: label}
  - {id: table, op: measure, in: [objects, image]}
outputs: {objects: out/objects.zarr, table: out/table.csv}
"""
SHAPE = (512, 512, 512)
LARGE_SHAPE = (12_500, 20_000, 20_000)


def write_volume():
    """Bright balls of radius 6 at random places, under shot noise."""
    generator = np.random.default_rng(1)
    seeds = np.zeros(SHAPE, np.uint8)
    seeds[tuple(generator.integers(0, SHAPE, (seeds.size // 20_000, 3)).T)] = 1
    balls = np.asarray(voxloom.distance(seeds == 0)) <= 6
    pixels = np.stack([generator.poisson(100 + 400 * plane).astype(np.uint16) for plane in balls])
    voxloom.write(pixels, "in.zarr#levels=1")


def start(memory, least_tiles):
    context = _native.Context({"device": "cpu", "threads": 1, "memory": memory})
    pipeline = voxloom.Pipeline(PIPELINE)._native
    batch = {"record": False, "resume": False, "fail_fast": False, "other_outputs": []}
    options = {"tiles": True, "least_tiles": least_tiles, "memory": 0, "shared_folder": None}
    coordinator = _native.Coordinator(context, pipeline, **batch, **options)
    return coordinator, _native.Worker(context)


def bytes_in(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


def time_each_kind():
    coordinator, worker = start(1 << 30, 8)
    totals = collections.defaultdict(lambda: np.zeros(3))
    while tasks := list(iter(coordinator.next, None)):
        before = bytes_in("out"), time.process_time()
        replies = [worker.run(task.bytes) for task in tasks]
        seconds = time.process_time() - before[1]
        totals[tasks[0].name] += len(tasks), seconds, bytes_in("out") - before[0]
        for task, reply in zip(tasks, replies, strict=True):
            coordinator.end(task, reply)
    assert coordinator.finish()[0][0]["status"] == "done"
    objects = len(Path("out/table.csv").read_text().splitlines()) - 1
    print(f"{SHAPE} with {objects} objects, stored in {bytes_in('in.zarr'):,} bytes")
    for name, (count, seconds, added) in totals.items():
        print(f"{name:60} {count:4.0f} tasks {seconds:7.3f} s {added:+14,.0f} bytes")


def plan_large_volume():
    """Planning reads only the header, so the volume needs no chunks."""
    header = Path("in.zarr/0/.zarray")
    header.write_text(json.dumps(json.loads(header.read_text()) | {"shape": LARGE_SHAPE}))
    coordinator, worker = start(16 << 30, 1200)
    plan = worker.run(coordinator.next().bytes)
    print(*re.findall(r"\w[ -~]* in tiles of \S+", plan.decode("latin-1")), sep="\n")
    coordinator.finish()


def time_dask(count=1000):
    for number in range(count):
        np.save(f"{number}.npy", np.zeros((2, 2), np.uint8))
    pipeline = {
        "inputs": {"a": "{number}.npy"},
        "steps": [{"id": "b", "op": "statistics"}],
        "outputs": {"b": "small/all.csv"},
    }
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 3}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster):
        report = voxloom.cluster.run_batch(pipeline, device="cpu")
    print(f"{count / report.seconds:.0f} tasks a second through Dask")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_volume()
        time_each_kind()
        plan_large_volume()
        time_dask()
