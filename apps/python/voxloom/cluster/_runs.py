"""Runs from files to files."""

import dataclasses
import os
import pathlib
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from distributed import Client, get_client

from .. import _native
from .._devices import Device
from .._errors import UsageError, VoxloomWarning
from .._pipeline import Pipeline
from .._session import Path, context
from ._crew import Member
from ._dispatch import Dispatcher, alike, crew_on, members_of
from ._report import ItemReport, Report, item_from, report_from, write_report
from ._setup import Setup, python_steps

Source = Pipeline | Path | Mapping[str, Any]
OnItem = Callable[[ItemReport, int, int], object]

# With several for each thread, the last tiles of a stage keep few workers waiting.
_TILES_PER_THREAD = 4


def run_batch(
    pipeline: Source,
    client: Client | None = None,
    *,
    inputs: Mapping[str, Path] | None = None,
    outputs: Mapping[str, Path] | None = None,
    params: Mapping[str, Any] | None = None,
    manifest: Path | None = None,
    resume: bool = False,
    fail_fast: bool = False,
    report: Path | None = None,
    device: str | Device | None = None,
    memory: int | str | None = None,
    shared_dir: Path | None = None,
    on_item: OnItem | None = None,
) -> Report:
    """Does what `voxloom run` does, with each item as a task on the client's cluster.

    `inputs` to `report` are the command's options. `device` and `memory` apply to each worker.
    `shared_dir` takes the run's hidden folder, in place of the first output's folder.
    `on_item(item, ended, total)` is called as each item ends.

    A wrong pipeline raises before any work. An item that fails writes nothing and gives a warning,
    and the rest go on: see the report's `ok` and `failed`.
    """
    native = _with_files(pipeline, inputs, outputs, params, manifest)
    request = _Request(resume, fail_fast, report, device, memory, shared_dir, on_item, tiles=False)
    return _run(native, client, request)


def run_tiled(
    pipeline: Source,
    client: Client | None = None,
    *,
    inputs: Mapping[str, Path] | None = None,
    outputs: Mapping[str, Path] | None = None,
    params: Mapping[str, Any] | None = None,
    manifest: Path | None = None,
    resume: bool = False,
    fail_fast: bool = False,
    report: Path | None = None,
    device: str | Device | None = None,
    memory: int | str | None = None,
    shared_dir: Path | None = None,
    on_item: OnItem | None = None,
    record: bool = True,
) -> Report:
    """Like run_batch, but for volumes that are too large for one machine: each tile is a task.

    Items run one after another. Images between stages lie in the hidden folder, so no pixel passes
    through Dask. Only the workers of one kind of device take part. Without `record`, a later
    run cannot resume this one, but the client need not look at every chunk's file.
    """
    native = _with_files(pipeline, inputs, outputs, params, manifest)
    request = _Request(
        resume, fail_fast, report, device, memory, shared_dir, on_item, tiles=True, record=record
    )
    return _run(native, client, request)


@dataclasses.dataclass(frozen=True)
class _Request:
    resume: bool
    fail_fast: bool
    report: Path | None
    device: str | Device | None
    memory: int | str | None
    shared_dir: Path | None
    on_item: OnItem | None
    tiles: bool
    record: bool = True


def _with_files(
    pipeline: Source,
    inputs: Mapping[str, Path] | None,
    outputs: Mapping[str, Path] | None,
    params: Mapping[str, Any] | None,
    manifest: Path | None,
) -> _native.Pipeline:
    for argument, paths in (("inputs", inputs or {}), ("outputs", outputs or {})):
        if not isinstance(paths, Mapping) or not all(
            isinstance(path, str | os.PathLike) for path in paths.values()
        ):
            raise TypeError(f"'{argument}' maps names to paths, as in {{'image': 'a.ome.zarr'}}")
    native = Pipeline(pipeline, params)._native
    for name, path in (inputs or {}).items():
        native = native.with_input(name, os.fspath(path))
    for name, path in (outputs or {}).items():
        native = native.with_output(name, os.fspath(path))
    return native if manifest is None else native.with_manifest(os.fspath(manifest))


def _client_or_default(client: Client | None) -> Client:
    try:
        client = get_client() if client is None else client
    except ValueError:
        raise UsageError("there is no Dask client; make a distributed.Client first") from None
    if not isinstance(client, Client) or client.asynchronous:
        raise TypeError(f"'client' must be a synchronous distributed.Client, not {client!r}")
    return client


def _run(pipeline: _native.Pipeline, client: Client | None, request: _Request) -> Report:
    report_path = None if request.report is None else pathlib.Path(request.report)
    if report_path and report_path.suffix.lower() in (".html", ".htm"):
        raise UsageError(
            "a run on a cluster writes its report as JSON; afterwards, "
            f"`voxloom run --resume --report {report_path}` makes the page"
        )
    if report_path and report_path.suffix.lower() not in ("", ".json"):
        raise UsageError(f"'report' needs a file that ends with .json, not '{report_path}'")
    client = _client_or_default(client)
    packed = _native.pack_pipeline(pipeline, None)
    setup = Setup.of(packed, request.device, request.memory)
    if request.resume and (names := python_steps(packed)):
        warnings.warn(
            f"resume cannot tell whether the code of {', '.join(names)} has changed; "
            "if it has, run without resume",
            VoxloomWarning,
            stacklevel=3,
        )

    def start(members: list[Member], resume: bool) -> _native.Coordinator:
        return _native.Coordinator(
            context(),
            pipeline,
            record=bool(request.record),
            resume=bool(resume),
            fail_fast=bool(request.fail_fast),
            other_outputs=[report_path] if report_path else [],
            tiles=request.tiles,
            least_tiles=max(_TILES_PER_THREAD * sum(member.threads for member in members), 1),
            memory=min((member.memory for member in members if member.memory), default=0),
            shared_folder=request.shared_dir,
        )

    # Mistakes are raised before the wait for a worker, although tiles depend on the workers.
    coordinator = start([], request.resume and not request.tiles)
    try:
        with crew_on(client, setup) as crew:
            members = members_of(client, crew)
            if request.tiles:
                coordinator.finish()
                members = alike(members)
                coordinator = start(members, request.resume)
            # A second task for each thread hides the way to the client and back.
            depth = 1 if request.fail_fast and not request.tiles else 2
            dispatcher = Dispatcher(client, crew, members[0].kind if request.tiles else crew, depth)
            dispatcher.run(coordinator, lambda: _tell(coordinator, request.on_item))
    finally:
        finished = coordinator.finish()
    _tell(coordinator, request.on_item)
    report = report_from(finished, dispatcher.device_names)
    if report_path:
        write_report(report, report_path)
    _warn_of_failures(report)
    return report


def _tell(coordinator: _native.Coordinator, on_item: OnItem | None) -> None:
    for fields, ended, total in coordinator.take_ended():
        if on_item is not None:
            on_item(item_from(fields), ended, total)


def _warn_of_failures(report: Report) -> None:
    messages = list(report.errors)
    if report.failed:
        first = min(report.failed, key=lambda item: item.cancelled)
        subject = "".join(f"{name}={value}: " for name, value in first.wildcards.items())
        count = f"{len(report.failed)} of {len(report.items)}"
        messages.append(f"{count} items failed; the first: {subject}{first.error}")
    for message in messages:
        warnings.warn(message, VoxloomWarning, stacklevel=4)
