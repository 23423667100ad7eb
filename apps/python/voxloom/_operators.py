"""Python's operators on images, as expressions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ._image import Image

_REFLECTED: dict[np.ufunc, str] = {
    np.add: "radd",
    np.subtract: "rsub",
    np.multiply: "rmul",
    np.divide: "rtruediv",
    np.floor_divide: "rfloordiv",
    np.remainder: "rmod",
    np.power: "rpow",
    np.less: "gt",
    np.less_equal: "ge",
    np.greater: "lt",
    np.greater_equal: "le",
    np.equal: "eq",
    np.not_equal: "ne",
    np.bitwise_and: "rand",
    np.bitwise_or: "ror",
    np.bitwise_xor: "rxor",
}

# As in Python, it agrees with %: 1 // 0.1 is 9, although 1 / 0.1 rounds to 10.
_QUOTIENT = "q = round(({0} - {0} % {1}) / {1})\nwhere(isnan(q), floor({0} / {1}), q)"


def _binary(code: str) -> Callable[[Any, Any], "Image"]:
    def apply(image: "Image", other: Any) -> "Image":
        return image._combined(code, other)

    return apply


def _unary(code: str) -> Callable[[Any], "Image"]:
    def apply(image: "Image") -> "Image":
        return image._combined(code, 0)

    return apply


def _reduction(name: str) -> Callable[..., Any]:
    def apply(image: "Image", /, *positional: Any, **named: Any) -> Any:
        """NumPy's, on the pixels in host memory."""
        return getattr(np.asarray(image), name)(*positional, **named)

    return apply


class Operators:
    __slots__ = ()

    __add__ = __radd__ = _binary("a + b")
    __sub__ = _binary("a - b")
    __rsub__ = _binary("b - a")
    __mul__ = __rmul__ = _binary("a * b")
    __truediv__ = _binary("a / b")
    __rtruediv__ = _binary("b / a")
    __floordiv__ = _binary(_QUOTIENT.format("a", "b"))
    __rfloordiv__ = _binary(_QUOTIENT.format("b", "a"))
    __mod__ = _binary("a % b")
    __rmod__ = _binary("b % a")
    __pow__ = _binary("a ** b")
    __rpow__ = _binary("b ** a")
    __neg__ = _unary("-a")
    __pos__ = _unary("a")
    __abs__ = _unary("abs(a)")

    __lt__ = _binary("a < b")
    __le__ = _binary("a <= b")
    __gt__ = _binary("a > b")
    __ge__ = _binary("a >= b")
    __eq__ = _binary("a == b")  # type: ignore[assignment]
    __ne__ = _binary("a != b")  # type: ignore[assignment]

    __and__ = __rand__ = _binary("a and b")
    __or__ = __ror__ = _binary("a or b")
    __xor__ = __rxor__ = _binary("(a != 0) != (b != 0)")
    __invert__ = _unary("not a")

    min = _reduction("min")
    max = _reduction("max")
    sum = _reduction("sum")
    mean = _reduction("mean")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """`array * image` arrives here, and gives an image. All else is NumPy's own work."""
        if method == "__call__" and not options and ufunc in _REFLECTED:
            if not isinstance(inputs[0], Operators):
                return getattr(self, f"__{_REFLECTED[ufunc]}__")(inputs[0])
        if any(isinstance(target, Operators) for target in options.get("out", ())):
            raise TypeError("an image never changes; numpy.array(image) gives a copy that can")
        if isinstance(options.get("where"), Operators):
            options["where"] = np.asarray(options["where"], bool)
        arrays = [np.asarray(one) if isinstance(one, Operators) else one for one in inputs]
        return getattr(ufunc, method)(*arrays, **options)

    def __bool__(self) -> bool:
        raise ValueError("an image is neither true nor false; use numpy.any or numpy.all")
