"""The tasks that compute the chunks of a mapped pipeline."""

import dataclasses
import functools
import operator
from collections.abc import Callable
from typing import Any

import dask.array
import numpy as np
from distributed import Worker, get_worker

from .. import _native
from .._arrays import dense
from .._geometry import DTYPES, PLAIN, replaced
from .._session import chosen_options
from ._chunks import Chunks, Grid, Slices
from ._setup import Place, Setup, open_place

# From the start and the shape of a region of the result to those of each input's.
Needed = Callable[[list[int], list[int]], dict[str, tuple[list[int], list[int]]]]


@dataclasses.dataclass(frozen=True)
class Work:
    """What all chunks share."""

    packed_pipeline: bytes
    setup: Setup
    # For a scheduler without workers, such as Dask's threads.
    selector: str
    output: str
    infos: dict[str, _native.Info]


@dataclasses.dataclass(frozen=True)
class _Part:
    """A region of an input, and where each of its pieces goes."""

    start: list[int]
    shape: list[int]
    places: list[Slices]

    def image(self, whole: _native.Info, pieces: list[Any]) -> _native.Image:
        pixels = np.empty(self.shape, DTYPES[whole.type])
        for place, piece in zip(self.places, pieces, strict=True):
            pixels[place] = piece if type(piece) is np.ndarray else dense(piece)[0]
        return _native.Image.wrap(pixels, replaced(PLAIN, axes=whole.axes))


def graph_of(
    name: str, work: Work, arrays: dict[str, dask.array.Array], chunks: Chunks, needed: Needed
) -> dict[Any, Any]:
    graph: dict[Any, Any] = {f"pipeline-{name}": work}
    grids = {input_name: Grid(array.chunks) for input_name, array in arrays.items()}
    for index, start, shape in Grid(chunks).regions():
        regions = needed(start, shape)
        parts = {}
        keys: list[list[Any]] = []
        for input_name, array in arrays.items():
            pieces = grids[input_name].pieces(*regions[input_name])
            parts[input_name] = _Part(*regions[input_name], [piece.in_region for piece in pieces])
            keys.append([])
            for piece in pieces:
                key = (array.name, *piece.chunk)
                if not piece.is_whole_chunk:
                    # A halo is cut where its chunk lies, so that the whole chunk need not travel.
                    chunk, key = key, (f"halo-{name}", len(graph))
                    graph[key] = (operator.itemgetter(piece.in_chunk), chunk)
                keys[-1].append(key)
        compute = functools.partial(_compute, start, shape, parts)
        graph[(name, *index)] = (compute, f"pipeline-{name}", keys)
    return graph


@functools.lru_cache(maxsize=2)
def _place(setup: Setup, worker: Worker | None, own_options: str) -> Place:
    """`own_options` only keeps a context from outliving the settings that it was made with."""
    return open_place(setup, worker)


def _compute(
    start: list[int], shape: list[int], parts: dict[str, _Part], work: Work, pieces: list[list[Any]]
) -> np.ndarray:
    try:
        worker = get_worker()
    except ValueError:
        worker = None
    images = {
        name: part.image(work.infos[name], own)
        for (name, part), own in zip(parts.items(), pieces, strict=True)
    }
    result = _native.run_region(
        _place(work.setup, worker, repr(chosen_options())).context,
        _native.unpack_pipeline(work.packed_pipeline),
        images,
        {name: (work.infos[name], part.start) for name, part in parts.items()},
        work.output,
        start,
        shape,
        "" if worker else work.selector,
    )
    return np.array(result.array())
