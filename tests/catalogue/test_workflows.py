"""The pipelines in apps/examples/, on phantoms whose truth is known.

Each leaves picture.png in its folder, which is the picture on its page of the manual.
"""

import csv

import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
import tifffile
from driver import ROOT, SEED
from scipy import ndimage as ndi
from scipy.spatial import KDTree


def run(voxloom, name, inputs, outputs, **parameters):
    """Gives the outputs in order: arrays, columns by name, or else paths."""
    words = ["run", ROOT / f"apps/examples/{name}.yaml", "-d", voxloom.device]
    for key, value in inputs.items():
        if isinstance(value, np.ndarray):
            np.save(voxloom.folder / f"{key}.npy", value)
            value = f"{key}.npy"
        words += ["-i", f"{key}={value}"]
    for file in [*outputs, "picture.png"]:
        words += ["-o", f"{file.split('.')[0]}={file}"]
    for key, value in parameters.items():
        words += ["-p", f"{key}={value}"]
    outcome = voxloom.call(*words)
    assert outcome.returncode == 0, outcome.stderr
    return [load(voxloom.folder / file) for file in outputs]


def load(path):
    if path.suffix != ".csv":
        return np.load(path) if path.suffix == ".npy" else path
    rows = list(csv.DictReader(path.read_text().splitlines()))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


def noisy(image, deviation):
    noise = np.random.default_rng(SEED).normal(0, deviation, image.shape)
    return np.clip(image + noise, 0, None).astype(np.uint16)


def lattice(shape, step, jitter):
    axes = [np.arange(step / 2, length, step) for length in shape]
    centres = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(shape))
    return np.rint(centres + np.random.default_rng(SEED).uniform(-jitter, jitter, centres.shape))


def nearest(shape, centres):
    """For each voxel, the distance to the nearest centre, and that centre's index."""
    return KDTree(centres).query(np.moveaxis(np.indices(shape), 0, -1))


def stained_nuclei(distance, radius):
    return noisy(100 + (distance < radius) * (1000 - 300 * (distance / radius) ** 2), 40)


def places(table, rank, prefix="centroid_"):
    return np.transpose([table[prefix + axis] for axis in "zyx"[-rank:]])


def dice(a, b):
    return 2 * (a & b).sum() / (a.sum() + b.sum())


@pytest.mark.parametrize("shape", [(200, 300), (25, 75, 75)], ids=["2d", "3d"])
def test_voronoi_nuclei(voxloom, shape):
    centres = lattice(shape, 25, 2)
    distance, _ = nearest(shape, centres)
    assert ndi.label(distance < 12)[1] < len(centres), "some nuclei should touch"
    inputs = {"image": stained_nuclei(distance, 12)}
    _, table = run(voxloom, "voronoi_nuclei", inputs, ["nuclei.npy", "table.csv"])
    assert len(table["label"]) == len(centres)
    assert KDTree(places(table, len(shape))).query(centres)[0].max() < 2


def test_cells(voxloom):
    shape = (200, 300)
    centres = lattice(shape, 50, 12)
    _, truth = nearest(shape, centres)
    walls = ndi.gaussian_filter(1.0 * (ndi.morphological_gradient(truth, 3) > 0), 1)
    # Nuclei lie off centre, so that the nearest one is often the wrong answer.
    nuclei = centres + np.random.default_rng(SEED + 1).integers(-4, 5, centres.shape)
    inputs = {
        "dapi": stained_nuclei(nearest(shape, nuclei)[0], 8),
        "membranes": noisy(200 + 600 * walls, 60),
    }
    cells, table = run(voxloom, "cells", inputs, ["cells.npy", "table.csv"])
    ids = cells[tuple(nuclei.astype(int).T)]
    assert sorted(ids) == table["label"].tolist()
    assert (cells == ids[truth]).mean() > 0.985


def write_series(folder, units, spacing):
    folder.mkdir()
    for index, plane in enumerate(units):
        image = pydicom.Dataset()
        image.SOPClassUID = pydicom.uid.CTImageStorage
        image.StudyInstanceUID, image.SeriesInstanceUID, image.Modality = "1.2.3", "1.2.3.4", "CT"
        image.ImagePositionPatient = [0, 0, index * spacing]
        image.ImageOrientationPatient = [1, 0, 0, 0, 1, 0]
        image.PixelSpacing = [spacing, spacing]
        image.RescaleSlope, image.RescaleIntercept = 1, -1024
        image.set_pixel_data(plane, "MONOCHROME2", 16)
        image.save_as(folder / f"IM{len(units) - index}", enforce_file_format=True)


def test_ct(voxloom):
    z, y, x = np.ogrid[-90:91:2, -130:131:2, -170:171:2]
    body = np.hypot(x / 160, y / 115) + 0 * z
    lungs = ((abs(x) - 70) / 50) ** 2 + (y / 65) ** 2 + (z / 80) ** 2 < 1
    bones = (np.hypot(x, y - 65) < 18) | ((abs(body - 0.88) < 0.04) & (np.cos(z / 5) > 0))
    vessel = np.hypot(x - 70, y) < 2
    gas = x**2 + (y + 50) ** 2 + z**2 < 15**2
    air = (lungs & ~vessel) | gas
    units = np.select([air, bones, body < 1], [-850, 700, 40], -1000)
    write_series(voxloom.folder / "series", noisy(units + 1024, 30), 2)
    organs, table = run(voxloom, "ct", {"ct": "series"}, ["organs.npy", "table.csv"])
    assert dice(organs == 1, lungs) > 0.99 and dice(organs == 2, bones) > 0.97
    np.testing.assert_allclose(
        table["millilitres"], [lungs.sum() * 0.008, bones.sum() * 0.008], rtol=0.02
    )


