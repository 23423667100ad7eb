"""Gives the workers of one machine different devices, with no word between them."""

import fcntl
import itertools
import os
import re
import tempfile
from collections.abc import Sequence

from .. import _native

# By worker and candidates. The locks last as long as the process, so a worker keeps its device
# from run to run, and one that replaces a dead worker gets that one's.
_taken: dict[tuple[str, ...], str] = {}


def _candidates(context: _native.Context, selector: str) -> list[_native.Device]:
    if "," in selector:
        return [context.device(part) for part in selector.split(",")]
    best = context.device(selector)
    if not best.is_gpu or re.fullmatch(r"\s*(uuid:.*|\w+:\d\d?)\s*", selector, re.IGNORECASE):
        return [best]
    return [
        one for one in context.devices() if (one.backend, one.name) == (best.backend, best.name)
    ]


def _try_lock(name: str) -> bool:
    path = os.path.join(tempfile.gettempdir(), f"voxloom-seat-{os.getuid()}-{name}")
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return False
    return True


def _least_used(devices: Sequence[_native.Device]) -> str:
    # A card has one UUID, but its number differs between jobs that see different cards.
    seats = ((device, rank) for rank in itertools.count() for device in devices)
    return next(one.id for one, rank in seats if _try_lock(f"{one.uuid or one.id}-{rank}"))


def own_device(context: _native.Context, selector: str, worker: str) -> _native.Device:
    """One of a list's devices, or of the cards that are identical to the selector's best."""
    devices = _candidates(context, selector)
    if len(devices) == 1:
        return devices[0]
    key = (worker, *(device.id for device in devices))
    if key not in _taken:
        _taken.setdefault(key, _least_used(devices))
    return context.device(_taken[key])
