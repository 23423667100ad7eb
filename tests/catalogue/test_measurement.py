"""Tables of shapes, pairs, points and agreement."""

import numpy as np
import pytest
import SimpleITK as sitk
from driver import SHAPES, noise
from scipy import ndimage as ndi
from skimage import measure, segmentation

in_2d_and_3d = pytest.mark.parametrize("shape", [(41, 301), SHAPES[1]], ids=["2d", "3d"])
whole_and_tiled = pytest.mark.parametrize("memory", [None, "100K"])


def cells(shape, seed=0):
    image = ndi.gaussian_filter(noise(shape, seed=seed), 1.5)
    seeds = ndi.label(image > np.percentile(image, 90))[0]
    return segmentation.expand_labels(seeds, 2.5).astype(np.uint32)


def oblique(array, folder, name):
    """The array as an ITK image on a turned, anisotropic grid, and as a file."""
    image = sitk.GetImageFromArray(array)
    image.SetSpacing([0.5, 0.8, 2][: array.ndim])
    image.SetOrigin([1000, -20, 30][: array.ndim])
    turn = np.array([[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]])
    image.SetDirection(turn[: array.ndim, : array.ndim].ravel())
    sitk.WriteImage(image, folder / f"{name}.mha")
    return image, folder / f"{name}.mha"


def assert_columns(table, **expected):
    for name, values in expected.items():
        np.testing.assert_allclose(table[name], values, rtol=1e-5, atol=1e-9, err_msg=name)


@in_2d_and_3d
@whole_and_tiled
def test_shapes_are_itks(voxloom, shape, memory):
    image, path = oblique(cells(shape), voxloom.folder, "labels")
    itk = sitk.LabelShapeStatisticsImageFilter()
    itk.Execute(image)
    table = voxloom.table({"op": "measure_shape"}, labels=path, memory=memory)

    def each(getter):
        return np.array([getter(label) for label in itk.GetLabels()])

    rank = len(shape)
    assert_columns(
        table,
        label=itk.GetLabels(),
        size=each(itk.GetPhysicalSize),
        sphericity=each(itk.GetRoundness),
        equivalent_diameter=2 * each(itk.GetEquivalentSphericalRadius),
        elongation=each(itk.GetElongation),
        flatness=each(itk.GetFlatness),
        **{"surface" if rank == 3 else "perimeter": each(itk.GetPerimeter)},
        **{f"moment_{axis + 1}": each(itk.GetPrincipalMoments)[:, axis] for axis in range(rank)},
    )
    longest = np.transpose([table[f"axis_{rank}_{axis}"] for axis in "xyz"[:rank]])
    cosines = (longest * each(itk.GetPrincipalAxes)[:, -rank:]).sum(axis=1)
    np.testing.assert_allclose(np.abs(cosines[table["elongation"] > 1.01]), 1, rtol=1e-6)


def test_the_axes_of_an_ellipsoid_have_its_lengths(cpu):
    z, y, x = np.ogrid[-11:12, -21:22, -31:32]
    table = cpu.table({"op": "measure_shape"}, a=(x / 30) ** 2 + (y / 20) ** 2 + (z / 10) ** 2 <= 1)
    np.testing.assert_allclose(
        [table[f"length_{n}"][0] for n in (1, 2, 3)], [20, 40, 60], rtol=0.01
    )


@in_2d_and_3d
@whole_and_tiled
def test_pairs(voxloom, shape, memory):
    a, b = cells(shape), cells(shape, seed=1)
    counts = np.zeros((max(a.max(), b.max()) + 1,) * 2, int)
    np.add.at(counts, (a, b), 1)
    in_a, in_b, both = counts.sum(axis=1)[1:], counts.sum(axis=0)[1:], counts.diagonal()[1:]
    table = voxloom.table({"op": "overlap"}, a=a, b=b, memory=memory)
    assert_columns(
        table, voxels_a=in_a, dice=2 * both / (in_a + in_b), jaccard=both / (in_a + in_b - both)
    )

    shared = counts[1 : a.max() + 1, 1:]
    table = voxloom.table({"op": "relate_labels"}, children=a, parents=b, memory=memory)
    assert_columns(
        table,
        parent=(shared.argmax(axis=1) + 1) * shared.any(axis=1),
        shared_voxels=shared.max(axis=1),
    )

    touching = []
    for axis in range(a.ndim):
        along = np.moveaxis(a, axis, 0)
        low, high = np.minimum(along[1:], along[:-1]), np.maximum(along[1:], along[:-1])
        touching.append(np.stack([low, high])[:, (low > 0) & (low != high)])
    (label, neighbor), faces = np.unique(np.hstack(touching), axis=1, return_counts=True)
    table = voxloom.table({"op": "label_neighbors"}, labels=a, memory=memory)
    assert_columns(table, label=label, neighbor=neighbor, faces=faces, contact=faces)