def test_mri(voxloom):
    z, y, x = np.ogrid[-60:61:3, -90:91:2, -76:77:2]
    radius = np.sqrt((x / 65) ** 2 + (y / 80) ** 2 + (z / 52) ** 2)
    lesion = (x - 25) ** 2 + (y - 20) ** 2 + z**2 < 10**2
    tissue = np.select([lesion, radius < 0.75, radius < 1], [1600, 1000, 700], 10)
    image = sitk.GetImageFromArray(noisy(tissue * np.exp(x / 250 + y / 400), 20))
    image.SetSpacing([2, 2, 3])
    image.SetOrigin([-76, -90, -60])
    sitk.WriteImage(image, voxloom.folder / "t1.nii.gz")
    path, mask = run(voxloom, "mri", {"mri": "t1.nii.gz"}, ["result.nii.gz", "mask.npy"])
    result = sitk.ReadImage(path)
    assert result.GetSpacing() == (1, 1, 1) and result.GetDirection()[::4] == (-1, -1, 1)
    inside = sitk.GetArrayFromImage(result)[mask > 0]
    np.testing.assert_allclose([inside.mean(), inside.std()], [0, 1], atol=1e-3)

    def at(*point):
        return result[result.TransformPhysicalPointToIndex(point)]

    # Before the correction, the bias between these two is as large as the contrast of the tissues.
    assert abs(at(40, 0, 0) - at(-40, 0, 0)) < 0.2 * (at(0, 0, 0) - at(0, -70, 0))
    assert at(25, 20, 0) > at(-25, -20, 0) + 2


def test_light_sheet(voxloom):
    beads = np.zeros((48, 96, 128))
    pairs = lattice(beads.shape, 32, 3).astype(int)
    pairs = pairs[pairs[:, 0] < 32]
    for shift in (-3, 3):
        beads[tuple((pairs + [0, shift, 0]).T)] = 1e5
    z, y, x = np.ogrid[-8:9, -8:9, -8:9]
    psf = np.exp(-(z**2 + y**2 + (x + z / 2) ** 2) / (2 * 2.2**2)).astype(np.float32)
    stack = noisy(100 + ndi.convolve(beads, psf / psf.sum()), 3)
    metadata = {"axes": "ZYX", "spacing": 0.2, "unit": "um"}
    tifffile.imwrite(
        voxloom.folder / "raw.tif", stack, imagej=True, resolution=(10, 10), metadata=metadata
    )
    volume, projection = run(
        voxloom,
        "light_sheet",
        {"stack": "raw.tif", "psf": psf},
        ["volume.npy", "projection.npy"],
        iterations=60,
    )
    assert ndi.label(stack > (100 + stack.max()) / 2)[1] == len(pairs), (
        "each pair should be one blur"
    )
    assert ndi.label(volume > volume.max() / 4, np.ones((3, 3, 3)))[1] == 2 * len(pairs)
    np.testing.assert_array_equal(projection, volume.max(axis=0))
    np.testing.assert_allclose(volume.sum(), (stack.clip(100) - 100).sum(), rtol=0.05)


def test_vessels(voxloom):
    shape = (32, 120, 180)
    along = np.linspace(0, 1, 600)
    trunk = np.transpose(
        [16 + 5 * np.sin(6 * along), 60 + 20 * np.sin(5 * along), 10 + 160 * along]
    )
    branch = trunk[200] + np.outer(along, [0, -68, 45])
    lines = np.vstack([trunk, branch])
    distance, _ = nearest(shape, lines)
    blob, _ = nearest(shape, [[16, 100, 140]])
    image = noisy(200 + 500 * np.exp(-(distance**2) / 8) + 500 * np.exp(-(blob**2) / 150), 30)
    vessels, table = run(voxloom, "vessels", {"image": image}, ["vessels.npy", "table.csv"])
    found = places(table, 3, "")
    assert ndi.label(vessels, np.ones((3, 3, 3)))[1] == 1
    assert np.percentile(KDTree(lines).query(found)[0], 90) < 1.5
    assert np.percentile(KDTree(found).query(lines)[0], 95) < 1.5


def test_spots(voxloom):
    shape = (180, 300)
    nuclei = lattice(shape, 60, 3)
    counts = np.arange(len(nuclei)) % 6
    ring = 19 * np.transpose([np.sin(np.arange(5) * 1.25), np.cos(np.arange(5) * 1.25)])
    spots = np.rint(
        np.vstack([centre + ring[:count] for centre, count in zip(nuclei, counts, strict=True)])
    )
    haze = 300 * np.exp(-(nearest(shape, nuclei)[0] ** 2) / 900)
    image = noisy(200 + haze + 400 * np.exp(-(nearest(shape, spots)[0] ** 2) / 4.5), 20)
    inputs = {"image": image, "dapi": stained_nuclei(nearest(shape, nuclei)[0], 10)}
    found, cells = run(voxloom, "spots", inputs, ["spots.csv", "table.csv"])
    assert len(found["label"]) == len(spots)
    assert KDTree(places(found, 2)).query(spots)[0].max() <= 1
    assert cells["count"][KDTree(places(cells, 2)).query(nuclei)[1]].tolist() == counts.tolist()
