import threading

import dask
import dask.array as da
import numpy as np
import pytest
import voxloom
from voxloom.cluster import map_pipeline, run_batch


def pipeline_of(*steps, inputs=("a",)):
    return {"inputs": list(inputs), "steps": list(steps)}


def in_one_piece(pipeline, **inputs):
    (result,) = voxloom.run(pipeline, **inputs).values()
    return np.asarray(result)


@pytest.fixture
def threads():
    with dask.config.set(scheduler="threads"):
        yield


@pytest.mark.parametrize(
    "steps",
    [
        [{"op": "gaussian", "sigma": "1um"}, {"op": "median", "radius": 1}],
        [{"op": "gaussian", "sigma": 1, "border": "wrap"}],
        [{"op": "gaussian", "sigma": 12}],
        [{"op": "top_hat", "radius": 6}],
        [{"op": "expr", "code": "a[2, -1, 1] + x * y - z"}],
        [{"op": "resample", "spacing": "0.7um"}],
        [{"op": "project", "axis": "z"}],
    ],
)
def test_equals_a_run_in_one_piece(threads, blobs, steps):
    pixels = blobs((13, 29, 37))
    geometry = {"spacing": (1, 0.5, 0.5), "unit": "um"}
    array = da.from_array(pixels, chunks=(5, (11, 0, 18), 16))
    result = map_pipeline(pipeline_of(*steps), array, **geometry)
    expected = in_one_piece(pipeline_of(*steps), a=voxloom.Image(pixels, **geometry))
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert np.array_equal(result.compute(), expected)


def test_runs_on_workers_with_several_inputs_and_a_python_step(client, blobs):
    @voxloom.define(halo=1)
    def shifted(array):
        return np.pad(array, 1, "edge")[2:, 2:, 2:]

    pipeline = pipeline_of(
        {"op": "shifted", "in": "a"},
        {"id": "smooth", "op": "mean", "radius": 2},
        {"op": "expr", "code": "smooth * b"},
        inputs=("a", "b", "unused"),
    )
    a = blobs((2, 9, 29, 37))
    b = blobs((9, 29, 37), 1) > 100
    arrays = {"a": da.from_array(a, (1, 5, 15, 20)), "b": da.from_array(b, 12)}
    result = map_pipeline(pipeline, arrays | {"unused": arrays["a"]})
    assert result.chunks == arrays["a"].chunks
    assert np.array_equal(result.compute(), in_one_piece(pipeline, a=a, b=b, unused=a))


def test_a_chunk_reads_only_the_chunks_within_its_halo(threads):
    read = []

    def chunk(block_id):
        read.append(block_id)
        return np.ones((10, 10), np.float32)

    array = da.map_blocks(chunk, chunks=((10,) * 9,) * 2, meta=np.empty((0, 0), np.float32))
    result = map_pipeline(pipeline_of({"op": "mean", "radius": {"x": 11, "y": 0}}), array)
    assert read == []
    result.blocks[4, 4].compute()
    assert sorted(read) == [(4, x) for x in range(2, 7)]


def test_a_global_step_needs_each_volume_in_one_chunk(threads, blobs):
    pixels = blobs((3, 29, 37))
    pipeline = pipeline_of({"op": "threshold_otsu"}, {"op": "label"})
    with pytest.raises(voxloom.UnsupportedError, match="use run_tiled"):
        map_pipeline(pipeline, da.from_array(pixels, (1, 29, 37)))
    result = map_pipeline(pipeline, da.from_array(pixels, (1, 29, 37)), axes="tyx")
    assert np.array_equal(
        result.compute(), in_one_piece(pipeline, a=voxloom.Image(pixels, axes="tyx"))
    )


def test_one_output_of_several_is_chosen(threads, blobs):
    steps = [{"id": "smooth", "op": "mean", "radius": 1}, {"id": "table", "op": "statistics"}]
    pipeline = pipeline_of(*steps) | {"outputs": ["smooth", "table"]}
    array = da.from_array(blobs((29, 37)), 10)
    result = map_pipeline(pipeline, array, output="smooth", chunks=20)
    assert result.chunksize == (20, 20)
    assert np.array_equal(result.compute(), voxloom.mean(array.compute(), radius=1))
    for options, message in [
        ({}, "name one"),
        ({"output": "table"}, "not a table"),
        ({"output": "smoth"}, "smooth"),
        ({"output": "smooth", "axes": "xy"}, "in that order"),
    ]:
        with pytest.raises(voxloom.UsageError, match=message):
            map_pipeline(pipeline, array, **options)
    with pytest.raises(voxloom.UsageError, match="compute_chunk_sizes"):
        map_pipeline(pipeline, array[array > 1], output="smooth")


def test_an_image_brings_its_geometry(threads, blobs):
    image = voxloom.Image(blobs((3, 29, 37)), axes="tyx", spacing=(2, 0.5), unit="um")
    result = map_pipeline(pipeline_of({"op": "gaussian", "sigma": "1um"}), image, chunks=10)
    assert np.array_equal(result.compute(), voxloom.gaussian(image, "1um"))


def test_only_the_python_steps_that_are_used_must_pickle(threads, blobs):
    lock = threading.Lock()

    @voxloom.define
    def gauss(array):
        with lock:
            return array

    pixels = blobs((29, 37))
    result = map_pipeline(pipeline_of({"op": "gaussian", "sigma": 1}), da.from_array(pixels, 10))
    assert np.array_equal(result.compute(), voxloom.gaussian(pixels, 1))


def test_paths_and_arrays_in_each_others_place_are_named():
    pipeline = pipeline_of({"op": "abs"})
    with pytest.raises(TypeError, match="not paths"):
        map_pipeline(pipeline, "a.ome.zarr")
    for inputs in ("a.tif", {"a": np.ones(3)}):
        with pytest.raises(TypeError, match="'inputs' maps names to paths"):
            run_batch(pipeline, inputs=inputs)
