"""The process's one context, which is made when it is first needed."""

import contextvars
import os
import sys
from collections.abc import Callable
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


def restart(changes: dict[str, Any]) -> None:
    """The session stays as it is if these options are wrong."""
    _current[None] = Session(chosen_options() | changes)
    forget_attributes()
