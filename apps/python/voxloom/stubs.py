"""`python -m voxloom.stubs [FILE]` writes the type stubs of all installed operations.

By default it replaces the package's own, so that editors and type checkers know those of plugins.
"""

import os
import sys
import textwrap

from ._session import context
from ._signatures import docstring_of, python_name, signature_of

__all__: list[str] = []

_HEADER = """\
# Written by `python -m voxloom.stubs`.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike, DTypeLike

from ._image import Image
from ._table import Table

# The arrays and images of other libraries share no type.
ImageLike: TypeAlias = Any
TableLike: TypeAlias = Any
PerAxis: TypeAlias = float | Sequence[float | None] | Mapping[str, float]
Length: TypeAlias = float | str | Sequence[float | str | None] | Mapping[str, float | str]
"""


def _stubs() -> str:
    import voxloom

    names = []
    functions = []
    for schema in context().operations():
        name = python_name(schema.name)
        if name in voxloom.__all__:
            continue
        signature = signature_of(schema)
        # A default such as inf is no literal.
        listed = [
            one if "inf" not in repr(one.default) else one.replace(default=...)
            for one in signature.parameters.values()
        ]
        text = str(signature.replace(parameters=listed)).replace("= Ellipsis", "= ...")
        docstring = docstring_of(schema).replace("\\", "\\\\").replace('"', '\\"')
        body = textwrap.indent(f'"""{docstring}\n"""', "    ")
        names.append(name)
        functions.append(f"def {name}{text}:\n{body}\n")
    return "\n".join([_HEADER, f"__all__ = {names!r}\n", *functions])


if __name__ == "__main__":
    own = os.path.join(os.path.dirname(__file__), "_catalogue.pyi")
    stubs = _stubs()
    with open(sys.argv[1] if len(sys.argv) > 1 else own, "w", encoding="utf-8") as file:
        file.write(stubs)
