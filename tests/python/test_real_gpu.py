"""CuPy and PyTorch on a real card. Without one, or without the library, these are skipped."""

import numpy as np
import pytest
import voxloom as vx
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.skipif(
    all(device.backend != "cuda" for device in vx.devices()), reason="there is no CUDA device"
)

VALUES = np.random.default_rng(0).random((33, 65, 129), np.float32)
# About half a second, in which a reader that does not wait would see the old values.
CYCLES = 10**9


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.upload = self.module.array
        self.download = self.module.asnumpy
        self.takers = [self.module.from_dlpack, self.module.asarray]
        self.spin = self.module.RawKernel(
            'extern "C" __global__ void spin(long long cycles) {'
            "  for (long long end = clock64() + cycles; clock64() < end;) {} }",
            "spin",
        )

    def address(self, array):
        return array.data.ptr

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def stall(self):
        self.spin((1,), (1,), (np.int64(CYCLES),))

    def finish(self):
        self.module.cuda.Device().synchronize()


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        if not self.module.cuda.is_available():
            pytest.skip("this PyTorch has no CUDA")
        self.takers = [
            self.module.from_dlpack,
            lambda image: self.module.as_tensor(image, device="cuda"),
        ]
        self.finish = self.module.cuda.synchronize

    def upload(self, values):
        return self.module.tensor(values, device="cuda")

    def download(self, array):
        return array.cpu().numpy()

    def address(self, array):
        return array.data_ptr()

    def new_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())

    def stall(self):
        self.module.cuda._sleep(CYCLES)


class OnlyInterface:
    def __init__(self, array):
        self.array = array

    @property
    def __cuda_array_interface__(self):
        return self.array.__cuda_array_interface__


@pytest.fixture(params=[CuPy, Torch])
def library(request):
    return request.param()


def test_arrays_go_in_and_out_without_a_copy(library):
    array = library.upload(VALUES)
    assert vx.Image(array).__cuda_array_interface__["data"][0] == library.address(array)
    result = vx.gaussian(array, 2)
    assert result.device == "cuda:0"
    for take in library.takers:
        taken = take(result)
        assert library.address(taken) == result.__cuda_array_interface__["data"][0]
        assert_allclose(library.download(taken), vx.gaussian(VALUES, 2), atol=1e-4)


def test_views_with_offsets_and_strides_are_read_rightly(library):
    array = library.upload(VALUES)
    for key in (np.s_[1:], np.s_[:, ::2, 1:], np.s_[3, 5, 1:]):
        assert_array_equal(vx.multiply(array[key], 2), 2 * VALUES[key])


@pytest.mark.parametrize("wrap", [lambda array: array, OnlyInterface])
def test_a_call_waits_for_the_stream_that_writes_its_input(library, wrap):
    array = library.upload(VALUES)
    array += 0  # Compiling either side's kernel would hide the race.
    vx.multiply(wrap(array), 2)
    library.finish()
    with library.new_stream():
        library.stall()
        array += 1
        result = vx.multiply(wrap(array), 2)
        array += 1
    library.finish()
    assert_array_equal(result, 2 * (VALUES + 1))


@pytest.mark.parametrize("taker", [0, 1])
def test_memory_is_not_reused_under_a_queued_reader(library, taker):
    taken = library.takers[taker](vx.Image(VALUES).to("cuda:0"))
    copied = taken + 0
    library.finish()
    with library.new_stream():
        library.stall()
        copied += taken
    del taken
    vx.Image(VALUES + 1).to("cuda:0")
    library.finish()
    assert_array_equal(library.download(copied), 2 * VALUES)
