"""Carries a coordinator's tasks to Dask's workers, and their replies back."""

import collections
import contextlib
import itertools
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError

from distributed import Client, Future, KilledWorker, as_completed
from distributed.comm import CommClosedError

from .. import _native
from .._errors import Error, VoxloomWarning
from ._crew import Crew, Member, member_of, run_task
from ._setup import Setup

_SECONDS_BETWEEN_COUNTS = 2


@contextlib.contextmanager
def crew_on(client: Client, setup: Setup) -> Iterator[str]:
    """Gives the crew's name. At the end, its tasks are stopped and its devices closed."""
    name = f"voxloom-{uuid.uuid4().hex}"
    try:
        # If a worker dies just now, the scheduler still has the plugin for all the others.
        with contextlib.suppress(CommClosedError):
            client.register_plugin(Crew(name, setup))
        yield name
    finally:
        # A worker that has just died cannot answer, and has nothing left to stop.
        with contextlib.suppress(Exception):
            client.unregister_worker_plugin(name)


def members_of(client: Client, crew: str) -> list[Member]:
    """Waits for one worker. Those that cannot work are left out, unless none can."""
    answers: dict[str, Member | Exception] = {}
    while not answers:
        # An adaptive cluster starts no worker until there is a task.
        client.submit(int, pure=False).result()
        asked = client.run(member_of, crew, on_error="ignore")
        answers = {address: answer for address, answer in asked.items() if answer is not None}
    failures = {address: one for address, one in answers.items() if isinstance(one, Exception)}
    if len(failures) == len(answers):
        raise next(iter(failures.values()))
    for address, failure in failures.items():
        warnings.warn(
            f"the worker {address} gets no tasks: {failure}", VoxloomWarning, stacklevel=4
        )
    return [answer for answer in answers.values() if isinstance(answer, Member)]


def alike(members: list[Member]) -> list[Member]:
    """The largest group with identical devices. GPUs win over any number of CPUs."""
    groups = collections.defaultdict(list)
    for member in sorted(members, key=lambda member: member.kind):
        groups[member.kind].append(member)
    group = max(groups.values(), key=lambda group: (group[0].device_id != "cpu", len(group)))
    if len(group) < len(members):
        warnings.warn(
            f"the tiles of one image go only to identical devices: {len(group)} of {len(members)} "
            f"workers have {group[0].device_name}, and the others get no tasks",
            VoxloomWarning,
            stacklevel=4,
        )
    return group


class Dispatcher:
    """Keeps `depth` tasks out for each of the cluster's threads."""

    def __init__(self, client: Client, crew: str, resource: str, depth: int) -> None:
        self._client = client
        self._crew = crew
        self._resource = resource
        self._depth = depth
        self._numbers = itertools.count()
        self._out: dict[Future, _native.Task] = {}
        self._ended = as_completed(loop=client.loop)
        self._room = 0
        self._counted_at = -float("inf")
        self.device_names: dict[str, str] = {}

    def run(self, coordinator: _native.Coordinator, after_each: Callable[[], None]) -> None:
        # Dask blames all the tasks that a dead worker held. Each gets a last try alone.
        suspects: list[_native.Task] = []
        try:
            while True:
                room = max(self._room_now() - len(self._out), 0)
                self._submit(list(itertools.islice(iter(coordinator.next, None), room)))
                after_each()
                alone = not self._out
                if alone and not suspects:
                    return
                if alone:
                    self._submit([suspects.pop()])
                for task, reply in self._next_replies():
                    if reply is not None:
                        coordinator.end(task, reply)
                    elif alone:
                        coordinator.give_up(task, _obituary(task))
                    else:
                        suspects.append(task)
        finally:
            for future in self._out:
                future.release()

    def _room_now(self) -> int:
        if time.monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            self._room = self._depth * max(sum(self._client.nthreads().values()), 1)
            self._counted_at = time.monotonic()
        return self._room

    def _submit(self, tasks: list[_native.Task]) -> None:
        if not tasks:
            return
        # Dask's dashboard groups tasks by what comes before the first hyphen.
        token = self._crew.removeprefix("voxloom-")
        futures = self._client.map(
            run_task,
            [self._crew] * len(tasks),
            [task.bytes for task in tasks],
            key=[(f"{task.name}-{token}", next(self._numbers)) for task in tasks],
            resources={self._resource: 1},
        )
        self._out.update(zip(futures, tasks, strict=True))
        self._ended.update(futures)

    def _next_replies(self) -> list[tuple[_native.Task, bytes | None]]:
        """Waits for at least one. None stands for a task whose workers have died."""
        futures = self._ended.next_batch()
        try:
            results = self._client.gather(futures)
        except (KilledWorker, CancelledError):
            results = [_result_of(future) for future in futures]
        replies: list[tuple[_native.Task, bytes | None]] = []
        for future, result in zip(futures, results, strict=True):
            task = self._out.pop(future)
            future.release()
            if result is None:
                raise Error(f"the cluster has cancelled the task '{task.name}'; has it shut down?")
            if isinstance(result, KilledWorker):
                replies.append((task, None))
            else:
                reply, member = result
                self.device_names[member.device_id] = member.device_name
                replies.append((task, reply))
        return replies


def _result_of(future: Future) -> tuple[bytes, Member] | KilledWorker | None:
    try:
        return future.result()
    except KilledWorker as death:
        return death
    except CancelledError:
        return None


def _obituary(task: _native.Task) -> str:
    return (
        f"every worker that ran the task '{task.name}' died; see their logs, and if they ran out "
        "of memory, give a lower 'memory'"
    )
