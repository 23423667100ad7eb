"""Tags and keys that few files have, as tifffile and zarr-python write them."""

import json
import os
import subprocess

import numpy as np
import pytest
import tifffile
import zarr
from numpy.testing import assert_array_equal

STACK = np.arange(6 * 5 * 7, dtype=np.uint16).reshape(6, 5, 7)
PLAIN = {"photometric": "minisblack", "metadata": None}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def voxloom(*words):
    return subprocess.run([os.environ["VOXLOOM"], *words], capture_output=True, text=True)


def read(name):
    """The pixels, and the warnings."""
    outcome = voxloom("convert", name, "out.npy")
    assert outcome.returncode == 0, outcome.stderr
    return np.load("out.npy"), outcome.stderr


def edit_json(path, change):
    with open(path) as file:
        contents = json.load(file)
    change(contents)
    with open(path, "w") as file:
        json.dump(contents, file)


def test_a_stack_whose_pages_are_all_marked_as_reduced():
    tifffile.imwrite("a.tif", STACK, subfiletype=1, **PLAIN)
    assert_array_equal(read("a.tif")[0], STACK)


def test_a_thumbnail_before_the_image():
    with tifffile.TiffWriter("a.tif") as writer:
        writer.write(STACK[0, :2, :3], subfiletype=1, **PLAIN)
        writer.write(STACK[0], **PLAIN)
    assert_array_equal(read("a.tif")[0], STACK[0])


def test_the_order_of_an_imagej_hyperstack():
    description = "ImageJ=1.51\nimages=6\nchannels=2\nslices=3\norder="
    tifffile.imwrite("a.tif", STACK, description=description + "zct\n", **PLAIN)
    assert_array_equal(read("a.tif")[0], STACK.reshape(2, 3, 5, 7))
    tifffile.imwrite("a.tif", STACK, description=description + "zz\n", **PLAIN)
    assert "order" in voxloom("info", "a.tif").stderr


def test_an_orientation_gives_a_warning():
    tifffile.imwrite("a.tif", STACK[0], extratags=[(274, "H", 1, 4, True)], **PLAIN)
    pixels, warnings = read("a.tif")
    assert_array_equal(pixels, STACK[0])
    assert "Orientation of 4" in warnings


def test_an_ome_type_that_contradicts_the_pages_gives_a_warning():
    tifffile.imwrite("a.ome.tif", STACK[0])
    tifffile.tiffcomment("a.ome.tif", tifffile.tiffcomment("a.ome.tif").replace("uint16", "int16"))
    assert "'int16'" in read("a.ome.tif")[1]


@pytest.mark.parametrize(("name", "unit", "spacing"), [("um", "um", 2), ("cm", "mm", 20)])
def test_the_distance_units_of_a_metaimage(tmp_path, name, unit, spacing):
    header = f"NDims = 3\nDistanceUnits = {name}\nElementSpacing = 2 2 2\nDimSize = 7 5 6\n"
    header += "ElementType = MET_USHORT\nElementDataFile = LOCAL\n"
    (tmp_path / "a.mha").write_bytes(header.encode() + STACK.tobytes())
    info = json.loads(voxloom("info", "a.mha", "--json").stdout)
    assert (info["unit"], info["spacing"]) == (unit, dict.fromkeys("xyz", spacing))


def test_an_unknown_nrrd_unit_along_z_gives_a_warning(tmp_path):
    header = "NRRD0004\ntype: ushort\ndimension: 3\nsizes: 7 5 6\nspacings: 1 1 1\n"
    header += 'units: "um" "um" "cubits"\nendian: little\nencoding: raw\n\n'
    (tmp_path / "a.nrrd").write_bytes(header.encode() + STACK.tobytes())
    assert "'cubits' is unknown" in read("a.nrrd")[1]


def test_nested_zarr_chunks_without_a_stated_separator():
    keys = {"name": "v2", "separator": "/"}
    zarr.create_array("a.zarr", data=STACK, zarr_format=2, chunk_key_encoding=keys)
    edit_json("a.zarr/.zarray", lambda metadata: metadata.pop("dimension_separator"))
    assert_array_equal(read("a.zarr")[0], STACK)


def test_an_unknown_zarr_field_is_refused_unless_it_may_be_ignored():
    zarr.create_array("a.zarr", data=STACK)
    edit_json("a.zarr/zarr.json", lambda fields: fields.update(shift={"must_understand": False}))
    assert_array_equal(read("a.zarr")[0], STACK)
    edit_json("a.zarr/zarr.json", lambda fields: fields.update(shift={"name": "by_one"}))
    assert "shift" in voxloom("info", "a.zarr").stderr
