"""Operations that sample between voxels, against SimpleITK and SciPy."""

import numpy as np
import pytest
import SimpleITK as sitk
from driver import SHAPES, assert_agrees, noise
from grids import assert_same_image, oblique, saved
from scipy import ndimage as ndi

INTERPOLATORS = {
    "nearest": sitk.sitkNearestNeighbor,
    "linear": sitk.sitkLinear,
    "cubic": sitk.sitkBSpline,
}
CENTRE = (-1.0, 12.0, 9.0)


def made(transform, parameters):
    transform.SetParameters(parameters)
    if transform.GetFixedParameters():
        rank = transform.GetDimension()
        transform.SetFixedParameters(CENTRE[:rank] + transform.GetFixedParameters()[rank:])
    return transform


def turned_zyx():
    transform = made(sitk.Euler3DTransform(), (0.2, -0.3, 0.1, 1, 2, -1))
    transform.SetComputeZYX(True)
    return transform


RIGID = (0.1, -0.05, 0.15, 1.3, -2.1, 0.7)
TRANSFORMS = [
    sitk.Transform(3, sitk.sitkIdentity),
    made(sitk.TranslationTransform(2), (1.3, -2.1)),
    made(sitk.TranslationTransform(3), RIGID[3:]),
    made(sitk.ScaleTransform(2), (1.2, 0.7)),
    made(sitk.ScaleTransform(3), (1.2, 0.7, 0.9)),
    made(sitk.Euler2DTransform(), (0.3, 1.3, -2.1)),
    made(sitk.Euler3DTransform(), RIGID),
    turned_zyx(),
    made(sitk.Similarity2DTransform(), (1.2, 0.3, 1.3, -2.1)),
    made(sitk.Similarity3DTransform(), (*RIGID, 1.2)),
    made(sitk.VersorTransform(), RIGID[:3]),
    made(sitk.VersorRigid3DTransform(), RIGID),
    made(sitk.ScaleVersor3DTransform(), (*RIGID, 1.2, 0.7, 0.9)),
    made(sitk.ScaleSkewVersor3DTransform(), (*RIGID, 1.2, 0.7, 0.9, 0.1, 0.2, 0, -0.1, 0.3, 0.05)),
    made(sitk.ComposeScaleSkewVersor3DTransform(), (*RIGID, 1.2, 0.7, 0.9, 0.1, 0.2, -0.3)),
    made(sitk.AffineTransform(2), (1.1, 0.2, -0.3, 0.9, 1.3, -2.1)),
    made(sitk.AffineTransform(3), (1.1, 0.2, 0, -0.3, 0.9, 0.1, 0.2, 0, 1, 1.3, -2.1, 0.7)),
]
TRANSFORMS += [
    sitk.CompositeTransform([TRANSFORMS[index] for index in parts])
    for parts in [(1, 3, 5), (2, 6, 4)]
]


@pytest.mark.parametrize("transform", TRANSFORMS, ids=lambda transform: transform.GetName())
def test_transform_files(cpu, transform):
    image = oblique(noise(SHAPES[transform.GetDimension() - 2], np.float64))
    sitk.WriteTransform(transform, cpu.folder / "map.tfm")
    step = {"op": "affine", "transform": "map.tfm", "outside": -5}
    actual = cpu.file(step, "result.mha", a=saved(cpu, "a", image))
    expected = sitk.Resample(image, transform, sitk.sitkLinear, -5)
    assert (sitk.GetArrayViewFromImage(expected) != -5).mean() > 0.2
    assert_same_image(actual, expected)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("interpolation", INTERPOLATORS)
def test_resample_like_across_the_edges(voxloom, shape, interpolation):
    image = oblique(noise(shape))
    reference = oblique(
        np.zeros([3 * length for length in shape], np.uint8),
        turn=(0.25, -0.1, 0.6),
        spacing=(0.33, 0.47, 0.81),
        origin=(-8.9, 0.3, -1.2),
    )
    step = {"op": "resample_like", "interpolation": interpolation, "outside": 7}
    inputs = {"a": saved(voxloom, "a", image), "b": saved(voxloom, "b", reference)}
    expected = sitk.Resample(image, reference, sitk.Transform(), INTERPOLATORS[interpolation], 7)
    tolerance = 0 if interpolation == "nearest" else None
    assert_same_image(voxloom.file(step, "result.mha", **inputs), expected, tolerance)


def test_resample_like_converts_units(cpu):
    a = noise(SHAPES[0])
    steps = [
        {"id": "fine", "op": "set_geometry", "spacing": 500, "unit": "um"},
        {"op": "crop", "in": "a", "size": 10},
        {"id": "coarse", "op": "set_geometry", "spacing": 1, "origin": 0.5, "unit": "mm"},
        {"op": "resample_like", "in": ["fine", "coarse"]},
    ]
    assert_agrees(cpu.image(steps, a=a), a[1:21:2, 1:21:2])


