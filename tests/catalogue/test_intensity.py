"""Normalisation, automatic thresholds, and the tables of values."""

import itertools

import numpy as np
import pytest
from driver import SHAPES, assert_agrees, noise
from scipy import ndimage as ndi
from skimage import exposure, filters

TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()
METHODS = ["li", "yen", "triangle"]


def real(values, *images):
    narrow = all(image.dtype == np.float32 or image.itemsize <= 2 for image in images)
    return values.astype(np.float32 if narrow else np.float64)


def blobs(shape, dtype, high=120):
    smooth = ndi.gaussian_filter(noise(shape, float), 1.5)
    low = 0 if np.dtype(dtype).kind == "u" else -30
    return (((smooth - smooth.min()) / np.ptp(smooth)) ** 3 * high + low).astype(dtype)


def check_rescale(driver, image, percentiles, ends=(0, 1)):
    low, high = np.percentile(image[np.isfinite(image)].astype(float), percentiles)
    expected = ends[0] + np.clip((image.astype(float) - low) / (high - low), 0, 1) * np.diff(ends)
    step = {"op": "rescale", "percentiles": percentiles, "range": ends}
    assert_agrees(driver.image(step, a=image), real(expected, image))


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
def test_rescale(voxloom, dtype):
    check_rescale(voxloom, noise(SHAPES[1], dtype, -3000, 2000), [2.5, 99.8], (-1, 255))


@pytest.mark.parametrize("dtype", TYPES)
def test_rescale_in_each_type(cpu, dtype):
    limits = np.iinfo(np.int64 if "float" in dtype else dtype)
    image = noise((5, 7), dtype, limits.min * 0.99, limits.max * 0.99)
    for percentiles in [[0, 100], [0, 37], [49, 51], [10, 100]]:
        check_rescale(cpu, image, percentiles)


def test_rescale_of_a_narrow_range(cpu):
    check_rescale(cpu, np.arange(60000, 60004, dtype=np.uint16), [11, 90])


@pytest.mark.parametrize("percentiles", [[0, 100], [1, 99]])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_rescale_of_the_widest_range(cpu, dtype, percentiles):
    shares = np.repeat(np.array([0, 0.25, 0.5, 1], dtype), 2)
    image = (2 * shares - 1) * np.finfo(dtype).max
    assert_agrees(cpu.image({"op": "rescale", "percentiles": percentiles}, a=image), shares)


def test_rescale_skips_what_is_not_finite(voxloom):
    image = noise(SHAPES[0], low=-200)
    image[0, :3] = np.nan, np.inf, -np.inf
    check_rescale(voxloom, image, [1, 99], (-1, 255))


def test_rescale_between_equal_percentiles(cpu):
    image = np.array([1, *[5] * 20, 9], np.uint8)
    assert_agrees(
        cpu.image({"op": "rescale", "percentiles": [20, 80]}, a=image), np.float32(image > 5)
    )


def test_zscore(voxloom):
    image, mask = noise(SHAPES[1], np.uint16, 60000, 60004), noise(SHAPES[1], np.uint8, 0, 3, 1)
    inside = image[mask != 0]
    expected = real((image - inside.mean()) / inside.std(), image)
    assert_agrees(voxloom.image({"op": "zscore"}, a=image, b=mask), expected)


@pytest.mark.parametrize("dtype", TYPES)
def test_zscore_and_statistics_in_each_type(cpu, dtype):
    image = blobs(SHAPES[0], dtype)
    if image.dtype.kind == "f":
        image[3, 4] = np.nan
    values = image[~np.isnan(image)].astype(float)
    expected = real((image - values.mean()) / values.std(), image)
    assert_agrees(cpu.image({"op": "zscore"}, a=image), expected)
    check_statistics(cpu.table({"op": "statistics"}, a=image), 0, values)


def check_statistics(table, row, values):
    assert table["count"][row] == values.size
    for name in ["mean", "std", "min", "max", "sum"]:
        assert table[name][row] == pytest.approx(getattr(values.astype(float), name)(), rel=1e-9)


