"""Calls that are put off, so that a chain of them becomes one pipeline for the planner to fuse.

A call is put off only if nothing can change its inputs. One that reads memory which the caller can
still write runs at once.
"""

import contextlib
import contextvars
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from . import _native
from ._errors import UnsupportedError, UsageError
from ._session import context, current_selector

# These bound the planner's time, and the images that a loop's pending calls keep in memory.
MOST_STEPS = 64
MOST_INPUTS = 16


class Call(NamedTuple):
    operation: str
    keys: dict[str, str]
    inputs: Sequence["Node"]
    selector: str
    # For code, its names for the inputs.
    names: Sequence[str] = ()


class Node:
    """An image or table, or else the call that will make an image."""

    __slots__ = ("value", "call", "info", "borrows", "renew", "handle", "size", "__weakref__")

    def __init__(self, value: Any, borrows: bool = False) -> None:
        self.value = value
        self.call: Call | None = None
        self.info: Any = None
        # Whether its pixels, or those that its call reads, may still be written by others.
        self.borrows = borrows
        # For borrowed memory on a device: waits for its writers, and gives the image afresh.
        self.renew: Callable[[], _native.Image] | None = None
        # Gives the Image by which the program knows it, while that lives.
        self.handle: Callable[[], object] = _nothing
        # At least as many as its pending calls and their inputs.
        self.size = 1

    def describe(self) -> _native.Info:
        if self.info is None:
            self.info = self.value.info
        return self.info

    def current(self) -> Any:
        if self.call:
            compute([self])
        return self.renew() if self.renew else self.value


def _nothing() -> None:
    return None


_pending: "weakref.WeakValueDictionary[int, Node]" = weakref.WeakValueDictionary()
_block: contextvars.ContextVar["list[weakref.ref[Node]] | None"] = contextvars.ContextVar(
    "fused", default=None
)


class Program:
    """A pipeline under construction. Each node enters it once, after those that it reads."""

    def __init__(self) -> None:
        self.names: dict[Node, str] = {}
        self.inputs: dict[str, Node] = {}
        self.steps: list[tuple[str, dict[str, str]]] = []
        # The results that the program has named, and would otherwise have computed again.
        self.kept: dict[str, Node] = {}

    def add(self, node: Node) -> str:
        name = self.names.get(node)
        if name:
            return name
        if call := node.call:
            name = self.add_call(call)
            # An operator costs little to repeat, and keeping it would cut the fused chain.
            if not call.names and node.handle() is not None:
                self.kept[name] = node
        else:
            name = f"input{len(self.inputs) + 1}"
            self.inputs[name] = node
        self.names[node] = name
        return name

    def add_call(self, call: Call) -> str:
        inputs = [self.add(node) for node in call.inputs]
        name = f"{call.operation}_{len(self.steps) + 1}"
        keys = {**call.keys, "id": name, "in": _listed(inputs)}
        if call.names:
            keys["code"] = _bindings(call.names, inputs) + keys["code"]
        self.steps.append((call.operation, keys))
        return name

    def pipeline(self, outputs: Iterable[str]) -> _native.Pipeline:
        return _native.Pipeline.build(list(self.inputs), self.steps, list(outputs))

    def run(self, outputs: Sequence[str], selector: str) -> dict[str, Any]:
        results = execute(self.pipeline([*outputs, *self.kept]), self.inputs, selector)
        for name, node in self.kept.items():
            if node.call:
                node.value = results[name]
                node.borrows = False
                node.size = 1
                node.call = None
        return results


def _listed(names: Sequence[str]) -> str:
    # One name needs no YAML, which is slow to parse.
    return names[0] if len(names) == 1 else f"[{', '.join(names)}]"


def _bindings(names: Sequence[str], inputs: Sequence[str]) -> str:
    """Locals that give code its own names for the pipeline's values."""
    if set(names).isdisjoint(inputs):
        return "".join(f"{name} = {value}\n" for name, value in zip(names, inputs, strict=True))
    between = [f"_{value}" for value in inputs]
    return _bindings(between, inputs) + _bindings(names, between)


