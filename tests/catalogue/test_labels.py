"""Operations on labels and on connected objects."""

import numpy as np
import pytest
import SimpleITK as sitk
from driver import SHAPES, assert_agrees, noise
from scipy import ndimage as ndi
from skimage import filters, measure, segmentation

in_2d_and_3d = pytest.mark.parametrize("shape", SHAPES, ids=["2d", "3d"])


def blobs(shape):
    return ndi.gaussian_filter(noise(shape), 1)


def labels_of(shape, factor=1):
    image = blobs(shape)
    return (ndi.label(image > np.percentile(image, 85))[0] * factor).astype(np.uint32)


def keeping(labels, choose):
    ids, counts = np.unique(labels[labels > 0], return_counts=True)
    return labels * np.isin(labels, choose(ids, counts))


def nearest_labels(labels, spacing, limit=np.inf):
    """Of equally near voxels, argmin takes the first, which has the lowest id."""
    sites = np.argwhere(labels)[np.argsort(labels[labels > 0], kind="stable")]
    apart = np.indices(labels.shape).reshape(labels.ndim, -1).T[:, None] - sites
    squares = ((apart * spacing) ** 2).sum(axis=-1)
    nearest = labels[tuple(sites[squares.argmin(axis=1)].T)] * (squares.min(axis=1) <= limit**2)
    return nearest.reshape(labels.shape)


