"""Where the command and the plugins of pip packages lie."""

import functools
import importlib.util
import os
from collections.abc import Iterable

from ._errors import warn

COMMAND = os.path.join(os.path.dirname(__file__), "bin", "voxloom")


@functools.cache
def packaged_plugin_folders() -> tuple[str, ...]:
    """Each entry point in the group voxloom.plugins names a package whose folder holds some."""
    from importlib import metadata  # It is slow to import.

    folders: list[str] = []
    for entry in sorted(metadata.entry_points(group="voxloom.plugins"), key=lambda one: one.name):
        try:
            found = importlib.util.find_spec(entry.module)
            if found is None or not found.submodule_search_locations:
                raise ModuleNotFoundError(f"there is no package '{entry.module}'")
            folders += found.submodule_search_locations
        except Exception as error:  # Finding it runs its parent package's code.
            warn(f"skipped the plugins of the entry point '{entry.name}': {error}")
    return tuple(folders)


def command_environment(folders: Iterable[str]) -> dict[str, str]:
    """With these plugin folders before those of VOXLOOM_PLUGIN_PATH."""
    path = os.pathsep.join(filter(None, [*folders, os.environ.get("VOXLOOM_PLUGIN_PATH")]))
    return {**os.environ, "VOXLOOM_PLUGIN_PATH": path} if path else dict(os.environ)