def split(inputs: dict[str, Node], selector: str) -> tuple[dict[str, Any], dict[str, Any], str]:
    """The images, the tables and the device of a run. Under "auto", images on a GPU stay there."""
    images = {}
    tables = {}
    for name, node in inputs.items():
        value = node.current()
        if isinstance(value, _native.Table):
            tables[name] = value
            continue
        images[name] = value
        if selector == "auto" and value.device and context().device(value.device).is_gpu:
            selector = value.device
    return images, tables, selector


def execute(pipeline: _native.Pipeline, inputs: dict[str, Node], selector: str) -> dict[str, Any]:
    images, tables, selector = split(inputs, selector)
    borrows = any(node.borrows for node in inputs.values())
    return context().run(pipeline, images, tables, selector, borrows)


def compute(nodes: Iterable[Node]) -> None:
    programs: dict[str, Program] = {}
    for node in nodes:
        if call := node.call:
            program = programs.setdefault(call.selector, Program())
            program.kept[program.add(node)] = node
    for selector, program in programs.items():
        if program.steps:
            program.run((), selector)


def call_now(call: Call, ports: Sequence[str] = ()) -> list[Any]:
    """Gives the result, or one for each of the named outputs."""
    _settle_other_devices(call)
    program = Program()
    name = program.add_call(call)
    outputs = [f"{name}.{port}" for port in ports] or [name]
    results = program.run(outputs, call.selector)
    return [results[output] for output in outputs]


def call_later(call: Call) -> Node:
    """For a call from images to one image. A wrong argument still raises at once."""
    block = _block.get()
    if block is None and any(node.borrows for node in call.inputs):
        return Node(call_now(call)[0])
    _settle_other_devices(call)
    try:
        info = _outline(call)
    except UnsupportedError:  # Its shape depends on the pixels.
        return Node(call_now(call)[0])
    node = Node(None, any(node.borrows for node in call.inputs))
    node.call = call
    node.info = info
    node.size = 1 + sum(node.size for node in call.inputs)
    _pending[id(node)] = node
    if block is not None:
        block.append(weakref.ref(node))
    if node.size > 2 * MOST_INPUTS:
        _bound(node)
    return node


def _settle_other_devices(call: Call) -> None:
    for node in call.inputs:
        if (earlier := node.call) and earlier.selector != call.selector:
            compute([node])


def _outline(call: Call) -> _native.Info:
    program = Program()
    stand_ins = [Node(None) for _ in call.inputs]
    name = program.add_call(call._replace(inputs=stand_ins))
    infos = {key: node.describe() for key, node in zip(program.inputs, call.inputs, strict=True)}
    return context().outline(program.pipeline([name]), infos)[name]


def _bound(node: Node) -> None:
    program = Program()
    program.add(node)
    node.size = len(program.names)
    if len(program.steps) >= MOST_STEPS or len(program.inputs) >= MOST_INPUTS:
        compute([node])


def _named(references: Iterable["weakref.ref[Node]"]) -> list[Node]:
    nodes = (reference() for reference in references)
    return [node for node in nodes if node and node.call and node.handle() is not None]


def compute_readers(source: Node) -> None:
    """Before the source's pixels come into the hands of a library that may write them."""
    for node in _named(_pending.valuerefs()):
        program = Program()
        program.add(node)
        if source in program.names:
            compute([node])


@contextlib.contextmanager
def fused() -> Iterator[None]:
    """A `with` block in which calls on arrays fuse too, as calls on images always do.

    The results that still have a name are computed when the block ends. Arrays that were passed to
    a call must not change until then.
    """
    made: list[weakref.ref[Node]] = []
    token = _block.set(made)
    try:
        yield
        compute(node for node in _named(made) if node.borrows)
    finally:
        _block.reset(token)
        for reference in made:
            if (node := reference()) and node.call and node.borrows:
                node.call = None
                node.renew = _abandoned


def _abandoned() -> _native.Image:
    raise UsageError("this image was never computed, since its fused() block ended with an error")


def new_call(
    operation: str, keys: dict[str, str], inputs: Sequence[Node], names: Sequence[str] = ()
) -> Call:
    return Call(operation, keys, inputs, current_selector(), names)
