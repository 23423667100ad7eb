"""Finds the pieces of a dask array's chunks that make up a region."""

import bisect
import dataclasses
import itertools
from collections.abc import Iterator, Sequence

Chunks = Sequence[Sequence[int]]
Slices = tuple[slice, ...]


@dataclasses.dataclass(frozen=True)
class Piece:
    chunk: tuple[int, ...]
    in_chunk: Slices
    in_region: Slices
    is_whole_chunk: bool


class Grid:
    def __init__(self, chunks: Chunks) -> None:
        self._edges = [[0, *itertools.accumulate(lengths)] for lengths in chunks]

    def regions(self) -> Iterator[tuple[tuple[int, ...], list[int], list[int]]]:
        """Each chunk's index, start and shape."""
        along = [enumerate(itertools.pairwise(edges)) for edges in self._edges]
        for spans in itertools.product(*along):
            index = tuple(number for number, _ in spans)
            yield index, [low for _, (low, _) in spans], [high - low for _, (low, high) in spans]

    def pieces(self, start: Sequence[int], shape: Sequence[int]) -> list[Piece]:
        along = map(_overlaps, self._edges, start, shape)
        pieces = []
        for overlaps in itertools.product(*along):
            chunk, in_chunk, in_region, is_whole = zip(*overlaps, strict=True)
            pieces.append(Piece(chunk, in_chunk, in_region, all(is_whole)))
        return pieces


def _overlaps(edges: list[int], start: int, length: int) -> list[tuple[int, slice, slice, bool]]:
    overlaps = []
    end = start + length
    for number in range(bisect.bisect_right(edges, start) - 1, bisect.bisect_left(edges, end)):
        low, high = edges[number : number + 2]
        first, last = max(low, start), min(high, end)
        if first < last:
            slices = slice(first - low, last - low), slice(first - start, last - start)
            overlaps.append((number, *slices, last - first == high - low))
    return overlaps
