"""A function for each operation."""

import collections
import difflib
import keyword
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._calls import call_later, call_now, code_step, remember
from ._errors import require_type
from ._graph import Node, Step
from ._image import Image, image_from
from ._parameters import PER_AXIS, is_number, number_text, per_axis_text, plain_key, text_of
from ._session import context, definitions, made_up_names, session
from ._signatures import docstring_of, python_name, signature_of, takes_code
from ._values import image_nodes, result_from, table_node

_USUAL_INPUTS = frozenset([Image, np.ndarray])
_NUMBERS = frozenset([int, float])


class Caller:
    """What a call needs of a schema, worked out once."""

    def __init__(self, schema: _native.Schema) -> None:
        self.name = schema.name
        self.signature = signature_of(schema)
        self.takes_code = takes_code(schema)
        listed = [p for p in self.signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        names = [one.name for one in listed]
        self.by_place = [one.name for one in listed if one.kind == one.POSITIONAL_OR_KEYWORD]
        self.required = [one.name for one in listed if one.default is one.empty]
        ports = [] if self.takes_code else schema.inputs
        self.ports = {name: port.kind for name, port in zip(names, ports, strict=False)}
        # For each of Python's names, the pipeline's and whether the value is along axes.
        own = [(one.name, one.type in PER_AXIS) for one in schema.parameters]
        self.parameters = dict(zip(names[len(ports) :], [*own, ("type", False)], strict=False))
        self.outputs = [(port.name, port.kind) for port in schema.outputs]
        fields = [python_name(name) for name, _ in self.outputs]
        self.results = collections.namedtuple("Results", fields, rename=True)  # type: ignore[misc]
        # A Python step may read variables that change, and should raise where it is called.
        self.can_wait = [kind for _, kind in self.outputs] == ["image"] and not (
            self.name in definitions or any(one.type == "file" for one in schema.parameters)
        )
        self.image_ports = len(ports) if set(self.ports.values()) == {"image"} else 0
        self.steps: dict[tuple[Any, ...], Step] = {}
        # By the names and types of a call whose parameters are plain numbers, an earlier one.
        self.forms: dict[tuple[Any, ...], Step] = {}

    def call(self, positional: tuple[Any, ...], named: dict[str, Any]) -> Any:
        """Checking and writing out the arguments takes longer than a small image's work."""
        sources = positional[: self.image_ports]
        values = (*named.values(), *positional[self.image_ports :])
        for source in sources:
            if type(source) is np.ndarray and source.ndim == 0:
                return self.finish(*self.bind(positional, named))
        form = (*named, *map(type, sources), None, *map(type, values))
        if model := self.forms.get(form):
            key: tuple[Any, ...] = (form, *map(repr, values))
            if not (step := self.steps.get(key)):
                step = remember(self.steps, key, model.with_values(key[1:]))
            return self.finish(step, image_nodes(sources), True)
        text = plain_key(*values)
        if not (text and sources and _USUAL_INPUTS.issuperset(map(type, sources))):
            return self.finish(*self.bind(positional, named))
        nodes = image_nodes(sources)
        key = (text, len(nodes), nodes[0].describe().axes, *named)
        if step := self.steps.get(key):
            return self.finish(step, nodes, True)
        step, bound, only_images = self.bind(positional, named, nodes)
        if bound is nodes:
            remember(self.steps, key, step)
            if len(step.keys) == len(values) and _NUMBERS.issuperset(map(type, values)):
                self.forms[form] = step
        return self.finish(step, bound, only_images)

    def finish(self, step: Step, nodes: list[Node], only_images: bool) -> Any:
        if self.can_wait and only_images:
            return image_from(call_later(step, nodes))
        if len(self.outputs) == 1:
            return result_from(call_now(step, nodes)[0], self.outputs[0][1] == "scalar")
        values = call_now(step, nodes, [name for name, _ in self.outputs])
        scalars = [kind == "scalar" for _, kind in self.outputs]
        return self.results(*map(result_from, values, scalars))

    def bind(
        self, positional: tuple[Any, ...], given: dict[str, Any], made: list[Node] | None = None
    ) -> tuple[Step, list[Node], bool]:
        """Also says whether all inputs are images. `made` has nodes for those that are."""
        if len(positional) > len(self.by_place):
            raise self.mistake(f"takes at most {len(self.by_place)} arguments without a name")
        for name, value in zip(self.by_place, positional, strict=False):
            if name in given:
                raise self.mistake(f"got two values for '{name}'")
            given[name] = value
        for name in self.required:
            if given.get(name) is None:
                raise self.mistake(f"needs '{name}'")
        if self.takes_code:
            return self.bind_code(given)
        nodes, only_images = self.take_inputs(given, made)
        return self.step_for(self.keys(given, nodes), len(nodes)), nodes, only_images

    def step_for(self, keys: dict[str, str], input_count: int, *names: str) -> Step:
        """The library keeps the plan of a small step that comes again."""
        key = (input_count, names, *keys.items())
        known = self.steps.get(key)
        return known or remember(self.steps, key, Step(self.name, keys, input_count, names))

    def mistake(self, text: str) -> TypeError:
        return TypeError(f"{python_name(self.name)}() {text}")

    def take_inputs(
        self, given: dict[str, Any], made: list[Node] | None
    ) -> tuple[list[Node], bool]:
        values = [given.pop(name, None) for name in self.ports]
        while values and values[-1] is None:
            values.pop()
        kinds = self.ports.values()
        images = []
        for name, kind, value in zip(self.ports, kinds, values, strict=False):
            if value is None:
                raise self.mistake(f"needs '{name}' if a later input is given")
            if kind == "image" and not is_number(value):
                images.append(value)
        made = made if made and len(made) == len(images) else image_nodes(images)
        if len(made) == len(values):
            return made, True
        rest = iter(made)
        nodes = []
        for name, kind, value in zip(self.ports, kinds, values, strict=False):
            if kind != "image":
                nodes.append(table_node(value))
            elif not is_number(value):
                nodes.append(next(rest))
            elif not made:
                raise self.mistake(f"needs an image or an array as '{name}', not a number")
            elif "value" in self.parameters and len(nodes) == 1 == len(values) - 1:
                # As a parameter, the number keeps its precision.
                if given.setdefault("value", value) is not value:
                    raise self.mistake(f"got a number both as '{name}' and as 'value'")
            else:
                nodes.append(call_later(code_step(number_text(value)), made[:1]))
        return nodes, all(kind == "image" for kind in kinds)

    def keys(self, given: dict[str, Any], nodes: list[Node]) -> dict[str, str]:
        keys = {}
        for name, value in given.items():
            if name not in self.parameters:
                near = difflib.get_close_matches(name, list(self.signature.parameters), 1)
                hint = f"; did you mean '{near[0]}'?" if near else ""
                raise self.mistake(f"has no parameter '{name}'{hint}")
            key, per_axis = self.parameters[name]
            if per_axis and not isinstance(value, int | float | str | None):
                is_image = nodes and not isinstance(nodes[0].value, _native.Table)
                axes = nodes[0].describe().axes if is_image else None
                keys[key] = per_axis_text(name, value, axes)
            elif key == "type" and value is not None:
                keys[key] = np.dtype(value).name
            elif value is not None:
                keys[key] = text_of(name, value)
        return keys

    def bind_code(self, given: dict[str, Any]) -> tuple[Step, list[Node], bool]:
        values = {name: given.pop(name) for name in list(given) if name not in self.parameters}
        numbers = {name: value for name, value in values.items() if is_number(value)}
        images = [name for name in values if name not in numbers]
        if not images:
            raise self.mistake("needs an image by name, as in expr('a + 1', a=image)")
        nodes = image_nodes([values[name] for name in images])
        keys = self.keys(given, nodes)
        constants = "".join(f"{name} = {number_text(value)}\n" for name, value in numbers.items())
        keys["code"] = constants + keys["code"]
        return self.step_for(keys, len(nodes), *images), nodes, True


def _function_for(schema: _native.Schema) -> Callable[..., Any]:
    caller = Caller(schema)

    def function(*positional: Any, **named: Any) -> Any:
        return caller.call(positional, named)

    function.__name__ = function.__qualname__ = python_name(schema.name)
    function.__module__ = "voxloom"
    function.__doc__ = docstring_of(schema)
    function.__annotations__ = {}
    function.__dict__.update(__signature__=caller.signature, _operation=(function, schema.name))
    return function


def name_of(function: Callable[..., Any]) -> str | None:
    """If it is an operation's own function, and not one that `functools.wraps` made of it."""
    own, name = getattr(function, "_operation", (None, None))
    return name if own is function else None


def operation(name: str) -> Callable[..., Any]:
    """The function of an operation, also where `voxloom.NAME` is something else."""
    require_type("name", name, str)
    functions = session().functions
    if name not in functions:
        plain = name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name
        if plain != name:
            return operation(plain)
        functions.setdefault(name, _function_for(context().operation(name)))
    return functions[name]


def operations() -> list[str]:
    """The names of the operations' functions. Python's keywords get an underscore: `not_`."""
    names = (schema.name for schema in context().operations())
    return [python_name(name) for name in names if name not in made_up_names]