def test_statistics_have_a_row_for_each_volume(voxloom):
    movie, mask = noise((2, 3, 5, 7, 9), np.uint16), noise((2, 3, 5, 7, 9), np.uint8, 0, 3, 1)
    mask[0, 1] = 0
    table = voxloom.table({"op": "statistics"}, a=movie, b=mask)
    assert list(table) == ["t", "c", "count", "mean", "std", "min", "max", "sum"]
    assert table["count"][1] == table["sum"][1] == 0 and np.isnan(table["mean"][1])
    check_statistics(table, 5, movie[1, 2][mask[1, 2] != 0])


def check_histogram(driver, image, mask=None, **parameters):
    inputs = {"a": image} if mask is None else {"a": image, "b": mask}
    table = driver.table({"op": "histogram", **parameters}, **inputs)
    values = image[np.isfinite(image) & (True if mask is None else mask != 0)]
    counts, edges = np.histogram(values, **{"bins": 256, **parameters})
    np.testing.assert_array_equal(table["count"], counts)
    np.testing.assert_allclose([*table["lower"], table["upper"][-1]], edges, rtol=1e-12)


def test_histogram(voxloom):
    image, mask = noise(SHAPES[1]), noise(SHAPES[1], np.uint8, 0, 3, 1)
    image[0, 0, :2] = np.nan, np.inf
    check_histogram(voxloom, image, mask)
    check_histogram(voxloom, image, mask, bins=5000, range=[10, 150.5])


@pytest.mark.parametrize("dtype", TYPES)
def test_histogram_in_each_type(cpu, dtype):
    check_histogram(cpu, blobs(SHAPES[1], dtype), bins=36)
    check_histogram(cpu, blobs(SHAPES[1], dtype), bins=7, range=[0.5, 70.5])
    check_histogram(cpu, np.full((3, 4), 7, dtype), bins=1)


@pytest.mark.parametrize("method", METHODS)
def test_thresholds(voxloom, method):
    image = blobs(SHAPES[1], np.uint16, 4000)
    expected = image > getattr(filters, f"threshold_{method}")(image)
    assert_agrees(voxloom.image({"op": f"threshold_{method}"}, a=image), np.uint8(expected))


@pytest.mark.parametrize("method", METHODS)
def test_thresholds_in_each_type(cpu, method):
    for dtype, sign in zip(TYPES, itertools.cycle([1, -1]), strict=False):
        image = blobs(SHAPES[1], dtype) * sign
        values = image.astype(int if image.itemsize <= 2 else float)
        expected = values > getattr(filters, f"threshold_{method}")(values)
        actual = cpu.image({"op": f"threshold_{method}"}, a=image)
        if method == "li" and image.itemsize > 2:
            # scikit-image takes these values one by one, and not in 256 bins.
            assert np.ptp(np.append(values[actual != expected], values[expected].min())) <= 1
        else:
            assert_agrees(actual, np.uint8(expected))


def check_multi_otsu(driver, image, classes):
    """Against every way to split, since scikit-image rounds the criterion to float32."""
    values, counts = np.unique(image, return_counts=True)
    voxels, sums = (np.cumsum([0, *each]) for each in (counts, counts * values.astype(float)))

    def score(splits):
        ends = [0, *splits, len(values)]
        return (np.diff(sums[ends]) ** 2 / np.diff(voxels[ends])).sum()

    best = max(itertools.combinations(range(1, len(values)), classes - 1), key=score)
    actual = driver.image({"op": "threshold_multi_otsu", "classes": classes}, a=image)
    assert_agrees(actual, np.uint8(np.digitize(image, values[list(best)])))


def test_multi_otsu(voxloom):
    check_multi_otsu(voxloom, blobs(SHAPES[1], np.uint16), 3)


def test_multi_otsu_with_other_classes(cpu):
    for classes in [2, 5, 8]:
        check_multi_otsu(cpu, blobs(SHAPES[1], np.int8, 15), classes)
    few = np.array([3.5, 900, 3.5], np.float32)
    assert cpu.image({"op": "threshold_multi_otsu"}, a=few).tolist() == [0, 1, 0]


