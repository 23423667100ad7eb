"""An operation's signature and docstring, from its schema."""

import inspect
import json
import keyword
import re
import textwrap
from inspect import Parameter
from typing import Any

from . import _native
from ._parameters import PER_AXIS

_INPUT_TYPES = {"image": "ImageLike", "table": "TableLike", "scalar": "float | TableLike"}
_RESULT_TYPES = {"image": "Image", "table": "Table", "scalar": "float | Table"}
_PARAMETER_TYPES = {
    "number": "float",
    "integer": "int",
    "boolean": "bool",
    "type": "DTypeLike",
    "per-axis": "PerAxis",
    "length": "Length",
    "numbers": "ArrayLike",
    "file": "str | PathLike[str]",
}


class Annotation(str):
    """Shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def takes_code(schema: _native.Schema) -> bool:
    return any(parameter.type == "code" for parameter in schema.parameters)


def can_cast(schema: _native.Schema) -> bool:
    own = any(parameter.name == "type" for parameter in schema.parameters)
    return schema.outputs[0].kind == "image" and not own


def _default(parameter: _native.Parameter) -> Any:
    if parameter.required:
        return Parameter.empty
    if parameter.default is None or parameter.type in ("text", "type", "code", "formula"):
        return parameter.default
    try:
        value = json.loads(parameter.default)
    except ValueError:
        return float(parameter.default) if parameter.type == "number" else parameter.default
    if parameter.type in PER_AXIS and isinstance(value, list):
        return dict(zip("xyz", value, strict=False))
    return tuple(value) if isinstance(value, list) else value


def _type_of(parameter: _native.Parameter) -> str:
    if parameter.type != "choice":
        return _PARAMETER_TYPES.get(parameter.type, "str")
    choices = [int(word) if re.fullmatch(r"\d+", word) else word for word in parameter.choices]
    return f"Literal[{', '.join(map(repr, choices))}]"


def _parameter(name: str, kind: Any, default: Any, annotation: str) -> Parameter:
    annotation += " | None" if default is None else ""
    return Parameter(python_name(name), kind, default=default, annotation=Annotation(annotation))


def signature_of(schema: _native.Schema) -> inspect.Signature:
    """The inputs, and then the parameters, whose first needs no name if no input is optional.

    An operation that takes code names its own inputs instead.
    """
    ports = [] if takes_code(schema) else schema.inputs
    by_place = Parameter.POSITIONAL_OR_KEYWORD
    listed = [
        _parameter(port.name, by_place, None if port.optional else Parameter.empty, annotation)
        for port in ports
        for annotation in [_INPUT_TYPES[port.kind]]
    ]
    kind: Any = Parameter.KEYWORD_ONLY if any(port.optional for port in ports) else by_place
    taken = {port.name for port in ports}
    for parameter in schema.parameters:
        name = parameter.name + "_" * (parameter.name in taken)
        listed.append(_parameter(name, kind, _default(parameter), _type_of(parameter)))
        kind = Parameter.KEYWORD_ONLY
    if can_cast(schema) and "type" not in taken:
        listed.append(_parameter("type", Parameter.KEYWORD_ONLY, None, "DTypeLike"))
    if takes_code(schema):
        rest = Parameter.VAR_KEYWORD
        listed.append(_parameter("values", rest, Parameter.empty, "ImageLike | float"))
    results = [_RESULT_TYPES[port.kind] for port in schema.outputs]
    result = results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]"
    return inspect.Signature(listed, return_annotation=Annotation(result))


def _help_of(parameter: _native.Parameter) -> str:
    text = parameter.help
    if parameter.type in PER_AXIS:
        text += " One value, a tuple in the image's axis order, or a mapping such as {'x': 2}."
    if parameter.type == "length":
        text += " In voxels, or physical as in '1.5um'."
    for label, fact in (
        ("In", parameter.unit or None),
        ("At least", parameter.minimum),
        ("At most", parameter.maximum),
    ):
        if fact is not None:
            text += f" {label} {fact if isinstance(fact, str) else format(fact, 'g')}."
    return text


def docstring_of(schema: _native.Schema) -> str:
    """In NumPy's style."""

    def entry(heading: str, text: str) -> str:
        lines = textwrap.wrap(text.strip(), 92, initial_indent="    ", subsequent_indent="    ")
        return "\n".join([heading, *lines])

    ports = [] if takes_code(schema) else schema.inputs
    texts = [*(port.help for port in ports), *map(_help_of, schema.parameters)]
    common = {"type": "Casts the result.", "values": "The images and numbers that the code names."}
    inputs = [
        entry(f"{name} : {one.annotation}", texts[index] if index < len(texts) else common[name])
        for index, (name, one) in enumerate(signature_of(schema).parameters.items())
    ]
    outputs = [entry(f"{p.name} : {_RESULT_TYPES[p.kind]}", p.help) for p in schema.outputs]
    paragraphs = [
        schema.summary,
        textwrap.fill(schema.help, 92),
        "\n".join(["Parameters\n----------", *inputs]),
        "\n".join(["Returns\n-------", *outputs]),
    ]
    return "\n\n".join(filter(None, paragraphs))