@pytest.mark.parametrize(
    ("interpolation", "shape"),
    [("nearest", (70, 80, 90)), ("linear", (70, 80, 90)), ("cubic", (500, 600))],
)
def test_tiles_give_the_same_bits(cpu, interpolation, shape):
    image, rank = oblique(noise(shape, np.int32)), len(shape)
    matrix, offset = TRANSFORMS[13 + rank].GetMatrix(), (1.37, -2.13, 0.71)[:rank]
    step = {"op": "affine", "matrix": matrix, "offset": offset, "interpolation": interpolation}
    path = saved(cpu, "a", image)
    whole = cpu.image(step, a=path)
    assert_agrees(cpu.image(step, memory="2M", a=path), whole, 0)
    pixel = sitk.sitkInt32 if interpolation == "nearest" else sitk.sitkFloat64
    transform = sitk.AffineTransform(matrix, offset)
    expected = sitk.Resample(image, transform, INTERPOLATORS[interpolation], 0, pixel)
    # ITK cuts the sum that starts its spline filter at 1e-10.
    tolerance = 1e-9 if interpolation == "cubic" else None
    assert_agrees(whole, sitk.GetArrayFromImage(expected), tolerance)


def test_nearest_is_exact_and_takes_the_later_voxel_on_a_tie(voxloom):
    a = noise((2, 2, 3, 5, 40), np.uint64) + np.uint64(2**63)
    steps = [
        {"op": "set_geometry", "spacing": 0.1, "origin": 0.3},
        {"op": "affine", "offset": [0.05, 0, 0], "interpolation": "nearest", "outside": 2**60 + 1},
    ]
    expected = np.full_like(a, 2**60 + 1)
    expected[..., :-1] = a[..., 1:]
    assert_agrees(voxloom.image(steps, a=a), expected)


def test_places_stay_accurate_far_from_the_origin(voxloom):
    a = noise((2, 1_000_003))
    step = {"op": "affine", "matrix": [[0.9999993, 0], [0, 1]], "offset": [0.123, 0]}
    indices = np.arange(a.shape[1])
    expected = np.stack([np.interp(indices * 0.9999993 + 0.123, indices, row) for row in a])
    assert_agrees(voxloom.image(step, a=a), expected.astype(np.float32))


def test_a_nan_does_not_spread_through_the_identity(voxloom):
    a = noise(SHAPES[1])
    a[3, 4, 5], a[7, 8, 9] = np.nan, np.inf
    assert_agrees(voxloom.image({"op": "affine"}, a=saved(voxloom, "a", oblique(a))), a, 0)


def check_warp(driver, shape, interpolation, dtype, **options):
    image = oblique(noise(shape, dtype))
    grid = {"turn": (0.2, -0.1, 0.4), "spacing": (0.9, 1.0, 1.5)}
    parts = [oblique(noise(shape, dtype, -3, 3, seed), **grid) for seed in range(1, len(shape) + 1)]
    field = sitk.Compose(parts)
    transform = sitk.DisplacementFieldTransform(sitk.Cast(field, sitk.sitkVectorFloat64))
    expected = sitk.Resample(image, parts[0], transform, INTERPOLATORS[interpolation], 7)
    step = {"op": "warp", "interpolation": interpolation, "outside": 7}
    inputs = {"a": saved(driver, "a", image), "field": saved(driver, "field", field)}
    assert_same_image(driver.file(step, "result.mha", **options, **inputs), expected)


def test_warp(voxloom):
    check_warp(voxloom, SHAPES[1], "linear", np.float32)


@pytest.mark.parametrize(
    ("interpolation", "dtype"),
    [("nearest", np.float64), ("linear", np.float64), ("cubic", np.float32)],
)
def test_warp_of_a_plane_in_tiles(cpu, interpolation, dtype):
    check_warp(cpu, (129, 143), interpolation, dtype, memory="1M")


def test_warp_of_channels_by_a_field_that_changes_and_has_holes(voxloom):
    a, field = noise((2, 4, 5, 6)), np.zeros((2, 3, 4, 5, 6), np.float32)
    field[1, 0] = 1
    field[0, 1, 2, 2, 2], field[0, 2, 1, 1, 1] = np.nan, -np.inf
    expected = np.stack([a, np.pad(a[..., 1:], [(0, 0)] * 3 + [(0, 1)])])
    expected[0, :, 2, 2, 2] = expected[0, :, 1, 1, 1] = 0
    assert_agrees(voxloom.image({"op": "warp"}, a=a, field=field), expected)