def test_threshold_local(voxloom):
    image = noise(SHAPES[1], np.uint8)
    expected = image > ndi.uniform_filter(image.astype(float), 3, mode="nearest") - 2.5
    step = {"op": "threshold_local", "radius": 1, "offset": 2.5}
    assert_agrees(voxloom.image(step, a=image), np.uint8(expected))


def check_match(driver, image, reference, **options):
    finite = np.isfinite(image)
    expected = image.astype(float)
    expected[finite] = exposure.match_histograms(expected[finite], reference.astype(float).ravel())
    actual = driver.image({"op": "histogram_match"}, a=image, b=reference, **options)
    assert_agrees(actual, real(expected, image, reference))


def test_histogram_match(voxloom):
    image = np.maximum(noise((21, 47, 59), low=-100), 0)
    image[3, 4, 5] = np.nan
    check_match(voxloom, image, blobs(SHAPES[0], np.uint8), memory="200K")


@pytest.mark.parametrize("memory", [None, "300K"])
@pytest.mark.parametrize("shape", [(2, 3, 5), (23, 40, 71), (150, 170)])
def test_histogram_match_with_repeats_and_a_reference_of_any_size(voxloom, shape, memory):
    image, reference = noise((21, 47, 59), low=-100), noise(shape, low=-50, seed=1)
    image[:9] = np.round(image[:9] / 20)
    reference[::2] = np.round(reference[::2] / 30)
    check_match(voxloom, image, reference, memory=memory)


def test_histogram_match_of_what_is_not_finite(voxloom):
    step = {"op": "histogram_match"}
    reference = np.float32([[np.nan, 10, -np.inf, 30], [20, np.inf, 40, np.nan]])
    image = np.float32([[2, -np.inf, np.nan], [1, np.inf, np.nan]])
    expected = np.float32([[40, 20, np.nan], [20, 40, np.nan]])
    assert_agrees(voxloom.image(step, a=image, b=reference), expected)
    assert_agrees(voxloom.image(step, a=image[:, 1:2], b=reference), np.float32([[40], [40]]))
    outcome = voxloom.attempt("run", step, "no.npy", {"a": image, "b": image[:, 1:]}, [])
    assert outcome.returncode != 0 and "no finite value" in outcome.stderr


def test_histogram_match_in_each_type(cpu):
    for dtype, other in zip(TYPES, np.roll(TYPES, 1), strict=True):
        check_match(cpu, blobs(SHAPES[0], dtype), noise(SHAPES[1], other, high=127))


def test_histogram_match_of_narrow_types(voxloom):
    check_match(voxloom, blobs(SHAPES[0], np.uint16), noise(SHAPES[1], np.int8, high=127))


@pytest.mark.parametrize("memory", [None, "300K"])
@pytest.mark.parametrize("other", [np.uint16, np.float32])
def test_histogram_match_of_signed_values_with_gaps(cpu, other, memory):
    image = noise((21, 47, 59), np.int16, low=-90) * np.int16(3)
    check_match(cpu, image, noise(SHAPES[1], other), memory=memory)


def check_clahe(driver, image, size=None, clip_limit=0.01, bins=256):
    step = {"op": "clahe", "clip_limit": clip_limit, "bins": bins} | (
        {"size": size} if size else {}
    )
    stretched = (image.astype(float) - image.min()) * (
        65535 // (int(image.max()) - int(image.min()))
    )
    expected = exposure.equalize_adapthist(
        np.uint16(stretched), size and size[::-1], clip_limit, bins
    )
    # Both cut a blend off to one of 16384 levels, and may round it differently first.
    assert_agrees(driver.image(step, a=image), real(expected, image), 2e-4)


def test_clahe(voxloom):
    check_clahe(voxloom, blobs(SHAPES[1], np.uint16), [9, 8, 4])


