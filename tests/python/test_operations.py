"""Operations as functions."""

import inspect
import pickle

import numpy as np
import pytest
import voxloom as vx
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage


@pytest.mark.parametrize(
    ("sigma", "scipy_sigma"),
    [
        (1.5, 1.5),
        (np.float32(2), 2),
        ({"x": 10}, (0, 0, 10)),
        ((0, 1, 3), (0, 1, 3)),
        ([2, None, 1], (2, 0, 1)),
        (np.array([1, 2, 0]), (1, 2, 0)),
        ("1um", (0.5, 1, 2)),
        (("2um", 0, "1um"), (1, 0, 2)),
    ],
)
def test_per_axis_values_follow_scipy(volume, sigma, scipy_sigma):
    image = vx.Image(volume, spacing=(2, 1, 0.5), unit="um")
    wanted = ndimage.gaussian_filter(volume.astype(float), scipy_sigma, mode="nearest")
    assert_allclose(vx.gaussian(image, sigma=sigma), wanted, atol=0.4)


def test_a_tuple_may_skip_channels_but_not_blur_them(volume):
    channels = vx.Image(volume, axes="cyx")
    wanted = ndimage.gaussian_filter(volume.astype(float), (0, 1, 3), mode="nearest")
    assert_allclose(vx.gaussian(channels, (1, 3)), wanted, atol=0.4)
    assert_allclose(vx.gaussian(channels, (0, 1, 3)), wanted, atol=0.4)
    with pytest.raises(vx.UsageError, match="0 or None along c"):
        vx.gaussian(channels, (1, 1, 3))
    with pytest.raises(vx.UsageError, match="2 values, but the image's axes are z, y, x"):
        vx.gaussian(volume, (1, 3))
    assert vx.phantom(size=(20, 30, 40)).shape == (20, 30, 40)


def test_every_operation_has_a_signature_and_a_docstring():
    names = vx.operations()
    assert {"gaussian", "not_", "round"} <= set(names) <= set(dir(vx))
    for name in names:
        function = getattr(vx, name)
        assert function.__name__ == name
        assert pickle.loads(pickle.dumps(function)) is function
        for parameter in inspect.signature(function).parameters:
            assert f"\n{parameter} : " in function.__doc__
    assert inspect.signature(vx.gaussian).parameters["border"].default == "nearest"


def test_defaults_in_signatures_are_the_real_ones(volume):
    for function in (vx.rescale, vx.median, vx.label, vx.threshold, vx.unsharp):
        listed = list(inspect.signature(function).parameters.values())[1:]
        required = {one.name: 1 for one in listed if one.default is one.empty}
        required |= {"lower": 5} if function is vx.threshold else {}
        defaults = {one.name: one.default for one in listed}
        assert_array_equal(function(volume, **defaults | required), function(volume, **required))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: vx.gausian(a), AttributeError, "gaussian"),
        (lambda a: vx.gaussian(a), TypeError, "needs 'sigma'"),
        (lambda a: vx.gaussian(a, 1, bordr="wrap"), TypeError, "did you mean 'border'"),
        (lambda a: vx.gaussian(a, 1, sigma=1), TypeError, "two values"),
        (lambda a: vx.gaussian(a, 1, 2), TypeError, "at most 2"),
        (lambda a: vx.gaussian(a, -1), ValueError, "at least 0"),
        (lambda a: vx.gaussian(a, "1um"), vx.UsageError, "has no unit"),
        (lambda a: vx.gaussian(a, object()), TypeError, "'sigma' cannot be"),
        (lambda a: vx.gaussian(a, 1, border="mirrored"), vx.UsageError, "mirror"),
        (lambda a: vx.gaussian("a.tif", 1), TypeError, "voxloom.read"),
        (lambda a: vx.gaussian(3, 1), TypeError, "not a number"),
        (lambda a: vx.gaussian(np.ones((2, 2), complex), 1), TypeError, "not complex128"),
        (lambda a: vx.gaussian(np.ones((0, 2)), 1), vx.UsageError, "no image"),
        (lambda a: vx.gaussian(np.ones((1,) * 6), 1), vx.UsageError, "1 to 5 axes"),
        (lambda a: vx.gaussian(np.ma.ones(3), 1), TypeError, "filled"),
        (lambda a: a + np.ones((3, 3)), vx.UsageError, "different grids"),
        (lambda a: vx.stack(a, None, a), TypeError, "needs 'image2'"),
        (lambda a: vx.stack([a, a]), TypeError, "pass each on its own"),
        (lambda a: vx.Image("a.tif"), TypeError, "voxloom.read"),
        (lambda a: vx.Image(a, spacing="1um"), TypeError, "numbers alone"),
        (lambda a: vx.Image(a, like=a[0]), TypeError, "'like' is"),
        (lambda a: list(vx.statistics(a)), TypeError, "not iterable"),
        (lambda a: vx.group(a), TypeError, "expected a table"),
        (lambda a: vx.expr("1 + 2"), TypeError, "needs an image by name"),
        (lambda a: vx.expr("a + c", a=a), vx.UsageError, "'c'"),
        (lambda a: bool(a > 1), ValueError, "numpy.any"),
    ],
)
def test_mistakes_raise_at_the_call(volume, call, error, message):
    with pytest.raises(error, match=message):
        call(vx.Image(volume, copy=True))


