"""SimpleITK's and itk's images. Their pixels are copied, since either may move its buffer."""

import sys
from typing import Any

import numpy as np

from . import _native
from ._errors import UsageError
from ._geometry import direction_rows

_MILLIMETRES = {"": 1.0, "mm": 1.0, "um": 1e-3, "nm": 1e-6}


def is_image(source: Any) -> bool:
    return hasattr(source, "GetNumberOfComponentsPerPixel") and hasattr(source, "GetDirection")


def unpack(image: Any) -> tuple[np.ndarray, _native.Info]:
    """A fourth dimension becomes t, and the components of a vector c."""
    spacing = list(image.GetSpacing())
    rank = len(spacing)
    if rank > 4:
        raise UsageError(f"an ITK image may have 4 dimensions at most, not {rank}")
    simple = sys.modules.get("SimpleITK")
    if simple and isinstance(image, simple.Image):
        pixels = simple.GetArrayFromImage(image)
        direction = np.reshape(image.GetDirection(), (rank, rank))
    else:
        import itk

        pixels = itk.array_from_image(image)
        direction = itk.array_from_matrix(image.GetDirection())
    axes = "tzyx"[-rank:]
    color = False
    if pixels.ndim > rank:
        color = pixels.dtype == np.uint8 and pixels.shape[-1] in (3, 4)
        pixels = np.moveaxis(pixels, -1, axes.count("t"))
        axes = "tczyx" if rank == 4 else "c" + axes
    return pixels, _native.Info(
        axes=axes,
        spacing=[*spacing, 1.0, 1.0][:3],
        origin=[*image.GetOrigin(), 0.0, 0.0][:3],
        direction=direction_rows(direction[:3, :3]),
        unit="mm",
        time_step=spacing[3] if rank == 4 else 0.0,
        color=color,
    )


def _packed(pixels: np.ndarray, info: _native.Info) -> tuple[np.ndarray, Any, Any, np.ndarray]:
    """The pixels with channels last, and the spacing, origin and direction in millimetres."""
    if "c" in info.axes:
        pixels = np.moveaxis(pixels, info.axes.index("c"), -1)
    rank = 4 if "t" in info.axes else max(len(info.axes.lstrip("c")), 2)
    lengths = dict(zip(info.axes, info.shape, strict=True))
    shape = [lengths.get(axis, 1) for axis in "tzyx"[-rank:]]
    pixels = pixels.reshape([*shape, -1] if "c" in info.axes else shape)
    scale = _MILLIMETRES[info.unit]
    spacing = [*(scale * value for value in info.spacing), info.time_step or 1.0]
    origin = [*(scale * value for value in info.origin), 0.0]
    direction = np.eye(4)
    direction[:3, :3] = np.reshape(info.direction, (3, 3))
    return pixels, spacing[:rank], origin[:rank], direction[:rank, :rank].copy()


def to_simpleitk(pixels: np.ndarray, info: _native.Info) -> Any:
    import SimpleITK

    pixels, spacing, origin, direction = _packed(pixels, info)
    image = SimpleITK.GetImageFromArray(pixels, isVector="c" in info.axes)
    image.SetSpacing(spacing)
    image.SetOrigin(origin)
    image.SetDirection(direction.ravel().tolist())
    return image


def to_itk(pixels: np.ndarray, info: _native.Info) -> Any:
    import itk

    pixels, spacing, origin, direction = _packed(pixels, info)
    image = itk.image_from_array(np.array(pixels, order="C"), is_vector="c" in info.axes)
    image.SetSpacing(spacing)
    image.SetOrigin(origin)
    image.SetDirection(itk.matrix_from_array(direction))
    return image
