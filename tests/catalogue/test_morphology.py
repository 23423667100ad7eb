"""Grey morphology and rank filters, with windows on both sides of each change of algorithm."""

import numpy as np
import pytest
from driver import SHAPES, assert_agrees, noise
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage as ndi

PADDINGS = {
    "nearest": "edge",
    "reflect": "symmetric",
    "mirror": "reflect",
    "wrap": "wrap",
    "constant": "constant",
}
TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()
COMPOSITES = {
    "open": ndi.grey_opening,
    "close": ndi.grey_closing,
    "black_hat": ndi.black_tophat,
    "morphological_gradient": ndi.morphological_gradient,
}


def footprint(radius, shape):
    offsets = np.indices([2 * r + 1 for r in radius[::-1]]).T - radius[::-1]
    if shape == "ball":
        return (((offsets / np.maximum(radius[::-1], 1)) ** 2).sum(-1) <= 1 + 1e-12).T
    return ((offsets != 0).sum(-1) <= (1 if shape == "cross" else 3)).T


def full_range(shape, dtype):
    if np.dtype(dtype).kind == "f":
        return noise(shape, dtype, -1e6, 1e6)
    limits = np.iinfo(dtype)
    return np.random.default_rng(1).integers(limits.min, limits.max, shape, dtype, endpoint=True)


def check_pick(driver, op, image, radius, shape, border="nearest", memory=None, **more):
    """Against sorted windows, since SciPy takes 64-bit integers through float64."""
    window = footprint(radius, shape)
    padded = np.pad(image, [(r, r) for r in radius[::-1]], PADDINGS[border])
    values = np.sort(sliding_window_view(padded, window.shape)[..., window])
    share = {"erode": 0, "dilate": 100, "median": 50}.get(op, more.get("percentile"))
    size = values.shape[-1]
    expected = values[..., min(int(size * share / 100), size - 1)]
    expected = np.where(np.isnan(values[..., -1]), values[..., -1], expected)
    step = {"op": op, "radius": radius, "shape": shape, "border": border, **more}
    assert_agrees(driver.image(step, a=image, memory=memory), expected, 0)


@pytest.mark.parametrize("name", COMPOSITES)
def test_composites(voxloom, name):
    image = noise(SHAPES[1], np.uint16)
    expected = COMPOSITES[name](image, size=3, mode="nearest")
    assert_agrees(voxloom.image({"op": name, "radius": 1}, a=image), expected)


@pytest.mark.parametrize("name", COMPOSITES)
def test_composites_in_each_type_and_shape(cpu, name):
    for index, dtype in enumerate(TYPES):
        image = noise(SHAPES[0], dtype, high=127)
        shape = ["box", "ball", "cross"][index % 3]
        expected = COMPOSITES[name](image, footprint=footprint([3, 2], shape), mode="reflect")
        step = {"op": name, "radius": [3, 2], "shape": shape, "border": "reflect"}
        assert_agrees(cpu.image(step, a=image), expected, 0)


@pytest.mark.parametrize("dtype", ["int8", "int16", "int32", "int64"])
@pytest.mark.parametrize("name", ["black_hat", "morphological_gradient"])
def test_differences_saturate(cpu, name, dtype):
    limits = np.iinfo(dtype)
    image = np.array([limits.max, limits.min, limits.max], dtype)
    assert cpu.image({"op": name, "radius": 1}, a=image)[1] == limits.max


def test_local_maxima(voxloom):
    image = noise(SHAPES[1], np.uint16, high=30)
    image[:6, :6, :6] = 7
    greatest, least = (f(image, 3, mode="nearest") for f in (ndi.grey_dilation, ndi.grey_erosion))
    expected = ((image == greatest) & (image > least)).astype(np.uint8)
    assert_agrees(voxloom.image({"op": "local_maxima"}, a=image), expected)


def test_percentile_filter(voxloom):
    image = noise(SHAPES[1], np.uint16)
    for percentile in [0, 20, 50, 100]:
        step = {"op": "percentile_filter", "radius": 1, "percentile": percentile}
        expected = ndi.percentile_filter(image, percentile, 3, mode="nearest")
        assert_agrees(voxloom.image(step, a=image), expected)


def test_long_boxes(voxloom):
    check_pick(voxloom, "erode", full_range((3, 211), "int16"), [45, 0], "box")
    check_pick(voxloom, "erode", full_range((97, 5, 3), "int16"), [0, 0, 41], "box")
    image = noise((131, 197))
    image[5, 7] = np.nan
    step = {"op": "dilate", "radius": [50, 43], "border": "wrap"}
    expected = ndi.maximum_filter(np.nan_to_num(image, nan=np.inf), (87, 101), mode="wrap")
    assert_agrees(voxloom.image(step, a=image), np.where(np.isinf(expected), np.nan, expected), 0)


def test_the_longest_box(voxloom):
    image = full_range((40001,), "int16") // 2 + np.arange(-10000, 30001).astype(np.int16) // 2
    expected = ndi.minimum_filter1d(image, 32769, mode="nearest")
    assert_agrees(voxloom.image({"op": "erode", "radius": 16384}, a=image), expected)


def test_large_balls_and_crosses(voxloom):
    check_pick(voxloom, "erode", full_range(SHAPES[1], "int16"), [5, 4, 3], "ball")
    check_pick(voxloom, "erode", full_range(SHAPES[0], "int16"), [40, 31], "cross")
    check_pick(voxloom, "erode", full_range(SHAPES[0], "int16"), [70, 0], "ball")
    check_pick(voxloom, "dilate", noise(SHAPES[0], low=-9, high=-1), [9, 7], "ball", "constant")


def test_a_large_median(voxloom):
    check_pick(voxloom, "median", full_range(SHAPES[0], "uint16"), [12, 9], "box")


@pytest.mark.parametrize("dtype", TYPES)
def test_large_windows_in_each_type(cpu, dtype):
    image = full_range((19, 301), dtype)
    if image.dtype.kind == "f":
        image[3, 30], image[9, 200], image[11, 100] = np.nan, np.inf, -np.inf
    check_pick(cpu, "dilate", image, [9, 7], "ball")
    check_pick(cpu, "erode", image, [9, 7], "ball")
    check_pick(cpu, "median", image, [15, 7], "ball")
    check_pick(cpu, "percentile_filter", image, [11, 6], "box", percentile=93)
    check_pick(cpu, "percentile_filter", image, [2, 3], "ball", percentile=10)


@pytest.mark.parametrize("border", PADDINGS)
def test_large_windows_under_each_border(cpu, border):
    image = noise((7, 41, 53), low=-100)
    check_pick(cpu, "erode", image, [8, 4, 2], "ball", border, memory="64K")
    check_pick(cpu, "median", image, [7, 2, 2], "box", border, memory="64K")


def test_refuses_a_percentile_above_100(cpu):
    step = {"op": "percentile_filter", "radius": 1, "percentile": 101}
    assert "at most 100" in cpu.refusal(step, a=noise(SHAPES[0]))