@in_2d_and_3d
@pytest.mark.parametrize("factor", [1, 40_000_003], ids=["dense", "sparse"])
def test_selections(voxloom, shape, factor):
    labels = labels_of(shape, factor)
    cases = [
        ({"op": "relabel"}, labels // np.uint32(factor)),
        (
            {"op": "filter_labels", "min_voxels": 3, "max_voxels": 20},
            keeping(labels, lambda ids, counts: ids[(counts >= 3) & (counts <= 20)]),
        ),
        (
            {"op": "keep_largest", "count": 3},
            keeping(labels, lambda ids, counts: ids[np.argsort(-counts, kind="stable")[:3]]),
        ),
        ({"op": "remove_border_labels"}, segmentation.clear_border(labels)),
    ]
    for step, expected in cases:
        assert_agrees(voxloom.image(step, labels=labels), expected)


def test_each_time_point_keeps_its_own_largest_and_the_lowest_id_on_a_tie(cpu):
    movie = np.array([[1, 2, 2, 0], [7, 7, 3, 3], [0, 0, 0, 0]], np.uint8).reshape(3, 1, 1, 1, 4)
    kept = cpu.image({"op": "keep_largest"}, labels=movie)
    assert kept.reshape(3, 4).tolist() == [[0, 2, 2, 0], [0, 0, 3, 3], [0, 0, 0, 0]]


def test_a_table_paints_and_remaps(voxloom):
    labels, image = labels_of(SHAPES[1]), noise(SHAPES[1])
    table = {"id": "table", "op": "measure", "in": ["labels", "image"]}
    lookup = {"in": ["labels", "table"]}
    means = np.append(-1, ndi.mean(image, labels, np.arange(1, labels.max() + 1)))
    paint = {**lookup, "op": "paint_labels", "column": "mean", "outside": -1}
    painted = voxloom.image([table, paint], labels=labels, image=image)
    assert_agrees(painted, means[labels].astype(np.float32))
    sizes = np.bincount(labels.ravel())[labels] * (labels > 0)
    remap = {**lookup, "op": "remap_labels", "column": "voxels"}
    assert_agrees(
        voxloom.image([table, remap], labels=labels, image=image), sizes.astype(np.uint32)
    )


@pytest.mark.parametrize(
    ("column", "cause"), [("area", "its columns are"), ("centroid_x", "no label")]
)
def test_an_unsuitable_column_is_named(cpu, column, cause):
    remap = {"op": "remap_labels", "in": ["a", "table"], "column": column}
    steps = [{"id": "table", "op": "measure"}, remap]
    assert (
        cause in cpu.attempt("run", steps, "out.npy", {"a": np.ones((2, 2), np.uint8)}, []).stderr
    )


@in_2d_and_3d
def test_connected_objects(voxloom, shape):
    image = blobs(shape)
    low, high = (float(np.float32(level)) for level in np.percentile(image, [75, 98]))
    expected = filters.apply_hysteresis_threshold(image, low, high).astype(np.uint8)
    step = {"op": "threshold_hysteresis", "low": low, "high": high}
    assert_agrees(voxloom.image(step, image=image), expected)

    sponge = (image < low) * np.int16(-3)
    filled = ndi.binary_fill_holes(sponge).astype(np.uint8)
    assert_agrees(voxloom.image({"op": "fill_holes"}, mask=sponge), filled)
    assert_agrees(voxloom.image({"op": "fill_holes"}, mask=sponge, memory="64K"), filled)

    seeds = [index[::-1].tolist() for index in np.argwhere(image > high)[[0, -1]]]
    grown = sitk.ConnectedThreshold(sitk.GetImageFromArray(image), seeds, low, 1000)
    step = {"op": "region_grow", "seeds": seeds, "lower": low}
    assert_agrees(voxloom.image(step, image=image), sitk.GetArrayFromImage(grown))


@in_2d_and_3d
def test_edges_of_touching_labels(voxloom, shape):
    labels = segmentation.expand_labels(labels_of(shape, 40_000_003), 2)
    extremes = [
        pick(labels, 3, mode="nearest") for pick in (ndi.minimum_filter, ndi.maximum_filter)
    ]
    eroded = voxloom.image({"op": "erode_labels", "radius": 1}, labels=labels)
    assert_agrees(eroded, labels * np.equal(*extremes))
    boundaries = segmentation.find_boundaries(labels, mode="inner").astype(np.uint8)
    assert_agrees(voxloom.image({"op": "label_boundaries"}, labels=labels), boundaries)


@in_2d_and_3d
def test_labels_grow_to_the_nearest_and_ties_go_to_the_lowest(voxloom, shape):
    labels = noise(shape, np.uint32, 1, 2**32) * (noise(shape, seed=1) < 5)
    assert_agrees(voxloom.image({"op": "expand_labels"}, labels=labels), nearest_labels(labels, 1))
    mask = noise(shape, seed=2) > 50
    spacing = [1, 2, 4][: len(shape)]
    steps = [
        {"id": name + "_mm", "op": "set_geometry", "in": name, "spacing": spacing, "unit": "mm"}
        for name in ("labels", "mask")
    ]
    steps.append({"op": "expand_labels", "in": ["labels_mm", "mask_mm"], "distance": "5mm"})
    expected = nearest_labels(labels, spacing[::-1], 5) * mask
    assert_agrees(voxloom.image(steps, labels=labels, mask=mask, memory="64K"), expected)


def test_no_labels_grow_to_none(voxloom):
    empty = np.zeros((5, 7), np.uint32)
    assert_agrees(voxloom.image({"op": "expand_labels"}, labels=empty), empty)


@in_2d_and_3d
def test_signed_distance(voxloom, shape):
    mask = labels_of(shape)
    expected = ndi.distance_transform_edt(mask == 0) - ndi.distance_transform_edt(mask)
    assert_agrees(voxloom.image({"op": "signed_distance"}, mask=mask), expected.astype(np.float32))


@in_2d_and_3d
def test_a_skeleton_keeps_the_topology(voxloom, shape):
    def topology(mask):
        holes = ndi.label(np.pad(mask, 1) == 0)[1]
        return measure.label(mask).max(), holes, measure.euler_number(mask, mask.ndim)

    image = blobs(shape)
    mask = image > np.median(image)
    skeleton = voxloom.image({"op": "skeletonize"}, mask=mask, fallback=True)
    assert topology(skeleton) == topology(mask)
    assert np.all(skeleton <= mask) and skeleton.sum() < 0.5 * mask.sum()


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("width", [2, 5, 6])
def test_a_bar_thins_to_its_centre_line(cpu, axis, width):
    bar = np.moveaxis(np.pad(np.ones((60, width, width), np.uint8), 3), 0, axis)
    skeleton = np.moveaxis(cpu.image({"op": "skeletonize"}, mask=bar), axis, 0)
    line = np.argwhere(skeleton[12:54])
    assert line[:, 0].tolist() == list(range(42))
    assert np.abs(line[:, 1:] - (2.5 + width / 2)).max() <= 0.5


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"op": "filter_labels", "min_voxels": 5, "max_voxels": 4}, "must not be above"),
        ({"op": "keep_largest", "count": 0}, "at least 1"),
        ({"op": "threshold_hysteresis", "low": 5, "high": 4}, "must not be above"),
        ({"op": "region_grow", "seeds": [1, 2]}, "3 indices each"),
        ({"op": "region_grow", "seeds": [1, 2, 3]}, "z = 3"),
        ({"op": "fill_holes", "connectivity": 8}, "the image is 3D"),
        ({"op": "expand_labels", "distance": -1}, "at least 0"),
    ],
)
def test_refusals(cpu, step, cause):
    assert cause in cpu.refusal(step, image=np.ones((3, 4, 5), np.uint8))


@pytest.mark.parametrize(
    "wrong", [np.uint64(2**32), np.float32(1.5), np.float32("nan"), np.int16(-1)], ids=str
)
def test_what_is_no_label_is_an_error_in_the_users_operation(voxloom, wrong):
    labels = np.array([[0, 1, 1], [2, wrong, 0]], wrong.dtype)
    images = ["expand_labels", "label_boundaries", "relabel", "watershed"]
    tables = ["overlap", "relate_labels", "label_neighbors", "measure_shape"]
    for name in images + tables if voxloom.device == "cpu" else images[:1]:
        step = {"op": name, "in": ["a"] * (2 if name in ("watershed", *tables[:2]) else 1)}
        output = "out.npy" if name in images else "out.csv"
        outcome = voxloom.attempt("run", [step], output, {"a": labels}, [])
        assert outcome.returncode != 0 and f"{name}: labels must be whole" in outcome.stderr
    labels[1, 1] = 2
    assert voxloom.image({"op": "expand_labels"}, a=labels).tolist() == [[1, 1, 1], [2, 2, 1]]
