"""The image class."""

import math
import weakref
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import _cuda, _display, _itk, _native
from ._arrays import dense, has_pixels, info_beside, node_of, relabelled
from ._calls import call_later, code_step
from ._devices import Device, selector_of
from ._errors import UsageError, require_type
from ._geometry import DTYPES, PLAIN, in_array_order, replaced, type_number, with_geometry
from ._graph import Node
from ._operators import Operators
from ._parameters import is_number, number_text
from ._session import context

PerAxis = float | Sequence[float] | Mapping[str, float]


class Image(Operators):
    """Pixels with their axes and geometry, in host memory or on a device.

    `source` is an array of NumPy, CuPy, PyTorch or the like, or an image of SimpleITK or itk. An
    array's memory is shared unless `copy` is set. `axes` names its axes with letters of "tczyx",
    by default the last of those. `spacing` and `origin` follow the array's axes, and `unit` is
    "mm", "um" or "nm". `time_step` is in seconds. What is left out comes from `like`.

    `numpy.asarray(image)` gives the pixels, read-only, and `numpy.array(image)` a copy.
    """

    __slots__ = ("_node", "__weakref__")
    _node: Node

    def __init__(
        self,
        source: Any,
        *,
        axes: str | None = None,
        spacing: PerAxis | None = None,
        origin: PerAxis | None = None,
        direction: Any = None,
        unit: str | None = None,
        time_step: float | None = None,
        color: bool | None = None,
        like: "Image | None" = None,
        copy: bool = False,
    ) -> None:
        require_type("axes", axes or "", str)
        if _itk.is_image(source):
            source = image_from(node_of(source))
        if like is None and isinstance(source, Image):
            like = source
        if like is not None and not isinstance(like, Image):
            raise TypeError(f"'like' is a voxloom.Image, not {type(like).__name__}")
        if not hasattr(source, "shape") and not _cuda.is_on_gpu(source):
            source = dense(source)[0]
        info = PLAIN if like is None else like._node.describe()
        rank = len(source.shape) if hasattr(source, "shape") else len(axes or "zyx")
        given = axes or (info.axes if len(info.axes) == rank else "tczyx"[-rank:])
        grid = {"spacing": spacing, "origin": origin, "direction": direction, "unit": unit}
        info = with_geometry(info, given, **grid, time_step=time_step, color=color)
        ordered = "".join(axis for axis in "tczyx" if axis in given)
        if given != ordered and len(ordered) == len(given) == rank:
            if not isinstance(source, Image) and _cuda.is_on_gpu(source):
                raise UsageError(f"on a GPU, the axes must be in the order {ordered}")
            source = np.transpose(source, [given.index(axis) for axis in ordered])
            given = ordered
        info = replaced(info, axes=given if axes or given == info.axes else "")
        if isinstance(source, Image) and not source._node.borrows:
            self._node = relabelled(source._node, info)
        else:
            self._node = node_of(source, info, copy)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._node.describe().shape)

    @property
    def ndim(self) -> int:
        return len(self.axes)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dtype(self) -> np.dtype:
        return DTYPES[self._node.describe().type]

    @property
    def axes(self) -> str:
        """A letter of "tczyx" for each axis."""
        return self._node.describe().axes

    @property
    def spacing(self) -> tuple[float, ...]:
        """Along the spatial axes, in the array's order."""
        return in_array_order(self._node.describe().spacing, self.axes)

    @property
    def origin(self) -> tuple[float, ...]:
        """The first voxel's centre in LPS, in the same order as the spacing."""
        return in_array_order(self._node.describe().origin, self.axes)

    @property
    def direction(self) -> np.ndarray:
        """ITK's matrix, whose columns are the x, y and z axes in that order."""
        rank = len(self.spacing)
        return np.reshape(self._node.describe().direction, (3, 3))[:rank, :rank]

    @property
    def unit(self) -> str | None:
        return self._node.describe().unit or None

    @property
    def time_step(self) -> float | None:
        """The seconds between time points, if they are known."""
        return self._node.describe().time_step or None

    @property
    def color(self) -> bool:
        """Whether c holds red, green, blue and perhaps alpha."""
        return self._node.describe().color

    @property
    def device(self) -> str:
        """The id of the device that holds the pixels. Asking computes them."""
        return self.compute()._node.value.device or "cpu"

    def compute(self) -> "Image":
        """Runs the calls that are still put off, and leaves the result on its device."""
        if self._node.value is None:
            self._node.current()
        return self

    def to(self, device: str | Device) -> "Image":
        """An image on that device which shares its pixels with no array."""
        target = context().device(selector_of(device))
        if self.device == target.id and not self._node.borrows:
            return self
        return image_from(Node(self._node.current().copy_to(target)))

    def astype(self, dtype: Any) -> "Image":
        """Casts, rounding half to even and saturating. `bool` gives a mask."""
        if np.dtype(dtype) == bool:
            return self._combined("a != b", 0)
        step = code_step("a", type=DTYPES[type_number(dtype)].name)
        return image_from(call_later(step, [self._node]))

    def to_simpleitk(self) -> Any:
        """A copy, in millimetres. Channels become a vector's components."""
        return _itk.to_simpleitk(np.asarray(self), self._node.describe())

    def to_itk(self) -> Any:
        """A copy, in millimetres. Channels become a vector's components."""
        return _itk.to_itk(np.asarray(self), self._node.describe())

    def _combined(self, code: str, other: Any) -> "Image":
        if is_number(other):
            step = code_step(f"b = {number_text(other)}\n{code}")
            return image_from(call_later(step, [self._node]))
        if not has_pixels(other):
            return NotImplemented
        nodes = [self._node, node_beside(self._node, other)]
        return image_from(call_later(code_step(code, "ab"), nodes))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        array = self._node.current().array()
        if dtype is None or np.dtype(dtype) == array.dtype:
            return array.copy() if copy else array
        if copy is False:
            raise ValueError(f"{array.dtype} pixels cannot become {np.dtype(dtype)} without a copy")
        return array.astype(dtype)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(np.asarray(self))

    def __getitem__(self, key: Any) -> Any:
        """Indexes the NumPy array. An image in the key is a mask."""
        parts = key if isinstance(key, tuple) else (key,)
        masks = (np.asarray(part, bool) if isinstance(part, Image) else part for part in parts)
        return np.asarray(self)[tuple(masks)]

    def __dlpack_device__(self) -> tuple[int, int]:
        ordinal = _cuda.ordinal_of(self.compute()._node.value)
        return (_cuda.CPU, 0) if ordinal is None else (_cuda.CUDA, ordinal)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return _cuda.capsule_of(self._node, self.__dlpack_device__(), max_version, dl_device, copy)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self.__dlpack_device__()[0] != _cuda.CUDA:
            raise AttributeError(f"the image lies on {self.device}, not on a CUDA device")
        return _cuda.interface_of(self._node)

    def __reduce__(self) -> tuple[Any, ...]:
        return Image.__new__, (Image,), (np.array(self), self._node.describe().__reduce__()[1])

    def __setstate__(self, state: tuple[np.ndarray, tuple[Any, ...]]) -> None:
        self._node = Node(node_of(state[0], _native.Info(*state[1])).value)

    def __repr__(self) -> str:
        return f"<voxloom.Image {_display.caption(self._node.describe())}>"

    def _repr_html_(self) -> str:
        return _display.figure(self.compute()._node)

    def _repr_png_(self) -> bytes:
        return _display.picture(self.compute()._node)


def image_from(node: Node) -> Image:
    image = Image.__new__(Image)
    image._node = node
    node.handle = weakref.ref(image)
    return image


def node_beside(reference: Node | None, source: Any) -> Node:
    if isinstance(source, Image):
        return source._node
    return node_of(source, info_beside(reference.describe(), source) if reference else PLAIN)
