"""A batch as version 1 left it: its pipeline, manifest, inputs, outputs and resume records."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

BATCH = Path(__file__).parent / "version-1" / "batch"


@pytest.fixture
def folder(tmp_path):
    """Git keeps no times, so the files get those that the records hold."""
    copy = shutil.copytree(BATCH, tmp_path / "batch")
    for line in (copy / "times.txt").read_text().splitlines():
        path, nanoseconds = line.split()
        os.utime(copy / path, ns=(int(nanoseconds),) * 2)
    return copy


def statuses_of(folder, *words):
    command = [os.environ["VOXLOOM"], "run", "plate.yaml", "--report", "report.json", *words]
    subprocess.run([*command, "--device", "cpu"], cwd=folder, check=True)
    return [item["status"] for item in json.loads((folder / "report.json").read_text())["items"]]


def test_its_records_spare_the_work_and_give_the_rows(folder):
    (folder / "out/cells.csv").unlink()
    assert statuses_of(folder, "--resume") == ["skipped", "skipped"]
    assert (folder / "out/cells.csv").read_text() == (BATCH / "out/cells.csv").read_text()


def test_its_records_still_notice_a_change(folder):
    os.utime(folder / "b2.npy")
    assert statuses_of(folder, "--resume") == ["skipped", "done"]


def test_its_pipeline_gives_the_same_results(folder):
    shutil.rmtree(folder / "out")
    assert statuses_of(folder) == ["done", "done"]
    for name in ("A1.npy", "B2.npy"):
        np.testing.assert_array_equal(np.load(folder / "out" / name), np.load(BATCH / "out" / name))
    ours, kept = (
        np.genfromtxt(each / "out/cells.csv", delimiter=",", names=True) for each in (folder, BATCH)
    )
    for column in kept.dtype.names:
        np.testing.assert_allclose(ours[column], kept[column], rtol=1e-5)
