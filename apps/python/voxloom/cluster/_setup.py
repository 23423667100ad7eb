"""What a worker takes from the client, and the context that it makes of it."""

import dataclasses
import pickle
import struct
from typing import Any

import cloudpickle
from distributed import Worker

from .. import _native
from .._devices import Device, selector_of
from .._errors import UsageError
from .._session import Session, chosen_options, definitions
from .._settings import memory_bytes
from ._seats import own_device

# The other settings describe a machine, and so are each worker's own.
_SHARED_OPTIONS = ("plugin_paths", "fallback", "fuse")


def _packed(name: str) -> bytes:
    """As a packed pipeline holds it, so that it matches no part of a longer text."""
    return struct.pack("=q", len(name)) + name.encode()


def python_steps(packed_pipeline: bytes) -> list[str]:
    """The names of those that the pipeline uses."""
    return [name for name in definitions if _packed(name) in packed_pipeline]


@dataclasses.dataclass(frozen=True)
class Setup:
    """It can be hashed and pickled."""

    # The options, and the Python steps that the pipeline names.
    pickled: bytes

    @staticmethod
    def of(
        packed_pipeline: bytes, device: str | Device | None, memory: int | str | None
    ) -> "Setup":
        options = {key: value for key, value in chosen_options().items() if key in _SHARED_OPTIONS}
        if device is not None:
            options["device"] = selector_of(device)
        if memory is not None:
            options["memory"] = memory_bytes(memory)
            if options["memory"] < 1:
                raise UsageError(f"'memory' is a number of bytes or like '2G', not {memory!r}")
        steps = [definitions[name] for name in python_steps(packed_pipeline)]
        return Setup(cloudpickle.dumps((options, steps)))


@dataclasses.dataclass(frozen=True)
class Place:
    """A worker's context, which has one device."""

    context: _native.Context
    device: _native.Device
    memory: int


def open_place(setup: Setup, worker: Worker | None) -> Place:
    """Without a worker, it is for Dask's threads in this process."""
    given, steps = pickle.loads(setup.pickled)
    options: dict[str, Any] = chosen_options() | given
    if worker is not None:
        first = Session(options)
        device = own_device(first.context, first.selector, worker.id)
        options["device"] = device.id
        if "threads" not in options and not _native.is_set("threads"):
            options["threads"] = worker.state.nthreads
        limit = worker.memory_manager.memory_limit
        if "memory" not in options and not _native.is_set("memory") and limit:
            # Dask pauses a worker at 80 % of its limit, and formats need memory of their own.
            options["memory"] = min(limit // 2, device.memory * 7 // 10)
    session = Session(options)
    for step in steps:
        step.add_to(session.context)
    return Place(
        session.context, session.context.device(session.selector), options.get("memory", 0)
    )
