"""Reading and writing files."""

import os
from typing import Any

from ._graph import Node
from ._image import Image, image_from, node_beside
from ._session import Path, context
from ._values import is_table, table_node


def read(path: Path) -> Image:
    """Reads an image into host memory, with its axes and geometry."""
    return image_from(Node(context().read(os.fspath(path))))


def write(value: Any, path: Path) -> None:
    """Writes an image, an array or a table. The extension picks the format.

    The file appears whole or not at all, and its folder is created.
    """
    if isinstance(value, str | os.PathLike):
        raise TypeError("write takes the image or table first, and then the path")
    node = table_node(value) if is_table(value) else node_beside(None, value)
    context().write(node.current(), os.fspath(path))
