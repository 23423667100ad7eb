"""The settings that the command takes as options."""

import numbers
import os
from collections.abc import Iterable
from typing import Any

from . import _native
from ._errors import UsageError
from ._session import Path, restart


def _count(name: str, value: Any, bits: int) -> int:
    """NumPy's integers, and whole floats such as 2e9, count too."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or value % 1 != 0:
        raise TypeError(f"'{name}' cannot be {value!r}")
    count = int(float(value))
    if abs(count) >= 2 ** (bits - 1):
        raise UsageError(f"'{name}' cannot be {value!r}, which is far out of range")
    return count


def memory_bytes(memory: int | str) -> int:
    return _native.parse_size(memory) if isinstance(memory, str) else _count("memory", memory, 64)


def configure(
    *,
    threads: int | None = None,
    threading: str | None = None,
    memory: int | str | None = None,
    plugin_path: Path | Iterable[Path] | None = None,
    scratch_dir: Path | None = None,
    cache_dir: Path | None = None,
    fallback: bool | None = None,
    fuse: bool | None = None,
) -> None:
    """Changes settings for later calls, as the command's options of those names do.

    What is left out stays as it is. `memory` is in bytes, or like "2G". Devices are opened anew.
    0 for `threads` or `memory` takes an earlier call back.
    """
    if isinstance(plugin_path, str | os.PathLike):
        plugin_path = [plugin_path]
    for name, value, kind in (
        ("threading", threading, str),
        ("fallback", fallback, bool),
        ("fuse", fuse, bool),
    ):
        if value is not None and not isinstance(value, kind):
            raise TypeError(f"'{name}' cannot be {value!r}")
    given = {
        "threads": None if threads is None else _count("threads", threads, 32),
        "threading": threading,
        "memory": None if memory is None else memory_bytes(memory),
        "plugin_paths": None if plugin_path is None else list(map(os.path.abspath, plugin_path)),
        "scratch_dir": scratch_dir and os.path.abspath(scratch_dir),
        "cache_dir": cache_dir and os.path.abspath(cache_dir),
        "fallback": fallback,
        "fuse": fuse,
    }
    restart({key: value for key, value in given.items() if value is not None})
