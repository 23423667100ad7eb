"""Arguments as nodes, and results as Python's values."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from . import _itk, _native
from ._arrays import node_of
from ._graph import Node
from ._image import Image, image_from, node_beside
from ._parameters import is_number
from ._table import Table, table_from


def is_table(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return isinstance(value, Table | Mapping) or bool(
        pandas and isinstance(value, pandas.DataFrame)
    )


def table_node(value: Any) -> Node:
    """A number is a table too, in the form that the library takes as a scalar."""
    if is_number(value):
        value = {"value": [value]}
    return Node((value if isinstance(value, Table) else Table(value))._native)


def image_nodes(values: Sequence[Any]) -> list[Node]:
    """Bare arrays take their geometry from the first of the values that has any."""
    if len(values) == 1:
        return [node_beside(None, values[0])]
    own = [node_beside(None, value) if _has_geometry(value) else None for value in values]
    reference = next(filter(None, own), None)
    return [
        node or (node_beside(reference, value) if reference else node_of(value))
        for node, value in zip(own, values, strict=True)
    ]


def _has_geometry(value: Any) -> bool:
    return isinstance(value, Image) or _itk.is_image(value)


def result_from(value: Any, is_scalar: bool = False) -> Any:
    """A scalar is a float, unless it has a value for each time point or channel."""
    if isinstance(value, _native.Image):
        return image_from(Node(value))
    table = table_from(value)
    return float(table["value"][0]) if is_scalar and table.columns == ["value"] else table
