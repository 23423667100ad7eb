"""Images, the calls that will make them, and the pipelines that those calls add up to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from . import _native
from ._session import context


class Step:
    """An operation with its parameters. It is made once for the calls that repeat it."""

    def __init__(
        self, operation: str, keys: dict[str, str], input_count: int, names: Sequence[str] = ()
    ) -> None:
        self.operation = operation
        self.keys = keys
        # For code, its names for the inputs.
        self.names = names
        self.inputs = [f"input{number + 1}" for number in range(input_count)]
        self.id = f"{operation}_1"
        self.alone = _native.Pipeline.build(self.inputs, [self.written(self.id, self.inputs)], [])
        # The result's description, by those of the inputs.
        self.outlines: dict[tuple[bytes, ...], _native.Info] = {}

    def with_values(self, values: Sequence[str]) -> "Step":
        """One for each key. It is quicker than making a step anew."""
        step = Step.__new__(Step)
        step.operation = self.operation
        step.keys = dict(zip(self.keys, values))  # noqa: B905
        step.names = self.names
        step.inputs = self.inputs
        step.id = self.id
        step.alone = _native.Pipeline.build(self.inputs, [step.written(self.id, self.inputs)], [])
        step.outlines = {}
        return step

    def written(self, name: str, inputs: Sequence[str]) -> tuple[str, dict[str, str]]:
        # One name needs no YAML, which is slow to parse.
        listed = inputs[0] if len(inputs) == 1 else f"[{', '.join(inputs)}]"
        keys = {**self.keys, "id": name, "in": listed}
        if self.names:
            keys["code"] = _bindings(self.names, inputs) + keys["code"]
        return self.operation, keys


def _bindings(names: Sequence[str], inputs: Sequence[str]) -> str:
    """Locals that give code its own names for the pipeline's values."""
    if set(names).isdisjoint(inputs):
        return "".join(f"{name} = {value}\n" for name, value in zip(names, inputs, strict=True))
    between = [f"_{value}" for value in inputs]
    return _bindings(between, inputs) + _bindings(names, between)


# A step, its inputs, and a selector.
Call = tuple[Step, Sequence["Node"], str]


class Node:
    """An image or table, or else the call that will make an image."""

    call: Call | None = None
    info: Any = None
    # For borrowed memory on a device: waits for its writers, and gives the image afresh.
    renew: Callable[[], _native.Image] | None = None
    # Gives the Image by which the program knows it, while that lives.
    handle: Callable[[], object] | None = None
    # Whether another library has been given its address.
    has_gone_out = False
    # By address, the memory that went out through an interface which names no owner.
    lent: Mapping[int, _native.Image] = {}
    # At least as many as its pending calls and their inputs.
    size = 1

    def __init__(self, value: Any, borrows: bool = False) -> None:
        self.value = value
        # Whether its pixels, or those that its call reads, may still be written by others.
        self.borrows = borrows

    def describe(self) -> _native.Info:
        if self.info is None:
            self.info = self.value.info
        return self.info

    def is_named(self) -> bool:
        return self.handle is not None and self.handle() is not None

    def current(self) -> Any:
        if call := self.call:
            self.settle(run_call(*call))
        return self.renew() if self.renew else self.value

    def settle(self, value: _native.Image) -> None:
        """Unless another thread was first, whose memory may be lent by now."""
        if self.call:
            self.value = value
            self.borrows = False
            self.size = 1
            self.call = None


class Program:
    """A pipeline under construction. Each node enters it once, after those that it reads."""

    def __init__(self) -> None:
        self.names: dict[Node, str] = {}
        self.inputs: dict[str, Node] = {}
        self.steps: list[tuple[str, dict[str, str]]] = []
        # The results that the program has named, and would otherwise have computed again.
        self.kept: dict[str, Node] = {}

    def add(self, node: Node) -> str:
        if name := self.names.get(node):
            return name
        if call := node.call:
            name = self.add_step(call[0], call[1])
            # An operator costs little to repeat, and keeping it would cut the fused chain.
            if not call[0].names and node.is_named():
                self.kept[name] = node
        else:
            name = f"input{len(self.inputs) + 1}"
            self.inputs[name] = node
        self.names[node] = name
        return name

    def add_step(self, step: Step, inputs: Sequence[Node]) -> str:
        names = [self.add(node) for node in inputs]
        name = f"{step.operation}_{len(self.steps) + 1}"
        self.steps.append(step.written(name, names))
        return name

    def pipeline(self, outputs: Iterable[str]) -> _native.Pipeline:
        return _native.Pipeline.build(list(self.inputs), self.steps, [*outputs, *self.kept])

    def run(self, outputs: Sequence[str], selector: str) -> list[Any]:
        results = execute(self.pipeline(outputs), self.inputs, selector)
        for name, node in self.kept.items():
            node.settle(results[name])
        return [results[name] for name in outputs]


def split(inputs: dict[str, Node]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The images and the tables."""
    images: dict[str, Any] = {}
    tables: dict[str, Any] = {}
    for name, node in inputs.items():
        value = node.current()
        (tables if isinstance(value, _native.Table) else images)[name] = value
    return images, tables


def execute(pipeline: _native.Pipeline, inputs: dict[str, Node], selector: str) -> dict[str, Any]:
    borrows = any(node.borrows for node in inputs.values())
    return context().run(pipeline, *split(inputs), selector, borrows)


def run_call(step: Step, inputs: Sequence[Node], selector: str) -> Any:
    """Gives its first result."""
    images = []
    borrows = False
    for node in inputs:
        if node.call or node.renew or type(node.value) is _native.Table:
            program = Program()
            return program.run([program.add_step(step, inputs)], selector)[0]
        images.append(node.value)
        borrows |= node.borrows
    return context().apply(step.alone, images, selector, borrows)


def compute(nodes: Iterable[Node]) -> None:
    """With one plan for each device."""
    programs: dict[str, Program] = {}
    for node in nodes:
        if call := node.call:
            program = programs.setdefault(call[2], Program())
            program.kept[program.add(node)] = node
    for selector, program in programs.items():
        program.run((), selector)
