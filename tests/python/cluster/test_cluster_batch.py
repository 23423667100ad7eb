import json
import os
import time
from pathlib import Path

import numpy as np
import pytest
import voxloom
from voxloom.cluster import run_batch

PLATE = """
params: {out: cluster, blur: 1}
inputs: {image: "in/{well}.tif"}
steps:
  - {op: gaussian, sigma: $blur}
  - {op: threshold_otsu}
  - {id: objects, op: label}
  - {id: table, op: measure, in: [objects, image]}
outputs: {objects: "$out/{well}.zarr", table: $out/all.csv}
"""


@pytest.fixture
def plate(client, blobs):
    for number in range(12):
        voxloom.write(blobs((41, 53 + number), number), f"in/{number:02}.tif")
    Path("plate.yaml").write_text(PLATE)
    return Path("plate.yaml").absolute()


def statuses(report):
    return [item.status for item in report.items]


def without_times(report):
    return report | {"seconds": 0, "items": [item | {"seconds": 0} for item in report["items"]]}


def with_step(name):
    return PLATE.replace("steps:", f"steps:\n  - {{op: {name}}}")


def test_gives_the_files_and_the_report_of_a_local_run(plate, run_locally, files_in):
    Path("in/03.tif").write_text("rubbish")
    ended = []
    with pytest.warns(voxloom.VoxloomWarning, match="1 of 12 items failed.*well=03"):
        report = run_batch(
            plate, report="report.json", on_item=lambda *told: ended.append(told[1:])
        )
    assert not report.ok and [item.wildcards for item in report.failed] == [{"well": "03"}]
    assert ended == [(number, 12) for number in range(1, 13)]
    os.rename("cluster", "first")
    local = run_locally(plate)
    assert files_in("first") == files_in("cluster") and "11.zarr/.zattrs" in files_in("first")
    assert without_times(json.loads(Path("report.json").read_text())) == without_times(local)


def test_resumes_a_local_run_and_is_resumed_by_one(plate, run_locally, files_in, blobs):
    run_locally(plate, "--shard", "0/2")
    assert statuses(run_batch(plate, resume=True)) == ["skipped", "done"] * 6
    assert {item["status"] for item in run_locally(plate, "--resume")["items"]} == {"skipped"}
    voxloom.write(blobs((30, 30)), "in/00.tif")
    assert statuses(run_batch(plate, resume=True)) == ["done"] + ["skipped"] * 11
    run_locally(plate, "-p", "out=local")
    assert files_in("cluster") == files_in("local")


def test_takes_a_manifest_and_paths_from_the_clients_folder(plate, run_locally, files_in):
    Path("rows.csv").write_text("well,image,blur\nB,in/05.tif,2\nA,in/02.tif,\n")
    assert run_batch(PLATE, manifest="rows.csv", outputs={"table": "cluster/rows.tsv"}).ok
    run_locally(plate, "--manifest", "rows.csv", "-p", "out=local", "-o", "table=local/rows.tsv")
    assert files_in("cluster") == files_in("local") and "B.zarr" in files_in("local")


def test_outlives_a_worker_that_is_killed(plate, run_locally, files_in, define_killer):
    calls = define_killer(5)
    assert run_batch(with_step("killer")).ok
    assert len(calls()) > 12 and len(set(calls())) > 1
    assert not Path(f"/proc/{calls()[4]}").exists()
    run_locally(plate, "-p", "out=local")
    assert files_in("cluster") == files_in("local")


def test_an_item_that_kills_every_worker_fails_alone(plate, files_in):
    @voxloom.define
    def fatal(array):
        if array.shape[1] == 55:
            os.kill(os.getpid(), 9)
        return array

    with pytest.warns(voxloom.VoxloomWarning, match="every worker that ran the task 'item' died"):
        report = run_batch(with_step("fatal"))
    assert statuses(report) == ["done"] * 2 + ["failed"] + ["done"] * 9
    assert not [name for name in files_in("cluster") if name.startswith((".", "02"))]


def test_waits_for_workers_when_all_have_died(plate, client):
    processes = list(client.run(os.getpid).values())

    def kill_all(item, ended, total):
        while processes:
            os.kill(processes.pop(), 9)

    assert statuses(run_batch(plate, on_item=kill_all)) == ["done"] * 12


def test_a_steps_exception_is_reported_with_its_traceback_and_can_stop_the_rest(plate):
    @voxloom.define
    def picky(array):
        raise KeyError("no such stain")

    with pytest.warns(voxloom.VoxloomWarning):
        report = run_batch(with_step("picky"), fail_fast=True)
    assert "in picky" in report.items[0].error and "no such stain" in report.items[0].error
    assert report.items[-1].cancelled


def test_an_interrupt_leaves_finished_items_and_nothing_else(plate, client, files_in):
    @voxloom.define
    def slow(array):
        time.sleep(0.2)
        return array

    def interrupt(item, ended, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_batch(with_step("slow"), on_item=interrupt)
    assert not [name for name in files_in("cluster") if name.startswith((".", "all.csv"))]
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "voxloom" not in str(plugins)
    with pytest.warns(voxloom.VoxloomWarning, match="whether the code of slow has changed"):
        assert set(statuses(run_batch(with_step("slow"), resume=True))) == {"skipped", "done"}


def test_the_workers_of_a_machine_take_different_devices(plate):
    if not any(device.backend == "opencl" for device in voxloom.devices()):
        pytest.skip("there is no second device")
    pipeline = {
        "inputs": {"a": "in/{well}.tif"},
        "steps": [{"id": "b", "op": "expr", "code": "a + 1"}],
        "outputs": {"b": "out/{well}.npy"},
    }
    report = run_batch(pipeline, device="cpu,opencl")
    assert {name.split(":")[0] for name in report.devices} == {"cpu", "opencl"}
    for item in report.items:
        assert np.array_equal(
            np.load(item.outputs["b"]), np.asarray(voxloom.read(item.inputs["a"])) + 1
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "abacus"}, "no device matches 'abacus'"),
        ({"memory": 0}, "'memory' is a number of bytes"),
        ({"params": {"blur": "wide"}}, "sigma"),
        ({"inputs": {"image": "none/*.tif"}}, "no file matches"),
        ({"outputs": {"objects": "in/{well}.tif"}}, "would overwrite the input"),
        ({"outputs": {"objects": "cluster/{well}.xyz"}}, "xyz"),
        ({"report": "plate.yaml"}, "ends with .json"),
        ({"report": "a.json", "outputs": {"table": "a.json"}}, "would overwrite the output"),
        ({"report": "page.html"}, "makes the page"),
    ],
)
def test_a_mistake_is_raised_before_any_work(plate, files_in, options, message):
    before = set(files_in("."))
    with pytest.raises(voxloom.UsageError, match=message):
        run_batch(plate, **options)
    assert set(files_in(".")) - {"cluster"} == before
