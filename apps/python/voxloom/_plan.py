"""What the planner makes of a pipeline, or of the calls behind an image."""

import dataclasses
import html
from collections.abc import Mapping
from typing import Any

from . import _native
from ._graph import Program, split
from ._image import Image
from ._pipeline import Pipeline, input_nodes
from ._session import Path, context, current_selector


@dataclasses.dataclass(frozen=True, kw_only=True)
class Stage:
    """What computes as one fused unit."""

    steps: list[str]
    device: str
    tiles: int


class Plan:
    """What `explain` gives. It prints as the command's text, and shows as a graph in a notebook."""

    def __init__(self, native: _native.Plan) -> None:
        self._native = native

    @property
    def stages(self) -> list[Stage]:
        stages = self._native.stages()
        return [Stage(steps=steps, device=device, tiles=tiles) for steps, device, tiles in stages]

    def __repr__(self) -> str:
        return self._native.text().rstrip() or "Nothing is left to compute."

    def _repr_svg_(self) -> str:
        # On its own, unlike within a page, the drawing needs its namespace.
        return self._native.drawing().replace("<svg", "<svg xmlns='http://www.w3.org/2000/svg'", 1)

    def _repr_html_(self) -> str:
        details = (
            f"<details><summary>Stages</summary><pre>{html.escape(repr(self))}</pre></details>"
        )
        return self._repr_svg_() + details


def explain(subject: Image | Pipeline | Path | Mapping[str, Any], /, **inputs: Any) -> Plan:
    """The plan that `run` would follow, or that will compute an image whose calls are put off."""
    selector = current_selector()
    if isinstance(subject, Image):
        if inputs:
            raise TypeError("explain takes inputs with a pipeline, but not with an image")
        if call := subject._node.call:
            selector = call[2]
        program = Program()
        pipeline = program.pipeline([program.add(subject._node)])
        nodes = program.inputs
    else:
        pipeline = Pipeline(subject)._native
        nodes = input_nodes(pipeline, inputs)
    return Plan(context().explain(pipeline, *split(nodes), selector))
