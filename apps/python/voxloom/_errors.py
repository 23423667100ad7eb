"""The library's errors and warnings as Python's."""

import collections
import contextlib
import sys
import types
import warnings


class Error(Exception):
    """What every failure in the library raises."""


class UsageError(Error, ValueError):
    """A pipeline, a selector or an argument is wrong."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class PluginError(Error):
    """A plugin cannot be loaded, or has broken its contract."""


class UnsupportedError(Error):
    """The device, format or operation cannot do what was asked."""


class OutOfMemoryError(Error, MemoryError):
    """The work fits no memory, even in tiles."""


class DeviceError(Error):
    """A device or its driver has failed."""


class VoxloomWarning(UserWarning):
    """What the command would print as a warning."""


# In the order of the C++ Error::Kind. Those past the end are plain errors.
_KINDS = (UsageError, FileError, PluginError, UnsupportedError, OutOfMemoryError, DeviceError)

# Only text crosses the ABI, so what a Python step raises waits here for the error that quotes it.
raised_by_steps: collections.deque[tuple[str, BaseException]] = collections.deque(maxlen=16)


def exception_for(kind: int, message: str) -> BaseException:
    quoted = [entry for entry in raised_by_steps.copy() if entry[0] in message]
    for entry in quoted:
        with contextlib.suppress(ValueError):
            raised_by_steps.remove(entry)
    if quoted:
        return quoted[-1][1]
    return (_KINDS[kind] if kind < len(_KINDS) else Error)(message)


def require_type(name: str, value: object, kind: type) -> None:
    """Before the binding sees the value, whose own message would name private types."""
    if not isinstance(value, kind):
        raise TypeError(f"'{name}' must be a {kind.__name__}, not {type(value).__name__}")


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame: types.FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, VoxloomWarning, stacklevel=level)
