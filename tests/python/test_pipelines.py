"""Pipelines, and Python functions as their steps."""

import functools
import pickle
import traceback

import numpy as np
import pytest
import voxloom as vx
from numpy.testing import assert_array_equal
from scipy import ndimage

TEXT = """
params: {level: 2000}
inputs: {image: given.npy}
steps:
  - {id: mask, op: expr, code: image > $level}
  - {id: labels, op: label}
  - {id: cells, op: measure, in: [labels, image]}
outputs: {labels: labels.tif, cells: cells.csv}
"""


def test_a_pipeline_runs_from_a_file_or_text_and_writes_nothing(volume, tmp_path):
    file = tmp_path / "count.yaml"
    file.write_text(TEXT)
    np.save(tmp_path / "given.npy", volume)
    wanted, count = ndimage.label(volume > 2000)
    for results in (
        vx.run(file),
        vx.run(str(file), image=tmp_path / "given.npy"),
        vx.run(TEXT, image=volume),
        vx.run(pickle.loads(pickle.dumps(vx.Pipeline(file, {"level": 1000}))), image=volume / 2),
    ):
        assert list(results) == ["labels", "cells"]
        assert_array_equal(results["labels"], wanted)
        assert len(results["cells"]) == count
    assert {path.name for path in tmp_path.iterdir()} == {"count.yaml", "given.npy"}
    assert [stage.device for stage in vx.explain(file).stages] == ["cpu", "cpu"]


def test_tables_and_numbers_are_inputs_too():
    steps = [
        {"id": "once", "op": "remap_labels", "in": ["labels", "first"], "column": "new"},
        {"id": "twice", "op": "remap_labels", "in": ["once", "second"], "column": "new"},
        {"id": "result", "op": "expr", "code": "twice * gain"},
    ]
    results = vx.run(
        {"inputs": ["labels", "first", "second", "gain"], "steps": steps},
        labels=np.array([[1, 2]], np.uint32),
        first={"label": [1, 2], "new": [2, 1]},
        second={"label": [1, 2], "new": [10, 20]},
        gain=0.5,
    )
    assert_array_equal(results["result"], [[10, 5]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: vx.run("absent.yaml"), vx.Error, "absent.yaml"),
        (lambda a: vx.run(TEXT, imag=a), vx.UsageError, "no input 'imag'.*image"),
        (lambda a: vx.run(TEXT, image=a, more={"a": [1]}), vx.UsageError, "no input 'more'"),
        (lambda a: vx.run(TEXT, image={"a": [1]}), vx.UsageError, "table"),
        (lambda a: vx.Pipeline(TEXT, {"levl": 1}), vx.UsageError, "level"),
        (lambda a: vx.run({"steps": [{"op": "lable"}]}), vx.UsageError, "pipeline:2:"),
        (lambda a: vx.run(a), TypeError, "not ndarray"),
        (lambda a: vx.define(abs, name="gaussian"), vx.UsageError, "already an operation"),
    ],
)
def test_mistakes_are_named(volume, call, error, message):
    with pytest.raises(error, match=message):
        call(volume)


def test_a_function_is_a_step_among_others(volume):
    @vx.define(type="int32")
    def difference(a, b, scale=2):
        """Twice a less b."""
        return scale * a.astype(int) - b

    wanted = 2 * (volume.astype(int) + 1) - volume
    text = "inputs: {a: }\nsteps: [{id: b, op: add, value: 1}, {op: difference, in: [b, a], id: c}]"
    assert_array_equal(vx.run(text, a=volume)["c"], wanted)
    assert_array_equal(difference(volume + 1, volume), wanted)
    assert (vx.difference, difference.__doc__) == (difference, "Twice a less b.")

    steps = [{"op": lambda a: a + 1}, {"op": lambda a: a / 2, "type": "float64", "id": "last"}]
    assert_array_equal(
        vx.run({"inputs": ["a"], "steps": steps}, a=volume)["last"], (volume + 1) / 2
    )


