"""Python's operators on images, as expressions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._image import Image


def _binary(code: str) -> Callable[[Any, Any], "Image"]:
    def apply(image: "Image", other: Any) -> "Image":
        return image._combined(code, other)

    return apply


def _unary(code: str) -> Callable[[Any], "Image"]:
    def apply(image: "Image") -> "Image":
        return image._combined(code, 0)

    return apply


class Operators:
    __slots__ = ()

    # With it, NumPy's operators leave `array * image` to these.
    __array_priority__ = 1000

    __add__ = __radd__ = _binary("a + b")
    __sub__ = _binary("a - b")
    __rsub__ = _binary("b - a")
    __mul__ = __rmul__ = _binary("a * b")
    __truediv__ = _binary("a / b")
    __rtruediv__ = _binary("b / a")
    __floordiv__ = _binary("floor(a / b)")
    __rfloordiv__ = _binary("floor(b / a)")
    __mod__ = _binary("a % b")
    __rmod__ = _binary("b % a")
    __pow__ = _binary("a ** b")
    __rpow__ = _binary("b ** a")
    __neg__ = _unary("-a")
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

    def __bool__(self) -> bool:
        raise ValueError("an image is neither true nor false; use numpy.any or numpy.all")
