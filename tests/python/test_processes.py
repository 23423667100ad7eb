"""Threads, signals, fork and spawn."""

import concurrent.futures
import os

import numpy as np
import pytest
import voxloom as vx
from numpy.testing import assert_array_equal

# It would take hours, so a test that ends has stopped it.
ENDLESS = """
import os, signal, threading, time
array = np.random.default_rng(0).random((128, 256, 256), np.float32)
endless = {"inputs": ["a"], "steps": [{"op": "median", "radius": 8}] * 200}

def once_busy(action):
    def wait():
        start = time.process_time()
        while time.process_time() < start + 1:
            time.sleep(0.01)
        action()

    threading.Thread(target=wait, daemon=True).start()

def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
"""


def test_threads_share_images_and_pending_calls(volume):
    shared = vx.median(vx.Image(volume, copy=True), 1)
    wanted = np.asarray(vx.median(volume, 1))
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda number: np.asarray(shared * 2 + number), range(200)))
    assert_array_equal(results, [2 * wanted + number for number in range(200)])


def test_other_threads_run_during_a_call_and_ctrl_c_stops_it(python):
    printed = python(
        ENDLESS
        + """
once_busy(press_ctrl_c)
try:
    vx.run(endless, a=array)
except KeyboardInterrupt:
    print("stopped", np.asarray(vx.add(array, 1)).max().round())

if os.fork() == 0:
    once_busy(press_ctrl_c)
    try:
        vx.run(endless, a=array)
    except KeyboardInterrupt:
        os._exit(7)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    )
    assert printed.splitlines() == ["stopped 2.0", "7"]


def test_ctrl_c_stops_a_python_step(python):
    printed = python(
        ENDLESS
        + """
@vx.define
def sleeping(a):
    press_ctrl_c()
    time.sleep(1000)

try:
    sleeping(array)
except KeyboardInterrupt:
    print("stopped")
"""
    )
    assert printed == "stopped"


def test_a_call_survives_a_handler_that_raises_nothing(python):
    printed = python(
        ENDLESS
        + """
seen = []
signal.signal(signal.SIGINT, lambda *ignored: seen.append(1))

@vx.define
def pressing(a):
    if not seen:
        press_ctrl_c()
        time.sleep(0.2)
    return a

steps = [{"op": pressing}, {"op": "add", "value": 1, "id": "b"}]
print(np.asarray(vx.run({"inputs": ["a"], "steps": steps}, a=array)["b"]).max().round(), seen)
"""
    )
    assert printed == "2.0 [1]"


@pytest.mark.parametrize("work", ["vx.run(endless, a=array)", "same(vx.abs(array[0]))"])
def test_python_exits_cleanly_under_a_daemon_thread(python, work):
    printed = python(
        ENDLESS
        + f"""
same = vx.define(lambda a: a, name="same")

def work():
    while True:
        {work}

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)

slow = Slow()
threading.Thread(target=work, daemon=True).start()
busy = threading.Event()
once_busy(busy.set)
print(busy.wait())
"""
    )
    assert printed == "True"


def test_python_exits_cleanly_while_daemon_threads_are_in_python_steps(python):
    script = """
import sys, threading, time
same = vx.define(lambda a: a, name="same")
array = np.asarray(same(np.ones((16, 16), np.float32)))
sys.setswitchinterval(1e-5)

def work():
    while True:
        same(vx.abs(array))

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.05)

slow = Slow()
for _ in range(4):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.05)
print("ends")
"""
    assert {python(script) for _ in range(3)} == {"ends"}


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_child_processes_compute(python, method):
    printed = python(f"""
        import functools, multiprocessing

        if __name__ == "__main__":
            array = np.random.default_rng(0).random((40, 90, 90), np.float32)
            images = [vx.Image(array, spacing=2), vx.sqrt(vx.Image(array, copy=True))]
            blur = functools.partial(vx.gaussian, sigma=1)
            blur(array)
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                results = pool.map(blur, images)
                failure = pool.apply_async(vx.read, ["absent.tif"])
                failure.wait()
            assert all(np.array_equal(a, blur(b)) for a, b in zip(results, images))
            try:
                failure.get()
            except vx.FileError:
                print(results[0].spacing)
    """)
    assert printed == "(2.0, 2.0, 2.0)"


def test_a_forked_child_is_refused_the_parents_device(python):
    if all(one.backend != "vulkan" for one in vx.devices()) and not os.environ.get("CI"):
        pytest.skip("there is no Vulkan device")
    printed = python("""
        import os, sys
        image = vx.Image(np.ones((4, 4))).to("vulkan")
        if os.fork() == 0:
            try:
                np.asarray(image)
            except vx.DeviceError as error:
                print("spawn" in str(error), vx.abs(np.ones(3)).device)
            sys.exit(3)
        print(os.waitstatus_to_exitcode(os.wait()[1]), np.asarray(image).sum())
    """)
    assert printed.splitlines() == ["True cpu", "3 16.0"]