@pytest.mark.parametrize(
    "step, keys",
    [
        ({"op": "threshold_otsu"}, ["result"]),
        ({"op": "sqrt", "id": "root"}, ["root"]),
        ({"op": lambda array: array}, ["result"]),
    ],
)
def test_the_last_step_has_a_key_that_can_be_foreseen(volume, step, keys):
    assert sorted(vx.run({"inputs": ["image"], "steps": [step]}, image=volume)) == keys


def test_a_function_without_a_name_must_be_given_one(volume):
    bound = functools.partial(lambda array, gain: array * gain, gain=2)
    for function in (bound, lambda array: array):
        with pytest.raises(vx.UsageError, match="name='blur'"):
            vx.define(function)
    assert_array_equal(vx.define(bound, name="twice")(volume), volume * 2)


def test_a_second_definition_replaces_the_first(volume):
    first = vx.define(lambda a: a + 1, name="changing")(vx.Image(volume, copy=True))
    second = vx.define(lambda a, b: a + b, name="changing")(volume, volume)
    assert_array_equal([first, second], [volume + 1, 2 * volume])


def test_a_repeated_pipeline_follows_its_inputs_and_definitions():
    pipeline = vx.Pipeline("inputs: {a: }\nsteps: [{op: varying}, {op: gaussian, sigma: 0, id: b}]")
    for gain in (2, 3):
        vx.define(lambda a, gain=gain: gain * a, name="varying")
        for shape, spacing, value in [(4, 1, 1), (4, 1, 2), (4, 2, 3), (5, 1, 4), (4, 1, 5)]:
            result = vx.run(pipeline, a=vx.Image(np.full(shape, value), spacing=spacing))["b"]
            assert (list(result), result.spacing) == ([gain * value] * shape, (spacing,))


def test_a_function_may_keep_its_inputs_and_call_the_library(volume):
    kept = []

    @vx.define
    def keeping(plane):
        kept.append(plane)
        plane += 1
        return vx.dilate(plane, 1)

    before = volume.copy()
    result = keeping(vx.Image(volume, axes="cyx"))
    assert_array_equal(result, ndimage.maximum_filter(before + 1, (1, 3, 3), mode="nearest"))
    assert_array_equal([volume, kept], [before, before + 1])


class Mistake(Exception):
    pass


def test_an_exception_comes_back_with_its_traceback(volume):
    def inner_helper():
        raise Mistake("no good \udce9", 7)

    @vx.define
    def failing(a):
        return inner_helper()

    with pytest.raises(Mistake) as caught:
        vx.run("inputs: {a: }\nsteps: [{op: failing}, {op: label}]", a=volume)
    assert caught.value.args[1] == 7
    names = [frame.name for frame in traceback.extract_tb(caught.tb)]
    assert names[-2:] == ["failing", "inner_helper"]
    assert_array_equal(vx.abs(volume), volume)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda a: None, TypeError, "returned None"),
        (lambda a: a[1:], ValueError, "must keep it"),
        (lambda a: a / 2, TypeError, r"define\(type='float64'\)"),
        (lambda a: "text", TypeError, "type str instead"),
    ],
)
def test_a_wrong_result_is_refused(volume, function, error, message):
    with pytest.raises(error, match=message):
        vx.define(function, name="wrong")(volume)


def test_a_function_with_a_halo_runs_in_tiles_and_fails_from_any(python):
    assert (
        python("""
        from scipy import ndimage
        shapes = []

        @vx.define(halo=(0, 1, 2))
        def widest(a):
            shapes.append(a.shape)
            if a.max() > 1:
                raise KeyError("too bright")
            return ndimage.maximum_filter(a, (1, 3, 5), mode="nearest")

        vx.configure(memory="256K", threads=3)
        array = np.random.default_rng(0).random((20, 100, 130))
        assert np.array_equal(widest(array), ndimage.maximum_filter(array, (1, 3, 5)))
        assert len(shapes) > 4
        array[-1, -1, -1] = 2
        try:
            widest(array)
        except KeyError as error:
            print(error)
    """)
        == "'too bright'"
    )
