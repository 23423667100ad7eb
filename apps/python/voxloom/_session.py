"""The process's one context, which is made when it is first needed."""

import contextvars
import numbers
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

from . import _native
from ._installation import packaged_plugin_folders

Path = str | os.PathLike[str]


class Session:
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        folders = [*options.get("plugin_paths", ()), *packaged_plugin_folders()]
        complete = {**options, "plugin_paths": folders, "project_folder": "."}
        self.context = _native.Context(complete)
        self.selector: str = _native.default_selector(complete)
        self.functions: dict[str, Callable[..., Any]] = {}
        for definition in list(definitions.values()):
            definition.add_to(self.context)

    def select(self, selector: str) -> None:
        self.context.select_device(selector)
        self.selector = self.options["device"] = selector


# The Python steps by name, which a later context gets too.
definitions: dict[str, Any] = {}
# The names that were made up for those among them that a pipeline holds as bare functions.
made_up_names: set[str] = set()
# The selector of the innermost use_device block.
temporary_selector: contextvars.ContextVar[str] = contextvars.ContextVar("device", default="")
# Not guarded by a lock, which a fork could leave held. The first of two racing sessions wins.
_current: dict[None, Session] = {}
# The operations that have been attributes of the package.
_attributes: set[str] = set()


def keep_as_attribute(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """A module's __getattr__ takes a fifth of a small call's time."""
    _attributes.add(name)
    vars(sys.modules["voxloom"])[name] = function
    return function


def forget_attributes() -> None:
    for name in _attributes.copy():
        vars(sys.modules["voxloom"]).pop(name, None)


def session() -> Session:
    return _current.get(None) or _current.setdefault(None, Session({}))


def context() -> _native.Context:
    return (_current.get(None) or session()).context


def chosen_options() -> dict[str, Any]:
    """What configure and select_device have set. It makes no context."""
    return dict(_current[None].options) if _current else {}


def current_selector() -> str:
    return temporary_selector.get() or (_current.get(None) or session()).selector


def plain_count(value: Any) -> Any:
    """NumPy's integers, and whole floats such as 2e9, as an int."""
    is_whole = isinstance(value, numbers.Real) and float(value).is_integer()
    return int(value) if is_whole else value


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
    """
    if isinstance(plugin_path, str | os.PathLike):
        plugin_path = [plugin_path]
    threads = plain_count(threads)
    memory = plain_count(memory)
    for name, value, kind in (
        ("threads", threads, int),
        ("threading", threading, str),
        ("memory", memory, int | str),
        ("fallback", fallback, bool),
        ("fuse", fuse, bool),
    ):
        if value is not None and not isinstance(value, kind):
            raise TypeError(f"'{name}' cannot be {value!r}")
    given = {
        "threads": threads,
        "threading": threading,
        "memory": _native.parse_size(memory) if isinstance(memory, str) else memory,
        "plugin_paths": None if plugin_path is None else list(map(os.path.abspath, plugin_path)),
        "scratch_dir": scratch_dir and os.path.abspath(scratch_dir),
        "cache_dir": cache_dir and os.path.abspath(cache_dir),
        "fallback": fallback,
        "fuse": fuse,
    }
    changes = {key: value for key, value in given.items() if value is not None}
    _current[None] = Session(chosen_options() | changes)
    forget_attributes()
