"""What a run on a cluster gives back."""

import dataclasses
import json
import os
import uuid
from pathlib import Path
from typing import Any, Literal

from .. import _native


@dataclasses.dataclass(frozen=True, kw_only=True)
class ItemReport:
    """`cancelled` says that the item counts as failed, but was only stopped or never started."""

    inputs: dict[str, Path]
    outputs: dict[str, Path]
    wildcards: dict[str, str]
    parameters: dict[str, str]
    status: Literal["done", "skipped", "failed"]
    error: str | None
    device: str | None
    seconds: float
    cancelled: bool


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Report:
    """The items in their order, and `errors` that belong to none, such as a gathered table's."""

    items: list[ItemReport]
    errors: list[str]
    seconds: float
    version: str
    # Names by id.
    devices: dict[str, str]
    pipeline: dict[str, Any]

    @property
    def failed(self) -> list[ItemReport]:
        return [item for item in self.items if item.status == "failed"]

    @property
    def ok(self) -> bool:
        """Whether `voxloom run` would exit with 0."""
        return not self.failed and not self.errors

    def to_json(self) -> str:
        """As `voxloom run --report FILE.json` writes it."""
        fields = dataclasses.asdict(self)
        for item in fields["items"]:
            del item["cancelled"]
        return json.dumps(fields, indent=2, default=os.fspath) + "\n"

    def __repr__(self) -> str:
        statuses = [item.status for item in self.items]
        counts = (f"{statuses.count(name)} {name}" for name in ("done", "skipped", "failed"))
        return f"<voxloom.cluster.Report: {', '.join(counts)}>"


def item_from(fields: dict[str, Any]) -> ItemReport:
    texts: dict[str, Any] = {name: fields[name] or None for name in ("error", "device")}
    return ItemReport(**fields | texts)


def report_from(finished: tuple[Any, ...], device_names: dict[str, str]) -> Report:
    fields, errors, seconds, pipeline = finished
    items = [item_from(item) for item in fields]
    devices = {item.device: device_names[item.device] for item in items if item.device}
    return Report(
        items=items,
        errors=errors,
        seconds=seconds,
        version=_native.version(),
        devices=devices,
        pipeline=json.loads(pipeline),
    )


def write_report(report: Report, path: Path) -> None:
    """A regular file appears whole or not at all."""
    if path.exists() and not path.is_file():
        path.write_text(report.to_json())
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".voxloom-report-{uuid.uuid4().hex}")
    try:
        draft.write_text(report.to_json())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
