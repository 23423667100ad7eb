import os
import re
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import voxloom
import zarr
from distributed import get_task_stream
from scipy import ndimage
from voxloom.cluster import run_tiled

VOLUME = """
params: {out: cluster}
inputs: {image: in.zarr}
steps:
  - {id: smooth, op: gaussian, sigma: 0.5um}
  - {id: mask, op: threshold_otsu}
  - {id: objects, op: label}
  - {id: table, op: measure, in: [objects, image]}
outputs: {objects: "$out/objects.zarr#chunk=24,levels=3", table: $out/table.csv}
"""


@pytest.fixture
def volume(client, blobs, run_locally):
    """Its result from one process, without tiles, lies in local/."""
    image = voxloom.Image(blobs((67, 101, 113)), spacing=(1, 0.5, 0.5), unit="um")
    voxloom.write(image, "in.zarr#chunk=32")
    Path("volume.yaml").write_text(VOLUME)
    run_locally("volume.yaml", "-p", "out=local")
    return "volume.yaml"


def test_gives_the_bytes_of_one_machine(volume, client, files_in):
    with get_task_stream(client) as stream:
        report = run_tiled(volume, memory="1M")
    assert report.ok and list(report.devices) == ["cpu"]
    assert files_in("cluster") == files_in("local")

    labels = zarr.open("cluster/objects.zarr/0")[:]
    expected, count = ndimage.label(labels > 0)
    assert np.array_equal(labels, expected)
    assert len(Path("cluster/table.csv").read_text().splitlines()) == count + 1 > 50
    tiles = [task for task in stream.data if re.match("compute .*objects", task["key"][0])]
    assert len(tiles) >= 12 and len({task["worker"] for task in tiles}) > 1
    # A tile has tens of thousands of voxels.
    assert max(task["nbytes"] for task in stream.data) < 4000


def test_is_resumed_as_a_whole(volume, run_locally, files_in):
    assert run_tiled(volume, record=False).ok and not Path("cluster/.voxloom-resume").exists()
    assert run_tiled(volume, resume=True, shared_dir="between").items[0].status == "done"
    assert files_in("between") == {}
    assert run_tiled(volume, resume=True).items[0].status == "skipped"
    assert run_locally(volume, "--resume")["items"][0]["status"] == "skipped"


def test_outlives_a_worker_that_is_killed_within_a_tile(volume, files_in, define_killer):
    calls = define_killer(4)
    assert run_tiled(VOLUME.replace("steps:", "steps:\n  - {op: killer}"), memory="1M").ok
    assert len(calls()) > 4 and not Path(f"/proc/{calls()[3]}").exists()
    assert files_in("cluster") == files_in("local")


def test_outlives_a_worker_that_is_killed_while_labels_are_written(volume, client, files_in):
    victim = min(client.run(os.getpid).values())
    killed = threading.Event()
    ended = threading.Event()

    def kill_at_the_first_chunk():
        while not ended.is_set():
            if any(folder.endswith("objects.zarr/0") for folder, _, _ in os.walk("cluster")):
                os.kill(victim, 9)
                killed.set()
                return
            time.sleep(0.002)

    watcher = threading.Thread(target=kill_at_the_first_chunk)
    watcher.start()
    try:
        report = run_tiled(volume, memory="1M")
    finally:
        ended.set()
        watcher.join()
    assert report.ok and killed.is_set()
    assert files_in("cluster") == files_in("local")


def test_a_damaged_chunk_is_named_and_nothing_is_written(volume, files_in):
    Path("in.zarr/0/1/2/1").write_text("rubbish")
    with pytest.warns(voxloom.VoxloomWarning, match="chunk 0/1/2/1"):
        assert not run_tiled(volume, memory="1M").ok
    assert files_in("cluster") == {}


def test_tiles_go_only_to_identical_devices(volume):
    if not any(device.backend == "opencl" for device in voxloom.devices()):
        pytest.skip("there is no second device")
    pipeline = {
        "inputs": {"a": "in.zarr"},
        "steps": [{"id": "b", "op": "expr", "code": "a + 1"}],
        "outputs": {"b": "b.zarr#chunk=24"},
    }
    with pytest.warns(voxloom.VoxloomWarning, match="workers have .* and the others get no tasks"):
        assert run_tiled(pipeline, device="cpu,opencl").ok
    assert np.array_equal(zarr.open("b.zarr/0")[:], zarr.open("in.zarr/0")[:] + 1)
