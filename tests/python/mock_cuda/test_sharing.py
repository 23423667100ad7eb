"""DLPack and __cuda_array_interface__ against a mock driver, whose kernels only copy."""

import gc
import os
import weakref

import numpy as np
import pytest
import voxloom as vx
from numpy.testing import assert_array_equal

if not os.environ.get("VOXLOOM_TEST_MOCK_CUDA"):
    pytest.skip("ctest runs these, with the mock driver", allow_module_level=True)

import library

VALUES = np.arange(3 * 5 * 7, dtype=np.float32).reshape(3, 5, 7)
KINDS = [
    library.InterfaceArray,
    library.OldInterfaceArray,
    library.DlpackArray,
    library.OldDlpackArray,
]


def address_of(image):
    return image.__cuda_array_interface__["data"][0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("card", [0, 1])
def test_a_kernel_reads_an_array_in_place_after_its_stream(kind, card):
    array = kind(VALUES, card)
    assert not np.array_equal(array.memory, VALUES)
    result = vx.sqrt(array)
    assert result.device == f"cuda:{card}"
    assert_array_equal(result, VALUES)
    assert address_of(vx.Image(array)) == array.address


@pytest.mark.parametrize("kind", KINDS)
def test_a_view_waits_for_each_later_write_and_results_keep_their_values(kind):
    array = kind(VALUES)
    view = vx.Image(array, spacing=(3, 2, 1))
    results = [vx.sqrt(view), vx.cast(view, "float32"), vx.Image(array, copy=True)]
    assert_array_equal(view, VALUES)
    array.write(VALUES + 1)
    assert_array_equal(vx.sqrt(view), VALUES + 1)
    array.write(VALUES + 2)
    assert_array_equal(view, VALUES + 2)
    assert results[0].spacing == (3, 2, 1)
    for result in results:
        assert_array_equal(result, VALUES)


def test_other_streams_are_not_waited_for():
    busy = library.DlpackArray(VALUES)
    vx.sqrt(library.DlpackArray(VALUES))
    assert not np.array_equal(busy.memory, VALUES)


@pytest.mark.parametrize("kind", KINDS)
def test_an_array_lives_as_long_as_a_view_but_not_as_a_result(kind):
    array = kind(VALUES)
    memory = weakref.ref(array.memory)
    view = vx.Image(array)
    result = vx.sqrt(array)
    del array
    assert memory() is not None
    del view
    gc.collect()
    assert memory() is None
    assert_array_equal(result, VALUES)


@pytest.mark.parametrize("device", ["cpu", "cuda:1"])
def test_an_array_moves_to_the_selected_device(device):
    with vx.use_device(device):
        result = vx.abs(library.DlpackArray(VALUES))
    assert result.device == device
    assert_array_equal(result, VALUES)


@pytest.mark.parametrize("versioned", [False, True])
def test_a_result_goes_out_complete_and_outlives_its_image(versioned):
    with vx.use_device("RTX 1"):
        image = vx.sqrt(vx.Image(VALUES, copy=True))
    assert image.__dlpack_device__() == (2, 1)
    taken, device = library.take_dlpack(image, versioned)
    assert (device, taken.ctypes.data) == ((2, 1), address_of(image))
    assert library.take_dlpack(image, versioned, copy=True)[0].ctypes.data != taken.ctypes.data
    assert_array_equal(np.from_dlpack(image, device="cpu"), VALUES)
    del image
    vx.Image(VALUES + 1).to("cuda:1")
    assert_array_equal(taken, VALUES)


@pytest.mark.parametrize("protocol", ["dlpack", "interface"])
def test_memory_is_not_reused_while_a_borrower_has_work_queued(protocol):
    image = vx.Image(VALUES).to("cuda:0")
    taken = library.take_dlpack(image, True)[0] if protocol == "dlpack" else None
    address = address_of(image) if taken is None else taken.ctypes.data
    stream = library.Stream()
    copied = np.zeros_like(VALUES)
    stream.copy(copied.ctypes.data, address, copied.nbytes)
    del image, taken
    assert address_of(vx.Image(VALUES + 1).to("cuda:0")) == address
    stream.finish()
    assert_array_equal(copied, VALUES)


def test_a_borrower_may_write_without_altering_earlier_results():
    image = vx.Image(VALUES).to("cuda:0")
    before = [vx.sqrt(image), vx.cast(image, "float32").compute()]
    assert_array_equal(image, VALUES)
    address = address_of(image)
    between = vx.sqrt(image)
    changed = VALUES + 1
    library.Stream().copy(address, changed.ctypes.data, changed.nbytes)
    assert_array_equal(vx.sqrt(image), changed)
    assert_array_equal(image, changed)
    for result in [*before, between]:
        assert_array_equal(result, VALUES)


@pytest.mark.parametrize("kind", KINDS)
def test_a_view_that_has_gone_out_waits_for_its_borrowers_stream(kind):
    view = vx.Image(kind(VALUES))
    address = address_of(view)
    changed = VALUES + 1
    library.Stream().copy(address, changed.ctypes.data, changed.nbytes)
    assert_array_equal(vx.sqrt(view), changed)


def test_a_result_with_another_geometry_has_its_own_memory():
    first = vx.Image(VALUES).to("cuda:1")
    second = vx.Image(first, spacing=(3, 2, 1))
    assert (second.device, second.spacing) == ("cuda:1", (3, 2, 1))
    changed = VALUES + 1
    library.Stream(1).copy(address_of(second), changed.ctypes.data, changed.nbytes)
    assert_array_equal(second, changed)
    assert_array_equal(first, VALUES)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"strides": (4, 12, 60)}, "contiguous"),
        ({"typestr": "<f2"}, "not float16"),
        ({"typestr": ">f4"}, "byte order"),
        ({"shape": (30, 5, 7)}, "do not lie in the memory of cuda:0"),
        ({"shape": (0, 7)}, "no image"),
        ({"data": (VALUES.ctypes.data, False)}, "no CUDA device holds"),
    ],
)
def test_a_wrong_array_is_refused(changes, message):
    array = library.InterfaceArray(VALUES)
    array.changes = changes
    with pytest.raises((TypeError, vx.UsageError), match=message):
        vx.sqrt(array)


def test_the_self_test_notices_wrong_kernels():
    verdicts = {one["device"]: one for one in vx.env(self_test=True)["self_test"]}
    assert verdicts["cpu"]["status"] == "passed"
    assert verdicts["cuda:0"]["status"] == "failed"
    assert verdicts["cuda:0"]["message"].startswith("expr: the voxel at x=0 y=0 z=0 is")
