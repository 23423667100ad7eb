"""Other libraries' arrays and images as nodes."""

from typing import Any

import numpy as np

from . import _cuda, _itk, _native
from ._geometry import DTYPES, PLAIN, replaced
from ._graph import Node

_SUPPORTED = frozenset([*DTYPES.values(), np.dtype(bool)])
_PROTOCOLS = ("__array__", "__array_interface__", "__dlpack__", "__cuda_array_interface__")


def has_pixels(source: Any) -> bool:
    if isinstance(source, list | tuple | memoryview):
        return True
    return any(hasattr(source, name) for name in _PROTOCOLS) or _itk.is_image(source)


def dense(source: Any) -> tuple[np.ndarray, bool]:
    """An array that an image can share, and whether it had to be copied."""
    if type(source) is not np.ndarray:
        source = _as_array(source)
    flags = source.flags
    if source.dtype in _SUPPORTED and flags.c_contiguous and flags.aligned:
        return source, False
    dtype = source.dtype.newbyteorder("=")
    dtype = np.dtype(np.float32) if dtype == np.float16 else dtype
    if dtype not in _SUPPORTED:
        raise TypeError(f"pixels are integers, float32 or float64, not {source.dtype}")
    return np.array(source, dtype, order="C"), True


def _as_array(source: Any) -> np.ndarray:
    if isinstance(source, list | tuple) and source and getattr(source[0], "ndim", 0) > 1:
        raise TypeError("a list of images is no image; pass each on its own, as in stack(*images)")
    if hasattr(source, "mask") and isinstance(source, np.ma.MaskedArray):
        raise TypeError("an image has no mask; pass array.filled(value)")
    if hasattr(source, "__dlpack__") and not hasattr(source, "__array__"):
        return np.from_dlpack(source)
    array = np.asarray(source)
    if array.ndim == 0:
        remedy = "; voxloom.read opens files" if array.dtype.kind in "UO" else ""
        raise TypeError(f"expected an image or an array, not {type(source).__name__}{remedy}")
    return array


def node_of(source: Any, info: _native.Info = PLAIN, copy: bool = False) -> Node:
    """`info` gives the axes and the geometry."""
    if type(source) is not np.ndarray:
        if _itk.is_image(source):
            pixels, own = _itk.unpack(source)
            return Node(_native.Image.wrap(dense(pixels)[0], own if info is PLAIN else info))
        if _cuda.is_on_gpu(source):
            return _cuda.node_of(source, info, copy)
    array, copied = dense(source)
    if copy and not copied:
        array = array.copy()
    return Node(_native.Image.wrap(array, info), not (copy or copied))


def relabelled(node: Node, info: _native.Info) -> Node:
    """The pixels of an image that nothing can write, with other axes or another geometry."""
    image = node.current()
    if _cuda.ordinal_of(image) is None:
        return Node(_native.Image.wrap(image.array(), info))
    return Node(_cuda.relabelled_copy(image, info))


def info_beside(reference: _native.Info, source: Any) -> _native.Info:
    """A bare array lies on the grid of an image whose shape, or spatial shape, it has."""
    shape = list(getattr(source, "shape", ()))
    if _itk.is_image(source):
        return PLAIN
    if shape == reference.shape:
        return reference
    spatial = reference.axes.lstrip("tc")
    if shape == reference.shape[-len(spatial) :]:
        return replaced(reference, axes=spatial)
    return PLAIN
