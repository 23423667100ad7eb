"""Calls are put off, so that a chain of them becomes one pipeline for the planner to fuse.

A call is put off only if nothing can change its inputs. One that reads memory which the caller can
still write runs at once.
"""

import contextlib
import contextvars
import functools
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from . import _native
from ._errors import UnsupportedError, UsageError
from ._graph import Node, Program, Step, compute, run_call
from ._session import context, current_selector

# These bound the planner's time, and the images that a loop's pending calls keep in memory.
MOST_STEPS = 64
MOST_INPUTS = 16
MOST_REMEMBERED = 256


class _Block:
    """A task that was started within a `fused` block still sees it after its end."""

    def __init__(self) -> None:
        self.is_open = True
        self.made: list[weakref.ref[Node]] = []


_pending: set[weakref.ref[Node]] = set()
_block: contextvars.ContextVar[_Block | None] = contextvars.ContextVar("fused", default=None)


@functools.lru_cache(MOST_REMEMBERED)
def code_step(code: str, names: str = "a", type: str = "") -> Step:
    """Each letter of `names` is an input."""
    return Step("expr", {"code": code} | ({"type": type} if type else {}), len(names), names)


def remember(memory: dict[Any, Any], key: Any, value: Any) -> Any:
    if len(memory) >= MOST_REMEMBERED:
        memory.clear()
    memory[key] = value
    return value


def call_now(step: Step, inputs: Sequence[Node], ports: Sequence[str] = ()) -> list[Any]:
    """Gives the result, or one for each of the named outputs."""
    selector = current_selector()
    for node in inputs:
        if (earlier := node.call) and earlier[2] != selector:
            node.current()
    if not ports:
        return [run_call(step, inputs, selector)]
    program = Program()
    name = program.add_step(step, inputs)
    return program.run([f"{name}.{port}" for port in ports], selector)


def call_later(step: Step, inputs: Sequence[Node]) -> Node:
    """For a call from images to one image. A wrong argument still raises at once."""
    selector = current_selector()
    borrows = False
    size = 1
    for node in inputs:
        if (earlier := node.call) and earlier[2] != selector:
            node.current()
        borrows |= node.borrows
        size += node.size
    if (block := _block.get()) and not block.is_open:
        block = None
    info = None if borrows and block is None else _outline(step, inputs)
    if info is None:
        return Node(run_call(step, inputs, selector))
    node = Node(None, borrows)
    node.call = (step, inputs, selector)
    node.info = info
    node.size = size
    reference = weakref.ref(node, _pending.discard)
    _pending.add(reference)
    if block is not None:
        block.made.append(reference)
    if size > MOST_INPUTS:
        _bound(node)
    return node


def _outline(step: Step, inputs: Sequence[Node]) -> _native.Info | None:
    """None if the shape depends on the pixels."""
    key = tuple([node.describe().key for node in inputs])
    if known := step.outlines.get(key):
        return known
    infos = {name: node.info for name, node in zip(step.inputs, inputs, strict=True)}
    try:
        return remember(step.outlines, key, context().outline(step.alone, infos)[step.id])
    except UnsupportedError:
        return None


def _bound(node: Node) -> None:
    program = Program()
    program.add(node)
    node.size = len(program.names)
    if len(program.steps) >= MOST_STEPS or len(program.inputs) >= MOST_INPUTS:
        node.current()


def _named(references: Iterable[weakref.ref[Node]]) -> list[Node]:
    nodes = (reference() for reference in references)
    return [node for node in nodes if node and node.call and node.is_named()]


def compute_readers(source: Node) -> None:
    """Before the source's pixels come into the hands of a library that may write them."""
    for node in _named(_pending.copy()):
        program = Program()
        program.add(node)
        if source in program.names:
            node.current()


@contextlib.contextmanager
def fused() -> Iterator[None]:
    """A `with` block in which calls on arrays fuse too, as calls on images always do.

    The results that still have a name are computed when the block ends. Arrays that were passed to
    a call must not change until then.
    """
    block = _Block()
    token = _block.set(block)
    try:
        yield
        block.is_open = False
        compute(node for node in _named(block.made) if node.borrows)
    finally:
        block.is_open = False
        _block.reset(token)
        for reference in block.made:
            if (node := reference()) and node.call and node.borrows:
                node.call = None
                node.renew = _abandoned


def _abandoned() -> _native.Image:
    raise UsageError("this image was never computed, since its fused() block ended with an error")
