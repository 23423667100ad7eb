"""The less usual values that people pass."""

import pickle
import subprocess
import sys

import numpy as np
import pandas
import pytest
import voxloom as vx
from numpy.testing import assert_array_equal
from scipy import ndimage


def pipeline_of(function):
    return {"inputs": ["a"], "steps": [{"id": "result", "op": function}]}


def test_a_range_follows_the_arrays_axes(volume):
    assert_array_equal(vx.gaussian(volume, range(3)), vx.gaussian(volume, (0, 1, 2)))


def test_an_array_without_axes_is_a_number(volume):
    assert_array_equal(vx.add(volume, np.array(2)), volume + 2)
    assert_array_equal(vx.expr("a * k", a=volume, k=np.array(0.5)), volume / 2)
    with pytest.raises(TypeError, match="not a number"):
        vx.gaussian(np.array(3.0), 1)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("divisor", [0.1, -0.1, 0.3, 7, 0])
def test_floor_division_agrees_with_numpy_at_the_edges_of_bins(dtype, divisor):
    values = np.arange(-20, 21, dtype=dtype)
    with np.errstate(all="ignore"):
        assert_array_equal(vx.Image(values) // divisor, values // divisor)
        assert_array_equal(divisor // vx.Image(values / 100), divisor // (values / 100))


def test_operators_leave_other_types_their_turn(volume):
    class Offset:
        def __radd__(self, other):
            return "its own sum"

    image = vx.Image(volume)
    assert image + Offset() == "its own sum"
    assert image != object()
    assert_array_equal(+image, volume)


def test_a_mask_may_be_one_of_several_indices(volume):
    mask = vx.Image(volume[0]) > 2000
    assert_array_equal(vx.Image(volume)[:, mask], volume[:, volume[0] > 2000])


def test_a_result_with_another_geometry_still_fuses(volume):
    image = vx.Image(vx.median(volume, 1), spacing=(3, 2, 1))
    result = image * 2 + 1
    assert [len(stage.steps) for stage in vx.explain(result).stages] == [2]
    assert result.spacing == (3, 2, 1)
    assert_array_equal(result, ndimage.median_filter(volume, 3, mode="nearest") * 2 + 1)


def test_numbers_in_a_column_of_objects_stay_numbers():
    frame = pandas.DataFrame({"size": [1, None, 2.5], "name": ["a", "7", "c"]}, dtype=object)
    table = vx.Table(frame)
    assert_array_equal(table["size"], [1, np.nan, 2.5])
    assert list(table["name"]) == ["a", "7", "c"]


def test_settings_take_any_whole_number(python):
    printed = python("""
        vx.configure(threads=np.int64(1), memory=2e9)
        print(vx.sqrt(np.full(3, 4.0)).max())
    """)
    assert printed == "2.0"
    with pytest.raises(TypeError, match="'threads' cannot be 1.5"):
        vx.configure(threads=1.5)


@pytest.mark.parametrize("halo", [0.5, np.array([1, 1]), (0, 1, 1, 1)])
def test_a_halo_is_never_too_small(python, halo):
    printed = python(f"""
        from numpy import array
        from scipy import ndimage

        shapes = []

        @vx.define(halo={halo!r})
        def widest(tile):
            shapes.append(tile.shape)
            return ndimage.maximum_filter(tile, 3)

        plane = np.random.default_rng(0).random((300, 300))
        vx.configure(memory="512K")
        print(np.array_equal(widest(plane), ndimage.maximum_filter(plane, 3)), len(shapes) > 1)
    """)
    assert printed == "True True"


@pytest.mark.parametrize(("function", "kind"), [(ndimage.label, "tuple"), (repr, "str")])
def test_a_step_that_gives_no_array_is_named(volume, function, kind):
    with pytest.raises(TypeError, match=rf"{function.__name__}\w+\(\) returned .* {kind} instead"):
        vx.run(pipeline_of(function), a=volume)


def test_a_step_may_have_any_of_pythons_names(volume):
    def größer(array):
        return array + 1

    assert_array_equal(vx.run(pipeline_of(größer), a=volume)["result"], volume + 1)


def test_a_bare_function_is_not_listed_as_an_operation():
    before = vx.operations()
    vx.Pipeline(pipeline_of(lambda array: array))
    assert vx.operations() == before


def test_a_pickled_pipeline_takes_its_functions_to_another_process():
    pickled = pickle.dumps(vx.Pipeline(vx.Pipeline(pipeline_of(np.square))))
    code = (
        "import pickle, sys, voxloom\n"
        "print(voxloom.run(pickle.load(sys.stdin.buffer), a=[3.0])['result'][0])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], input=pickled) == b"9.0\n"
