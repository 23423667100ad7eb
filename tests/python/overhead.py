"""Times calls on 16x16 float32 pixels from Python and from C++, in microseconds.

PYTHONPATH=build/site build/python/bin/python tests/python/overhead.py build/tests/python/call_time
"""

import itertools
import statistics
import subprocess
import sys
import time

import numpy as np
import voxloom as vx

array = np.ones((16, 16), np.float32)
image = vx.Image(array, copy=True)
sigmas = itertools.count(1, 1e-9)
CASES = {
    "sqrt(array)": (lambda: vx.sqrt(array), "sqrt 1"),
    "gaussian(array, 1)": (lambda: vx.gaussian(array, 1), "gaussian 1 sigma 1"),
    "gaussian(array, (1, 2))": (lambda: vx.gaussian(array, (1, 2)), "gaussian 1 sigma [2,1]"),
    "add(array, array)": (lambda: vx.add(array, array), "add 2"),
    "label(array)": (lambda: vx.label(array), "label 1"),
    "gaussian(image, 1)": (lambda: vx.gaussian(image, 1), "gaussian 1 sigma 1"),
    "threshold_otsu(image)": (lambda: vx.threshold_otsu(image), "threshold_otsu 1"),
    "add(image, image)": (lambda: vx.add(image, image), "add 2"),
    "gaussian(array, new sigma)": (lambda: vx.gaussian(array, next(sigmas)), "gaussian 1 sigma 1"),
    "gaussian(image, new sigma)": (lambda: vx.gaussian(image, next(sigmas)), "gaussian 1 sigma 1"),
    "image * 2": (lambda: image * 2, "multiply 1 value 2"),
}


def median_time(call):
    times = []
    for _ in range(300):
        start = time.perf_counter()
        np.asarray(call())
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times)


vx.select_device("cpu")
print(f"{'with numpy.asarray':28}{'Python':>8}{'C++':>8}{'more':>8}")
for name, (call, words) in CASES.items():
    # The best of rounds that take turns, so that a busy moment counts against neither.
    command = [sys.argv[1], *words.split()]
    rounds = [(median_time(call), float(subprocess.check_output(command))) for _ in range(15)]
    ours, native = np.min(rounds, axis=0)
    print(f"{name:28}{ours:8.1f}{native:8.1f}{ours - native:8.1f}")
