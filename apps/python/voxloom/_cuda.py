"""Sharing GPU memory through DLPack and __cuda_array_interface__.

Every run ends with idle devices, so what goes out is complete and needs no stream. What comes in is
waited for just before each run that reads it.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from ._calls import compute_readers
from ._errors import UnsupportedError, UsageError
from ._geometry import DTYPES, replaced, type_number
from ._graph import Node
from ._session import context

# DLPack's device types.
CPU = 1
CUDA = 2
CUDA_MANAGED = 13
# Both protocols name CUDA's default stream so. To the library, 0 is all streams.
DEFAULT_STREAM = 1
ALL_STREAMS = 0


def _speaks_dlpack(source: Any) -> bool:
    place = getattr(source, "__dlpack_device__", None)
    return place is not None and place()[0] in (CUDA, CUDA_MANAGED)


def is_on_gpu(source: Any) -> bool:
    return _speaks_dlpack(source) or hasattr(source, "__cuda_array_interface__")


def node_of(source: Any, info: _native.Info, copy: bool) -> Node:
    image = _adopt(source, info)
    if copy:
        return Node(image.copy_to(context().device(image.device)))
    node = Node(image, borrows=True)
    node.renew = lambda: _adopt(source, info)
    return node


def _adopt(source: Any, info: _native.Info, packs: bool = True) -> _native.Image:
    if _speaks_dlpack(source):
        # Its maker lets the default stream wait for whichever one is writing the array.
        stream: int | None = DEFAULT_STREAM
        try:
            capsule = source.__dlpack__(stream=stream, max_version=(1, 0))
        except TypeError:
            capsule = source.__dlpack__(stream=stream)
        owner, address, number, shape, strides = _native.open_capsule(capsule)
    else:
        owner = source
        address, number, shape, strides, stream = _read_interface(source.__cuda_array_interface__)
    if math.prod(shape) == 0:
        raise UsageError(f"an array of shape {tuple(shape)} is no image")
    if not _is_dense(shape, strides):
        if packs and hasattr(source, "contiguous"):
            return _adopt(source.contiguous(), info, False)
        if packs and hasattr(source, "copy"):
            return _adopt(source.copy(order="C"), info, False)
        raise UsageError("an array on a GPU must be contiguous, with its last axis fastest")
    device = _device_holding(address)
    if stream is not None:
        device.wait_for_stream(stream)
    return _native.Image.adopt(replaced(info, type=number, shape=shape), device, address, owner)


def _read_interface(interface: dict[str, Any]) -> tuple[int, int, list[int], Any, int | None]:
    dtype = np.dtype(interface["typestr"])
    if not dtype.isnative or interface.get("mask") is not None:
        raise TypeError("an array on a GPU must have the machine's byte order and no mask")
    strides = interface.get("strides")
    # Before version 3, a maker could not say which stream writes the array.
    stream = interface.get("stream", ALL_STREAMS)
    return (
        interface["data"][0],
        type_number(dtype),
        list(interface["shape"]),
        strides and [stride / dtype.itemsize for stride in strides],
        stream,
    )


def _is_dense(shape: Sequence[int], strides: Sequence[float] | None) -> bool:
    return not strides or all(
        length == 1 or strides[axis] == math.prod(shape[axis + 1 :])
        for axis, length in enumerate(shape)
    )


def _device_holding(address: int) -> _native.Device:
    try:
        context().device("cuda")
    except UsageError:
        reason = context().absent_backends().get("cuda", "its plugin is missing")
        message = f"an array on a GPU needs the CUDA backend, which is absent: {reason}"
        raise UnsupportedError(message) from None
    index = 0
    while True:
        try:
            device = context().device(f"cuda:{index}")
        except UsageError:
            raise UsageError(f"no CUDA device holds the array's address, {address:#x}") from None
        if device.holds(address):
            return device
        index += 1


def ordinal_of(image: _native.Image) -> int | None:
    backend, _, index = image.device.partition(":")
    return int(index) if backend == "cuda" else None


def relabelled_copy(image: _native.Image, info: _native.Info) -> _native.Image:
    """A copy, since either of the two images may go out and be written."""
    device = context().device(image.device)
    copy = image.copy_to(device)
    info = replaced(info, type=image.info.type, shape=image.info.shape)
    return _native.Image.adopt(info, device, copy.device_address(), copy)


def lend(node: Node) -> _native.Image:
    """The image, for a library that may write it. From now on it is treated as that library's."""
    image = node.current()
    if node.has_gone_out:
        return image
    compute_readers(node)
    info = image.info
    device = context().device(image.device)
    address = image.device_address()
    # A view of another library's array has waited for that array's stream alone.
    afresh = node.renew or (lambda: _native.Image.adopt(info, device, address, image))

    def renew() -> _native.Image:
        device.wait_for_stream(ALL_STREAMS)
        return afresh()

    node.has_gone_out = True
    node.renew = renew
    node.borrows = True
    return image


def interface_of(node: Node) -> dict[str, Any]:
    image = lend(node)
    address = image.device_address()
    node.lent = {address: image, **node.lent}
    return {
        "version": 3,
        "shape": tuple(image.info.shape),
        "typestr": DTYPES[image.info.type].str,
        # PyTorch refuses memory that is marked read-only.
        "data": (address, False),
        "strides": None,
        "stream": None,
    }


def capsule_of(
    node: Node,
    place: tuple[int, int],
    max_version: tuple[int, int] | None,
    wanted: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    """What __dlpack__ gives, for an image at `place`."""
    wanted = place if wanted is None else (int(wanted[0]), wanted[1])
    if wanted == place and place[0] == CUDA:
        image = node.current().copy_to(context().device(node.value.device)) if copy else lend(node)
        return image.cuda_array(place[1]).__dlpack__(max_version=max_version)
    if wanted != (CPU, 0):
        raise BufferError(f"the image cannot go to the DLPack device {wanted}; use Image.to first")
    # Before version 1, DLPack cannot say that memory is read-only.
    shares = not copy and max_version is not None and max_version[0] >= 1
    if copy is False and (not shares or node.value.device):
        raise BufferError("the image cannot be given in that form without a copy")
    array = node.current().array()
    return array.__dlpack__(max_version=max_version) if shares else array.copy().__dlpack__()
