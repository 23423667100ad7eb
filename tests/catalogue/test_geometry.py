"""Operations that copy or sum up voxels by their indices, against NumPy and SimpleITK."""

import json

import numpy as np
import pytest
import SimpleITK as sitk
from driver import SHAPES, assert_agrees, noise
from grids import assert_same_image, oblique, saved

SERIES = (2, 3, 5, 7, 9)
AXES = dict(zip("tczyx", range(5), strict=True))
TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()
PAD_MODES = {
    "nearest": "edge",
    "reflect": "symmetric",
    "mirror": "reflect",
    "wrap": "wrap",
    "constant": "constant",
}


def extreme_values(shape, dtype):
    """Integers that a float would round."""
    if np.dtype(dtype).kind == "f":
        return noise(shape, dtype)
    limits = np.iinfo(dtype)
    return np.random.default_rng(0).integers(limits.min, limits.max, shape, dtype, endpoint=True)


def test_a_chain_of_copies(voxloom):
    a = noise(SERIES, np.uint16)
    steps = [
        {"op": "crop", "start": {"x": 2, "z": 1}, "size": {"x": 6, "y": 5}, "start_c": 1},
        {"op": "pad", "before": [2, 0, 1], "after": 3, "border": "reflect"},
        {"op": "flip", "axis": "t"},
        {"op": "permute_axes", "order": "zctxy"},
        {"op": "slice", "axis": "y", "index": 4},
    ]
    padded = np.pad(a[:, 1:, 1:, :5, 2:8], [(0, 0), (0, 0), (1, 3), (0, 3), (2, 3)], "symmetric")
    assert_agrees(voxloom.image(steps, a=a), padded[::-1].transpose(2, 1, 0, 4, 3)[..., 4, :])


@pytest.mark.parametrize("dtype", TYPES)
def test_selections_are_exact_in_every_type(cpu, dtype):
    a = extreme_values(SHAPES[1], dtype)
    steps = [{"op": "flip", "axis": "x"}, {"op": "project", "axis": "y", "mode": "min"}]
    assert_agrees(cpu.image(steps, a=a), a[..., ::-1].min(axis=1), tolerance=0)


@pytest.mark.parametrize("axis", AXES)
def test_flip_and_slice_along_each_axis(cpu, axis):
    a = noise(SERIES, np.int16)
    assert_agrees(cpu.image({"op": "flip", "axis": axis}, a=a), np.flip(a, AXES[axis]))
    assert_agrees(cpu.image({"op": "slice", "axis": axis, "index": 1}, a=a), a.take(1, AXES[axis]))


@pytest.mark.parametrize("border", PAD_MODES)
def test_padding_wider_than_the_image_in_tiles(cpu, border):
    a = noise((40, 50, 60), np.uint16)
    step = {"op": "pad", "before": [130, 7, 0], "after": [3, 110, 45], "border": border}
    expected = np.pad(a, [(0, 45), (7, 110), (130, 3)], PAD_MODES[border])
    assert_agrees(cpu.image(step, memory="128K", a=a), expected)


def test_padding_with_a_value(voxloom):
    a = noise(SHAPES[0], np.int16)
    step = {"op": "pad", "before": 2, "border": "constant", "value": -1000}
    assert_agrees(voxloom.image(step, a=a), np.pad(a, (2, 0), constant_values=-1000))


@pytest.mark.parametrize(
    ("step", "reference"),
    [
        ({"op": "crop", "start": [3, 2, 1], "size": [9, 8, 7]}, lambda i: i[3:12, 2:10, 1:8]),
        ({"op": "pad", "before": [1, 2, 3]}, lambda i: sitk.ZeroFluxNeumannPad(i, [1, 2, 3])),
        ({"op": "permute_axes", "order": "yxz"}, lambda i: sitk.PermuteAxes(i, [2, 0, 1])),
        ({"op": "bin", "factor": [2, 3, 4]}, lambda i: sitk.BinShrink(i, [2, 3, 4])),
        *[
            ({"op": "reorient", "to": to}, lambda i, to=to: sitk.DICOMOrient(i, to))
            for to in ("RAS", "LPS", "PIR", "SLA")
        ],
    ],
)
def test_voxels_keep_their_places(cpu, step, reference):
    image = oblique(noise(SHAPES[1]), turn=(1.3, 0.2, -2.9))
    actual = cpu.file(step, "result.mha", a=saved(cpu, "a", image))
    assert_same_image(actual, reference(image))


def test_reorienting_a_plane(voxloom):
    a = noise(SHAPES[0], np.uint16)
    assert_agrees(voxloom.image({"op": "reorient", "to": "ALS"}, a=a), a.T[:, ::-1])


@pytest.mark.parametrize("axis", "xyz")
def test_a_slice_keeps_the_spacing_and_origin_of_the_other_axes(cpu, axis):
    image = oblique(noise(SHAPES[1]), turn=(0, 0, 0.4 if axis == "z" else 0))
    actual = cpu.file({"op": "slice", "axis": axis, "index": 3}, "r.mha", a=saved(cpu, "a", image))
    assert_same_image(actual, image[tuple(3 if own == axis else slice(None) for own in "xyz")])


