"""Arguments that would otherwise be ignored, or be reported in the binding's terms."""

import functools

import numpy as np
import pandas
import pytest
import voxloom as vx
from numpy.testing import assert_array_equal

PLANE = np.full((3, 4), 4, np.float32)
ROOT = {"inputs": ["a"], "steps": [{"id": "result", "op": "sqrt"}]}


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: vx.run(ROOT, a=PLANE, params={"s": 2}), vx.UsageError, r"Pipeline\(source"),
        (lambda: vx.run(ROOT, a=PLANE, device="cpu"), vx.UsageError, "use_device"),
        (lambda: vx.explain(ROOT, b="absent.tif"), vx.UsageError, "its inputs are a"),
        (lambda: vx.Pipeline(ROOT, [1]), TypeError, "'params' must be a Mapping"),
        (lambda: vx.Image(PLANE, spacing={"z": 3}), vx.UsageError, "the axes x, y, not z"),
        (lambda: vx.Image(PLANE, color=True), vx.UsageError, "needs an axis c"),
        (lambda: vx.Image(PLANE, time_step=2), vx.UsageError, "needs an axis t"),
        (lambda: vx.Image(PLANE, direction=np.ones((2, 2))), vx.UsageError, "independent"),
        (lambda: vx.Image(PLANE, unit=3), TypeError, "'unit' must be a str"),
        (lambda: vx.Image(PLANE, axes=3), TypeError, "'axes' must be a str"),
        (lambda: vx.operation(3), TypeError, "'name' must be a str"),
        (lambda: vx.read(None), TypeError, "PathLike object, not NoneType"),
        (lambda: vx.write(PLANE, 3), TypeError, "PathLike object, not int"),
        (lambda: vx.configure(threads=True), TypeError, "'threads' cannot be True"),
        (lambda: vx.configure(threads=10**12), vx.UsageError, "out of range"),
        (lambda: vx.configure(memory=1e30), vx.UsageError, "out of range"),
        (lambda: vx.Table({"id": [2**53 + 1]}), vx.UsageError, "would round"),
    ],
)
def test_it_is_refused_by_name(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_a_wrapper_of_an_operation_runs_its_own_code():
    @functools.wraps(vx.sqrt)
    def negated(image):
        return -np.sqrt(image)

    for function, expected in ((negated, -2), (vx.sqrt, 2)):
        pipeline = {"inputs": ["a"], "steps": [{"id": "result", "op": function}]}
        assert_array_equal(vx.run(pipeline, a=PLANE)["result"], np.full((3, 4), expected))


def test_missing_text_is_empty():
    names = ["a", None, np.nan, pandas.NA]
    assert list(vx.Table({"name": np.array(names, object)})["name"]) == ["a", "", "", ""]


def test_the_package_shows_no_name_by_accident(python):
    code = 'print([name for name in vars(vx) if name[0] != "_" and name not in vx.__all__])'
    assert python(code) == "[]"
