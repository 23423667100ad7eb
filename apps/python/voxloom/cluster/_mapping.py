"""A pipeline over dask arrays."""

import functools
import math
import os
import uuid
from collections.abc import Mapping
from typing import Any

import dask.array
import numpy as np
from dask.highlevelgraph import HighLevelGraph

from .. import _native
from .._arrays import dense
from .._devices import Device, selector_of
from .._errors import Error, UnsupportedError, UsageError
from .._geometry import DTYPES, replaced, type_number
from .._image import Image, PerAxis
from .._pipeline import Pipeline
from .._session import Path, Session, chosen_options, current_selector
from ._chunk_tasks import Work, graph_of
from ._setup import Setup

Infos = dict[str, _native.Info]

_WIDER_THAN_HALOS = 1024


def map_pipeline(
    pipeline: Pipeline | Path | Mapping[str, Any],
    inputs: Any,
    *,
    output: str | None = None,
    params: Mapping[str, Any] | None = None,
    axes: str | None = None,
    spacing: PerAxis | None = None,
    origin: PerAxis | None = None,
    unit: str | None = None,
    chunks: Any = None,
    device: str | Device | None = None,
) -> dask.array.Array:
    """Gives a pipeline's result as a lazy dask array. Each chunk reads just the halo that it needs.

    `inputs` is an array for the first input, or a mapping from names to arrays; others are read
    from the pipeline's own paths. `output` names a step, unless the pipeline has at most one
    output. `axes`, `spacing`, `origin` and `unit` are as for voxloom.Image. `chunks` are the
    result's, by default those of the first array. `device` applies to each worker.

    A step that needs a whole volume, such as a global threshold or `label`, is refused unless each
    volume is one chunk: run_tiled is for those.
    """
    parsed = Pipeline(pipeline, params)
    if output is None and len(parsed.outputs) > 1:
        raise UsageError(f"the pipeline has the outputs {', '.join(parsed.outputs)}; name one")
    packed = _native.pack_pipeline(parsed._native, output)
    if not isinstance(inputs, Mapping):
        inputs = dict.fromkeys(parsed.inputs[:1], inputs)
    arrays = _arrays_by_name(inputs)
    like = next((one for one in inputs.values() if isinstance(one, Image)), None)
    geometry = {"spacing": spacing, "origin": origin, "unit": unit, "like": like}
    infos = _infos_of(arrays, axes, geometry)
    # Outlining computes nothing, so it need not start a driver on this machine.
    context = Session(chosen_options() | {"device": "cpu"}).context
    native = _native.unpack_pipeline(packed)
    images = context.outline(native, infos)
    if not images:
        raise UsageError("a dask array holds an image, not a table; run_tiled makes tables")
    ((output, result),) = images.items()
    needed = functools.partial(_native.needed, context, native, infos, output)
    for name in _read_whole(context, native, infos, output):
        _refuse_whole_volumes(name, arrays[name], infos[name].axes)

    selector = current_selector() if device is None else selector_of(device)
    work = Work(packed, Setup.of(packed, device, None), selector, output, infos)
    first = next(iter(arrays))
    chunks = _result_chunks(result, chunks, arrays[first], infos[first])
    # A file that the pipeline names may change, so two calls never share their results.
    name = f"voxloom_{output}-{uuid.uuid4().hex}"
    graph = graph_of(name, work, arrays, chunks, needed)
    sources: list[Any] = list(arrays.values())
    layers = HighLevelGraph.from_collections(name, graph, sources)
    return dask.array.Array(layers, name, chunks, dtype=DTYPES[result.type])


def _arrays_by_name(inputs: Mapping[str, Any]) -> dict[str, dask.array.Array]:
    if any(isinstance(one, str | os.PathLike) for one in inputs.values()):
        raise TypeError("map_pipeline takes arrays, not paths; run_tiled reads files")
    if not inputs:
        raise UsageError("the pipeline needs an input that is given as an array")
    arrays = {name: dask.array.asarray(array) for name, array in inputs.items()}
    for name, array in arrays.items():
        if any(map(math.isnan, array.shape)):
            raise UsageError(f"the shape of '{name}' is unknown; call compute_chunk_sizes() first")
        if not 1 <= array.ndim <= 5 or array.size == 0:
            raise UsageError(
                f"'{name}' has the shape {array.shape}, but needs 1 to 5 axes of pixels"
            )
    return arrays


def _infos_of(
    arrays: dict[str, dask.array.Array], axes: str | None, geometry: dict[str, Any]
) -> Infos:
    """The axes are the first array's. One with fewer has the last of those."""
    rank = next(iter(arrays.values())).ndim
    if axes and axes != "".join(axis for axis in "tczyx" if axis in axes):
        raise UsageError(
            f"'axes' takes letters of tczyx in that order, not '{axes}'; transpose first"
        )
    model = Image(np.zeros([1] * rank, np.uint8), axes=axes, **geometry)._node.describe()
    infos = {}
    for name, array in arrays.items():
        own_axes = (model.axes if array.ndim <= rank else "tczyx")[-array.ndim :]
        pixel = type_number(dense(np.zeros(1, array.dtype))[0].dtype)
        infos[name] = replaced(model, type=pixel, shape=list(array.shape), axes=own_axes)
    return infos


def _read_whole(
    context: _native.Context, pipeline: _native.Pipeline, infos: Infos, output: str
) -> list[str]:
    """The inputs of which one voxel of the result needs a whole volume, whatever its size."""

    def among(given: Infos) -> list[str]:
        shape = context.outline(pipeline, given)[output].shape
        middle = [length // 2 for length in shape]
        regions = _native.needed(context, pipeline, given, output, middle, [1] * len(shape))
        return [
            name
            for name, info in given.items()
            if all(regions[name][1][axis] == info.shape[axis] for axis in _spatial(info.axes))
        ]

    if not (names := among(infos)):
        return []
    # A mere halo may cover a small volume too, but not a larger one.
    try:
        return among({name: _enlarged(info) for name, info in infos.items()})
    except Error:  # The pipeline suits only the given shape.
        return names


def _spatial(axes: str) -> list[int]:
    return [index for index, axis in enumerate(axes) if axis in "zyx"]


def _enlarged(info: _native.Info) -> _native.Info:
    lengths = zip(info.axes, info.shape, strict=True)
    shape = [length + _WIDER_THAN_HALOS if axis in "zyx" else length for axis, length in lengths]
    return replaced(info, shape=shape)


def _refuse_whole_volumes(name: str, array: dask.array.Array, axes: str) -> None:
    if any(array.chunksize[axis] < array.shape[axis] for axis in _spatial(axes)):
        raise UnsupportedError(
            f"each voxel of the result depends on a whole volume of '{name}', as after a global "
            "threshold, label, distance or a Python step without a halo; use run_tiled, or rechunk "
            "so that a volume is one chunk"
        )


def _result_chunks(
    result: _native.Info, chunks: Any, first: dask.array.Array, info: _native.Info
) -> tuple[tuple[int, ...], ...]:
    if chunks is None:
        like = dict(zip(info.axes, first.chunks, strict=True))
        along = [
            like.get(axis, (length,))
            for axis, length in zip(result.axes, result.shape, strict=True)
        ]
        chunks = tuple(
            lengths if sum(lengths) == length else max(lengths)
            for lengths, length in zip(along, result.shape, strict=True)
        )
    chunks = dask.array.core.normalize_chunks(
        chunks, tuple(result.shape), dtype=DTYPES[result.type]
    )
    return tuple(tuple(filter(None, lengths)) for lengths in chunks)
