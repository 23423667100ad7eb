"""Microscopy and medical image processing on the CPU and on GPUs.

Every operation is a function of this module, such as `voxloom.gaussian(array, sigma=2)`.
`voxloom.operations()` lists them.
"""

import typing as _typing
from importlib import import_module as _import_module

from . import _native
from ._calls import fused
from ._devices import Device, device_info, devices, select_device, use_device
from ._environment import env
from ._errors import (
    DeviceError,
    Error,
    FileError,
    OutOfMemoryError,
    PluginError,
    UnsupportedError,
    UsageError,
    VoxloomWarning,
)
from ._files import read, write
from ._functions import define
from ._image import Image
from ._operations import operation, operations
from ._pipeline import Pipeline, run
from ._plan import Plan, explain
from ._session import keep_as_attribute as _keep_as_attribute
from ._settings import configure
from ._table import Table

__version__: str = _native.version()

__all__ = [
    "Device",
    "DeviceError",
    "Error",
    "FileError",
    "Image",
    "OutOfMemoryError",
    "Pipeline",
    "Plan",
    "PluginError",
    "Table",
    "UnsupportedError",
    "UsageError",
    "VoxloomWarning",
    "configure",
    "define",
    "device_info",
    "devices",
    "env",
    "explain",
    "fused",
    "operation",
    "operations",
    "read",
    "run",
    "select_device",
    "use_device",
    "write",
]

# Tracebacks and pickles then name no private module.
for _name in __all__:
    globals()[_name].__module__ = __name__

if _typing.TYPE_CHECKING:
    from ._catalogue import *  # noqa: F403
else:

    def __getattr__(name: str) -> _typing.Any:
        if name.startswith("_"):
            raise AttributeError(f"module 'voxloom' has no attribute '{name}'")
        if name == "cluster":
            return _import_module(".cluster", __name__)
        try:
            return _keep_as_attribute(name, operation(name))
        except UsageError as error:
            raise AttributeError(f"module 'voxloom' has no attribute '{name}': {error}") from None

    def __dir__() -> list[str]:
        return [*__all__, *operations()]
