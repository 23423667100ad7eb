"""Calls that are put off, and memory that is shared."""

import asyncio
import gc
import operator
import weakref

import numpy as np
import pytest
import voxloom as vx
from numpy.testing import assert_allclose, assert_array_equal

BINARY = "add sub mul truediv floordiv mod pow lt le gt ge eq ne".split()


@pytest.mark.parametrize("name", BINARY)
def test_operators_agree_with_numpy(name):
    apply = getattr(operator, name)
    a = np.array([[1, 2, 3], [4, 5, 6]], np.float32)
    b = a[::-1] - 0.5
    for other in (b, 2, np.float32(2.5), np.array(3)):
        for result, wanted in (
            (apply(vx.Image(a), other), apply(a, other)),
            (apply(other, vx.Image(a)), apply(other, a)),
        ):
            assert isinstance(result, vx.Image)
            assert_allclose(result, wanted, rtol=1e-5)


def test_masks_combine_and_nothing_wraps():
    a = vx.Image(np.array([0, 0, 200, 7], np.uint8))
    b = np.array([0, 1, 0, 1], bool)
    assert_array_equal([a & b, a | b, a ^ b], [[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]])
    assert_array_equal([~a, abs(-a)], [[1, 1, 0, 0], [0, 0, 200, 7]])
    assert_array_equal(a + a, [0, 0, 400, 14])
    assert_array_equal((a * 2).astype(np.uint8), [0, 0, 255, 14])
    assert_array_equal(a[a > 5], [200, 7])


def test_numpys_functions_and_assignments_work_on_the_pixels():
    image = vx.Image(np.array([1.0, 4, 9]))
    total = same = np.ones(3)
    total += image
    assert total is same
    assert_array_equal([total, np.sqrt(image)], [[2, 5, 10], [1, 2, 3]])
    assert (np.max(image), np.sum(total, where=image > 1)) == (9, 15)
    assert (image.min(), image.sum(), image.mean(axis=0)) == (1, 14, 14 / 3)
    with pytest.raises(TypeError, match="never changes"):
        np.sqrt(total, out=image)


def test_a_chain_of_calls_and_operators_is_one_stage(volume):
    image = vx.Image(volume, copy=True)
    mask = vx.sqrt(vx.gaussian(image - 100, 1) * 2 + image) > 70
    assert (mask.shape, mask.dtype) == (volume.shape, np.uint8)
    assert [len(stage.steps) for stage in vx.explain(mask).stages] == [6]
    smooth = np.asarray(vx.gaussian(volume - np.float32(100), 1))
    assert_array_equal(mask, np.sqrt(smooth * 2 + volume) > 70)
    assert vx.explain(mask).stages == []


def test_a_named_result_is_computed_once(volume):
    smooth = vx.gaussian(vx.Image(volume, copy=True), 1)
    assert len(vx.explain(smooth).stages) == 1
    (smooth > 5).compute()
    assert vx.explain(smooth).stages == []


def test_numpy_memory_is_shared_both_ways(volume):
    assert np.shares_memory(np.asarray(vx.Image(volume)), volume)
    assert not np.shares_memory(np.asarray(vx.Image(volume, copy=True)), volume)
    result = vx.median(volume, 1)
    pixels = np.asarray(result)
    assert np.shares_memory(pixels, np.asarray(result))
    assert np.shares_memory(pixels, np.from_dlpack(result))
    assert (pixels.flags.writeable, np.array(result).flags.writeable) == (False, True)
    wanted = pixels.copy()
    del result
    vx.dilate(volume, 1)
    assert_array_equal(pixels, wanted)


def test_a_call_on_a_large_array_makes_no_copy(python):
    grown = python("""
        import resource
        array = np.ones((128, 1024, 1024), np.uint8)
        vx.project(array[:2])
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        assert np.asarray(vx.project(array)).max() == 1
        print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1024)
    """)
    assert int(grown) < 32


CALLS = {
    "filter": lambda a: vx.gaussian(a, 1),
    "operators on a view": lambda a: vx.Image(a) * 2 + 1,
    "array beside an image": lambda a: vx.Image(a, copy=True) + a,
    "cast to its own type": lambda a: vx.cast(a, a.dtype),
    "geometry alone": lambda a: vx.set_geometry(a, spacing=2),
    "whole planes": lambda a: vx.crop(a, start={"z": 2}),
    "an input as the output": lambda a: vx.run("inputs: {a: }", a=a)["a"],
    "a move to where it is": lambda a: vx.Image(a).to("cpu"),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_later_writes_never_alter_a_result(volume, call):
    wanted = np.array(call(volume))
    result = call(volume)
    with vx.fused():
        in_block = call(volume)
    volume[...] = 0
    assert_array_equal(result, wanted)
    assert_array_equal(in_block, wanted)


def test_calls_on_arrays_fuse_in_a_block(volume):
    with vx.fused():
        result = vx.sqrt(volume) * 2 + volume
        assert [len(stage.steps) for stage in vx.explain(result).stages] == [3]
    assert_allclose(result, np.sqrt(volume) * 2 + volume, rtol=1e-6)
    with pytest.raises(ZeroDivisionError), vx.fused():
        lost = vx.sqrt(volume)
        print(1 / 0)
    for use in (np.asarray, lambda image: image + 1, lambda image: image.device):
        with pytest.raises(vx.UsageError, match="never computed"):
            use(lost)


def test_a_task_that_outlives_its_block_reads_arrays_at_once(volume):
    async def root():
        return vx.sqrt(volume)

    async def start_in_a_block():
        with vx.fused():
            task = asyncio.create_task(root())
        return await task

    wanted = np.sqrt(volume)
    result = asyncio.run(start_in_a_block())
    volume[...] = 0
    assert_allclose(result, wanted, rtol=1e-6)


def test_results_let_go_of_their_inputs():
    array = np.ones((4, 4))
    alive = weakref.ref(array)
    result = vx.cast(array, "float64")
    del array
    gc.collect()
    assert alive() is None
    assert_array_equal(result, 1)


def test_long_loops_stay_shallow():
    one = vx.Image(np.ones((3, 4), np.float32), copy=True)
    total = doubled = one
    for _ in range(1500):
        total = total + vx.Image(one, copy=True)
    for _ in range(100):
        doubled = doubled + doubled
    assert sum(len(stage.steps) for stage in vx.explain(total).stages) < 16
    assert_array_equal(total, 1501)
    assert_array_equal(doubled, 2.0**100)
