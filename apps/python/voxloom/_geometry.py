"""Pixel types, axes and geometry. The library counts x, y, z; Python follows the array's axes."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _native
from ._errors import UsageError, require_type

_NAMES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float32 float64".split()
# By the numbers of the C++ PixelType.
DTYPES = {number: np.dtype(name) for number, name in enumerate(_NAMES, 1)}
PLAIN = _native.Info()
_FIELDS = ("type", "shape", "axes", "spacing", "origin", "direction", "unit", "time_step", "color")


def type_number(dtype: Any) -> int:
    name = np.dtype(dtype).name
    if name not in _NAMES and name != "bool":
        raise TypeError(f"pixels are integers, float32 or float64, not {name}")
    return 1 if name == "bool" else _NAMES.index(name) + 1


def replaced(info: _native.Info, **changes: Any) -> _native.Info:
    return _native.Info(**{field: getattr(info, field) for field in _FIELDS} | changes)


def in_array_order(values: Sequence[float], axes: str) -> tuple[float, ...]:
    return tuple(values["xyz".index(axis)] for axis in axes if axis in "xyz")


def by_axis(name: str, values: Sequence[Any], axes: str) -> dict[str, Any]:
    """For values along all of an array's axes, or along its spatial ones."""
    spatial = "".join(axis for axis in axes if axis in "xyz")
    if len(values) not in (len(axes), len(spatial)):
        raise UsageError(
            f"'{name}' has {len(values)} values, but the image's axes are {', '.join(axes)}; "
            f"give one for each, or name them as in {{'x': 2}}"
        )
    named = dict(zip(axes if len(values) == len(axes) else spatial, values, strict=True))
    for axis in "tc":
        if named.pop(axis, None) not in (None, 0):
            raise UsageError(
                f"'{name}' must be 0 or None along {axis}, since each time point and channel is "
                f"treated on its own; the image's axes are {', '.join(axes)}"
            )
    return {axis: value for axis, value in named.items() if value is not None}


def along_xyz(name: str, given: Any, axes: str, usual: Sequence[Any]) -> list[Any]:
    """From one value for all axes, a sequence in the array's order, or a mapping."""
    if not isinstance(given, Mapping):
        given = by_axis(name, given, axes) if np.ndim(given) else dict.fromkeys(axes, given)
    elif not set(given) <= set(spatial := [axis for axis in "xyz" if axis in axes]):
        raise UsageError(
            f"'{name}' takes the axes {', '.join(spatial)}, not {', '.join(map(str, given))}"
        )
    values = [given.get(axis, value) for axis, value in zip("xyz", usual, strict=True)]
    if not all(isinstance(value, numbers.Real) for value in values):
        raise TypeError(f"'{name}' takes numbers alone, not {given}")
    return values


def direction_rows(matrix: Any) -> list[float]:
    given = np.asarray(matrix, float)
    if given.size not in (1, 4, 9):
        raise UsageError(f"'direction' is a 2x2 or 3x3 matrix, not {given.size} values")
    rank = round(given.size**0.5)
    full = np.eye(3)
    full[:rank, :rank] = given.reshape(rank, rank)
    return full.ravel().tolist()


def with_geometry(info: _native.Info, axes: str, **given: Any) -> _native.Info:
    """From the arguments of Image, for an array with these axes. None changes nothing."""
    changes = {name: value for name, value in given.items() if value is not None}
    for name in changes.keys() & {"spacing", "origin"}:
        changes[name] = along_xyz(name, changes[name], axes, getattr(info, name))
    if "direction" in changes:
        changes["direction"] = direction_rows(changes["direction"])
        matrix = np.reshape(changes["direction"], (3, 3))
        if not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix) < 3:
            raise UsageError("the columns of 'direction' must be finite and independent")
    require_type("unit", changes.get("unit", ""), str)
    if "time_step" in changes:
        step = changes["time_step"]
        if not (isinstance(step, numbers.Real) and 0 < float(step) < np.inf and "t" in axes):
            raise UsageError(f"'time_step' needs an axis t and seconds above 0, not {step!r}")
        changes["time_step"] = float(step)
    if "color" in changes:
        changes["color"] = bool(changes["color"])
        if changes["color"] and "c" not in axes:
            raise UsageError(f"'color' needs an axis c, but 'axes' is {axes}")
    return replaced(info, **changes)
