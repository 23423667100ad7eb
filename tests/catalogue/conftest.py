import json
import os
import subprocess

import pytest
from driver import COMMAND, Driver

SELECTORS = os.environ.get("VOXLOOM_TEST_DEVICES", "cpu opencl vulkan").split()


@pytest.fixture(scope="session")
def backends():
    listing = subprocess.run([COMMAND, "devices", "--json"], check=True, capture_output=True)
    return {device["backend"] for device in json.loads(listing.stdout)}


@pytest.fixture(params=SELECTORS)
def voxloom(request, backends, tmp_path):
    """Runs the test on each device. In CI a missing one fails it."""
    if request.param.split(":")[0] not in backends and "CI" not in os.environ:
        pytest.skip(f"there is no {request.param} device")
    return Driver(tmp_path, request.param)


@pytest.fixture
def cpu(tmp_path):
    """For what is the same on every device, since each new kernel is slow to compile."""
    return Driver(tmp_path, "cpu")
