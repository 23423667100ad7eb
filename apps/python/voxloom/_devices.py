"""Listing devices and choosing one."""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any, Literal

from . import _native
from ._session import context, current_selector, session, temporary_selector


@dataclasses.dataclass(frozen=True, kw_only=True)
class Device:
    """One device as one backend reaches it. It may stand wherever a selector does."""

    id: str
    backend: str
    name: str
    type: Literal["cpu", "gpu"]
    memory: int

    def __str__(self) -> str:
        return f"{self.id} ({self.name})"


def _described(device: _native.Device) -> Device:
    return Device(
        id=device.id,
        backend=device.backend,
        name=device.name,
        type="gpu" if device.is_gpu else "cpu",
        memory=device.memory,
    )


def selector_of(device: str | Device) -> str:
    if not isinstance(device, str | Device):
        raise TypeError(f"a device is a selector such as 'gpu' or 'cuda:0', not {device!r}")
    return device.id if isinstance(device, Device) else device


def devices() -> list[Device]:
    """Every device of every backend. It starts all drivers."""
    return [_described(device) for device in context().devices()]


def select_device(device: str | Device) -> Device | None:
    """Sets the device for later calls on every thread: "RTX", "gpu", "vulkan:1", "cpu" and so on.

    Gives the device, or None for "auto", which chooses for each call.
    """
    selector = selector_of(device)
    chosen = _first_match(selector)
    session().select(selector if chosen else "auto")
    return chosen


@contextlib.contextmanager
def use_device(device: str | Device) -> Iterator[Device | None]:
    """Like select_device, but for one `with` block, and only for this thread or task."""
    selector = selector_of(device)
    chosen = _first_match(selector)
    token = temporary_selector.set(selector if chosen else "auto")
    try:
        yield chosen
    finally:
        temporary_selector.reset(token)


def _first_match(selector: str) -> Device | None:
    return None if selector.strip().lower() == "auto" else _described(context().device(selector))


def device_info(device: str | Device | None = None) -> dict[str, Any]:
    """All that is known of a device, by default the selected one.

    For "auto" that is the one which a large job would get. "properties" holds what the driver
    reports, by section.
    """
    found = context().device(current_selector() if device is None else selector_of(device))
    return {
        **dataclasses.asdict(_described(found)),
        "vendor": found.vendor,
        "driver": found.driver,
        "uuid": found.uuid or None,
        "float64": found.has_float64,
        "properties": found.properties(),
    }
