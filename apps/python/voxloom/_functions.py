"""Python functions as steps."""

import dataclasses
import inspect
import math
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any, overload

import numpy as np

from . import _native
from ._arrays import dense, has_pixels
from ._errors import UsageError, raised_by_steps
from ._geometry import along_xyz, type_number
from ._image import Image
from ._operations import operation
from ._session import definitions, forget_attributes, session

Halo = int | Sequence[int] | Mapping[str, int]


@dataclasses.dataclass(frozen=True)
class Definition:
    name: str
    function: Callable[..., Any]
    input_count: int
    # Numbers of pixel types, and the halo along x, y and z.
    input_type: int | None
    result_type: int | None
    halo: list[int] | None

    def add_to(self, context: _native.Context) -> None:
        types = (self.input_type, self.result_type)
        _native.define(context, self.name, self.body, self.input_count, *types, self.halo)

    def register(self) -> None:
        self.add_to(session().context)
        definitions[self.name] = self
        session().functions.pop(self.name, None)
        forget_attributes()

    def body(self, arrays: list[np.ndarray]) -> np.ndarray | str:
        try:
            return self.checked(self.function(*arrays), arrays[0])
        except BaseException as error:
            text = "".join(traceback.format_exception(error)).rstrip()
            text = text.encode(errors="replace").decode().replace("\0", " ")
            raised_by_steps.append((text, error))
            return text

    def checked(self, result: Any, first: np.ndarray) -> np.ndarray:
        if isinstance(result, tuple) or not has_pixels(result):
            what = "None" if result is None else f"a value of the type {type(result).__name__}"
            raise TypeError(f"{self.name}() returned {what} instead of an array")
        array = dense(result)[0]
        if array.shape != first.shape:
            raise ValueError(
                f"{self.name}() made the shape {array.shape} from {first.shape}, but must keep it"
            )
        rounds = array.dtype.kind == "f" and first.dtype.kind == "f"
        if self.result_type is None and not (rounds or np.can_cast(array.dtype, first.dtype)):
            raise TypeError(
                f"{self.name}() made {array.dtype} from {first.dtype}; say which type the result "
                f"has, as in define(type='{array.dtype}')"
            )
        return array


def _input_count(function: Callable[..., Any]) -> int:
    if isinstance(function, np.ufunc):
        return function.nin
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some built-in functions have none.
        return 1
    by_place = (p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD))
    return sum(one.default is one.empty for one in by_place) or 1


def _halo_along_xyz(halo: Any) -> list[int]:
    """A fraction is rounded up, since too small a halo would leave seams."""
    axes = "tczyx"[-len(halo) :] if np.ndim(halo) else "zyx"
    return [math.ceil(one) for one in along_xyz("halo", halo, axes, [0, 0, 0])]


@overload
def define(
    function: Callable[..., Any],
    *,
    name: str | None = None,
    type: Any = None,
    input_type: Any = None,
    halo: Halo | None = None,
) -> Callable[..., Image]: ...


@overload
def define(
    *, name: str | None = None, type: Any = None, input_type: Any = None, halo: Halo | None = None
) -> Callable[[Callable[..., Any]], Callable[..., Image]]: ...


def define(
    function: Callable[..., Any] | None = None,
    *,
    name: str | None = None,
    type: Any = None,
    input_type: Any = None,
    halo: Halo | None = None,
) -> Any:
    """Makes a function from NumPy arrays to one of the same shape an operation. It is a decorator.

    Pipelines can then name it, by default as the function is named. Its inputs are the arguments
    without a default. It is called for each time point and channel, perhaps on several threads, and
    what it raises comes back from the run.

    `type` is the result's, by default the first input's. Inputs are cast to `input_type` first.
    `halo` says how many voxels around a result it reads, in z, y, x order; with it, the function
    may get tiles. A second definition of a name replaces the first.
    """
    if function is None:
        return lambda given: define(given, name=name, type=type, input_type=input_type, halo=halo)
    if not callable(function):
        raise TypeError(f"define takes a function first, not {function!r}")
    own_name = getattr(function, "__name__", "")
    if not name and not own_name.isidentifier():
        raise UsageError("this function has no name; give one, as in define(function, name='blur')")
    definition = Definition(
        name or own_name,
        function,
        _input_count(function),
        None if input_type is None else type_number(input_type),
        None if type is None else type_number(type),
        None if halo is None else _halo_along_xyz(halo),
    )
    definition.register()
    made = operation(definition.name)
    made.__doc__ = function.__doc__ or made.__doc__
    return made
