"""Pipelines, and running one in memory."""

import os
import re
from collections.abc import Mapping
from typing import Any

from . import _native
from ._errors import UsageError, require_type
from ._files import read
from ._functions import Definition, define
from ._graph import Node, execute
from ._operations import name_of
from ._parameters import flow, is_number, text_of
from ._session import Path, current_selector, definitions, made_up_names
from ._values import image_nodes, is_table, result_from, table_node

# What people expect `run` to take, whose keywords all name inputs.
_ELSEWHERE = {
    "params": "parameters go to Pipeline(source, params=...)",
    "device": "select_device and use_device choose the device",
    "inputs": "give each by its name, as in run(pipeline, **inputs)",
}


class Pipeline:
    """A pipeline from a file, from YAML text, or from a mapping with the file's sections.

    `params` replaces values under the section of that name. All values are as in the file, so a
    per-axis list is x, y, z here. In a mapping, a step's `op` may be a function.
    """

    def __init__(
        self,
        source: "Pipeline | Path | Mapping[str, Any]",
        params: Mapping[str, Any] | None = None,
    ) -> None:
        # A file's absolute path or the text, from which a pickle is made.
        self._source: str
        self._params: dict[str, str] = {}
        self._native: _native.Pipeline
        # The steps that were given as bare functions, which no other process knows by name.
        self._functions: list[Definition] = []
        if isinstance(source, Pipeline):
            self._source = source._source
            self._params.update(source._params)
            self._native = source._native
            self._functions = source._functions
        elif isinstance(source, Mapping) or _is_text(source):
            text = _text_for(source, self._functions) if isinstance(source, Mapping) else source
            self._source = f"{text}\n"
            self._native = _native.Pipeline.parse(self._source)
        else:
            self._source = os.path.abspath(source)
            self._native = _native.Pipeline.load(self._source)
        require_type("params", params or {}, Mapping)
        for name, value in (params or {}).items():
            self._params[name] = text_of(name, value)
            self._native = self._native.with_parameter(name, self._params[name])

    @property
    def inputs(self) -> list[str]:
        return self._native.inputs

    @property
    def outputs(self) -> list[str]:
        return self._native.outputs

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline, (self._source, self._params), self._functions or None

    def __setstate__(self, functions: list[Definition]) -> None:
        self._functions = functions
        for definition in functions:
            made_up_names.add(definition.name)
            definition.register()

    def __repr__(self) -> str:
        outputs = ", ".join(self.outputs) or "its last step"
        return f"<voxloom.Pipeline from {', '.join(self.inputs) or 'nothing'} to {outputs}>"


def _is_text(source: Any) -> bool:
    if not isinstance(source, str | os.PathLike):
        raise TypeError(
            f"a pipeline is a path, YAML text or a mapping, not {type(source).__name__}"
        )
    looks_so = isinstance(source, str) and ("\n" in source or ": " in source or "{" in source[:1])
    return looks_so and not os.path.exists(source)


def _text_for(sections: Mapping[str, Any], functions: list[Definition]) -> str:
    """With each step on a line of its own, which an error will then show."""
    lines = []
    for key, section in sections.items():
        if key in ("inputs", "outputs") and isinstance(section, list | tuple):
            section = dict.fromkeys(section)
        if key == "steps" and isinstance(section, list | tuple) and section:
            steps = [_named(step, functions) for step in section]
            lines += ["steps:", *(f"  - {flow(key, step)}" for step in steps)]
        else:
            lines.append(f"{flow(key, key)}: {flow(key, section)}")
    return "\n".join(lines)


def _named(step: Any, functions: list[Definition]) -> Any:
    """Adds to `functions` what it defines."""
    if not isinstance(step, Mapping) or not callable(function := step.get("op")):
        return step
    if not (name := name_of(function)):
        # Named for the object, since two lambdas or closures may share a name. It is kept for good.
        plain = re.sub(r"\W", "", getattr(function, "__name__", ""), flags=re.ASCII) or "function"
        name = f"{plain}_{id(function):x}"
        made_up_names.add(name)
        define(function, name=name, type=step.get("type"))
        functions.append(definitions[name])
    return {**step, "op": name}


def input_nodes(pipeline: _native.Pipeline, inputs: Mapping[str, Any]) -> dict[str, Node]:
    for name in inputs.keys() - set(pipeline.inputs):
        known = ", ".join(pipeline.inputs) or "none"
        remedy = _ELSEWHERE.get(name, f"its inputs are {known}")
        raise UsageError(f"the pipeline has no input '{name}'; {remedy}")
    nodes = {}
    images = {}
    for name, value in inputs.items():
        if is_table(value) or is_number(value):
            nodes[name] = table_node(value)
        else:
            images[name] = read(value) if isinstance(value, str | os.PathLike) else value
    return nodes | dict(zip(images, image_nodes(list(images.values())), strict=True))


def _key_of(name: str) -> str:
    """A step without an id has a name made of its operation's and its place."""
    return re.sub(r"^[^#]+#\d+", "result", name)


def run(pipeline: Pipeline | Path | Mapping[str, Any], /, **inputs: Any) -> dict[str, Any]:
    """Runs a pipeline once and writes no file. Gives its outputs by name, or else its last step.

    A last step without an id is named `result`. An input is an image, an array, a path, a table or
    a number. Those that are left out are read from the pipeline's own paths.
    """
    native = (pipeline if isinstance(pipeline, Pipeline) else Pipeline(pipeline))._native
    results = execute(native, input_nodes(native, inputs), current_selector())
    return {_key_of(name): result_from(results[name]) for name in native.outputs or results}
