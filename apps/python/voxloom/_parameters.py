"""Python's values as the text that a pipeline file would have."""

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._geometry import by_axis

PER_AXIS = ("per-axis", "length")
_WHOLE = (int, np.integer, np.bool_)
NUMBER = (*_WHOLE, float, np.floating)
_SCALARS = frozenset([int, float, str, bool, type(None)])
_PLAIN = _SCALARS | {tuple, list, dict}


def plain_key(*values: Any) -> str | None:
    """Text that tells these values from all others, if they are of Python's own types."""
    for value in values:
        if type(value) not in _SCALARS:
            items = value.values() if type(value) is dict else value
            if type(value) not in _PLAIN or not _SCALARS.issuperset(map(type, items)):
                return None
    return repr(values)


def is_number(value: Any) -> bool:
    """An array without axes counts too."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    return isinstance(value, NUMBER)


def number_text(value: Any) -> str:
    value = value[()] if isinstance(value, np.ndarray) else value
    return str(int(value)) if isinstance(value, _WHOLE) else repr(float(value))


def text_of(name: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, NUMBER):
        return number_text(value)
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if isinstance(value, type | np.dtype):
        return np.dtype(value).name
    if isinstance(value, np.ndarray):
        return text_of(name, value.tolist())
    if isinstance(value, Mapping):
        pairs = (f"{flow(name, key)}: {flow(name, item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(flow(name, item) for item in value)}]"
    raise TypeError(f"'{name}' cannot be of the type {type(value).__name__}")


def flow(name: str, value: Any) -> str:
    """As a part of a list or a mapping."""
    if isinstance(value, str | os.PathLike):
        return json.dumps(text_of(name, value), ensure_ascii=False)
    return "null" if value is None else text_of(name, value)


def per_axis_text(name: str, value: Any, axes: str | None) -> str:
    """A sequence follows the image's axes. Without an image, it is along the last of z, y, x."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        value = by_axis(name, value, axes or "zyx"[-len(value) :])
    return text_of(name, value)
