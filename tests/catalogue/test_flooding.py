"""Reconstruction and the watershed."""

import numpy as np
import pytest
from driver import SHAPES, Driver, assert_agrees, noise
from scipy import ndimage as ndi
from skimage import morphology, segmentation

in_2d_and_3d = pytest.mark.parametrize("shape", SHAPES, ids=["2d", "3d"])


def reconstruction(marker, mask, reach):
    """By its definition, on ranks, which are exact in every type."""
    values, ranks = np.unique([marker, mask], return_inverse=True)
    level, ceiling = ranks.reshape(2, *mask.shape)
    footprint = ndi.generate_binary_structure(mask.ndim, reach)
    while True:
        raised = np.minimum(ndi.grey_dilation(level, footprint=footprint, mode="nearest"), ceiling)
        if np.array_equal(raised, level):
            return values[level]
        level = raised


@in_2d_and_3d
@pytest.mark.parametrize(
    ("dtype", "low", "high", "reach"),
    [(np.uint8, 0, 6, 1), (np.float32, -9, 9, 3), (np.int64, -(2.0**34), 2.0**34, 2)],
)
def test_reconstruct(voxloom, shape, dtype, low, high, reach):
    mask = noise(shape, dtype, low, high)
    marker = np.where(noise(shape, seed=1) < 2, noise(shape, dtype, low, high, 2), mask.min())
    step = {"op": "reconstruct", "connectivity": ["face", "edge", "full"][reach - 1]}
    expected = reconstruction(np.minimum(marker, mask), mask, reach)
    assert_agrees(voxloom.image(step, marker=marker, mask=mask), expected, 0)


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.uint64, np.float64])
def test_reconstruct_in_other_types(cpu, dtype):
    mask = noise(SHAPES[0], dtype, 0 if np.dtype(dtype).kind == "u" else -100, 100)
    marker = np.where(noise(SHAPES[0], seed=1) < 4, mask, mask.min())
    result = cpu.image({"op": "reconstruct"}, marker=marker, mask=mask)
    assert_agrees(result, reconstruction(marker, mask, 1), 0)


def test_a_winding_path_floods_to_its_end_and_a_nan_stops_it(voxloom):
    snake = np.zeros((301, 303), np.float32)
    snake[::2] = snake[1::4, -1] = snake[3::4, 0] = 5
    marker = np.zeros_like(snake)
    marker[0, 0] = 9
    assert_agrees(voxloom.image({"op": "reconstruct"}, marker=marker, mask=snake), snake)
    snake[300, 150] = np.nan
    result = voxloom.image({"op": "reconstruct"}, marker=marker, mask=snake)
    np.testing.assert_array_equal(result[300, 149:152], [5, np.nan, 0])


@in_2d_and_3d
@pytest.mark.parametrize("h", [20, 300])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_h_maxima(voxloom, shape, dtype, h):
    image = ndi.gaussian_filter(noise(shape), 0.7).astype(dtype)
    assert_agrees(
        voxloom.image({"op": "h_maxima", "h": h}, image=image), morphology.h_maxima(image, h)
    )


@in_2d_and_3d
@pytest.mark.parametrize("connectivity", ["face", "full"])
def test_watershed_without_ties(voxloom, shape, connectivity):
    height = ndi.gaussian_filter(noise(shape), 1.5)
    footprint = ndi.generate_binary_structure(len(shape), 1 if connectivity == "face" else 3)
    mask = height < np.percentile(height, 90)
    lowest = ndi.minimum_filter(height, footprint=footprint, mode="nearest")
    markers = ndi.label(height == lowest)[0].astype(np.uint32) * np.uint32(1_000_003)
    step = {"op": "watershed", "connectivity": connectivity}
    result = voxloom.image(step, height=height, markers=markers, mask=mask * np.float32(0.25))
    expected = segmentation.watershed(height, markers.astype(np.int64), footprint, mask=mask)
    assert_agrees(result, expected.astype(np.uint32))


@in_2d_and_3d
def test_watershed_with_lakes_and_plateaus_is_the_same_on_every_device(voxloom, shape, tmp_path):
    height = (ndi.gaussian_filter(noise(shape), 1.5) / 4).astype(np.uint8)
    markers = ndi.label(noise(shape, seed=1) < 1.5)[0].astype(np.uint32)
    inputs = {"height": height, "markers": markers}
    result = voxloom.image({"op": "watershed"}, **inputs)
    assert_agrees(result, Driver(tmp_path, "cpu").image({"op": "watershed"}, **inputs))
    # Each voxel lies in a basin whose marker reaches it at its flood level.
    depth = 255 - height
    levels = reconstruction(depth * (markers > 0), depth, 1)
    for label in range(1, markers.max() + 1):
        own = reconstruction(depth * (markers == label), depth * (result == label), 1)
        np.testing.assert_array_equal(
            own[(result == label) & (markers == 0)], levels[(result == label) & (markers == 0)]
        )
    assert result.all()


def test_a_plateau_is_split_midway_and_what_no_marker_reaches_stays_empty(voxloom):
    markers = np.zeros((1, 403), np.uint32)
    markers[0, [0, 399]] = 2, 1
    mask = np.arange(403).reshape(1, -1) != 400
    result = voxloom.image(
        {"op": "watershed"}, height=np.ones((1, 403), np.uint8), markers=markers, mask=mask
    )
    assert result[0].tolist() == [2] * 200 + [1] * 200 + [0] * 3


@pytest.mark.parametrize("rank", [2, 3])
def test_voronoi_otsu_splits_touching_balls(voxloom, rank):
    places = np.indices((25,) * (rank - 1) + (61,))
    across = ((places[:-1] - 12) ** 2).sum(axis=0)
    balls = sum(np.exp(-(across + (places[-1] - x) ** 2) / 50) for x in (15, 30, 45))
    labels = voxloom.image({"op": "voronoi_otsu"}, image=(1000 * balls).astype(np.uint16))
    assert ndi.label(labels)[1] == 1
    assert labels[(12,) * (rank - 1)][[0, 15, 22, 23, 37, 38, 60]].tolist() == [0, 1, 1, 2, 2, 3, 0]


def test_an_infinite_peak_is_the_only_maximum(cpu):
    row = np.array([[1, 2, 3, np.inf, 3, 2, 1]], np.float32)
    assert cpu.image({"op": "h_maxima", "h": 1}, image=row).tolist() == [[0, 0, 0, 1, 0, 0, 0]]