def test_planes_become_time_points(cpu):
    a = noise(SHAPES[1])
    steps = [{"op": "permute_axes", "names": "tyx"}, {"op": "project", "axis": "t"}]
    assert_agrees(cpu.image(steps, a=a), a.max(axis=0))


@pytest.mark.parametrize("mode", ["max", "min", "mean", "sum", "std", "argmax"])
def test_projections(voxloom, mode):
    """The line is longer than one launch takes, and lies far from zero."""
    a = noise((9001, 3, 5), low=10000, high=10002)
    a[5000:, 0, 0] = np.nan
    a[17, 1, 1] = np.inf
    with np.errstate(invalid="ignore"):
        expected = getattr(a.astype(float), mode)(axis=0)
    actual = voxloom.image({"op": "project", "mode": mode}, a=a)
    assert_agrees(actual, expected.astype(np.uint32 if mode == "argmax" else np.float32))


@pytest.mark.parametrize("mode", ["min", "argmax"])
def test_picking_along_long_rows(voxloom, mode):
    a = np.round(noise((3, 5, 4107)))
    a[1, 2, [4100, 4102]] = np.nan
    expected = getattr(a, mode)(axis=2).astype(np.uint32 if mode == "argmax" else np.float32)
    assert_agrees(voxloom.image({"op": "project", "axis": "x", "mode": mode}, a=a), expected)


def test_exchanging_x_and_z(voxloom):
    a = noise((37, 6, 19), np.uint16)
    assert_agrees(voxloom.image({"op": "permute_axes", "order": "xyz"}, a=a), a.T)


@pytest.mark.parametrize("axis", AXES)
@pytest.mark.parametrize(
    ("mode", "dtype", "result"),
    [("sum", "uint8", "float32"), ("std", "int32", "float64"), ("argmax", "uint8", "uint32")],
)
def test_projections_along_each_axis_in_tiles(cpu, axis, mode, dtype, result):
    a = noise((2, 3, 21, 67, 71), dtype, high=255)
    expected = getattr(a.astype(float), mode)(axis=AXES[axis]).astype(result)
    step = {"op": "project", "axis": axis, "mode": mode}
    assert_agrees(cpu.image(step, a=a), expected)
    assert_agrees(cpu.image(step, memory="128K", a=a), expected)


def test_bins_drop_remainders(voxloom):
    a = noise((2, 11, 17, 23), np.uint16, high=65535)
    expected = a[:, :, :15, :22].reshape(2, 11, 5, 3, 11, 2).mean(axis=(3, 5), dtype=np.float32)
    assert_agrees(voxloom.image({"op": "bin", "factor": {"x": 2, "y": 3}}, a=a), expected)


def test_paste_clips_broadcasts_and_widens(voxloom):
    a, patch = noise((2, 11, 17, 23), np.uint8), noise((4, 20, 6), np.int8, low=-100, high=100)
    expected = a.astype(np.int16)
    expected[:, 9:, :, :4] = patch[:2, 1:18, 2:]
    assert_agrees(voxloom.image({"op": "paste", "start": [-2, -1, 9]}, a=a, b=patch), expected)


def test_paste_undoes_a_crop_in_tiles(cpu):
    a = noise((40, 50, 60))
    steps = [
        {"op": "crop", "start": [31, 22, 13], "size": 20},
        {"id": "patch", "op": "multiply", "value": 2},
        {"op": "paste", "in": ["a", "patch"]},
    ]
    actual = cpu.file(steps, "result.mha", memory="128K", a=saved(cpu, "a", oblique(a)))
    a[13:33, 22:42, 31:51] *= 2
    assert_same_image(actual, oblique(a))


@pytest.mark.parametrize("axis", "zct")
def test_stack_along_an_axis_that_they_have(voxloom, axis):
    a, b = noise(SERIES, np.uint16), noise(SERIES, np.uint16, seed=1).take([0], AXES[axis])
    actual = voxloom.image({"op": "stack", "axis": axis, "in": ["a", "b", "a"]}, a=a, b=b)
    assert_agrees(actual, np.concatenate([a, b, a], AXES[axis]))


@pytest.mark.parametrize(
    ("first", "second", "common"),
    [("uint16", "int8", "int32"), ("uint32", "float32", "float64"), ("uint8", "uint64", "uint64")],
)
def test_stack_along_a_new_axis_in_a_type_that_holds_all(cpu, first, second, common):
    a, b = extreme_values((200, 300), first), extreme_values((200, 300), second)
    step, expected = {"op": "stack", "axis": "z"}, np.stack([a, b], dtype=common)
    assert_agrees(cpu.image(step, memory="128K", a=a, b=b), expected, tolerance=0)
    assert_agrees(cpu.image({**step, "type": "float32"}, a=a, b=b), expected.astype(np.float32))


