"""The workers' side of a run: a Dask plugin, which also reaches those that join or restart."""

import asyncio
import dataclasses
import logging
import threading
import time

from distributed import Status, Worker, WorkerPlugin, get_worker

from .. import _native
from ._setup import Setup, open_place

# Dask's resources only route tasks here. The library keeps them within a worker's memory.
_PLENTY = 1_000_000
_SECONDS_TO_STOP = 30


@dataclasses.dataclass(frozen=True)
class Member:
    device_id: str
    device_name: str
    # A Dask resource that the workers with identical devices have.
    kind: str
    threads: int
    # 0 if it is not known.
    memory: int


class Crew(WorkerPlugin):
    """A worker that is ready has the plugin's name as a resource."""

    def __init__(self, name: str, setup: Setup) -> None:
        self.name = name
        self._setup = setup
        self.member: Member | Exception = RuntimeError("the worker is still starting")
        self._worker: _native.Worker | None = None
        self._busy_threads: set[int] = set()

    async def setup(self, worker: Worker) -> None:
        # A plugin that raises would keep the worker from starting, for other clients too.
        try:
            place = await asyncio.to_thread(open_place, self._setup, worker)
        except Exception as error:
            logging.getLogger("distributed.worker").warning("Voxloom cannot work here: %s", error)
            self.member = error
            return
        device = place.device
        kind = f"{self.name} {device.backend} {device.name} {device.driver}"
        self._worker = _native.Worker(place.context)
        self.member = Member(device.id, device.name, kind, worker.state.nthreads, place.memory)
        await worker.set_resources(**{self.name: _PLENTY, kind: _PLENTY})
        # The scheduler looks at the tasks that no worker could take only when one starts to run.
        if worker.status == Status.running:
            worker.status = Status.paused
            worker.status = Status.running

    async def teardown(self, worker: Worker) -> None:
        """Returns when the tasks have stopped, so that their files can be removed."""
        if self._worker is not None:
            self._worker.stop()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while self._busy_threads and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    def run(self, task: bytes) -> bytes:
        assert self._worker is not None
        self._busy_threads.add(threading.get_ident())
        try:
            return self._worker.run(task)
        finally:
            self._busy_threads.remove(threading.get_ident())


def member_of(name: str, dask_worker: Worker) -> Member | Exception | None:
    """For Client.run. None for a worker that the plugin has yet to reach."""
    crew = dask_worker.plugins.get(name)
    return crew.member if isinstance(crew, Crew) else None


def run_task(name: str, task: bytes) -> tuple[bytes, Member] | None:
    """None if the run is over."""
    crew = get_worker().plugins.get(name)
    if not isinstance(crew, Crew) or not isinstance(crew.member, Member):
        return None
    return crew.run(task), crew.member
