"""As much of an array library as the tests need, on the mock driver."""

import contextlib
import ctypes
from ctypes import byref, c_size_t, c_void_p

import numpy as np

driver = ctypes.CDLL("libcuda.so.1")
pointer_in = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@contextlib.contextmanager
def on_card(card):
    driver.cuCtxPushCurrent_v2(c_void_p(card + 1))
    yield
    driver.cuCtxPopCurrent_v2()


def move_capsule(capsule, versioned, device):
    """Writes another device into a DLPack tensor, and gives the one that it had."""
    start = pointer_in(capsule, b"dltensor_versioned" if versioned else b"dltensor")
    place = (ctypes.c_int32 * 2).from_address(start + (32 if versioned else 0) + 8)
    earlier = tuple(place)
    place[:] = device
    return earlier


class Stream:
    def __init__(self, card=0):
        self.card = card
        self.handle = c_void_p()
        self.held = []
        with on_card(card):
            driver.cuStreamCreate(byref(self.handle))

    def copy(self, target, source, size):
        with on_card(self.card):
            driver.cuMemcpyAsync(c_void_p(target), c_void_p(source), c_size_t(size), self.handle)

    def precede(self, other):
        event = c_void_p()
        with on_card(self.card):
            driver.cuEventCreate(byref(event))
            driver.cuEventRecord(event, self.handle)
            driver.cuStreamWaitEvent(c_void_p(other), event)

    def finish(self):
        with on_card(self.card):
            driver.cuStreamSynchronize(self.handle)


class Array:
    """Its values are queued on a stream of its own, and arrive only when that is waited for."""

    def __init__(self, values, card=0):
        self.stream = Stream(card)
        address = c_void_p()
        with on_card(card):
            driver.cuMemAlloc_v2(byref(address), c_size_t(values.nbytes))
        self.address = address.value
        memory = (ctypes.c_char * values.nbytes).from_address(self.address)
        self.memory = np.frombuffer(memory, values.dtype).reshape(values.shape)
        self.shape = values.shape
        self.write(values)

    def write(self, values):
        self.stream.held.append(values.copy())
        self.stream.copy(self.address, self.stream.held[-1].ctypes.data, values.nbytes)


class InterfaceArray(Array):
    changes = {}

    @property
    def __cuda_array_interface__(self):
        return {
            **self.memory.__array_interface__,
            "stream": self.stream.handle.value,
            **self.changes,
        }


class OldInterfaceArray(Array):
    @property
    def __cuda_array_interface__(self):
        return {**self.memory.__array_interface__, "version": 2}


class DlpackArray(Array):
    def __dlpack_device__(self):
        return (2, self.stream.card)

    def __dlpack__(self, *, stream=None, max_version=None):
        self.stream.precede(stream)
        capsule = self.memory.__dlpack__(max_version=max_version)
        move_capsule(capsule, max_version is not None, self.__dlpack_device__())
        return capsule


class OldDlpackArray(DlpackArray):
    def __dlpack__(self, stream=None):
        return super().__dlpack__(stream=stream)


def take_dlpack(image, versioned, **options):
    """The device's memory as a NumPy array that owns the tensor, and the tensor's device."""
    capsule = image.__dlpack__(stream=1, max_version=(1, 0) if versioned else None, **options)
    device = move_capsule(capsule, versioned, (1, 0))

    class Moved:
        def __dlpack__(self, **ignored):
            return capsule

    return np.from_dlpack(Moved()), device