def test_two_crops_to_masks(voxloom):
    a, mask = noise((2, 11, 17, 23)), np.zeros((2, 11, 17, 23), np.float32)
    mask[0, 2, 1, 5], mask[1, 7, 12, 20] = 0.25, -3
    a[0, 4, 5, 6] = a[1, 5, 9, 7] = 1000
    steps = [
        {"id": "outer", "op": "crop_to_mask", "in": ["a", "mask"], "margin": {"x": 4, "y": 2}},
        {"id": "bright", "op": "threshold", "lower": 500},
        {"op": "crop_to_mask", "in": ["outer", "bright"]},
    ]
    assert_agrees(voxloom.image(steps[:1], a=a, mask=mask), a[:, 2:8, :15, 1:])
    assert_agrees(voxloom.image(steps, a=a, mask=mask), a[:, 4:6, 5:10, 6:8])


def test_each_item_of_a_batch_gets_its_own_box_and_an_empty_mask_fails_alone(cpu):
    images = {name: np.zeros(SHAPES[0], np.uint16) for name in ("empty", "small", "wide")}
    images["small"][3:5, 7:10], images["wide"][20:, 1:40] = 7, 9
    (cpu.folder / "in").mkdir()
    for name, image in images.items():
        np.save(cpu.folder / f"in/{name}.npy", image)
    pipeline = {
        "inputs": {"a": "in/{name}.npy"},
        "steps": [{"op": "crop_to_mask", "margin": 3}, {"id": "box", "op": "crop_to_mask"}],
        "outputs": {"box": "out/{name}.npy"},
    }
    (cpu.folder / "batch.json").write_text(json.dumps(pipeline))
    outcome = cpu.call("run", "batch.json", "--device", "cpu")
    assert outcome.returncode != 0 and "the mask is empty" in outcome.stderr
    assert not (cpu.folder / "out/empty.npy").exists()
    assert_agrees(np.load(cpu.folder / "out/small.npy"), np.full((2, 3), 7, np.uint16))
    assert_agrees(np.load(cpu.folder / "out/wide.npy"), np.full((9, 39), 9, np.uint16))


def laid_out(planes, columns, gap):
    """`planes` has the cells first, and y and x last."""
    cells = np.pad(planes, [(0, -len(planes) % columns), (0, 0), (0, 0), (0, gap), (0, gap)])
    rows = [np.concatenate(row, -1) for row in np.split(cells, len(cells) // columns)]
    return np.concatenate(rows, -2)[..., :-gap, :-gap]


def test_montage(voxloom):
    a = noise(SERIES, np.uint16)
    actual = voxloom.image({"op": "montage", "gap": 2}, a=a)
    assert_agrees(actual, laid_out(np.moveaxis(a, 2, 0), 3, 2))


@pytest.mark.parametrize("axis", "zct")
def test_montage_in_tiles(cpu, axis):
    a = noise((9, 10, 11, 19, 23), np.uint16)
    step = {"op": "montage", "axis": axis, "every": 2, "columns": 2, "gap": 1}
    expected = laid_out(np.moveaxis(a, AXES[axis], 0)[::2], 2, 1)
    assert_agrees(cpu.image(step, memory="64K", a=a), expected)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"op": "crop", "start": {"x": 43}}, "`start` reaches past the image"),
        ({"op": "crop", "start": 5, "size": 25}, "`size` reaches past the image"),
        ({"op": "crop", "start_c": 1}, "`start_c` reaches past the image"),
        ({"op": "pad", "value": 3}, "`value` needs `border: constant`"),
        ({"op": "pad", "border": "constant", "value": -1}, "uint8 cannot hold"),
        ({"op": "flip", "axis": "c"}, "the image's axes are yx"),
        ({"op": "slice", "axis": "y", "index": 29}, "`index` must be below 29"),
        ({"op": "project"}, "the image's axes are yx"),
        ({"op": "montage"}, "the image's axes are yx"),
        ({"op": "bin", "factor": 30}, "`factor` must be at most 29"),
        ({"op": "permute_axes", "order": "xx"}, "`order` must list each"),
        ({"op": "permute_axes", "names": "zx"}, "`names` needs 2 of the letters"),
        ({"op": "reorient", "to": "RLS"}, "`to` needs one letter each"),
        ({"op": "reorient", "to": "SAR"}, "`to` must start with a side"),
        ({"op": "stack", "in": ["a", "b"]}, "input 2 has 23 voxels along x"),
        ({"op": "paste", "in": ["a", "b"]}, "more spatial axes"),
    ],
)
def test_refusals(cpu, step, words):
    a, b = (noise(shape, np.uint8) for shape in SHAPES)
    assert words in cpu.refusal({"in": "a", **step}, a=a, b=b)


def test_a_patch_between_voxels_needs_a_start(cpu):
    steps = [{"id": "b", "op": "set_geometry", "origin": 0.5}, {"op": "paste", "in": ["a", "b"]}]
    assert "give `start`" in cpu.refusal(steps, a=noise(SHAPES[0]))