def test_clahe_with_other_types_and_parameters(cpu):
    for dtype in TYPES:
        check_clahe(cpu, np.floor(blobs((131, 203), dtype)).astype(dtype))
    for clip_limit, bins in [(0, 256), (0.003, 256), (0.05, 64), (0.2, 7)]:
        check_clahe(cpu, blobs((131, 203), np.uint8), [50, 131], clip_limit, bins)


def test_flat_field(voxloom):
    image = noise((2, *SHAPES[1]), np.uint16)
    flat, dark = noise(SHAPES[1], np.uint16, 100, seed=1), noise(SHAPES[1], np.uint16, 0, 50, 2)
    gain = flat.astype(float) - dark
    expected = (image.astype(float) - dark) / gain * gain.mean()
    assert_agrees(
        voxloom.image({"op": "flat_field"}, a=image, b=flat, c=dark), np.float32(expected)
    )


def test_flat_field_without_a_dark_image(cpu):
    image, flat = noise(SHAPES[0], np.int32), noise(SHAPES[0], np.uint8, 100, seed=1)
    assert_agrees(cpu.image({"op": "flat_field"}, a=image, b=flat), image / flat * flat.mean())


SINGLE = [{"op": name} for name in ["rescale", "zscore", "threshold_multi_otsu"]]
SINGLE += [{"op": f"threshold_{method}"} for method in METHODS]
SINGLE += [{"op": "rescale", "percentiles": [1, 99]}, {"op": "clahe", "size": 16}]


@pytest.mark.parametrize("step", [*SINGLE, {"op": "histogram_match"}], ids=lambda step: step["op"])
def test_tiles_and_channels_change_nothing(cpu, step):
    movie = blobs((2, 2, 21, 47, 59), np.float32)
    others = {"b": noise(SHAPES[0])} if step["op"] == "histogram_match" else {}
    together = cpu.image(step, a=movie, memory="200K", **others)
    assert_agrees(together[1, 0], cpu.image(step, a=movie[1, 0], **others), 1e-6)


@pytest.mark.parametrize("step", SINGLE, ids=lambda step: step["op"])
def test_images_without_contrast(cpu, step):
    for image in [np.full((5, 7), 9, np.uint8), np.full((5, 7), 0.1, np.float32)]:
        assert not cpu.image(step, a=image).any()
    result = cpu.image(step, a=np.full((5, 7), np.nan, np.float32))
    assert not result.any() if result.dtype == np.uint8 else np.isnan(result).all()


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"op": "rescale", "percentiles": [99, 1]}, "must rise"),
        ({"op": "rescale", "percentiles": [1, 101]}, "must rise"),
        ({"op": "rescale", "range": [1]}, "two finite numbers"),
        ({"op": "histogram", "range": [3, 3]}, "must rise"),
        ({"op": "threshold_multi_otsu", "classes": 1}, "at least 2"),
        ({"op": "clahe", "size": 1, "bins": 16384}, "a larger `size`"),
    ],
)
def test_refusals(cpu, step, words):
    output = "result.tsv" if step["op"] == "histogram" else "result.npy"
    assert words in cpu.refusal(step, output, a=noise((70, 70)))


def test_a_reference_needs_the_same_channels(cpu):
    images = {"a": noise((2, 3, 4, 5)), "b": noise((3, 3, 4, 5))}
    assert "along c" in cpu.refusal({"op": "histogram_match"}, **images)


@pytest.mark.parametrize("dtype", ["uint16", "int32", "float32", "float64"])
@pytest.mark.parametrize("radius", [1, 9, 12])
def test_a_local_threshold_leaves_flat_regions_and_ramps_empty(cpu, dtype, radius):
    step = {"op": "threshold_local", "radius": radius}
    assert not cpu.image(step, image=np.full((6, 6, 6), 50001.7).astype(dtype)).any()
    y, x = np.indices((40, 40))
    ramp = (y * 37 + x * 11 + 50000).astype(dtype)
    ramp[20, 20] += 1
    assert np.argwhere(cpu.image(step, image=ramp)[12:28, 12:28]).tolist() == [[8, 8]]