def test_numbers_stand_for_images(volume):
    wide = volume.astype(np.int32)
    assert_array_equal(vx.add(wide, 0.1), wide + 0.1)
    assert_array_equal(vx.where(volume > 2000, volume, 7), np.where(volume > 2000, volume, 7))
    assert_array_equal(vx.subtract(10, volume), 10.0 - volume)
    large = np.array([2**63 + 1, 2**63 + 2], np.uint64)
    assert_array_equal(vx.Image(large) == 2**63 + 1, [1, 0])


def test_expressions_name_their_own_values(volume):
    a = volume.astype(np.float32)
    assert_array_equal(vx.expr("a * gain - b", a=a, b=volume, gain=3), 2 * a)
    assert_array_equal(vx.expr("input1 - input2", input2=a, input1=2 * a), a)
    shifted = vx.expr("v[1, 0]", v=vx.Image(a) + 0, border="wrap", type="i2")
    assert shifted.dtype == np.int16
    assert_array_equal(shifted, np.roll(a, -1, 2))


def test_tables_go_out_and_come_back():
    mask = np.zeros((8, 9), bool)
    mask[1:3, 1:3] = mask[5, 5] = mask[6:, 0] = True
    labels = vx.label(mask, connectivity=4)
    table = vx.measure(labels, np.full(mask.shape, 3.0))
    assert (len(table), list(table["size"])) == (3, [4, 1, 2])
    frame = table.to_pandas()
    assert (list(frame.columns), frame["label"].dtype) == (table.columns, np.int64)
    assert list(vx.filter_rows(table, "size > 1")["label"]) == [1, 3]
    names = {"label": [1, 2, 3], "name": ["α", "b", "c"]}
    assert list(vx.join(frame, names)["name"]) == names["name"]
    assert_array_equal(vx.paint_labels(labels, frame, "size"), np.take([0, 4, 1, 2], labels))
    assert list(pickle.loads(pickle.dumps(table))["size"]) == [4, 1, 2]
    assert vx.measure(np.zeros((3, 3), np.uint32)).to_pandas().shape[0] == 0
    with pytest.raises(KeyError, match="it has label"):
        table["area"]
    with pytest.raises(vx.UsageError, match="has 1 rows"):
        vx.Table({"a": [1, 2], "b": [1]})


def test_a_shape_may_depend_on_the_pixels():
    mask = np.zeros((8, 9), np.uint8)
    mask[2:5, 3:5] = 1
    assert vx.crop_to_mask(vx.Image(mask, copy=True) * 2).shape == (3, 2)
    assert [vx.crop_to_mask(one).shape for one in (mask, 1 - mask)] == [(3, 2), (8, 9)]


def test_calls_of_one_form_keep_their_numbers_apart():
    values = np.arange(12, dtype=np.float32)
    for low, high in [(1, 9), (2.5, 4), (-3, 1e30), (0, float("inf"))]:
        expected = np.clip(values, low, high)
        np.testing.assert_array_equal(vx.clamp(values, low, max=high), expected)
        np.testing.assert_array_equal(vx.clamp(values, max=high, min=low), expected)
        np.testing.assert_array_equal(vx.clamp(values, min=low, max=high), expected)


def test_equal_numbers_of_another_sign_or_type_make_another_call():
    ones = np.ones((2, 3), np.float32)
    for value in (2, 3, 2.5, 0.0, -0.0, 2, float("inf")):
        assert np.asarray(vx.multiply(ones, value=value)).tobytes() == (ones * value).tobytes()
