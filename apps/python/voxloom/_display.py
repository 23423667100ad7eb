"""An image as a picture in a notebook."""

import base64
import html
import struct
import zlib

import numpy as np

from . import _native
from ._geometry import DTYPES, in_array_order
from ._graph import Node, Step, run_call

LONGEST_SIDE = 512
MOST_CHANNELS = 4


def caption(info: _native.Info) -> str:
    shape = "×".join(map(str, info.shape))
    spacing = "×".join(f"{value:.4g}" for value in in_array_order(info.spacing, info.axes))
    return f"{DTYPES[info.type]} {info.axes} {shape}, spacing {spacing} {info.unit}".rstrip()


def _shown_indices(info: _native.Info) -> dict[str, int]:
    lengths = dict(zip(info.axes, info.shape, strict=True))
    return {axis: lengths[axis] // 2 if axis == "z" else 0 for axis in "tz" if axis in lengths}


def _planes(node: Node) -> np.ndarray:
    """Along c, y and x. Only they leave the device."""
    info = node.describe()
    lengths = dict(zip(info.axes, info.shape, strict=True))
    image = node.current()
    for axis, index in _shown_indices(info).items():
        keys = {"axis": axis, "index": str(index)}
        image = run_call(Step("slice", keys, 1), [Node(image)], image.device or "cpu")
    return image.array().reshape([lengths.get(axis, 1) for axis in "cyx"])[:MOST_CHANNELS]


def _resized(planes: np.ndarray, info: _native.Info, side: int) -> np.ndarray:
    """To the plane's physical proportions, by picking pixels."""
    rows, columns = planes.shape[1:]
    height = rows * info.spacing[1]
    width = columns * info.spacing[0]
    scale = min(side, max(rows, columns, side // 2)) / max(height, width)

    def picks(count: int, extent: float) -> np.ndarray:
        shown = max(round(extent * scale), 8)
        return (2 * np.arange(shown) + 1) * count // (2 * shown)

    return planes[:, picks(rows, height)][:, :, picks(columns, width)]


def _stretched(plane: np.ndarray) -> np.ndarray:
    values = plane.astype(float)
    finite = values[np.isfinite(values)]
    if finite.size == 0:
        return np.zeros(plane.shape, np.uint8)
    low, high = np.percentile(finite, [0.1, 99.9])
    if low == high:
        low, high = min(finite.min(), 0), finite.max()
    shares = np.nan_to_num((values - low) / ((high - low) or 1))
    return np.round(255 * np.clip(shares, 0, 1)).astype(np.uint8)


def _colours(plane: np.ndarray) -> np.ndarray:
    if plane.dtype != np.uint32:
        return np.repeat(_stretched(plane)[..., None], 3, axis=2)
    # Labels. Irrational steps keep the colours of neighbouring numbers apart.
    shares = plane[..., None] * np.array([0.8191725, 0.6710436, 0.5497005]) % 1
    return np.where(plane[..., None] == 0, 0, 60 + 195 * shares).astype(np.uint8)


def _png(pixels: np.ndarray) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    height, width, _ = pixels.shape
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    )


def picture(node: Node) -> bytes:
    """The middle plane at the first time point: in colour, or with its channels side by side."""
    info = node.describe()
    planes = _planes(node)
    if info.color and len(planes) >= 3:
        planes = _resized(planes[:3], info, LONGEST_SIDE)
        return _png(np.moveaxis(planes if planes.dtype == np.uint8 else _stretched(planes), 0, 2))
    planes = _resized(planes, info, LONGEST_SIDE if len(planes) == 1 else LONGEST_SIDE // 2)
    return _png(np.concatenate([_colours(plane) for plane in planes], axis=1))


def figure(node: Node) -> str:
    info = node.describe()
    shown = "".join(f", {axis} = {index}" for axis, index in _shown_indices(info).items())
    text = html.escape(f"{caption(info)}, on {node.value.device or 'cpu'}{shown}")
    data = base64.b64encode(picture(node)).decode()
    return (
        f'<figure style="margin: 0"><img src="data:image/png;base64,{data}" alt="{text}">'
        f"<figcaption>{text}</figcaption></figure>"
    )