@in_2d_and_3d
@whole_and_tiled
def test_points(voxloom, shape, memory):
    mask = (noise(shape) < 20) * np.float32(-0.25)
    values = noise(shape, np.int32, -(2**31), 2**31)
    image, path = oblique(mask, voxloom.folder, "mask")
    table = voxloom.table(
        {"op": "points"},
        mask=path,
        image=oblique(values, voxloom.folder, "image")[1],
        memory=memory,
    )
    indices = np.argwhere(mask)[:, ::-1]
    places = np.array([image.TransformIndexToPhysicalPoint(index.tolist()) for index in indices])
    assert_columns(
        table, x=indices[:, 0], y=indices[:, 1], position_x=places[:, 0], position_y=places[:, 1]
    )
    np.testing.assert_array_equal(table["value"], values[mask != 0])


@in_2d_and_3d
def test_surface_distance(voxloom, shape):
    masks = [cells(shape, seed) > 0 for seed in (0, 1)]
    surfaces = [mask & ~ndi.binary_erosion(mask) for mask in masks]
    spacing = [0.5, 0.8, 2][: len(shape)][::-1]
    distances = np.concatenate(
        [
            ndi.distance_transform_edt(~to, spacing)[start]
            for start, to in (surfaces, surfaces[::-1])
        ]
    )
    a, b = (
        oblique(mask.astype(np.uint8), voxloom.folder, name)[1]
        for mask, name in zip(masks, "ab", strict=True)
    )
    table = voxloom.table({"op": "surface_distance"}, a=a, b=b)
    assert_columns(
        table,
        hausdorff=distances.max(),
        hausdorff_95=np.percentile(distances, 95),
        mean=distances.mean(),
    )


@whole_and_tiled
def test_overlap_of_bytes(voxloom, memory):
    ids = np.uint8([0, 1, 7, 200, 255])
    a, b = ids[noise(SHAPES[1], int, 0, 4)], ids[noise(SHAPES[1], int, 0, 5, seed=1)]
    b[b == 7] = 0
    assert_columns(
        voxloom.table({"op": "overlap"}, a=a, b=b, memory=memory),
        label=ids[1:],
        voxels_a=[np.sum(a == label) for label in ids[1:]],
        voxels_b=[np.sum(b == label) for label in ids[1:]],
        voxels_both=[np.sum((a == label) & (b == label)) for label in ids[1:]],
    )


@pytest.mark.parametrize("dtype", [np.uint8, np.int64])
def test_one_image_overlaps_each_channel_of_another(cpu, dtype):
    a, b = noise(SHAPES[1], np.uint8, 0, 3), noise((2, *SHAPES[1]), dtype, 0, 3, seed=1)
    rows = [(channel, label) for channel in (0, 1) for label in (1, 2)]
    assert_columns(
        cpu.table({"op": "overlap"}, a=a, b=b),
        c=[channel for channel, _ in rows],
        voxels_a=[np.sum(a == label) for _, label in rows],
        voxels_both=[np.sum((a == label) & (b[channel] == label)) for channel, label in rows],
    )


@pytest.mark.parametrize("shape", [(2, 2), (4, 5)])
def test_empty_inputs(cpu, shape):
    empty, full = np.zeros(shape, np.uint8), np.ones(shape, np.uint8)
    assert_columns(
        cpu.table({"op": "surface_distance"}, a=empty, b=full),
        hausdorff=np.inf,
        hausdorff_95=np.inf,
    )
    assert_columns(cpu.table({"op": "surface_distance"}, a=empty, b=empty), mean=np.nan)
    assert_columns(
        cpu.table({"op": "colocalization"}, a=full, b=full, mask=empty), voxels=0, pearson=np.nan
    )
    for operation in ("points", "measure_shape", "label_neighbors"):
        assert {column.size for column in cpu.table({"op": operation}, a=empty).values()} == {0}


def test_colocalization_of_faint_signals_at_each_time_point(voxloom):
    shape = (2, 1, *SHAPES[1])
    a = noise(shape, np.uint16, 60000, 60020)
    b = (a - 60000 + noise(shape, np.uint16, 0, 30, seed=1)).astype(np.uint16)
    mask = noise(SHAPES[1], seed=2) > 50
    step = {"op": "colocalization", "threshold_a": 60010, "threshold_b": 25}
    pairs = list(zip(a[:, 0].astype(float), b[:, 0].astype(float), strict=True))
    assert_columns(
        voxloom.table(step, a=a, b=b, mask=mask),
        t=[0, 1],
        pearson=[measure.pearson_corr_coeff(one, other, mask)[0] for one, other in pairs],
        manders_a=[measure.manders_coloc_coeff(one, other > 25, mask) for one, other in pairs],
        manders_b=[measure.manders_coloc_coeff(other, one > 60010, mask) for one, other in pairs],
    )