@pytest.mark.parametrize(("angle", "axis"), [(31.8, "x"), (148.2, "y")])
def test_deskew(voxloom, angle, axis):
    """The stage's samples lie on a sheared grid, and the result is that image on an upright one."""
    image = oblique(noise(SHAPES[1], np.uint16), turn=(0, 0, 0))
    step = {"op": "deskew", "angle": angle, "axis": axis}
    path = voxloom.file(step, "result.mha", a=saved(voxloom, "a", image))
    along, (cosine, sine) = "xy".index(axis), (f(np.radians(angle)) for f in (np.cos, np.sin))
    size, spacing, origin = map(list, (image.GetSize(), image.GetSpacing(), image.GetOrigin()))
    travel = (size[2] - 1) * spacing[2] * cosine
    size[along] += int(np.ceil(abs(travel) / spacing[along]))
    origin[along] += min(travel, 0)
    spacing[2] *= sine
    direction = np.eye(3)
    direction[[along, 2], 2] = cosine, sine
    image.SetDirection(direction.ravel())
    grid = {"outputOrigin": origin, "outputSpacing": spacing, "outputPixelType": sitk.sitkFloat32}
    assert_same_image(path, sitk.Resample(image, size, **grid))


@pytest.mark.parametrize("order", [0, 1])
def test_resample(voxloom, order):
    a = noise(SHAPES[1])
    step = {"op": "resample", "size": [69, 51, 33], "interpolation": list(INTERPOLATORS)[order]}
    expected = ndi.zoom(a, 3, order=order, mode="nearest", grid_mode=True)
    assert_agrees(voxloom.image(step, a=a), expected)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"op": "affine", "matrix": [1, 0, 0]}, "`matrix` needs 4 finite numbers"),
        ({"op": "affine", "offset": [1, "nan"]}, "`offset` needs 2 finite numbers"),
        ({"op": "affine", "offset": [1e30, 0]}, "more than 2^36 voxels away"),
        ({"op": "affine", "interpolation": "nearest", "outside": 256}, "uint8 cannot hold"),
        ({"op": "affine", "transform": "a.npy", "offset": [0, 0]}, "give either"),
        ({"op": "affine", "transform": "a.npy"}, "not in ITK's text format"),
        ({"op": "resample_like", "in": ["a", "b"]}, "the image has 2 spatial axes"),
        ({"op": "warp", "in": ["a", "a"]}, "the field needs 2 channels"),
        ({"op": "deskew", "angle": 30}, "needs planes along z"),
        ({"op": "deskew", "in": "b", "angle": 180}, "`angle` must lie between"),
    ],
)
def test_refusals(cpu, step, words):
    a, b = (noise(shape, np.uint8) for shape in SHAPES)
    assert words in cpu.refusal({"in": "a", **step}, a=a, b=b)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "must hold one transform"),
        ("Transform: Euler3DTransform_double_3_3", "does not suit an image with 2"),
        ("Transform: BSplineTransform_double_2_2", "is no linear transform"),
        ("Transform: Euler2DTransform_double_2_2\nParameters: 1 2", "has 2 parameters"),
        ("Transform: Euler2DTransform_double_2_2\nParameters: 1 2 nan", "not a finite number"),
        ("Transform: ScaleTransform_double_2_2\nParameters: 1 2\nFixedParameters: 1", "centre"),
        ("Parameters: 1 2", "unexpected 'Parameters:'"),
    ],
)
def test_broken_transform_files(cpu, text, words):
    (cpu.folder / "map.tfm").write_text(f"#Insight Transform File V1.0\n{text}\n")
    assert words in cpu.refusal({"op": "affine", "transform": "map.tfm"}, a=noise(SHAPES[0]))


@pytest.mark.parametrize("memory", [None, "200K"])
@pytest.mark.parametrize("lift", [0, 0.5])
def test_affine_turns_each_plane_of_a_stack_alike(voxloom, memory, lift):
    image = noise((19, 41, 53))
    turn = np.array([[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]])
    step = {"op": "affine", "matrix": turn.ravel().tolist(), "offset": [9, -7, lift]}
    result = voxloom.image(step, a=image, memory=memory)
    places = np.tensordot(turn[::-1, ::-1], np.indices(image.shape), 1)
    places += np.reshape([lift, -7, 9], (3, 1, 1, 1))
    inside = np.all([(p >= 0) & (p <= n - 1) for p, n in zip(places, image.shape, strict=True)], 0)
    assert_agrees(result[inside], ndi.map_coordinates(image, places, order=1)[inside])
