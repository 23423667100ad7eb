"""Choosing devices, and where images lie."""

import concurrent.futures
import os

import numpy as np
import pytest
import voxloom as vx
from numpy.testing import assert_array_equal


@pytest.fixture(params=["opencl", "vulkan"])
def device(request):
    found = [one for one in vx.devices() if one.backend == request.param]
    if not found and not os.environ.get("CI"):
        pytest.skip(f"there is no {request.param} device")
    yield found[0]
    vx.select_device("auto")


def test_importing_and_small_calls_touch_no_driver(python):
    printed = python("""
        import os, re

        def loaded():
            names = "backend_[a-z]+|libOpenCL|libvulkan|libcuda"
            return sorted(set(re.findall(names, open("/proc/self/maps").read())))

        print(loaded())
        with vx.use_device("auto"):
            np.asarray(vx.gaussian(np.ones((9, 9)), 1))
        print(loaded())
    """)
    assert printed.splitlines() == ["[]", "['backend_cpu']"]


def test_a_device_is_selected_by_part_of_its_name(device, volume):
    selected = vx.select_device(f"{device.backend}:{device.name[:6].upper()}")
    assert selected == device
    info = vx.device_info()
    assert (info["id"], info["memory"]) == (device.id, device.memory)
    assert sum(map(len, info["properties"].values())) > 20
    result = vx.Image(volume) * 2 + 1
    assert result.device == device.id
    assert f"on {device.id}" in result._repr_html_()
    assert not hasattr(result, "__cuda_array_interface__")
    assert_array_equal(result, 2 * volume + 1)
    assert_array_equal(np.from_dlpack(result), 2 * volume + 1)
    assert result.device == device.id


def test_a_block_holds_for_its_own_calls_and_thread(device, volume):
    image = vx.Image(volume, copy=True)
    with vx.use_device(device), concurrent.futures.ThreadPoolExecutor() as pool:
        inside = image * 2
        with vx.use_device("cpu"):
            nested = inside + 1
        elsewhere = pool.submit(lambda: image * 2).result()
        later = image * 2
    assert [one.device for one in (inside, later)] == [device.id] * 2
    assert [one.device for one in (nested, elsewhere, image * 2)] == ["cpu"] * 3
    assert_array_equal(nested, 2 * volume + 1)
    assert_array_equal(image.to(device).to("cpu"), volume)


def test_a_wrong_selector_lists_the_devices_and_changes_nothing():
    for choose in (vx.select_device, vx.device_info, lambda name: vx.use_device(name).__enter__()):
        with pytest.raises(vx.UsageError, match="The devices are:\n  cpu"):
            choose("no such card")
    with pytest.raises(TypeError, match="selector"):
        vx.select_device(0)
    with pytest.raises(vx.UsageError, match="at least 64K"):
        vx.configure(memory=5)
    assert vx.abs(np.ones(3)).device == "cpu"


def test_settings_come_from_variables_and_configure(device, python):
    printed = python(
        """
        image = vx.Image(np.ones((64, 64, 64), np.float32), copy=True)
        print(vx.explain(image * 2 + 1).stages[0].device)
        vx.select_device("cpu")
        vx.configure(fuse=False)
        vx.configure(memory="256K")
        stages = vx.explain(vx.gaussian(image, 1) + 1).stages
        print(len(stages), stages[0].device, stages[0].tiles > 1)
        """,
        VOXLOOM_DEVICE=device.id,
    )
    assert printed.splitlines() == [device.id, "2 cpu True"]
